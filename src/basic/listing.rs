//! Reads the text of a listing into a program.
//!
//! `source` cuts the text into numbered lines, and `tokenise` turns each into bytes. This file puts
//! the lines in order, and collects the mistakes and warnings.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::named_file::NamedFile;
use super::program::{LARGEST, Program};
use super::slips;
use super::source::{self, Line, Source, SourceEntry};
use super::stored::numbered;
use super::tokenise::{assigned_names, starts_with_statement, tokenise};
use super::warning::Warning;
use crate::text::mistake::{Mistake, Mistakes, TextPosition};

/// The most warnings that are given for one program.
const WARNING_LIMIT: usize = 5;
/// The most programs in one listing.
const PROGRAM_LIMIT: usize = 1000;

/// What a listing holds.
#[derive(Debug, Default, PartialEq)]
pub struct Listing {
    /// There is always at least one program.
    pub programs: Vec<Program>,
    /// The files that have yet to be read into the programs' `parts`.
    pub named_files: Vec<NamedFile>,
}

impl From<Program> for Listing {
    fn from(program: Program) -> Self {
        Self { programs: vec![program], named_files: Vec::new() }
    }
}

type Fault = (TextPosition, String);

/// Parses a listing. Returns its programs and any warnings or, on failure, the first mistake on each
/// line of the file.
pub fn read_all(text: &str) -> Result<(Listing, Vec<Warning>), Mistakes> {
    let physical = source::physical_lines(text);
    let mut listing = Listing::default();
    let mut warnings = Vec::new();
    let mut faults = Vec::new();
    for (program, range) in source::programs(&physical).into_iter().enumerate() {
        if program == PROGRAM_LIMIT {
            let message = format!("a listing may have up to {PROGRAM_LIMIT} programs");
            faults.push((start_of(&range), message));
            break;
        }
        let mut source = source::read_range(&physical, range);
        let named = source.named_files.drain(..).map(|file| file.loading_with(program));
        listing.named_files.extend(named);
        listing.programs.push(assemble(source, &mut warnings, &mut faults));
    }
    if faults.is_empty() {
        return Ok((listing, warnings));
    }
    let mut mistakes = as_mistakes(faults, &physical);
    slips::suggest_fixes(&mut mistakes.0, &physical, &is_sound_line);
    Err(mistakes)
}

/// Parses a listing that must be one program, with nothing else to load.
pub fn read(text: &str) -> Result<(Program, Vec<Warning>), Mistakes> {
    let (Listing { mut programs, named_files }, warnings) = read_all(text)?;
    if let Some(file) = named_files.first() {
        let message = "only a listing that is opened from a file can load other files";
        return Err(Mistakes(vec![file.mistake(message.to_owned())]));
    }
    let physical = source::physical_lines(text);
    if let Some(second) = source::programs(&physical).get(1) {
        let fault = (start_of(second), "this starts a second program".to_owned());
        return Err(as_mistakes(vec![fault], &physical));
    }
    Ok((programs.swap_remove(0), warnings))
}

fn start_of(lines: &Range<usize>) -> TextPosition {
    TextPosition { line: lines.start as u32 + 1, column: 1 }
}

fn as_mistakes(mut faults: Vec<Fault>, physical: &[&str]) -> Mistakes {
    faults.sort_by_key(|&(position, _)| position.line);
    faults.dedup_by_key(|(position, _)| position.line);
    let mistake = |(position, message): Fault| {
        Mistake::new(position, message, physical[position.line as usize - 1])
    };
    Mistakes(faults.into_iter().map(mistake).collect())
}

/// Whether `text`, taken alone, is a line of BASIC with no mistake.
fn is_sound_line(text: &str) -> bool {
    let mut faults = Vec::new();
    let program = assemble(source::read(&[text]), &mut Vec::new(), &mut faults);
    faults.is_empty() && !program.lines.is_empty()
}

/// Tokenises a program's lines, and puts them in order.
fn assemble(
    source: Source,
    all_warnings: &mut Vec<Warning>,
    all_faults: &mut Vec<Fault>,
) -> Program {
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
    let mut program = Program { name, lines: Vec::new(), variables, autostart, parts: Vec::new() };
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
    all_faults.extend(faults);
    all_warnings.extend(warnings);
    program
}

/// Where the lines and labels of one program are in a listing.
pub struct Outline {
    /// The number of each BASIC line, with the positions at which its text starts and ends.
    pub lines: Vec<(u16, [TextPosition; 2])>,
    /// Each label's name, in lower case and without its `@`, and the number of its line.
    pub labels: HashMap<String, u16>,
    pub named_files: Vec<NamedFile>,
}

/// The outline of each of a listing's programs. The listing may have mistakes.
pub fn outlines(text: &str) -> Vec<Outline> {
    let physical = source::physical_lines(text);
    let outline = |range| {
        let Source { entries, labels, named_files, .. } = source::read_range(&physical, range);
        let lines = entries.iter().filter_map(SourceEntry::line);
        Outline { lines: lines.map(|it| (it.number, it.span)).collect(), labels, named_files }
    };
    source::programs(&physical).into_iter().take(PROGRAM_LIMIT).map(outline).collect()
}

/// Whether a listing has anything that is lost when one program is listed again: comments, labels,
/// the names of other files, or a second program.
pub fn has_comments_or_labels(text: &str) -> bool {
    let physical = source::physical_lines(text);
    let source = source::read(&physical);
    source.has_comments
        || !source.label_uses.is_empty()
        || !source.named_files.is_empty()
        || source::programs(&physical).len() > 1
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

/// Whether the first line of `text` that is not a comment starts with a statement, numbered or not.
pub fn starts_with_basic(text: &str) -> bool {
    /// The most rows over which the first line is followed, where it is continued.
    const MOST_ROWS: usize = 100;
    let lines = source::physical_lines(text);
    let is_remark = |line: &&&str| line.is_empty() || line.trim_start().starts_with(['#', ';']);
    let end = lines.len().min(lines.iter().take_while(is_remark).count() + MOST_ROWS);
    let source = source::read_range(&lines, 0..end);
    let first = source.entries.iter().find_map(SourceEntry::line);
    first.is_some_and(|line| starts_with_statement(&line.atoms))
}
