//! Moves along a line as the ROM does, copying what it passes.

use super::words::Names;
use super::{Fault, Tokenised};
use crate::basic::charset::control::{self, ENTER};
use crate::basic::keywords;
use crate::basic::notation::{Atom, Mark};
use crate::basic::number::{Hidden, MARKER};

/// What `peek` gives for a mark that is no byte, or is one that would derail the ROM.
const UNFIT: u8 = 0x7F;
/// In the ROM's buffer, this follows the line's ENTER.
const END_OF_BUFFER: u8 = 0x80;

pub type Parsed<T = ()> = Result<T, Fault>;

/// Six bytes that the ROM's check puts into the line.
pub enum Insertion {
    Number(Hidden),
    /// After a parameter of DEF FN, for its value.
    Slot,
}

pub struct Scanner<'a> {
    pub atoms: &'a [Atom],
    /// Each atom's character, or zero if it cannot be part of a keyword.
    pub text: Vec<u8>,
    pub at: usize,
    pub names: &'a Names,
    /// The variables to which this line gives a value, as it spells them.
    pub assigned: Vec<Vec<u8>>,
    pub depth: usize,
    pub lost_character: Option<(usize, char)>,
    pub bytes: Vec<u8>,
    /// Each with its place in `bytes`.
    pub insertions: Vec<(usize, Insertion)>,
}

impl<'a> Scanner<'a> {
    pub fn new(atoms: &'a [Atom], names: &'a Names) -> Self {
        let plain = |atom: &Atom| if let Mark::Plain(code) = atom.mark { code } else { 0 };
        Self {
            atoms,
            text: atoms.iter().map(plain).collect(),
            at: 0,
            names,
            assigned: Vec::new(),
            depth: 0,
            lost_character: None,
            bytes: Vec::new(),
            insertions: Vec::new(),
        }
    }

    pub fn mark(&self) -> Option<Mark> {
        self.atoms.get(self.at).map(|atom| atom.mark)
    }

    /// The byte at `at`, with nothing skipped.
    pub fn code_at(&self, at: usize) -> u8 {
        match self.atoms.get(at).map(|atom| atom.mark) {
            None => ENTER,
            Some(Mark::Byte(ENTER | MARKER)) => UNFIT,
            Some(Mark::Plain(code) | Mark::Byte(code)) => code,
            Some(_) => UNFIT,
        }
    }

    /// The next byte that means anything. Spaces are dropped; escaped ones and colours are kept.
    pub fn peek(&mut self) -> u8 {
        loop {
            let code = self.code_at(self.at);
            let operands = control::operands(code);
            let has_operands = || {
                let marks = self.atoms.get(self.at + 1..self.at + 1 + operands);
                marks.is_some_and(|marks| {
                    marks.iter().all(|atom| matches!(atom.mark, Mark::Plain(_) | Mark::Byte(_)))
                })
            };
            match self.mark() {
                Some(Mark::Plain(b' ')) => self.at += 1,
                Some(Mark::Byte(..=b' ')) if code != UNFIT && has_operands() => {
                    (0..=operands).for_each(|_| self.copy());
                }
                _ => return code,
            }
        }
    }

    /// Stores the next atom, if it is a byte, and moves on.
    pub fn copy(&mut self) {
        if let Some(Mark::Plain(code) | Mark::Byte(code)) = self.mark() {
            self.bytes.push(code);
        }
        self.at += 1;
    }

    pub fn skip_mark(&mut self, mark: Mark) -> bool {
        let is_there = self.mark() == Some(mark);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn take(&mut self, code: u8) -> bool {
        let is_there = self.peek() == code;
        if is_there {
            self.copy();
        }
        is_there
    }

    pub fn expect(&mut self, code: u8) -> Parsed {
        if self.take(code) { Ok(()) } else { self.expected(&format!("`{}`", char::from(code))) }
    }

    pub fn is_at_statement_end(&mut self) -> bool {
        matches!(self.peek(), ENTER | b':')
    }

    /// The longest of `tokens` that is spelled at `at` or given there by its code, and its length.
    pub fn keyword_at(
        &self,
        at: usize,
        tokens: impl IntoIterator<Item = u8>,
    ) -> Option<(u8, usize)> {
        self.spelled_at(at, tokens).max_by_key(|&(_, length)| length)
    }

    pub fn spelled_at(
        &self,
        at: usize,
        tokens: impl IntoIterator<Item = u8>,
    ) -> impl Iterator<Item = (u8, usize)> {
        let (code, text) = (self.code_at(at), self.text.get(at..).unwrap_or_default());
        let might_start = keywords::might_start(text);
        let length =
            move |token| if token == code { Some(1) } else { keywords::spelling_at(token, text) };
        let likely = tokens.into_iter().filter(move |&token| token == code || might_start(token));
        likely.filter_map(move |token| Some((token, length(token)?)))
    }

    /// For where no name could be, so that the keyword may run on into what follows.
    pub fn take_keyword(&mut self, tokens: impl IntoIterator<Item = u8>) -> Option<u8> {
        self.peek();
        self.keyword_at(self.at, tokens).map(|found| self.store_keyword(found))
    }

    pub fn store_keyword(&mut self, (token, length): (u8, usize)) -> u8 {
        self.bytes.push(token);
        self.at += length;
        token
    }

    pub fn take_joiner(&mut self, token: u8) -> bool {
        self.keyword_after_operand([token]).map(|found| self.store_keyword(found)).is_some()
    }

    pub fn expect_joiner(&mut self, token: u8) -> Parsed {
        if self.take_joiner(token) {
            Ok(())
        } else {
            self.expected(keywords::name(token).unwrap_or_default())
        }
    }

    pub fn fail<T>(&self, atom: usize, message: impl Into<String>) -> Parsed<T> {
        Err(Fault { atom, message: message.into() })
    }

    /// Fails at the next thing. If that could not be right anywhere, says so instead.
    pub fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        self.peek();
        let message = match (self.mark(), &self.text[self.at.min(self.text.len())..]) {
            (Some(Mark::Foreign(character)), _) => format!("a Spectrum has no {character:?}"),
            (Some(Mark::BadEscape), _) => "this is not an escape that spectris knows".to_owned(),
            (_, [b'@', ..]) => "there is no such label".to_owned(),
            (_, [b'*', ..]) if self.bytes.last() == Some(&b'*') => {
                "** is the ZX81's sign for a power; the Spectrum's is ^".to_owned()
            }
            (None, _) => format!("expected {wanted} before the end of the line"),
            _ => format!("expected {wanted}"),
        };
        self.fail(self.at, message)
    }

    pub fn finish(mut self) -> Tokenised {
        self.bytes.push(ENTER);
        let (mut bytes, mut slots, mut copied) = (Vec::new(), Vec::new(), 0);
        for (place, insertion) in self.insertions {
            bytes.extend(&self.bytes[std::mem::replace(&mut copied, place)..place]);
            bytes.push(MARKER);
            bytes.extend(match insertion {
                Insertion::Number(hidden) => hidden,
                Insertion::Slot => {
                    // The ROM moves the line up to make room, and leaves there what was there.
                    slots.push(bytes.len());
                    let old = |at: usize| self.bytes.get(at).copied().unwrap_or(END_OF_BUFFER);
                    [place + 1, place + 2, place + 3, place + 4, place - 1].map(old)
                }
            });
        }
        bytes.extend(&self.bytes[copied..]);
        Tokenised { bytes, slots, lost_character: self.lost_character }
    }
}
