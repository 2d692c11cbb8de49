//! The variables, as the ROM stores them after a program.

use std::fmt;

use super::number::Hidden;
use super::{charset, notation};

const NUMBER_LENGTH: usize = size_of::<Hidden>();
/// The first byte has the kind in its top three bits, and a letter in the rest.
const STRING: u8 = 0b010;
const NUMBER: u8 = 0b011;
const NUMBER_ARRAY: u8 = 0b100;
const LONG_NAME: u8 = 0b101;
const CHARACTER_ARRAY: u8 = 0b110;
const LOOP: u8 = 0b111;
const LETTER: u8 = 0x1F;
/// Set in the last character of a long name, and in the mantissa of a negative number.
const TOP_BIT: u8 = 0x80;
/// A mantissa, taken as a whole number of 32 bits, is as it stands with this exponent.
const WHOLE_EXPONENT: i32 = 160;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable<'a> {
    pub name: String,
    pub value: Value<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Number(f64),
    /// NEXT goes to that statement of that line.
    Loop {
        value: f64,
        limit: f64,
        step: f64,
        line: u16,
        statement: u8,
    },
    String(&'a [u8]),
    Array {
        sizes: Vec<usize>,
        holds_numbers: bool,
        bytes: &'a [u8],
    },
}

fn number(bytes: &Hidden) -> f64 {
    match *bytes {
        [0, sign, low, high, _] => {
            f64::from(u16::from_le_bytes([low, high])) - if sign == 0 { 0.0 } else { 65536.0 }
        }
        [exponent, first, second, third, fourth] => {
            let mantissa = u32::from_be_bytes([first | TOP_BIT, second, third, fourth]);
            let size = f64::from(mantissa) * 2f64.powi(i32::from(exponent) - WHOLE_EXPONENT);
            if first & TOP_BIT == 0 { size } else { -size }
        }
    }
}

/// To eight digits, as PRINT gives it.
pub fn shown(number: f64) -> String {
    let rounded: f64 = format!("{number:.7e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-5..1e8).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:E}")
    }
}

/// In the order in which they were made, until the bytes stop making sense.
pub fn all(mut rest: &[u8]) -> impl Iterator<Item = Variable<'_>> {
    std::iter::from_fn(move || read(&mut rest)).fuse()
}

/// How many of these bytes are whole variables. One that starts at `limit` or later is left out.
pub fn length(bytes: &[u8], limit: usize) -> usize {
    let (mut rest, mut length) = (bytes, 0);
    while length < limit && read(&mut rest).is_some() {
        length = bytes.len() - rest.len();
    }
    length
}

fn take<const LENGTH: usize>(rest: &mut &[u8]) -> Option<[u8; LENGTH]> {
    rest.split_off(..LENGTH)?.try_into().ok()
}

fn take_counted<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u16::from_le_bytes(take(rest)?);
    rest.split_off(..usize::from(length))
}

fn read<'a>(rest: &mut &'a [u8]) -> Option<Variable<'a>> {
    let [first] = take(rest)?;
    let letter = Some(b'a' - 1 + (first & LETTER)).filter(u8::is_ascii_lowercase)?;
    let (kind, mut name) = (first >> 5, char::from(letter).to_string());
    if kind == LONG_NAME {
        let length = rest.iter().position(|code| code & TOP_BIT != 0)? + 1;
        name.extend(rest.split_off(..length)?.iter().map(|code| char::from(code & !TOP_BIT)));
        name.chars().all(|character| character.is_ascii_alphanumeric()).then_some(())?;
    } else if matches!(kind, STRING | CHARACTER_ARRAY) {
        name.push('$');
    }
    let value = match kind {
        NUMBER | LONG_NAME => Value::Number(number(&take(rest)?)),
        LOOP => {
            let [value, limit, step] =
                [take(rest)?, take(rest)?, take(rest)?].map(|it| number(&it));
            let [low, high, statement] = take(rest)?;
            Value::Loop { value, limit, step, line: u16::from_le_bytes([low, high]), statement }
        }
        STRING => Value::String(take_counted(rest)?),
        NUMBER_ARRAY | CHARACTER_ARRAY => read_array(take_counted(rest)?, kind == NUMBER_ARRAY)?,
        _ => return None,
    };
    Some(Variable { name, value })
}

fn read_array(mut bytes: &[u8], holds_numbers: bool) -> Option<Value<'_>> {
    let [dimensions @ 1..=u8::MAX] = take(&mut bytes)? else { return None };
    let size = |_| take(&mut bytes).map(u16::from_le_bytes).map(usize::from);
    let sizes: Vec<usize> = (0..dimensions).map(size).collect::<Option<_>>()?;
    let element = if holds_numbers { NUMBER_LENGTH } else { 1 };
    let length = sizes.iter().try_fold(element, |length, &size| length.checked_mul(size))?;
    (length > 0 && length == bytes.len()).then_some(Value::Array { sizes, holds_numbers, bytes })
}

impl Variable<'_> {
    pub fn as_number(&self) -> Option<f64> {
        match self.value {
            Value::Number(value) | Value::Loop { value, .. } => Some(value),
            _ => None,
        }
    }
}

fn quoted(codes: &[u8]) -> String {
    let mut text = String::new();
    for &code in codes {
        match charset::to_unicode(code) {
            Some(character) if character != '\\' => text.push(character),
            _ => notation::write(code, &mut text),
        }
    }
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn elements(sizes: &[usize], holds_numbers: bool, bytes: &[u8]) -> String {
    match (sizes, bytes.first_chunk()) {
        ([_], _) if !holds_numbers => quoted(bytes),
        ([size, inner @ ..], _) => {
            let part = |part| elements(inner, holds_numbers, part);
            let parts: Vec<String> = bytes.chunks(bytes.len() / size).map(part).collect();
            format!("[{}]", parts.join(", "))
        }
        ([], bytes) => bytes.map(number).map(shown).unwrap_or_default(),
    }
}

impl fmt::Display for Variable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.value {
            Value::Number(value) => write!(formatter, "{name} = {}", shown(value)),
            Value::Loop { value, limit, step, line, statement } => {
                let [value, limit, step] = [value, limit, step].map(shown);
                // A command that was typed at the prompt has no line.
                let line = if line > super::LAST_LINE { 0 } else { line };
                let start = statement.wrapping_sub(1);
                write!(
                    formatter,
                    "{name} = {value} (FOR at {line}:{start}, TO {limit} STEP {step})"
                )
            }
            Value::String(codes) => write!(formatter, "{name} = {}", quoted(codes)),
            Value::Array { ref sizes, holds_numbers, bytes } => {
                let shape: Vec<String> = sizes.iter().map(usize::to_string).collect();
                let elements = elements(sizes, holds_numbers, bytes);
                write!(formatter, "{name}({}) = {elements}", shape.join(","))
            }
        }
    }
}
