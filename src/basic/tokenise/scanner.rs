//! The scanner, which moves along a line as the ROM does, and stores the bytes that it passes.

use std::ops::Range;

use super::names::{LOOK_AHEAD, Names};
use crate::basic::charset::control::{self, ENTER};
use crate::basic::keywords::{self, THEN};
use crate::basic::notation::{Atom, AtomKind};
use crate::basic::number::{Hidden, MARKER};

/// What `peek` returns for an atom that is not a byte, or for a byte that the ROM would misread as
/// the end of the line or as a hidden number. No rule of the grammar accepts this code.
const INVALID_CODE: u8 = 0x7F;
/// The byte that follows a line's ENTER in the ROM's editing buffer.
const END_OF_BUFFER: u8 = 0x80;
/// The deepest that expressions may nest. A Spectrum runs out of stack long before this, and our
/// own stack has room for much more.
const MAX_DEPTH: usize = 500;

/// The result of a syntax check.
pub type Checked<T = ()> = Result<T, SyntaxError>;

/// A keyword that has been found: its token, and the number of atoms that spell it.
pub type FoundKeyword = (u8, usize);

pub struct SyntaxError {
    /// The index of the atom at fault. One past the last atom means the end of the line.
    pub atom: usize,
    pub message: String,
}

pub struct Tokenised {
    /// The line's body, and its ENTER.
    pub bytes: Vec<u8>,
    /// For each of `bytes`, the indices of the atoms (the listing's characters and escapes) that it
    /// was made from. The range is empty for an inserted byte.
    pub sources: Vec<Range<usize>>,
    /// The offsets in `bytes` of the five bytes reserved after each DEF FN parameter (an
    /// [`Insertion::Slot`]). The values of those bytes do not matter.
    pub slots: Vec<usize>,
    /// The first character in a REM that had to be stored as `?`, with the index of its atom.
    pub lost_character: Option<(usize, char)>,
}

/// A marker and five bytes, which the ROM's syntax check inserts into a line.
pub enum Insertion {
    Number(Hidden),
    /// Room for the value of a DEF FN parameter, after its name.
    Slot,
}

pub struct Scanner<'a> {
    atoms: &'a [Atom],
    /// The character of each atom, or zero for an atom that cannot be part of a keyword.
    text: Vec<u8>,
    /// The index of the next atom.
    at: usize,
    names: &'a Names,
    /// The names of the variables that this line assigns to, in the line's own upper or lower case.
    assigned: Vec<Vec<u8>>,
    /// How deeply the current expression is nested.
    depth: usize,
    lost_character: Option<(usize, char)>,
    /// The bytes stored so far, without the insertions.
    bytes: Vec<u8>,
    sources: Vec<Range<usize>>,
    /// The hidden numbers and parameter slots that `finish` will insert, each with its offset in
    /// `bytes`.
    insertions: Vec<(usize, Insertion)>,
}

impl<'a> Scanner<'a> {
    pub fn new(atoms: &'a [Atom], names: &'a Names) -> Self {
        Self {
            atoms,
            text: atoms.iter().map(Atom::plain).collect(),
            at: 0,
            names,
            assigned: Vec::new(),
            depth: 0,
            lost_character: None,
            bytes: Vec::new(),
            sources: Vec::new(),
            insertions: Vec::new(),
        }
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn names(&self) -> &'a Names {
        self.names
    }

    /// The letters and digits that start at `at`, up to `LOOK_AHEAD` of them.
    pub fn word_at(&self, at: usize) -> &[u8] {
        let text = self.text.get(at..).unwrap_or_default();
        let word = text.iter().take(LOOK_AHEAD).take_while(|code| code.is_ascii_alphanumeric());
        &text[..word.count()]
    }

    /// The index of the first atom from `at` that is not a space.
    pub fn after_spaces(&self, at: usize) -> usize {
        at + self.text.iter().skip(at).take_while(|&&code| code == b' ').count()
    }

    pub fn next_kind(&self) -> Option<AtomKind> {
        self.atoms.get(self.at).map(|atom| atom.kind)
    }

