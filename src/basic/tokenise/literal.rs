//! The grammar of numbers, strings, and the text of a REM.

use super::names::Names;
use super::scanner::{Checked, Insertion, Scanner};
use crate::basic::charset::control::ENTER;
use crate::basic::keywords::BIN;
use crate::basic::notation::{Atom, AtomKind};
use crate::basic::number::{Hidden, Number};
use crate::text::mistake::TextPosition;

const TOO_BIG: &str = "the number is too big for a Spectrum";

/// The hidden number that the ROM would store after `bytes`, if they spell exactly one number.
pub fn hidden_for(bytes: &[u8]) -> Option<Hidden> {
    let atom =
        |&code| Atom { kind: AtomKind::Byte(code), position: TextPosition { line: 1, column: 1 } };
    let atoms = bytes.iter().map(atom).collect::<Vec<_>>();
    let names = Names::default();
    let mut scanner = Scanner::new(&atoms, &names);
    let number = if scanner.take(BIN) { binary(&mut scanner) } else { decimal(&mut scanner) };
    let number = number.ok()?;
    (scanner.peek() == ENTER).then(|| number.hidden())
}

/// Parses a number, and has its hidden five-byte value inserted after it. `is_binary` means that
/// the number follows the keyword BIN.
pub fn number(line: &mut Scanner, is_binary: bool) -> Checked {
    let number = if is_binary { binary(line) } else { decimal(line) }?;
    line.peek();
    let hidden = match line.next_kind() {
        Some(AtomKind::Hidden(given)) => {
            line.skip(1);
            given
        }
        _ => number.hidden(),
    };
    line.insert(line.stored_length(), Insertion::Number(hidden));
    Ok(())
}

fn binary(line: &mut Scanner) -> Checked<Number> {
    line.peek();
    let start = line.at();
    // zmakebas allows hex after BIN. It is stored as binary digits.
    if let [b'0', b'x' | b'X', hex @ ..] = line.word_at(start) {
        let value = str::from_utf8(hex).ok().and_then(|hex| u16::from_str_radix(hex, 16).ok());
        let Some(value) = value else {
            return line.fail(start, "expected up to four hex digits");
        };
        line.store_for(2 + hex.len(), format!("{value:b}").bytes());
        return Ok(Number::Whole(value));
    }
    let mut value: u16 = 0;
    while let digit @ (b'0' | b'1') = line.peek() {
        let Some(doubled) = value.checked_mul(2) else {
            return line.fail(start, "BIN takes up to 16 bits");
        };
        value = doubled + u16::from(digit - b'0');
        line.copy();
    }
    Ok(Number::Whole(value))
}

/// Parses a decimal number. As in the ROM, spaces are allowed after the decimal point but not
/// before it.
fn decimal(line: &mut Scanner) -> Checked<Number> {
    let start = line.at();
    let whole = digits(line);
    let mut fraction = Vec::new();
    let mut power = 0;
    if line.code_at(line.at()) == b'.' {
        line.copy();
        while line.peek().is_ascii_digit() {
            fraction.extend(digits(line));
        }
    }
    if whole.is_empty() && fraction.is_empty() {
        return line.expected("a digit");
    }
    if line.code_at(line.at()).eq_ignore_ascii_case(&b'e') {
        line.copy();
        let sign = if line.take(b'+') || !line.take(b'-') { 1 } else { -1 };
        if !line.peek().is_ascii_digit() {
            return line.expected("a power of ten");
        }
        power = sign
            * digits(line).iter().fold(0, |power, &digit| (10 * power + i32::from(digit)).min(127));
    }
    Number::from_digits(&whole, &fraction, power).map_or_else(|| line.fail(start, TOO_BIG), Ok)
}

fn digits(line: &mut Scanner) -> Vec<u8> {
    let mut digits = Vec::new();
    while let digit @ b'0'..=b'9' = line.code_at(line.at()) {
        digits.push(digit - b'0');
        line.copy();
    }
    digits
}

/// Parses a string literal, starting at its opening quote. A doubled quote inside it stands for one
/// quote.
pub fn string(line: &mut Scanner) -> Checked {
    let start = line.at();
    while line.code_at(line.at()) == b'"' {
        line.copy();
        while line.code_at(line.at()) != b'"' {
            match line.next_kind() {
                Some(AtomKind::Byte(ENTER)) => {
                    return line.fail(line.at(), "a string cannot hold ENTER; use CHR$ 13");
                }
                Some(AtomKind::Plain(_) | AtomKind::Byte(_)) => line.copy(),
                Some(_) => return line.expected("a character"),
                None => return line.fail(start, "this string has no closing quote"),
            }
        }
        line.copy();
    }
    Ok(())
}

/// Stores the rest of the line after REM. One leading space is dropped, because LIST prints a space
/// after that keyword.
pub fn remark(line: &mut Scanner) -> Checked {
    line.skip_atom(AtomKind::Plain(b' '));
    while let Some(kind) = line.next_kind() {
        match kind {
            AtomKind::Foreign(character) => line.store_stand_in(character),
            AtomKind::Plain(_) | AtomKind::Byte(_) => {}
            _ => return line.expected("a character"),
        }
        line.copy();
    }
    Ok(())
}
