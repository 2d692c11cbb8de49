//! How a program's lines are stored in memory and on tape.
//!
//! The lines follow one another with no gaps. Each has:
//!
//! - its number, in two bytes with the high byte first;
//! - the length of the rest, in two bytes with the low byte first;
//! - its body: characters and tokens, with a hidden number (see `number`) after each run of digits;
//! - an ENTER.
//!
//! Colons divide a body into statements. The variables start straight after the last line.

use super::charset::control::ENTER;
use super::keywords::{REM, THEN};
use super::number::MARKER;

/// The highest line number that the editor accepts.
pub const LAST_LINE: u16 = 9999;
/// The lowest value that cannot be a line number. In memory such a value marks the start of the
/// variables, and in a tape header it means that the program does not start by itself.
pub const NOT_A_LINE: u16 = 0x4000;
/// The size in bytes of a line's number and length.
pub const LINE_HEADER: usize = 4;
pub const HIDDEN_LENGTH: usize = 5;

#[derive(Clone, Copy)]
pub struct StoredLine<'a> {
    pub number: u16,
    /// All of the line's bytes, starting with its number.
    pub stored: &'a [u8],
}

impl<'a> StoredLine<'a> {
    /// The line's statements, without its number, its length or its ENTER.
    pub fn body(self) -> &'a [u8] {
        let whole = &self.stored[LINE_HEADER..];
        whole.strip_suffix(&[ENTER]).unwrap_or(whole)
    }

    /// Whether the line ends with an ENTER just where its length says. Protected programs often
    /// have a false length.
    pub fn is_regular(self) -> bool {
        usize::from(u16::from_le_bytes([self.stored[2], self.stored[3]])) == self.body().len() + 1
            && self.body().len() + LINE_HEADER < self.stored.len()
    }
}

/// Walks a program's lines by their lengths. Stops at the first bytes that are not a line.
pub fn lines(mut rest: &[u8]) -> impl Iterator<Item = StoredLine<'_>> {
    std::iter::from_fn(move || {
        let &[high, low, length_low, length_high] = rest.first_chunk::<LINE_HEADER>()?;
        let number = Some(u16::from_be_bytes([high, low])).filter(|&number| number < NOT_A_LINE)?;
        let length = LINE_HEADER + usize::from(u16::from_le_bytes([length_low, length_high]));
        let stored = rest.split_off(..length.min(rest.len()))?;
        Some(StoredLine { number, stored })
    })
}

/// Finds the first line of a program that has this number.
pub fn find_line(program: &[u8], number: u16) -> Option<StoredLine<'_>> {
    lines(program).find(|line| line.number == number)
}

/// Makes a stored line from its number and the rest of its bytes, which include the ENTER.
pub fn numbered(number: u16, bytes: &[u8]) -> Vec<u8> {
    [&number.to_be_bytes(), &(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

/// Splits a line's body into statements as the ROM counts them. THEN ends a statement as a colon
/// does, but stays part of it.
pub fn statements(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut left = Some(body);
    std::iter::from_fn(move || {
        let rest = left.take()?;
        match syntax(rest).find(|&(_, code)| matches!(code, b':' | THEN | REM | ENTER)) {
            None | Some((_, REM)) => Some(rest.trim_ascii_start()),
            Some((at, ENTER)) => Some(&rest[..at]),
            Some((at, code)) => {
                left = Some(&rest[at + 1..]);
                Some(rest[..at + usize::from(code == THEN)].trim_ascii_start())
            }
        }
    })
}

/// The bytes that are outside strings and hidden numbers, as pairs of offset and byte.
pub fn syntax(body: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut codes = body.iter().copied().enumerate();
    std::iter::from_fn(move || {
        loop {
            match codes.next()? {
                (_, b'"') => _ = codes.find(|&(_, code)| code == b'"'),
                (_, MARKER) => _ = codes.nth(HIDDEN_LENGTH - 1),
                found => return Some(found),
            }
        }
    })
}