    /// The byte at `at`, without skipping spaces. Past the end of the line it is ENTER.
    pub fn code_at(&self, at: usize) -> u8 {
        match self.atoms.get(at).map(|atom| atom.kind) {
            None => ENTER,
            Some(AtomKind::Byte(ENTER | MARKER)) => INVALID_CODE,
            Some(AtomKind::Plain(code) | AtomKind::Byte(code)) => code,
            Some(_) => INVALID_CODE,
        }
    }

    /// Moves on to the next byte that matters to the grammar, and returns it. Ordinary spaces on
    /// the way are dropped. Escaped spaces and colour codes are stored.
    pub fn peek(&mut self) -> u8 {
        loop {
            let code = self.code_at(self.at);
            let operands = control::operands(code);
            let following = self.atoms.get(self.at + 1..self.at + 1 + operands);
            let has_operands =
                || following.is_some_and(|all| all.iter().all(|atom| atom.byte().is_some()));
            match self.next_kind() {
                Some(AtomKind::Plain(b' ')) => self.at += 1,
                Some(AtomKind::Byte(..=b' ')) if code != INVALID_CODE && has_operands() => {
                    (0..=operands).for_each(|_| self.copy());
                }
                _ => return code,
            }
        }
    }

    /// Moves past the next atom, and appends its byte to the output if it stands for one.
    pub fn copy(&mut self) {
        self.store_for(1, self.atoms.get(self.at).and_then(Atom::byte));
    }

    /// Moves past `count` atoms without storing them.
    pub fn skip(&mut self, count: usize) {
        self.at += count;
    }

    /// Moves past the next colon or THEN that is not in a string. Returns false if there is none.
    pub fn skip_statement(&mut self) -> bool {
        let mut is_quoted = false;
        while let Some(&code) = self.text.get(self.at) {
            is_quoted ^= code == b'"';
            let then = self.keyword_at(self.at, [THEN]).map(|(_, length)| length);
            let end = if is_quoted { None } else { then.or((code == b':').then_some(1)) };
            self.at += end.unwrap_or(1);
            if end.is_some() {
                return true;
            }
        }
        false
    }

    /// Backtracks to the atom at index `at`, and cuts the output back to `stored_length` bytes.
    pub fn rewind(&mut self, at: usize, stored_length: usize) {
        self.at = at;
        self.bytes.truncate(stored_length);
        self.sources.truncate(stored_length);
    }

    pub fn stored_length(&self) -> usize {
        self.bytes.len()
    }

    /// Moves past `count` atoms, and stores `bytes` in their place.
    pub fn store_for(&mut self, count: usize, bytes: impl IntoIterator<Item = u8>) {
        self.bytes.extend(bytes);
        self.sources.resize(self.bytes.len(), self.at..self.at + count);
        self.at += count;
    }

    /// Stores a `?` for a character that a Spectrum does not have.
    pub fn store_stand_in(&mut self, character: char) {
        self.lost_character.get_or_insert((self.at, character));
        self.store_for(0, [b'?']);
    }

    /// Arranges for `insertion` to go into the finished line, after the first `offset` stored
    /// bytes.
    pub fn insert(&mut self, offset: usize, insertion: Insertion) {
        self.insertions.push((offset, insertion));
    }

    pub fn note_assigned(&mut self, name: Vec<u8>) {
        self.assigned.push(name);
    }

    pub fn into_assigned(self) -> Vec<Vec<u8>> {
        self.assigned
    }

