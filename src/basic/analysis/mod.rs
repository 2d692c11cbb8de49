//! Finds what is where in a listing's text, for an editor: its lines, statements and words, and the
//! names and line numbers that they refer to.
//!
//! It uses the tokeniser that reads a listing, so the two always agree. The text may have mistakes.
//! A place is a range of the text's bytes, and `places` turns that into lines and columns.

pub mod edits;
mod places;
mod symbols;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use places::{Place, Places};
pub use symbols::{Occurrence, Symbol};

use super::items::{self, Item};
use super::keywords::REM;
use super::notation::Atom;
use super::source::{self, Entry};
use super::stored;
use super::tokenise::{Names, assigned_names, tokenise_loosely};

pub struct Analysis {
    pub text: String,
    pub places: Places,
    /// The lines of BASIC, in the order of the text.
    pub lines: Vec<Line>,
    /// Each mention of a name, a label or a line, in the order of the text.
    pub occurrences: Vec<Occurrence>,
    /// The statements that work out which line they go to.
    pub computed_jumps: Vec<Range<usize>>,
    is_verbatim: bool,
}

pub struct Line {
    pub number: u16,
    /// Its number's digits, unless it is numbered automatically.
    pub digits: Option<Range<usize>>,
    pub range: Range<usize>,
    /// Statement 1 comes first. A statement that is empty has no words.
    pub statements: Vec<Vec<Word>>,
    /// The text after a REM, without the spaces before it.
    pub remark: Option<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub item: Item,
    pub range: Range<usize>,
}

impl Line {
    /// The text of a statement, counted from 1.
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
        let (source, places) = (source::read(&physical), Places::new(&text, &physical));
        let read = || source.entries.iter().filter_map(Entry::line);
        let names = assigned_names(read().map(|line| &line.atoms[..]));
        let lines: Vec<Line> = read().map(|it| line(it, &names, &text, &places)).collect();
        let (occurrences, computed_jumps) = symbols::find(&lines, &source, &text, &places);
        Self { places, lines, occurrences, computed_jumps, is_verbatim: source.is_verbatim, text }
    }

    /// The line that a jump to `number` comes to. Of two with one number, the later is kept.
    pub fn line_from(&self, number: u16) -> Option<&Line> {
        self.lines.iter().rev().filter(|line| line.number >= number).min_by_key(|line| line.number)
    }

    /// The line that has the text at `offset` or, if none has, the next one.
    pub fn line_at(&self, offset: usize) -> Option<&Line> {
        self.lines.get(self.lines.partition_point(|line| line.range.end < offset))
    }

    /// The word that a cursor is on, or just after.
    pub fn word_at(&self, offset: usize) -> Option<&Word> {
        let words = self.line_at(offset)?.statements.iter().flatten();
        words.rev().find(|word| (word.range.start..=word.range.end).contains(&offset))
    }

    pub fn occurrence_at(&self, offset: usize) -> Option<&Occurrence> {
        let after = self.occurrences.partition_point(|it| it.range.start <= offset);
        self.occurrences[..after].last().filter(|it| offset <= it.range.end)
    }

    pub fn occurrences_of<'a>(
        &'a self,
        symbol: &'a Symbol,
    ) -> impl Iterator<Item = &'a Occurrence> {
        self.occurrences.iter().filter(move |it| it.symbol == *symbol)
    }

    /// Where a symbol is first defined, or first given a value.
    pub fn definition_of(&self, symbol: &Symbol) -> Option<&Occurrence> {
        self.occurrences.iter().find(|it| it.is_definition && it.symbol == *symbol)
    }
}

fn line(read: &source::Line, names: &Names, text: &str, places: &Places) -> Line {
    let [start, end] = read.span.map(|position| places.offset_of(position));
    let tokenised = tokenise_loosely(&read.atoms, names);
    let in_text = |bytes: Range<usize>| {
        let sources = tokenised.sources.get(bytes)?;
        text_of(sources.first()?.start..sources.last()?.end, &read.atoms, end, places)
    };
    let mut remark = None;
    let words = |statement: &[u8]| {
        let first = statement.as_ptr().addr() - tokenised.bytes.as_ptr().addr();
        let word = |(item, bytes): (Item, Range<usize>)| {
            Some(Word { item, range: in_text(first + bytes.start..first + bytes.end)? })
        };
        let mut words: Vec<Word> = items::located(statement).into_iter().filter_map(word).collect();
        if let Some(place) = words.iter().position(|word| word.item == Item::Keyword(REM)) {
            words.truncate(place + 1);
            remark = Some(end - text[words[place].range.end..end].trim_start().len()..end);
        }
        words
    };
    let statements = stored::statements(&tokenised.bytes).map(words).collect();
    let count = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let digits = (count > 0).then_some(start..start + count);
    Line { number: read.number, digits, range: start..end, statements, remark }
}

/// The text from which some atoms were read. `line_end` is where the text of all the atoms ends.
fn text_of(
    own: Range<usize>,
    atoms: &[Atom],
    line_end: usize,
    places: &Places,
) -> Option<Range<usize>> {
    let (first, last) = (atoms.get(own.start)?, atoms.get(own.end.checked_sub(1)?)?);
    // An escape or a label can give several atoms, all with one position.
    let end = match atoms[own.end..].iter().find(|atom| atom.position != last.position) {
        Some(next) if next.position.line == last.position.line => places.offset_of(next.position),
        Some(_) => places.end_of_line(last.position.line) - '\\'.len_utf8(),
        None => line_end,
    };
    Some(places.offset_of(first.position)..end).filter(|range| !range.is_empty())
}
