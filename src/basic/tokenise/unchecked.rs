//! Tokenises a line without checking its syntax, such as one with commands for Interface 1. With no
//! grammar to go by, only a whole word in capitals is a keyword.

use super::literal::{number, remark, string};
use super::scanner::{Checked, Scanner};
use crate::basic::keywords::{self, BIN, FIRST_TOKEN, REM};
use crate::basic::notation::AtomKind;
use crate::basic::number::MARKER;

/// Tokenises a line without checking its syntax. With no grammar to go by, only a whole word in
/// capitals counts as a keyword.
pub fn unchecked_line(line: &mut Scanner) -> Checked {
    while let Some(kind) = line.next_kind() {
        let word = line.word_at(line.at()).len();
        let is_exact = |&(token, length): &(u8, usize)| {
            length >= word
                && keywords::name(token)
                    .is_some_and(|name| line.text()[line.at()..].starts_with(name.as_bytes()))
        };
        match (line.keyword_at(line.at(), FIRST_TOKEN..=u8::MAX).filter(is_exact), kind) {
            (Some(found), _) => match line.store_keyword(found) {
                REM => remark(line)?,
                BIN => number(line, true)?,
                _ => {}
            },
            (_, AtomKind::Plain(b' ')) => line.skip(1),
            (_, AtomKind::Plain(b'"')) => string(line)?,
            (_, AtomKind::Plain(b'0'..=b'9')) => number(line, false)?,
            (_, AtomKind::Plain(b'.')) if line.code_at(line.at() + 1).is_ascii_digit() => {
                number(line, false)?
            }
            (_, AtomKind::Plain(_) | AtomKind::Byte(_)) => {
                (0..word.max(1)).for_each(|_| line.copy())
            }
            (_, AtomKind::Hidden(hidden)) => line.store_for(1, [MARKER].into_iter().chain(hidden)),
            _ => return line.expected("a character"),
        }
    }
    Ok(())
}
