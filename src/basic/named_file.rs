//! The `#screen` and `#code` lines of a listing, which name files that load with its program.

use crate::text::mistake::{Mistake, TextPosition};
use crate::text::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Screen,
    /// Machine code or data, with its address if the line gives one. That may be out of range.
    Code(Option<u64>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedFile {
    pub kind: PartKind,
    pub name: String,
    /// The index of the listing's program that the file loads with.
    pub program: usize,
    pub position: TextPosition,
    line: String,
}

impl NamedFile {
    /// Reads a line that starts at `position`, and `text` is that line without its indentation. A line
    /// of any other form than `#screen "FILE"` or `#code "FILE" [ADDRESS]` gives `None`.
    pub(super) fn parse(text: &str, position: TextPosition) -> Option<Self> {
        let is_quote = |character| matches!(character, '"' | '“' | '”');
        let (word, rest) = text.split_once(is_quote)?;
        let (name, address) = rest.split_once(is_quote).filter(|(name, _)| !name.is_empty())?;
        let kind = match (word.trim().to_ascii_lowercase().as_str(), address.trim()) {
            ("#screen", "") => PartKind::Screen,
            ("#code", "") => PartKind::Code(None),
            ("#code", address) => PartKind::Code(Some(number::parse(address)?)),
            _ => return None,
        };
        let line = " ".repeat(position.column as usize - 1) + text;
        Some(Self { kind, name: name.to_owned(), program: 0, position, line })
    }

    pub(super) fn loading_with(self, program: usize) -> Self {
        Self { program, ..self }
    }

    /// A mistake at the line that names the file.
    pub fn mistake(&self, message: String) -> Mistake {
        Mistake::new(self.position, message, &self.line)
    }
}
