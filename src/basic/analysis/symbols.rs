//! Finds each mention of a variable, a function, a label or a line.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Line, Places, Word, range_of};
use crate::basic::items::{CLOSE, Item, OPEN};
use crate::basic::keywords::{
    DEF_FN, FN, GO_SUB, GO_TO, LINE, LIST, LLIST, RESTORE, RUN, SAVE, VAL,
};
use crate::basic::lint::{self, Kind};
use crate::basic::source::Source;
use crate::text::mistake::TextPosition;

/// A thing that a listing can refer to. Names are in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// The line that a jump comes to. That is the next one, if none has the jump's own number.
    Line(u16),
    Label(String),
    Function(String),
    /// A number, a string, or an array of characters.
    Variable(String),
    Array(String),
    /// A parameter of the DEF FN that starts at this offset.
    Parameter(String, usize),
}

#[derive(Clone, Debug)]
pub struct Occurrence {
    pub symbol: Symbol,
    /// The name or the digits. A label's `@` is left out.
    pub range: Range<usize>,
    /// Whether the symbol is defined here, or given a value.
    pub is_definition: bool,
}

struct Finder<'a> {
    text: &'a str,
    numbers: BTreeSet<u16>,
    occurrences: Vec<Occurrence>,
    computed_jumps: Vec<Range<usize>>,
}

/// Returns the occurrences, and the statements that compute a line's number.
pub(super) fn find(
    lines: &[Line],
    source: &Source,
    text: &str,
    places: &Places,
) -> (Vec<Occurrence>, Vec<Range<usize>>) {
    let numbers = lines.iter().map(|line| line.number).collect();
    let mut finder = Finder { text, numbers, occurrences: Vec::new(), computed_jumps: Vec::new() };
    for line in lines {
        if let Some(digits) = line.digits.clone() {
            finder.add(Symbol::Line(line.number), digits, true);
        }
        for statement in &line.statements {
            finder.find_names(statement);
            finder.find_jump(statement);
        }
    }
    for label in &source.label_uses {
        let [start, end] = [1, 1 + label.name.len() as u32].map(|further| {
            places.offset_of(TextPosition {
                column: label.position.column + further,
                ..label.position
            })
        });
        finder.add(Symbol::Label(label.name.clone()), start..end, label.is_definition);
    }
    if let Some(line) = source.autostart_place {
        finder.find_autostart(places.end_of_line(line));
    }
    finder.occurrences.sort_by_key(|occurrence| occurrence.range.start);
    (finder.occurrences, finder.computed_jumps)
}

impl Finder<'_> {
    fn add(&mut self, symbol: Symbol, range: Range<usize>, is_definition: bool) {
        self.occurrences.push(Occurrence { symbol, range, is_definition });
    }

    /// Adds a reference to a line, if that is what `digits` are.
    fn add_line(&mut self, digits: Range<usize>) -> Option<u16> {
        let number = self.text[digits.clone()].parse().ok()?;
        let reached = self.numbers.range(number..).next().unwrap_or(&number);
        self.add(Symbol::Line(*reached), digits, false);
        Some(number)
    }

    fn find_names(&mut self, words: &[Word]) {
        let items: Vec<Item> = words.iter().map(|word| word.item.clone()).collect();
        let mut defined = lint::definitions(&items);
        let parameters = match items[..] {
            [Item::Keyword(DEF_FN), ..] => 2..items.iter().position(|it| *it == CLOSE).unwrap_or(0),
            _ => 0..0,
        };
        let parameter_names = items.get(parameters.clone()).unwrap_or_default();
        for (place, word) in words.iter().enumerate() {
            let Item::Name(name) = word.item.clone() else { continue };
            let (kind, symbol) = match items[..place].last() {
                Some(Item::Keyword(FN | DEF_FN)) => {
                    (Kind::Function, Symbol::Function(name.clone()))
                }
                _ if items.get(place + 1) == Some(&OPEN) && !name.ends_with('$') => {
                    (Kind::Array, Symbol::Array(name.clone()))
                }
                _ if parameter_names.contains(&word.item) => {
                    (Kind::Variable, Symbol::Parameter(name.clone(), words[0].range.start))
                }
                _ => (Kind::Variable, Symbol::Variable(name.clone())),
            };
            let definition = defined.iter().position(|(own, it)| *own == kind && *it == name);
            let is_definition = definition.map(|it| defined.swap_remove(it)).is_some();
            self.add(symbol, word.range.clone(), is_definition || parameters.contains(&place));
        }
    }

    fn find_jump(&mut self, words: &[Word]) {
        let after = |items: &[Item]| {
            Some(&words[words.iter().position(|it| items.contains(&it.item))? + 1..])
        };
        let target = match words.first().map(|word| &word.item) {
            Some(Item::Keyword(LIST | LLIST))
                if words.get(1).is_some_and(|it| it.item == Item::Sign(b'#')) =>
            {
                after(&b";,".map(Item::Sign))
            }
            Some(Item::Keyword(GO_TO | GO_SUB | RESTORE | RUN | LIST | LLIST)) => Some(&words[1..]),
            Some(Item::Keyword(SAVE)) => after(&[Item::Keyword(LINE)]),
            _ => None,
        };
        let is_plain = match target.unwrap_or_default() {
            [] => true,
            [label] if self.text[label.range.clone()].starts_with('@') => true,
            // A number's hidden value may differ from its digits.
            [Word { item: Item::Number(value), range }] => {
                self.text[range.clone()].parse() == Ok(*value)
                    && !self.text[range.end..].trim_start().starts_with("\\{")
                    && self.add_line(range.clone()).is_some()
            }
            // `VAL "100"` takes three bytes fewer than `100`, so many programs have it.
            [Word { item: Item::Keyword(VAL), .. }, Word { item: Item::Text, range }] => {
                let quoted =
                    self.text[range.clone()].strip_prefix('"').and_then(|it| it.strip_suffix('"'));
                quoted.is_some() && self.add_line(range.start + 1..range.end - 1).is_some()
            }
            _ => false,
        };
        self.computed_jumps.extend(range_of(words).filter(|_| !is_plain));
    }

    /// The directive's last word, which ends at `end`, is a line or a label.
    fn find_autostart(&mut self, end: usize) {
        let word = self.text[..end].rsplit(char::is_whitespace).next().unwrap_or_default();
        match word.strip_prefix('@') {
            Some(name) => {
                self.add(Symbol::Label(name.to_ascii_lowercase()), end - name.len()..end, false)
            }
            None => _ = self.add_line(end - word.len()..end),
        }
    }
}
