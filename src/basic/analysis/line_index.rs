//! Converts between three ways of naming a place in a text: a byte's offset, the line and column of
//! our messages, and the line and column of an editor.
//!
//! Our columns count characters, and an editor's count UTF-16 units. An editor's lines end only at
//! a line feed or a carriage return, while ours end at Unicode's separators too.

use std::ops::Range;

use crate::text::mistake::TextPosition;

/// An editor's line and column, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditorPosition {
    pub line: u32,
    pub column: u32,
}

/// An index of a text, for converting between byte offsets and lines and columns.
pub struct LineIndex {
    /// For each character, and for the end of the text: its byte offset, and the number of UTF-16
    /// code units before it.
    characters: Vec<(u32, u32)>,
    /// The byte range of each line as an editor counts lines, without its line ending.
    editor_lines: Vec<Range<usize>>,
    /// The byte range of each line as our messages count lines, without its line ending.
    listing_lines: Vec<Range<usize>>,
}

impl LineIndex {
    /// Indexes `text`. Each of `lines` must be a slice of `text`.
    pub(super) fn new(text: &str, lines: &[&str]) -> Self {
        let range = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let mut characters = Vec::new();
        let mut units = 0;
        for (offset, character) in text.char_indices().chain([(text.len(), ' ')]) {
            characters.push((offset as u32, units));
            units += character.len_utf16() as u32;
        }
        let parts = text.split("\r\n").flat_map(|part| part.split(['\r', '\n']));
        let listing_lines = lines.iter().copied().map(range).collect();
        Self { characters, editor_lines: parts.map(range).collect(), listing_lines }
    }

    /// The index of the character at a byte offset.
    fn character(&self, offset: usize) -> usize {
        self.characters.partition_point(|&(start, _)| (start as usize) < offset)
    }

    /// Converts a line and column, as our error messages count them, to a byte offset in the text.
    pub fn offset_of(&self, position: TextPosition) -> usize {
        let Some(line) = self.listing_lines.get(position.line as usize - 1) else { return 0 };
        let character =
            self.characters.get(self.character(line.start) + position.column as usize - 1);
        character.map_or(line.end, |&(offset, _)| line.end.min(offset as usize))
    }

    /// The byte offset of the end of a listing's line, before any trailing spaces.
    pub(super) fn end_of_line(&self, line: u32) -> usize {
        self.offset_of(TextPosition { line, column: u32::MAX / 2 })
    }

    pub fn editor_lines(&self) -> &[Range<usize>] {
        &self.editor_lines
    }

    /// The editor's line and column for a byte offset.
    pub fn place(&self, offset: usize) -> EditorPosition {
        let line = self.editor_lines.partition_point(|line| line.start <= offset) - 1;
        let [start, character] =
            [self.editor_lines[line].start, offset].map(|offset| self.character(offset));
        EditorPosition {
            line: line as u32,
            column: self.characters[character].1 - self.characters[start].1,
        }
    }

    /// The byte offset of an editor's line and column. A position past the end of its line, or of
    /// the text, is clamped to that end.
    pub fn offset(&self, EditorPosition { line, column }: EditorPosition) -> usize {
        let end = self.characters[self.characters.len() - 1].0 as usize;
        let Some(line) = self.editor_lines.get(line as usize) else { return end };
        let characters = &self.characters[self.character(line.start)..=self.character(line.end)];
        let wanted = characters[0].1.saturating_add(column);
        characters[characters.partition_point(|&(_, units)| units <= wanted) - 1].0 as usize
    }
}
