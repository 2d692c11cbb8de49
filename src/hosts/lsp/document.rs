//! A listing that is open in the editor.

use std::path::PathBuf;

use gen_lsp_types::{Location, Position, Range, TextDocumentContentChangeEvent, Uri};
use percent_encoding::percent_decode_str;

use crate::basic::analysis::{Analysis, EditorPosition, Line, Occurrence};
use crate::formats::LISTING_LIMIT;

/// A range of byte offsets in a document's text.
pub type Span = std::ops::Range<usize>;

pub struct Document {
    pub uri: Uri,
    /// The document's text and its analysis. If `is_too_large` is set, this is the analysis of an
    /// empty text.
    pub analysis: Analysis,
    pub is_too_large: bool,
}

/// A position in a document, as a byte offset.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub document: &'a Document,
    pub offset: usize,
}

impl Document {
    pub fn new(uri: Uri, text: String) -> Self {
        let is_too_large = text.len() > LISTING_LIMIT;
        let analysis = Analysis::of(if is_too_large { String::new() } else { text });
        Self { uri, analysis, is_too_large }
    }

    /// Applies one of the editor's changes, and analyses the new text.
    pub fn changed(self, change: TextDocumentContentChangeEvent) -> Self {
        match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => {
                Self::new(self.uri, whole.text)
            }
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                let span = self.span(part.range);
                let mut text = self.analysis.text;
                text.replace_range(span, &part.text);
                Self::new(self.uri, text)
            }
        }
    }

    /// The document's file, unless it has yet to be saved.
    pub fn path(&self) -> Option<PathBuf> {
        let address = self.uri.0.strip_prefix("file://")?;
        let path = percent_decode_str(&address[address.find('/')?..]).decode_utf8().ok()?;
        // On Windows, a slash comes before the drive's letter.
        Some(path[usize::from(cfg!(windows))..].into())
    }

    pub fn cursor(&self, Position { line, character }: Position) -> Cursor<'_> {
        Cursor {
            document: self,
            offset: self.analysis.line_index.offset(EditorPosition { line, column: character }),
        }
    }

    pub fn span(&self, range: Range) -> Span {
        let [start, end] = [range.start, range.end].map(|it| self.cursor(it).offset);
        start.min(end)..end.max(start)
    }

    pub fn range(&self, span: &Span) -> Range {
        let line_index =
            [span.start, span.end].map(|offset| self.analysis.line_index.place(offset));
        let [start, end] = line_index.map(|place| Position::new(place.line, place.column));
        Range { start, end }
    }

    pub fn location(&self, span: &Span) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }

    pub fn text(&self, span: &Span) -> &str {
        &self.analysis.text[span.clone()]
    }

    /// The first 70 characters of a BASIC line after its number, for showing in a list or a hover.
    pub fn excerpt(&self, line: &Line) -> String {
        const LONGEST: usize = 70;
        let start = line.digits.as_ref().map_or(line.range.start, |digits| digits.end);
        let mut characters = self.text(&(start..line.range.end)).trim().chars();
        let shown =
            characters.by_ref().take(LONGEST).map(|it| if it.is_control() { ' ' } else { it });
        String::from_iter(shown) + if characters.next().is_some() { "..." } else { "" }
    }
}

impl<'a> Cursor<'a> {
    pub fn occurrence(self) -> Option<&'a Occurrence> {
        self.document.analysis.occurrence_at(self.offset)
    }
}
