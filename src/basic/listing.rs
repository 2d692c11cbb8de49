//! Reads the text of a listing into a program.
//!
//! `source` cuts the text into numbered lines, and `tokenise` turns each into bytes. This file puts
//! the lines in order, and collects the mistakes and warnings.

use std::collections::BTreeMap;

use super::program::{LARGEST, Program};
use super::source::{self, Line, Source, SourceEntry};
use super::stored::numbered;
use super::tokenise::{assigned_names, starts_with_statement, tokenise};
use super::warning::Warning;
use crate::text::mistake::{Mistake, Mistakes, TextPosition};

/// The most warnings that are given for one listing.
const WARNING_LIMIT: usize = 5;

/// Parses a listing. Returns the program and any warnings or, on failure, the first mistake on each
/// line of the file.
pub fn read(text: &str) -> Result<(Program, Vec<Warning>), Mistakes> {
    let physical = source::physical_lines(text);
    let source = source::read(&physical);
    let mut faults = source.faults;
    let mut warnings = source.warnings;
    let lines = source.entries.iter().filter_map(SourceEntry::line);
    let names = assigned_names(lines.map(|line| &line.atoms[..]));

    // Each line's bytes and where its text starts. The key is the line's number, which sorts the
    // lines, or under `#verbatim` its index in the file.
    let mut stored: BTreeMap<usize, (Vec<u8>, Option<TextPosition>)> = BTreeMap::new();
    let mut warn = |position: TextPosition, text: String| {
        if warnings.len() < WARNING_LIMIT {
            warnings.push(Warning { position: Some(position), text });
        }
    };
    for (index, entry) in source.entries.into_iter().enumerate() {
        let Line { number, atoms, span: [start, end] } = match entry {
            SourceEntry::Line(line) => line,
            SourceEntry::Bytes(bytes) => {
                stored.insert(index, (bytes, None));
                continue;
            }
        };
        let position_of = |atom: usize| atoms.get(atom).map_or(end, |atom| atom.position);
        let key = if source.is_verbatim { index } else { number.into() };
        let replaced = match tokenise(&atoms, &names) {
            // A line number with nothing after it deletes that line, as it does on a Spectrum.
            _ if atoms.is_empty() => stored.remove(&key),
            Ok(line) => {
                if let Some((atom, character)) = line.lost_character {
                    let text = format!("a Spectrum has no {character}, so it is stored as ?");
                    warn(position_of(atom), text);
                }
                stored.insert(key, (numbered(number, &line.bytes), Some(start)))
            }
            Err(fault) => {
                faults.push((position_of(fault.atom), fault.message));
                None
            }
        };
        if replaced.is_some() {
            warn(start, format!("this replaces an earlier line {number}"));
        }
    }

    let Source { name, variables, autostart, .. } = source;
    let mut program = Program { name, lines: Vec::new(), variables, autostart };
    let mut overflow = None;
    for (bytes, position) in stored.values() {
        program.lines.extend(bytes);
        if program.size() > LARGEST {
            overflow = overflow.or(*position);
        }
    }
    if program.size() > LARGEST {
        let message =
            format!("the program takes {} bytes, and a 48K has room for {LARGEST}", program.size());
        faults.push((overflow.unwrap_or(TextPosition { line: 1, column: 1 }), message));
    }
    if faults.is_empty() {
        return Ok((program, warnings));
    }
    faults.sort_by_key(|&(position, _)| position.line);
    faults.dedup_by_key(|(position, _)| position.line);
    let mistake = |(position, message): (TextPosition, String)| {
        Mistake::new(position, message, physical[position.line as usize - 1])
    };
    Err(Mistakes(faults.into_iter().map(mistake).collect()))
}

/// The number of each BASIC line in a listing, with the positions at which its text starts and
/// ends.
pub fn spans(text: &str) -> Vec<(u16, [TextPosition; 2])> {
    let source = source::read(&source::physical_lines(text));
    source
        .entries
        .iter()
        .filter_map(SourceEntry::line)
        .map(|line| (line.number, line.span))
        .collect()
}

/// Whether a listing has comments or labels, which are lost when its program is listed again.
pub fn has_comments_or_labels(text: &str) -> bool {
    let source = source::read(&source::physical_lines(text));
    source.has_comments || !source.label_uses.is_empty()
}

/// Whether `text` looks like a listing: after any comments, it starts with a numbered or labelled
/// line that has a statement.
pub fn is_likely(text: &str) -> bool {
    let lines = source::physical_lines(text);
    let is_marked = |line: &&str| {
        line.trim_start().starts_with(|first: char| first == '@' || first.is_ascii_digit())
    };
    // Most binary files have no line that starts with a digit or `@`, and need not be parsed.
    if !lines.iter().any(is_marked) {
        return false;
    }
    let source = source::read(&lines);
    source.entries.iter().find_map(SourceEntry::line).is_some_and(|line| {
        starts_with_statement(&line.atoms)
            && lines[..line.span[0].line as usize].iter().any(is_marked)
    })
}
