//! Locates the parts of a listing's text, for an editor: its lines, statements and words, and the
//! names and line numbers that they refer to.
//!
//! It uses the tokeniser that reads a listing, so the two always agree. The text may have mistakes.
//! Locations are byte ranges of the text, and `line_index` converts them to lines and columns.

pub mod edits;
mod line_index;
mod symbols;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use line_index::{EditorPosition, LineIndex};
pub use symbols::{Occurrence, Symbol};

use super::items::{self, Item};
use super::keywords::REM;
use super::notation::Atom;
use super::source::{self, SourceEntry};
use super::stored;
use super::tokenise::{Names, assigned_names, tokenise_loosely};

/// A listing's text, with the location of each line, statement and name in it.
pub struct Analysis {
    pub text: String,
    pub line_index: LineIndex,
    /// The lines of BASIC, in the order of the text.
    pub lines: Vec<Line>,
    /// Each mention of a name, a label or a line, in the order of the text.
    pub occurrences: Vec<Occurrence>,
    /// The byte range of each statement that jumps to a computed line number, such as `GO TO n*10`.
    pub computed_jumps: Vec<Range<usize>>,
    /// Whether the listing has a `#screen` or a `#code` line.
    pub names_files: bool,
    is_verbatim: bool,
}

/// A line of BASIC, located in the text.
pub struct Line {
    pub number: u16,
    /// Where the line number is written, or `None` if the line is numbered automatically.
    pub digits: Option<Range<usize>>,
    pub range: Range<usize>,
    /// The words of each statement, starting with statement 1. An empty statement has no words.
    pub statements: Vec<Vec<Word>>,
    /// The text after a REM, without the spaces before it.
    pub remark: Option<Range<usize>>,
}

/// A keyword, name, number, string or sign, located in the text.
#[derive(Clone, Debug)]
pub struct Word {
    pub item: Item,
    pub range: Range<usize>,
}

impl Line {
    /// The byte range of a statement. Statements are numbered from 1.
    pub fn statement(&self, number: usize) -> Option<Range<usize>> {
        range_of(self.statements.get(number.checked_sub(1)?)?)
    }
}

fn range_of(words: &[Word]) -> Option<Range<usize>> {
    Some(words.first()?.range.start..words.last()?.range.end)
}

impl Analysis {
    pub fn of(text: String) -> Self {
        let physical = source::physical_lines(&text);
        let source = source::read(&physical);
        let line_index = LineIndex::new(&text, &physical);
        let source_lines = || source.entries.iter().filter_map(SourceEntry::line);
        let names = assigned_names(source_lines().map(|line| &line.atoms[..]));
        let lines: Vec<Line> = source_lines()
            .map(|source_line| analyse_line(source_line, &names, &text, &line_index))
            .collect();
        let (occurrences, computed_jumps) = symbols::find(&lines, &source, &text, &line_index);
        Self {
            line_index,
            lines,
            occurrences,
            computed_jumps,
            names_files: !source.named_files.is_empty(),
            is_verbatim: source.is_verbatim,
            text,
        }
    }

    /// The line that a jump to `number` reaches: the line with that number, or else the next
    /// higher. If two lines share a number, the later one in the text is returned.
    pub fn line_from(&self, number: u16) -> Option<&Line> {
        self.lines.iter().rev().filter(|line| line.number >= number).min_by_key(|line| line.number)
    }

    /// The line that contains `offset` or, if none does, the next line.
    pub fn line_at(&self, offset: usize) -> Option<&Line> {
        self.lines.get(self.lines.partition_point(|line| line.range.end < offset))
    }

    /// The word that contains the byte `offset`, or that ends exactly there.
    pub fn word_at(&self, offset: usize) -> Option<&Word> {
        let words = self.line_at(offset)?.statements.iter().flatten();
        words.rev().find(|word| (word.range.start..=word.range.end).contains(&offset))
    }

    pub fn occurrence_at(&self, offset: usize) -> Option<&Occurrence> {
        let after = self.occurrences.partition_point(|occurrence| occurrence.range.start <= offset);
        self.occurrences[..after].last().filter(|occurrence| offset <= occurrence.range.end)
    }

    pub fn occurrences_of<'a>(
        &'a self,
        symbol: &'a Symbol,
    ) -> impl Iterator<Item = &'a Occurrence> {
        self.occurrences.iter().filter(move |occurrence| occurrence.symbol == *symbol)
    }

    /// Where a symbol is first defined, or first given a value.
    pub fn definition_of(&self, symbol: &Symbol) -> Option<&Occurrence> {
        self.occurrences
            .iter()
            .find(|occurrence| occurrence.is_definition && occurrence.symbol == *symbol)
    }
}

fn analyse_line(
    source_line: &source::Line,
    names: &Names,
    text: &str,
    line_index: &LineIndex,
) -> Line {
    let [start, end] = source_line.span.map(|position| line_index.offset_of(position));
    let tokenised = tokenise_loosely(&source_line.atoms, names);
    let in_text = |bytes: Range<usize>| {
        let sources = tokenised.sources.get(bytes)?;
        text_of(sources.first()?.start..sources.last()?.end, &source_line.atoms, end, line_index)
    };
    let mut remark = None;
    let words = |statement: &[u8]| {
        let first = statement.as_ptr().addr() - tokenised.bytes.as_ptr().addr();
        let word = |(item, bytes): (Item, Range<usize>)| {
            Some(Word { item, range: in_text(first + bytes.start..first + bytes.end)? })
        };
        let mut words: Vec<Word> = items::located(statement).into_iter().filter_map(word).collect();
        if let Some(index) = words.iter().position(|word| word.item == Item::Keyword(REM)) {
            words.truncate(index + 1);
            remark = Some(end - text[words[index].range.end..end].trim_start().len()..end);
        }
        words
    };
    let statements = stored::statements(&tokenised.bytes).map(words).collect();
    let count = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let digits = (count > 0).then_some(start..start + count);
    Line { number: source_line.number, digits, range: start..end, statements, remark }
}

/// The byte range of the text that `atoms[indices]` were read from. `line_end` is the offset at
/// which the last of all the atoms ends.
fn text_of(
    indices: Range<usize>,
    atoms: &[Atom],
    line_end: usize,
    line_index: &LineIndex,
) -> Option<Range<usize>> {
    let first = atoms.get(indices.start)?;
    let last = atoms.get(indices.end.checked_sub(1)?)?;
    // An escape or a label can give several atoms with the same position, so the range ends at the
    // next atom whose position differs.
    let end = match atoms[indices.end..].iter().find(|atom| atom.position != last.position) {
        Some(next) if next.position.line == last.position.line => {
            line_index.offset_of(next.position)
        }
        Some(_) => line_index.end_of_line(last.position.line) - '\\'.len_utf8(),
        None => line_end,
    };
    Some(line_index.offset_of(first.position)..end).filter(|range| !range.is_empty())
}
