//! Finds each mention of a variable, a function, a label or a line.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Line, LineIndex, Word, range_of};
use crate::basic::items::{CLOSE, Item, OPEN};
use crate::basic::keywords::{
    DEF_FN, FN, GO_SUB, GO_TO, LINE, LIST, LLIST, RESTORE, RUN, SAVE, VAL,
};
use crate::basic::lint::{self, NameKind};
use crate::basic::source::Source;
use crate::text::mistake::TextPosition;

/// A thing that a listing can refer to. Names are in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A BASIC line, by its number. A jump to a missing line refers to the next line that exists.
    Line(u16),
    Label(String),
    Function(String),
    /// A variable that holds a number, a string, or an array of characters.
    Variable(String),
    Array(String),
    /// A parameter of a DEF FN: its name, and the byte offset at which that DEF FN starts.
    Parameter(String, usize),
}

/// One mention of a symbol in the text.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub symbol: Symbol,
    /// The byte range of the name or the line number in the text. A label's `@` is left out.
    pub range: Range<usize>,
    /// Whether the symbol is defined here, or given a value.
    pub is_definition: bool,
}

/// Collects the occurrences and the computed jumps in a listing.
struct SymbolFinder<'a> {
    text: &'a str,
    numbers: BTreeSet<u16>,
    occurrences: Vec<Occurrence>,
    computed_jumps: Vec<Range<usize>>,
}

/// Finds every occurrence of a symbol, and every statement that jumps to a computed line number.
pub(super) fn find(
    lines: &[Line],
    source: &Source,
    text: &str,
    line_index: &LineIndex,
) -> (Vec<Occurrence>, Vec<Range<usize>>) {
    let numbers = lines.iter().map(|line| line.number).collect();
    let mut finder =
        SymbolFinder { text, numbers, occurrences: Vec::new(), computed_jumps: Vec::new() };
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
            line_index.offset_of(TextPosition {
                column: label.position.column + further,
                ..label.position
            })
        });
        finder.add(Symbol::Label(label.name.clone()), start..end, label.is_definition);
    }
    if let Some(line) = source.autostart_file_line {
        finder.find_autostart(line_index.end_of_line(line));
    }
    finder.occurrences.sort_by_key(|occurrence| occurrence.range.start);
    (finder.occurrences, finder.computed_jumps)
}

impl SymbolFinder<'_> {
    fn add(&mut self, symbol: Symbol, range: Range<usize>, is_definition: bool) {
        self.occurrences.push(Occurrence { symbol, range, is_definition });
    }

    /// Records a reference to a line, and returns its number. Returns `None` if the text at
    /// `digits` is not a line number.
    fn add_line(&mut self, digits: Range<usize>) -> Option<u16> {
        let number = self.text[digits.clone()].parse().ok()?;
        let reached = self.numbers.range(number..).next().unwrap_or(&number);
        self.add(Symbol::Line(*reached), digits, false);
        Some(number)
    }

    /// Records each variable, array, function and parameter that a statement mentions.
    fn find_names(&mut self, words: &[Word]) {
        let items: Vec<Item> = words.iter().map(|word| word.item.clone()).collect();
        let mut defined = lint::definitions(&items);
        let parameters = match items[..] {
            [Item::Keyword(DEF_FN), ..] => {
                2..items.iter().position(|item| *item == CLOSE).unwrap_or(0)
            }
            _ => 0..0,
        };
        let parameter_names = items.get(parameters.clone()).unwrap_or_default();
        for (index, word) in words.iter().enumerate() {
            let Item::Name(name) = word.item.clone() else { continue };
            let (kind, symbol) = match items[..index].last() {
                Some(Item::Keyword(FN | DEF_FN)) => {
                    (NameKind::Function, Symbol::Function(name.clone()))
                }
                _ if items.get(index + 1) == Some(&OPEN) && !name.ends_with('$') => {
                    (NameKind::Array, Symbol::Array(name.clone()))
                }
                _ if parameter_names.contains(&word.item) => {
                    (NameKind::Variable, Symbol::Parameter(name.clone(), words[0].range.start))
                }
                _ => (NameKind::Variable, Symbol::Variable(name.clone())),
            };
            let definition = defined
                .iter()
                .position(|(other_kind, other_name)| *other_kind == kind && *other_name == name);
            let is_definition = definition.map(|found| defined.swap_remove(found)).is_some();
            self.add(symbol, word.range.clone(), is_definition || parameters.contains(&index));
        }
    }

    /// Records the line that a statement refers to or, if the line is computed, the statement
    /// itself.
    fn find_jump(&mut self, words: &[Word]) {
        let after = |items: &[Item]| {
            Some(&words[words.iter().position(|word| items.contains(&word.item))? + 1..])
        };
        let target = match words.first().map(|word| &word.item) {
            Some(Item::Keyword(LIST | LLIST))
                if words.get(1).is_some_and(|word| word.item == Item::Sign(b'#')) =>
            {
                after(&b";,".map(Item::Sign))
            }
            Some(Item::Keyword(GO_TO | GO_SUB | RESTORE | RUN | LIST | LLIST)) => Some(&words[1..]),
            Some(Item::Keyword(SAVE)) => after(&[Item::Keyword(LINE)]),
            _ => None,
        };
        let is_constant = match target.unwrap_or_default() {
            [] => true,
            [label] if self.text[label.range.clone()].starts_with('@') => true,
            // The target counts as constant only if its hidden binary value agrees with its digits.
            [Word { item: Item::Number(value), range }] => {
                self.text[range.clone()].parse() == Ok(*value)
                    && !self.text[range.end..].trim_start().starts_with("\\{")
                    && self.add_line(range.clone()).is_some()
            }
            // Many programs write a line number as `VAL "100"`, which is three bytes shorter than
            // `100`.
            [Word { item: Item::Keyword(VAL), .. }, Word { item: Item::Text, range }] => {
                let quoted = self.text[range.clone()]
                    .strip_prefix('"')
                    .and_then(|text| text.strip_suffix('"'));
                quoted.is_some() && self.add_line(range.start + 1..range.end - 1).is_some()
            }
            _ => false,
        };
        if !is_constant {
            self.computed_jumps.extend(range_of(words));
        }
    }

    /// Records the line number or label that `#autostart` names, which is the word that ends at the
    /// byte offset `end`.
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
