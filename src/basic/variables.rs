//! Reads BASIC's variables, which the ROM stores after the program's lines.
//!
//! A variable's first byte has its kind in the top three bits, and the first letter of its name in
//! the rest. What follows depends on the kind:
//!
//! | Kind | After the first byte |
//! |---|---|
//! | Number | The value, in the five bytes that `number` describes |
//! | Number with a long name | The rest of the name, and the value |
//! | FOR loop | The value, the limit and the step, and the line and statement to loop back to |
//! | String | The length in two bytes, and the characters |
//! | Array | The length in two bytes, the number of dimensions, their sizes, and the elements |

use std::fmt;

use super::number::Hidden;
use super::stored::{HIDDEN_LENGTH, LAST_LINE};
use super::{charset, notation};

// The kinds of variable, as the top three bits of the first byte.
const STRING: u8 = 0b010;
const NUMBER: u8 = 0b011;
const NUMBER_ARRAY: u8 = 0b100;
const LONG_NAME: u8 = 0b101;
const CHARACTER_ARRAY: u8 = 0b110;
const LOOP: u8 = 0b111;
/// The number of bytes after the name of a FOR loop's variable: its value, limit and step, and the
/// line and statement to loop back to.
const LOOP_LENGTH: usize = 3 * HIDDEN_LENGTH + 3;
const LETTER: u8 = 0x1F;
/// The bit that marks the last character of a long name. In a mantissa's first byte, it marks a
/// negative number.
const TOP_BIT: u8 = 0x80;
/// The exponent byte at which a number's value equals its mantissa read as a 32-bit integer.
const WHOLE_EXPONENT: i32 = 160;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable<'a> {
    pub name: String,
    pub value: Value<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Number(f64),
    /// The control variable of a FOR loop. NEXT jumps back to `statement` of `line`.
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

/// The value of a number that is stored in five bytes.
pub fn number(bytes: &Hidden) -> f64 {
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

/// The five bytes that hold a number, or `None` if it is too large.
pub fn stored(value: f64) -> Option<Hidden> {
    if value.fract() == 0.0 && value.abs() <= u16::MAX.into() {
        let [low, high, sign, _] = (value as i32).to_le_bytes();
        return Some([0, sign, low, high, 0]);
    }
    let power = Some(value.abs().log2().floor()).filter(|log| log.is_finite())? as i32 + 1;
    let mantissa = (value.abs() / 2f64.powi(power - u32::BITS as i32)).round() as u64;
    // Rounding may carry into a thirty-third bit.
    let carry = (mantissa >> u32::BITS) as i32;
    let [first, second, third, fourth] = ((mantissa >> carry) as u32).to_be_bytes();
    let sign = if value < 0.0 { TOP_BIT } else { 0 };
    match power + carry + WHOLE_EXPONENT - u32::BITS as i32 {
        ..=0 => Some([0; HIDDEN_LENGTH]),
        exponent => {
            Some([exponent.try_into().ok()?, first & !TOP_BIT | sign, second, third, fourth])
        }
    }
}

/// Shows a number to eight significant digits, as PRINT does.
pub fn shown(number: f64) -> String {
    let rounded: f64 = format!("{number:.7e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-5..1e8).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:E}")
    }
}

/// Reads the variables in their stored order. Stops at the first bytes that are not a variable.
pub fn all(mut rest: &[u8]) -> impl Iterator<Item = Variable<'_>> {
    std::iter::from_fn(move || read(&mut rest)).fuse()
}

/// Reads the variables in their stored order, each with the offset of its value: its number, its
/// characters or its elements.
pub fn with_offsets(bytes: &[u8]) -> impl Iterator<Item = (Variable<'_>, usize)> {
    let mut rest = bytes;
    let next = move || {
        let variable = read(&mut rest)?;
        let length = match variable.value {
            Value::Number(_) => HIDDEN_LENGTH,
            Value::Loop { .. } => LOOP_LENGTH,
            Value::String(codes) | Value::Array { bytes: codes, .. } => codes.len(),
        };
        Some((variable, bytes.len() - rest.len() - length))
    };
    std::iter::from_fn(next).fuse()
}

/// How many bytes at the start of `bytes` are whole variables. A variable that starts at the offset
/// `limit` or later is not counted.
pub fn length(bytes: &[u8], limit: usize) -> usize {
    let mut rest = bytes;
    let mut length = 0;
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
    let kind = first >> 5;
    let mut name = char::from(letter).to_string();
    if kind == LONG_NAME {
        let length = rest.iter().position(|code| code & TOP_BIT != 0)? + 1;
        name.extend(rest.split_off(..length)?.iter().map(|code| char::from(code & !TOP_BIT)));
        if !name.chars().all(|character| character.is_ascii_alphanumeric()) {
            return None;
        }
    } else if matches!(kind, STRING | CHARACTER_ARRAY) {
        name.push('$');
    }
    let value = match kind {
        NUMBER | LONG_NAME => Value::Number(number(&take(rest)?)),
        LOOP => {
            let [value, limit, step] =
                [take(rest)?, take(rest)?, take(rest)?].map(|bytes| number(&bytes));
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
    let element = if holds_numbers { HIDDEN_LENGTH } else { 1 };
    let length = sizes.iter().try_fold(element, |length, &size| length.checked_mul(size))?;
    (length > 0 && length == bytes.len()).then_some(Value::Array { sizes, holds_numbers, bytes })
}

/// Shows a string in quotes, with an escape for each code that has no Unicode character.
pub fn quoted(codes: &[u8]) -> String {
    let mut text = String::new();
    for &code in codes {
        match charset::to_unicode(code) {
            Some(character) if character != '\\' => text.push(character),
            _ => notation::write(code, &mut text),
        }
    }
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Shows an array's elements as nested lists. The last dimension of a character array is a string.
pub fn elements(sizes: &[usize], holds_numbers: bool, bytes: &[u8]) -> String {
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
                // A loop in a command that was typed at the prompt is shown as line 0.
                let line = if line > LAST_LINE { 0 } else { line };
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
