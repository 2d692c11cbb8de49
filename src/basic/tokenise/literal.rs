//! Numbers, strings, and the text of a REM.

use super::scanner::{Insertion, Parsed, Scanner};
use super::words::Names;
use crate::basic::charset::control::ENTER;
use crate::basic::keywords::BIN;
use crate::basic::mistake::Place;
use crate::basic::notation::{Atom, Mark};
use crate::basic::number::{Hidden, Number};

const TOO_BIG: &str = "the number is too big for a Spectrum";

/// What the ROM would hide after these bytes, if they are one number.
pub fn hidden_for(bytes: &[u8]) -> Option<Hidden> {
    let atom = |&code| Atom { mark: Mark::Byte(code), place: Place { line: 1, column: 1 } };
    let (atoms, names) = (bytes.iter().map(atom).collect::<Vec<_>>(), Names::default());
    let mut scanner = Scanner::new(&atoms, &names);
    let number = if scanner.take(BIN) { scanner.binary() } else { scanner.decimal() };
    number.ok().filter(|_| scanner.peek() == ENTER).map(Number::hidden)
}

impl Scanner<'_> {
    /// Digits, or those after a BIN that has been taken.
    pub fn number(&mut self, is_binary: bool) -> Parsed {
        let number = if is_binary { self.binary() } else { self.decimal() }?;
        self.peek();
        let hidden = match self.mark() {
            Some(Mark::Hidden(given)) => {
                self.at += 1;
                given
            }
            _ => number.hidden(),
        };
        self.insertions.push((self.bytes.len(), Insertion::Number(hidden)));
        Ok(())
    }

    fn binary(&mut self) -> Parsed<Number> {
        self.peek();
        let start = self.at;
        // zmakebas allows hex here.
        if let [b'0', b'x' | b'X', hex @ ..] = self.word_at(start) {
            let value = str::from_utf8(hex).ok().and_then(|hex| u16::from_str_radix(hex, 16).ok());
            let Some(value) = value else {
                return self.fail(start, "expected up to four hex digits");
            };
            self.at += 2 + hex.len();
            self.bytes.extend(format!("{value:b}").bytes());
            return Ok(Number::Whole(value));
        }
        let mut value: u16 = 0;
        while let digit @ (b'0' | b'1') = self.peek() {
            let Some(doubled) = value.checked_mul(2) else {
                return self.fail(start, "BIN takes up to 16 bits");
            };
            value = doubled + u16::from(digit - b'0');
            self.copy();
        }
        Ok(Number::Whole(value))
    }

    /// The ROM allows spaces after the point, and none before it.
    fn decimal(&mut self) -> Parsed<Number> {
        let start = self.at;
        let (whole, mut fraction, mut power) = (self.digits(), Vec::new(), 0);
        if self.code_at(self.at) == b'.' {
            self.copy();
            while self.peek().is_ascii_digit() {
                fraction.extend(self.digits());
            }
        }
        if whole.is_empty() && fraction.is_empty() {
            return self.expected("a digit");
        }
        if self.code_at(self.at).eq_ignore_ascii_case(&b'e') {
            self.copy();
            let sign = if self.take(b'+') || !self.take(b'-') { 1 } else { -1 };
            if !self.peek().is_ascii_digit() {
                return self.expected("a power of ten");
            }
            power = sign
                * self
                    .digits()
                    .iter()
                    .fold(0, |power, &digit| (10 * power + i32::from(digit)).min(127));
        }
        Number::from_digits(&whole, &fraction, power).map_or_else(|| self.fail(start, TOO_BIG), Ok)
    }

    fn digits(&mut self) -> Vec<u8> {
        let mut digits = Vec::new();
        while let digit @ b'0'..=b'9' = self.code_at(self.at) {
            digits.push(digit - b'0');
            self.copy();
        }
        digits
    }

    /// From its opening quote. A doubled quote stands for one.
    pub fn string(&mut self) -> Parsed {
        let start = self.at;
        while self.code_at(self.at) == b'"' {
            self.copy();
            while self.code_at(self.at) != b'"' {
                match self.mark() {
                    Some(Mark::Byte(ENTER)) => {
                        return self.fail(self.at, "a string cannot hold ENTER; use CHR$ 13");
                    }
                    Some(Mark::Plain(_) | Mark::Byte(_)) => self.copy(),
                    Some(_) => return self.expected("a character"),
                    None => return self.fail(start, "this string has no closing quote"),
                }
            }
            self.copy();
        }
        Ok(())
    }

    /// LIST prints a space after REM, so the first one is not stored.
    pub fn remark(&mut self) -> Parsed {
        self.skip_mark(Mark::Plain(b' '));
        while let Some(mark) = self.mark() {
            match mark {
                Mark::Foreign(character) => {
                    self.lost_character.get_or_insert((self.at, character));
                    self.bytes.push(b'?');
                }
                Mark::Plain(_) | Mark::Byte(_) => {}
                _ => return self.expected("a character"),
            }
            self.copy();
        }
        Ok(())
    }
}
