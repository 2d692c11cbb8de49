//! Finds the lines of a stored program, and the statements of a line.

use super::charset::control::ENTER;
use super::keywords::{REM, THEN};
use super::number::MARKER;
use super::program::NOT_A_LINE;

const LINE_HEADER: usize = 4;
const HIDDEN_LENGTH: usize = 5;

#[derive(Clone, Copy)]
pub struct StoredLine<'a> {
    pub number: u16,
    /// All of it, from its number on.
    pub stored: &'a [u8],
}

impl<'a> StoredLine<'a> {
    /// Without the ENTER.
    pub fn body(self) -> &'a [u8] {
        let whole = &self.stored[LINE_HEADER..];
        whole.strip_suffix(&[ENTER]).unwrap_or(whole)
    }

    /// Whether it has its ENTER, where its length says.
    pub fn is_regular(self) -> bool {
        usize::from(u16::from_le_bytes([self.stored[2], self.stored[3]])) == self.body().len() + 1
            && self.body().len() + LINE_HEADER < self.stored.len()
    }
}

/// By their lengths, until something follows that is not a line.
pub fn lines(mut rest: &[u8]) -> impl Iterator<Item = StoredLine<'_>> {
    std::iter::from_fn(move || {
        let &[high, low, length_low, length_high] = rest.first_chunk::<LINE_HEADER>()?;
        let number = Some(u16::from_be_bytes([high, low])).filter(|&number| number < NOT_A_LINE)?;
        let length = LINE_HEADER + usize::from(u16::from_le_bytes([length_low, length_high]));
        let stored = rest.split_off(..length.min(rest.len()))?;
        Some(StoredLine { number, stored })
    })
}

/// As the ROM counts them: THEN ends one, and stays with it.
pub fn statements(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut left = Some(body);
    std::iter::from_fn(move || {
        let (rest, mut at, mut is_quoted) = (left.take()?, 0, false);
        while let Some(&code) = rest.get(at) {
            match code {
                b'"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                MARKER => at += HIDDEN_LENGTH,
                REM => break,
                ENTER => return Some(&rest[..at]),
                b':' | THEN => {
                    left = Some(&rest[at + 1..]);
                    return Some(rest[..at + usize::from(code == THEN)].trim_ascii_start());
                }
                _ => {}
            }
            at += 1;
        }
        Some(rest.trim_ascii_start())
    })
}

/// Whether a statement has a semicolon that is in neither a string nor a hidden number.
pub fn has_semicolon(statement: &[u8]) -> bool {
    let (mut codes, mut is_quoted) = (statement.iter(), false);
    while let Some(&code) = codes.next() {
        match code {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            MARKER => _ = codes.nth(HIDDEN_LENGTH - 1),
            b';' => return true,
            _ => {}
        }
    }
    false
}
