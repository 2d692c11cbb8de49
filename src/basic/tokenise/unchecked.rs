//! A line that is stored whatever its syntax, such as one for Interface 1. With no grammar to go
//! by, a keyword is a whole word in capitals.

use super::scanner::{Parsed, Scanner};
use crate::basic::keywords::{self, BIN, FIRST_TOKEN, REM};
use crate::basic::notation::Mark;
use crate::basic::number::MARKER;

impl Scanner<'_> {
    pub fn unchecked_line(&mut self) -> Parsed {
        while let Some(mark) = self.mark() {
            let word = self.word_at(self.at).len();
            let is_exact = |&(token, length): &(u8, usize)| {
                length >= word
                    && keywords::name(token)
                        .is_some_and(|name| self.text[self.at..].starts_with(name.as_bytes()))
            };
            match (self.keyword_at(self.at, FIRST_TOKEN..=u8::MAX).filter(is_exact), mark) {
                (Some(found), _) => match self.store_keyword(found) {
                    REM => self.remark()?,
                    BIN => self.number(true)?,
                    _ => {}
                },
                (_, Mark::Plain(b' ')) => self.at += 1,
                (_, Mark::Plain(b'"')) => self.string()?,
                (_, Mark::Plain(b'0'..=b'9')) => self.number(false)?,
                (_, Mark::Plain(b'.')) if self.code_at(self.at + 1).is_ascii_digit() => {
                    self.number(false)?
                }
                (_, Mark::Plain(_) | Mark::Byte(_)) => (0..word.max(1)).for_each(|_| self.copy()),
                (_, Mark::Hidden(hidden)) => {
                    self.bytes.extend([MARKER].into_iter().chain(hidden));
                    self.at += 1;
                }
                _ => return self.expected("a character"),
            }
        }
        Ok(())
    }
}
