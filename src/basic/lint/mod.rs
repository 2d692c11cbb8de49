//! Finds what is good syntax, but will probably stop a program when it runs.
//!
//! Nothing is known of the order in which lines run, since a jump can be computed. So a name counts
//! as defined if any line defines it, and only a jump to a constant is checked.

mod ranges;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use super::items::{self, CLOSE, Item, OPEN};
use super::keywords::{
    DATA, DEF_FN, DIM, FN, FOR, GO_SUB, GO_TO, INPUT, LET, LINE, LOAD, MERGE, NEXT, PLAY, READ,
    REM, RUN, SPECTRUM, USR,
};
use super::stored::{self, LAST_LINE};
use super::variables::{self, Value};
use super::warning::Warning;
use super::{Program, listing};

/// The kinds of thing that a name can stand for. Each kind has its own names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// A number, a string, or an array of characters.
    Variable,
    Array,
    Function,
    Loop,
}

type Names = HashSet<(Kind, String)>;

pub struct Finding {
    pub line: u16,
    /// The statement's number within its line, from 1.
    pub statement: usize,
    /// The name that it is about, if it is about one.
    pub name: Option<String>,
    pub text: String,
}

/// The warnings for a program, each at its line in `text` if the program was read from that.
pub fn check(program: &Program, text: &str) -> Vec<Warning> {
    let starts: HashMap<_, _> =
        listing::spans(text).into_iter().map(|(number, [start, _])| (number, start)).collect();
    let warning = |Finding { line: number, text, .. }| match starts.get(&number) {
        Some(&start) => Warning { position: Some(start), text },
        None => format!("line {number}: {text}").into(),
    };
    findings(program).into_iter().map(warning).collect()
}

pub fn findings(program: &Program) -> Vec<Finding> {
    let numbers: Vec<u16> = stored::lines(&program.lines).map(|line| line.number).collect();
    let statements = stored::lines(&program.lines).flat_map(|line| {
        let all = (1..).zip(stored::statements(line.body()).map(items::of));
        let own =
            all.filter(|(_, items)| !items.is_empty()).take_while(|(_, items)| is_code(items));
        own.map(move |(statement, items)| ((line.number, statement), items))
    });
    let statements: Vec<(_, Vec<Item>)> = statements.collect();
    let mut known: Names = statements.iter().flat_map(|(_, items)| definitions(items)).collect();
    for variable in variables::all(&program.variables) {
        let kinds: &[Kind] = match variable.value {
            Value::Array { holds_numbers: true, .. } => &[Kind::Array],
            Value::Loop { .. } => &[Kind::Variable, Kind::Loop],
            _ => &[Kind::Variable],
        };
        known.extend(kinds.iter().map(|&kind| (kind, variable.name.clone())));
    }
    // MERGE can bring any line, and any variable.
    let is_whole = statements.iter().all(|(_, items)| items.first() != Some(&Item::Keyword(MERGE)));
    let mut findings = Vec::new();
    for &((line, statement), ref items) in &statements {
        let mut add = |name, text| findings.push(Finding { line, statement, name, text });
        let jump = missing_line(items, &numbers).filter(|_| is_whole);
        ranges::check(items).into_iter().chain(jump).for_each(|text| add(None, text));
        // A name is reported only where it is first used.
        for used in uses(items).into_iter().filter(|it| is_whole && known.insert(it.clone())) {
            add(Some(used.1.clone()), undefined(used));
        }
    }
    findings
}

/// False for a REM, and for text that is no statement, which real programs hold in lines that never
/// run. The rest of such a line is no code either.
fn is_code(statement: &[Item]) -> bool {
    matches!(statement[0], Item::Keyword(token @ (SPECTRUM | PLAY | DEF_FN..)) if token != REM)
}

/// The variable or the array whose name starts these items.
fn named(items: &[Item]) -> Option<(Kind, String)> {
    match items {
        [Item::Name(name), OPEN, ..] if !name.ends_with('$') => Some((Kind::Array, name.clone())),
        [Item::Name(name), ..] => Some((Kind::Variable, name.clone())),
        _ => None,
    }
}

/// The names to which a statement gives a value, or a meaning.
pub(super) fn definitions(statement: &[Item]) -> Vec<(Kind, String)> {
    // To assign to an element or a slice, its array or string has to be there already.
    let whole = |items: &[Item]| named(items).filter(|_| items.get(1) != Some(&OPEN));
    match statement {
        [Item::Keyword(LET), rest @ ..] => whole(rest).into_iter().collect(),
        [Item::Keyword(DIM), rest @ ..] => named(rest).into_iter().collect(),
        [Item::Keyword(FOR), Item::Name(name), ..] => {
            vec![(Kind::Variable, name.clone()), (Kind::Loop, name.clone())]
        }
        [Item::Keyword(DEF_FN), Item::Name(name), ..] => vec![(Kind::Function, name.clone())],
        [Item::Keyword(READ | INPUT), rest @ ..] => {
            let parts = items::split(rest, b",;'").into_iter();
            parts
                .filter_map(|part| whole(part.strip_prefix(&[Item::Keyword(LINE)]).unwrap_or(part)))
                .collect()
        }
        [Item::Keyword(LOAD), .., Item::Keyword(DATA), _, OPEN, CLOSE] => {
            named(&statement[statement.len() - 3..]).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn uses(statement: &[Item]) -> Vec<(Kind, String)> {
    let (parameters, rest) = match statement {
        [Item::Keyword(NEXT), Item::Name(name)] => return vec![(Kind::Loop, name.clone())],
        [Item::Keyword(DEF_FN), _, rest @ ..] => {
            rest.split_at(rest.iter().position(|it| *it == CLOSE).unwrap_or(0))
        }
        _ => (&[][..], statement),
    };
    let used = |place: usize| {
        let (kind, name) = named(&rest[place..])?;
        match place.checked_sub(1).map(|before| &rest[before]) {
            Some(Item::Keyword(FN)) => Some((Kind::Function, name)),
            // Machine code can make variables, and does so to tell BASIC where its routines are.
            Some(Item::Keyword(USR)) => None,
            _ => {
                (kind == Kind::Array || !parameters.contains(&rest[place])).then_some((kind, name))
            }
        }
    };
    (0..rest.len()).filter_map(used).collect()
}

fn undefined((kind, name): (Kind, String)) -> String {
    match kind {
        Kind::Variable => format!("{name} is never given a value"),
        Kind::Array => format!("there is no DIM for the array {name}"),
        Kind::Function => format!("there is no DEF FN for {name}"),
        Kind::Loop => format!("NEXT {name} has no FOR"),
    }
}

/// A jump to 0 or 1 is the usual way to start again, and one to 9999 the usual way to stop.
fn missing_line(statement: &[Item], numbers: &[u16]) -> Option<String> {
    let [Item::Keyword(GO_TO | GO_SUB | RUN), Item::Number(target)] = *statement else {
        return None;
    };
    let target = target.round() as u16;
    if !(2..LAST_LINE).contains(&target) || numbers.contains(&target) {
        return None;
    }
    Some(match numbers.iter().find(|&&number| number > target) {
        Some(next) => format!("there is no line {target}, so this goes to line {next}"),
        None => format!("there is no line {target}, so this ends the program"),
    })
}
