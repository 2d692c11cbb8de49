//! A listing's text to a program.

use std::collections::BTreeMap;

use super::mistake::{Mistake, Mistakes, Place};
use super::program::{LARGEST, Program};
use super::source::{self, Entry, Line};
use super::tokenise::{Names, starts_with_statement, tokenise};
use super::warning::Warning;

/// Warnings of one kind that are given, at most.
const WARNING_LIMIT: usize = 5;

/// Also returns warnings.
pub fn read(text: &str) -> Result<(Program, Vec<Warning>), Mistakes> {
    let physical = source::physical_lines(text);
    let source = source::read(&physical);
    let (mut faults, mut warnings) = (source.faults, source.warnings);
    let names = Names::assigned_in(source.entries.iter().filter_map(|entry| match entry {
        Entry::Line(line) => Some(&line.atoms[..]),
        Entry::Bytes(_) => None,
    }));

    // Each stored line, by its number or, if they stay as given, by its place.
    let mut stored: BTreeMap<usize, (Vec<u8>, Option<Place>)> = BTreeMap::new();
    let mut warn = |place: Place, text: String| {
        if warnings.len() < WARNING_LIMIT {
            warnings.push(Warning { position: Some(place), text });
        }
    };
    for (index, entry) in source.entries.into_iter().enumerate() {
        let Line { number, atoms, span: [start, end] } = match entry {
            Entry::Line(line) => line,
            Entry::Bytes(bytes) => {
                stored.insert(index, (bytes, None));
                continue;
            }
        };
        let place_of = |atom: usize| atoms.get(atom).map_or(end, |atom| atom.place);
        let key = if source.is_verbatim { index } else { number.into() };
        let replaced = match tokenise(&atoms, &names) {
            // As at the keyboard, a number alone deletes its line.
            _ if atoms.is_empty() => stored.remove(&key),
            Ok(line) => {
                if let Some((atom, character)) = line.lost_character {
                    warn(
                        place_of(atom),
                        format!("a Spectrum has no {character}, so it is stored as ?"),
                    );
                }
                stored.insert(key, (numbered(number, &line.bytes), Some(start)))
            }
            Err(fault) => {
                faults.push((place_of(fault.atom), fault.message));
                None
            }
        };
        if replaced.is_some() {
            warn(start, format!("this replaces an earlier line {number}"));
        }
    }

    let mut program = Program {
        name: source.name,
        lines: Vec::new(),
        variables: source.variables,
        autostart: source.autostart,
    };
    let mut overflow = None;
    for (bytes, place) in stored.values() {
        program.lines.extend(bytes);
        overflow = overflow.or(place.filter(|_| program.size() > LARGEST));
    }
    if program.size() > LARGEST {
        let message =
            format!("the program takes {} bytes, and a 48K has room for {LARGEST}", program.size());
        faults.push((overflow.unwrap_or(Place { line: 1, column: 1 }), message));
    }
    if faults.is_empty() {
        return Ok((program, warnings));
    }
    faults.sort_by_key(|&(place, _)| place.line);
    faults.dedup_by_key(|(place, _)| place.line);
    let mistake = |(place, message): (Place, String)| {
        Mistake::new(place, message, physical[place.line as usize - 1])
    };
    Err(Mistakes(faults.into_iter().map(mistake).collect()))
}

pub(super) fn numbered(number: u16, bytes: &[u8]) -> Vec<u8> {
    [&number.to_be_bytes(), &(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

/// Whether text starts as a listing does: with a numbered or labelled line, after any comments.
pub fn is_likely(text: &str) -> bool {
    let lines = source::physical_lines(text);
    let source = source::read(&lines);
    let is_marked = |line: &&str| {
        line.trim_start().starts_with(|first: char| first == '@' || first.is_ascii_digit())
    };
    let first = source.entries.iter().find_map(|entry| match entry {
        Entry::Line(line) => Some(line),
        Entry::Bytes(_) => None,
    });
    first.is_some_and(|line| {
        starts_with_statement(&line.atoms)
            && lines[..line.span[0].line as usize].iter().any(is_marked)
    })
}
