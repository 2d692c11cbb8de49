//! Finds statements that are valid syntax, but will probably stop a program when it runs.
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
use super::{Program, listing, slips};

/// The kinds of thing that a name can stand for. Each kind is a separate namespace, so a variable
/// `a` is unrelated to an array `a`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum NameKind {
    /// A variable that holds a number, a string, or an array of characters.
    Variable,
    Array,
    Function,
    Loop,
}

type Names = HashSet<(NameKind, String)>;

/// A likely error in one statement.
pub struct Finding {
    pub line: u16,
    /// The statement's number within its line, from 1.
    pub statement: usize,
    /// The name that the finding is about, if any.
    pub name: Option<String>,
    pub text: String,
}

impl Finding {
    /// The number that the finding's name may have been meant for, as `lO` is for 10.
    pub fn meant_number(&self) -> Option<String> {
        slips::as_digits(self.name.as_ref()?)
    }
}

/// Finds the likely errors in a listing's programs, each paired with the warning to show. If they were
/// read from the listing `text`, each warning has the position of its line in that text.
pub fn check(programs: &[Program], text: &str) -> Vec<(Warning, Finding)> {
    let mut outlines = listing::outlines(text).into_iter();
    let mut found = Vec::new();
    for program in programs {
        let lines = outlines.next().into_iter().flat_map(|outline| outline.lines);
        let starts: HashMap<_, _> = lines.map(|(number, [start, _])| (number, start)).collect();
        found.extend(findings(program).into_iter().map(|finding| {
            let warning = match starts.get(&finding.line) {
                Some(&start) => Warning { position: Some(start), text: finding.text.clone() },
                None => format!("line {}: {}", finding.line, finding.text).into(),
            };
            (warning, finding)
        }));
    }
    found
}

/// Checks every statement of a program for bad constants, missing lines and undefined names.
fn findings(program: &Program) -> Vec<Finding> {
    let numbers: Vec<u16> = stored::lines(&program.lines).map(|line| line.number).collect();
    let statements = stored::lines(&program.lines).flat_map(|line| {
        let all = (1..).zip(stored::statements(line.body()).map(items::of));
        let code =
            all.filter(|(_, items)| !items.is_empty()).take_while(|(_, items)| is_code(items));
        code.map(move |(statement, items)| ((line.number, statement), items))
    });
    let statements: Vec<(_, Vec<Item>)> = statements.collect();
    let mut known: Names = statements.iter().flat_map(|(_, items)| definitions(items)).collect();
    for variable in variables::all(&program.variables) {
        let kinds: &[NameKind] = match variable.value {
            Value::Array { holds_numbers: true, .. } => &[NameKind::Array],
            Value::Loop { .. } => &[NameKind::Variable, NameKind::Loop],
            _ => &[NameKind::Variable],
        };
        known.extend(kinds.iter().map(|&kind| (kind, variable.name.clone())));
    }
    // MERGE can add any line or variable at run time, so a program that uses it is not checked for
    // missing lines or undefined names.
    let is_self_contained =
        statements.iter().all(|(_, items)| items.first() != Some(&Item::Keyword(MERGE)));
    let mut findings = Vec::new();
    for &((line, statement), ref items) in &statements {
        let mut add = |name, text| findings.push(Finding { line, statement, name, text });
        let jump = if is_self_contained { missing_line(items, &numbers) } else { None };
        ranges::check(items).into_iter().chain(jump).for_each(|text| add(None, text));
        // A name is reported only where it is first used.
        for used in
            uses(items).into_iter().filter(|used| is_self_contained && known.insert(used.clone()))
        {
            add(Some(used.1.clone()), undefined(used));
        }
    }
    findings
}

/// Whether a statement is code that can run. A REM is not, and nor is text that starts with no
/// statement keyword, which real programs hold in lines that never run. The rest of such a line is
/// not code either.
fn is_code(statement: &[Item]) -> bool {
    matches!(statement[0], Item::Keyword(token @ (SPECTRUM | PLAY | DEF_FN..)) if token != REM)
}

/// The kind and the name of the variable or array at the start of `items`, or `None` if they do not
/// start with a name.
fn named(items: &[Item]) -> Option<(NameKind, String)> {
    match items {
        [Item::Name(name), OPEN, ..] if !name.ends_with('$') => {
            Some((NameKind::Array, name.clone()))
        }
        [Item::Name(name), ..] => Some((NameKind::Variable, name.clone())),
        _ => None,
    }
}

/// The names that a statement defines or assigns to.
pub(super) fn definitions(statement: &[Item]) -> Vec<(NameKind, String)> {
    // Assigning to an array element or a string slice defines nothing, because the array or string
    // must exist already.
    let whole = |items: &[Item]| if items.get(1) == Some(&OPEN) { None } else { named(items) };
    match statement {
        [Item::Keyword(LET), rest @ ..] => whole(rest).into_iter().collect(),
        [Item::Keyword(DIM), rest @ ..] => named(rest).into_iter().collect(),
        [Item::Keyword(FOR), Item::Name(name), ..] => {
            vec![(NameKind::Variable, name.clone()), (NameKind::Loop, name.clone())]
        }
        [Item::Keyword(DEF_FN), Item::Name(name), ..] => vec![(NameKind::Function, name.clone())],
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

/// The names that a statement uses, and that must therefore be defined somewhere.
fn uses(statement: &[Item]) -> Vec<(NameKind, String)> {
    let (parameters, rest) = match statement {
        [Item::Keyword(NEXT), Item::Name(name)] => return vec![(NameKind::Loop, name.clone())],
        [Item::Keyword(DEF_FN), _, rest @ ..] => {
            rest.split_at(rest.iter().position(|item| *item == CLOSE).unwrap_or(0))
        }
        _ => (&[][..], statement),
    };
    let used = |index: usize| {
        let (kind, name) = named(&rest[index..])?;
        match index.checked_sub(1).map(|before| &rest[before]) {
            Some(Item::Keyword(FN)) => Some((NameKind::Function, name)),
            // A name after USR is not checked. Machine code can create variables, and does so to
            // tell BASIC where its routines are.
            Some(Item::Keyword(USR)) => None,
            _ => (kind == NameKind::Array || !parameters.contains(&rest[index]))
                .then_some((kind, name)),
        }
    };
    (0..rest.len()).filter_map(used).collect()
}

/// The warning for a name that is used but never defined.
fn undefined((kind, name): (NameKind, String)) -> String {
    match kind {
        NameKind::Variable => match slips::as_digits(&name) {
            Some(digits) => {
                format!("{name} is never given a value; perhaps it is the number {digits}")
            }
            None => format!("{name} is never given a value"),
        },
        NameKind::Array => format!("there is no DIM for the array {name}"),
        NameKind::Function => format!("there is no DEF FN for {name}"),
        NameKind::Loop => format!("NEXT {name} has no FOR"),
    }
}

/// The warning for a jump to a line that does not exist. There is none for a jump to 0 or 1, the
/// usual way to start again, or to 9999, the usual way to stop.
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