    /// Calls `inner` to parse a nested expression. Fails if the nesting would exceed `MAX_DEPTH`.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == MAX_DEPTH {
            return self
                .fail(self.at, format!("the expression is nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Moves past the next atom if it is `kind`, and returns whether it was.
    pub fn skip_atom(&mut self, kind: AtomKind) -> bool {
        let is_there = self.next_kind() == Some(kind);
        self.at += usize::from(is_there);
        is_there
    }

    /// If `code` is the next significant byte, moves past it and stores it. Returns whether it was
    /// there.
    pub fn take(&mut self, code: u8) -> bool {
        let is_there = self.peek() == code;
        if is_there {
            self.copy();
        }
        is_there
    }

    pub fn expect(&mut self, code: u8) -> Checked {
        if self.take(code) { Ok(()) } else { self.expected(&format!("`{}`", char::from(code))) }
    }

    pub fn is_at_statement_end(&mut self) -> bool {
        matches!(self.peek(), ENTER | b':')
    }

    /// Finds the longest of `tokens` that starts at the atom `at`. A keyword may be spelled out, or
    /// be written as its one-byte code.
    pub fn keyword_at(
        &self,
        at: usize,
        tokens: impl IntoIterator<Item = u8>,
    ) -> Option<FoundKeyword> {
        self.spelled_at(at, tokens).max_by_key(|&(_, length)| length)
    }

    /// Finds every one of `tokens` that starts at the atom `at`. A keyword may be spelled out, or
    /// be written as its one-byte code.
    pub fn spelled_at(
        &self,
        at: usize,
        tokens: impl IntoIterator<Item = u8>,
    ) -> impl Iterator<Item = FoundKeyword> {
        let code = self.code_at(at);
        let text = self.text.get(at..).unwrap_or_default();
        let might_start = keywords::might_start(text);
        let length =
            move |token| if token == code { Some(1) } else { keywords::spelling_at(token, text) };
        let likely = tokens.into_iter().filter(move |&token| token == code || might_start(token));
        likely.filter_map(move |token| Some((token, length(token)?)))
    }

    /// If one of `tokens` comes next, stores it and returns it, even if more letters follow it. Use
    /// this only where the grammar does not allow a name.
    pub fn take_keyword(&mut self, tokens: impl IntoIterator<Item = u8>) -> Option<u8> {
        self.peek();
        self.keyword_at(self.at, tokens).map(|found| self.store_keyword(found))
    }

    pub fn store_keyword(&mut self, (token, length): FoundKeyword) -> u8 {
        self.store_for(length, [token]);
        token
    }

    pub fn fail<T>(&self, atom: usize, message: impl Into<String>) -> Checked<T> {
        Err(SyntaxError { atom, message: message.into() })
    }

    /// Fails with "expected ..." at the next atom. If there is a more specific fault there, such as
    /// a bad escape or an undefined label, the message describes that fault instead.
    pub fn expected<T>(&mut self, wanted: &str) -> Checked<T> {
        self.peek();
        let message = match (self.next_kind(), &self.text[self.at.min(self.text.len())..]) {
            (Some(AtomKind::Foreign(character)), _) => format!("a Spectrum has no {character:?}"),
            (Some(AtomKind::BadEscape), _) => {
                "this is not an escape that spectris knows".to_owned()
            }
            (_, [b'@', ..]) => "there is no such label".to_owned(),
            (_, [b'*', ..]) if self.bytes.last() == Some(&b'*') => {
                "** is the ZX81's sign for a power; the Spectrum's is ^".to_owned()
            }
            (None, _) => format!("expected {wanted} before the end of the line"),
            _ => format!("expected {wanted}"),
        };
        self.fail(self.at, message)
    }

    /// Appends the ENTER, inserts the hidden numbers and the DEF FN parameter slots, and returns
    /// the tokenised line.
    pub fn finish(mut self) -> Tokenised {
        self.store_for(0, [ENTER]);
        let mut bytes = Vec::new();
        let mut sources = Vec::new();
        let mut slots = Vec::new();
        let mut copied = 0;
        for (offset, insertion) in self.insertions {
            sources.extend_from_slice(&self.sources[copied..offset]);
            bytes.extend(&self.bytes[std::mem::replace(&mut copied, offset)..offset]);
            bytes.push(MARKER);
            bytes.extend(match insertion {
                Insertion::Number(hidden) => hidden,
                Insertion::Slot => {
                    // The ROM makes room for a slot by moving the rest of the line up, and does not
                    // clear the gap. Fill the slot with the same leftover bytes that the ROM
                    // leaves.
                    slots.push(bytes.len());
                    let old = |at: usize| self.bytes.get(at).copied().unwrap_or(END_OF_BUFFER);
                    [offset + 1, offset + 2, offset + 3, offset + 4, offset - 1].map(old)
                }
            });
            sources.resize(bytes.len(), 0..0);
        }
        bytes.extend(&self.bytes[copied..]);
        sources.extend_from_slice(&self.sources[copied..]);
        Tokenised { bytes, sources, slots, lost_character: self.lost_character }
    }
}
