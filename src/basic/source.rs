//! The first stage of reading a listing: cuts its text into numbered lines of BASIC.
//!
//! This deals with everything that is in the file but not in the program: comments, directives such
//! as `#autostart`, lines continued with a backslash, and `@labels`. It also numbers any lines that
//! have no numbers. `docs/basic.md` describes the syntax.

use std::collections::HashMap;
use std::ops::Range;

use super::named_file::NamedFile;
use super::notation::{self, Atom, AtomKind};
use super::stored::{LAST_LINE, NOT_A_LINE};
use super::typography;
use super::warning::Warning;
use crate::text::mistake::TextPosition;

/// The first automatic line number. Lines with no numbers are numbered from here in steps of
/// `STEP`, as in zmakebas.
const FIRST_NUMBER: u32 = 10;
const STEP: u32 = 2;
/// The autostart line number that BASin writes for a program that has no autostart. The value is
/// two ASCII spaces read as a 16-bit number.
const BASIN_NO_START: u16 = 0x2020;
const LONGEST_LABEL: usize = 64;
/// The line ends other than a line feed: classic Mac OS's, and Unicode's three.
const OTHER_LINE_ENDS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// A line of BASIC that has not been tokenised yet.
pub struct Line {
    pub number: u16,
    pub atoms: Vec<Atom>,
    /// Where the line's text starts, and the position just after its end.
    pub span: [TextPosition; 2],
}

/// A piece of the program that a listing gives: a line of BASIC, or raw bytes.
pub enum SourceEntry {
    Line(Line),
    /// Bytes from a `#bytes` directive, to be stored as they are.
    Bytes(Vec<u8>),
}

impl SourceEntry {
    pub fn line(&self) -> Option<&Line> {
        if let Self::Line(line) = self { Some(line) } else { None }
    }
}

/// A definition of a label, or a reference to one.
pub struct LabelUse {
    pub name: String,
    /// The position of the label's `@` in the file.
    pub position: TextPosition,
    pub is_definition: bool,
}

/// The contents of a listing, before its lines are tokenised.
#[derive(Default)]
pub struct Source {
    pub entries: Vec<SourceEntry>,
    /// Set by `#verbatim`: the lines stay in the order given, and may have any number.
    pub is_verbatim: bool,
    pub name: Option<Vec<u8>>,
    pub autostart: Option<u16>,
    /// The number of the file's line on which the `#autostart` directive is written, if there is
    /// one.
    pub autostart_file_line: Option<u32>,
    /// Every definition of a label, and every reference to one from a line of BASIC. A label in
    /// `#autostart` is not included.
    pub label_uses: Vec<LabelUse>,
    /// The number of each label's line.
    pub labels: HashMap<String, u16>,
    pub named_files: Vec<NamedFile>,
    /// Whether any line is a comment, which is no part of the program.
    pub has_comments: bool,
    pub variables: Vec<u8>,
    /// The mistakes found so far, each with its position.
    pub faults: Vec<(TextPosition, String)>,
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
struct Reader {
    source: Source,
    /// Whether escapes are written in braces, as for bas2tap. `#notation bas2tap` sets this.
    has_braces: bool,
    /// The automatic number for the next unnumbered line, and the step to add for each line after
    /// it. `None` until there has been a line or an `#autoline`.
    numbering: Option<(u32, u32)>,
    /// Whether the listing asked for automatic numbering.
    may_lack_numbers: bool,
    has_numbers: bool,
    unnumbered: Vec<TextPosition>,
    labels: HashMap<String, Option<u16>>,
    /// The labels defined since the last BASIC line. They will refer to the next BASIC line.
    unplaced: Vec<String>,
    autostart_label: Option<(TextPosition, String)>,
    has_basin_variables: bool,
}

/// Splits text at every kind of line end. Drops trailing spaces, and the Ctrl+Z with which DOS may
/// end a file.
pub fn physical_lines(text: &str) -> Vec<&str> {
    text.trim_end_matches('\x1A')
        .lines()
        .flat_map(|line| line.split(OTHER_LINE_ENDS))
        .map(|line| {
            line.trim_end_matches(|c: char| c.is_whitespace() || typography::is_invisible(c))
        })
        .collect()
}

/// The lines of each of a listing's programs, as indexes into `lines`. Each `#program` after the first
/// starts another program, if the one before it has any lines.
pub fn programs(lines: &[&str]) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    let mut has_name = false;
    let mut has_lines = false;
    let mut is_continued = false;
    for (index, line) in lines.iter().enumerate() {
        let word = line.split_whitespace().next().unwrap_or("#").to_ascii_lowercase();
        if word == "#program" && !is_continued {
            if has_name && std::mem::take(&mut has_lines) {
                starts.push(index);
            }
            has_name = true;
        }
        let is_basic = is_continued || !word.starts_with(['#', ';']);
        has_lines |= is_basic || matches!(word.as_str(), "#bytes" | "#variables");
        is_continued = is_basic && line.ends_with('\\') && !line.ends_with("\\\\");
    }
    let ends = starts[1..].iter().copied().chain([lines.len()]);
    starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
}

/// Reads all the lines as one program.
pub fn read(lines: &[&str]) -> Source {
    read_range(lines, 0..lines.len())
}

pub fn read_range(all_lines: &[&str], range: Range<usize>) -> Source {
    let lines = &all_lines[range.clone()];
    let mut reader = Reader::default();
    let mut atoms = Vec::new();
    for (line, text) in (range.start as u32 + 1..).zip(lines) {
        let after = |characters: usize| TextPosition { line, column: 1 + characters as u32 };
        let position = after(text.chars().take_while(|c| c.is_whitespace()).count());
        if atoms.is_empty()
            && let Some(file) = NamedFile::parse(text.trim_start(), position)
        {
            reader.source.named_files.push(file);
            continue;
        }
        if atoms.is_empty() && reader.directive(typography::plain(text).0.trim_start(), position) {
            continue;
        }
        let is_continued = notation::read(text, line, reader.has_braces, &mut atoms);
        if !is_continued || line as usize == range.end {
            reader.line(std::mem::take(&mut atoms), after(text.chars().count()));
        }
    }
    if !reader.has_braces && lines.iter().any(|line| notation::looks_like_bas2tap(line)) {
        let advice = "braces are kept as text; for bas2tap's codes, start with `#notation bas2tap`";
        reader.source.warnings.push(advice.into());
    }
    reader.finish()
}

fn trimmed(atoms: &[Atom]) -> &[Atom] {
    &atoms[atoms.iter().take_while(|atom| atom.plain() == b' ').count()..]
}

/// Splits off the number at the start of `atoms`. A number too large for a `u32` saturates.
fn leading_number(atoms: &[Atom]) -> Option<(u32, &[Atom])> {
    let count = atoms.iter().take_while(|atom| atom.plain().is_ascii_digit()).count();
    let digits = atoms[..count].iter().map(|atom| u32::from(atom.plain() - b'0'));
    let number = digits.reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))?;
    Some((number, &atoms[count..]))
}

fn label_name(atoms: &[Atom]) -> String {
    let codes = atoms.iter().map(Atom::plain).take(LONGEST_LABEL);
    let name = codes.take_while(|code| code.is_ascii_alphanumeric() || b"_-.".contains(code));
    name.map(|code| char::from(code.to_ascii_lowercase())).collect()
}

impl Reader {
    fn fault(&mut self, position: TextPosition, message: impl Into<String>) {
        self.source.faults.push((position, message.into()));
    }

    /// Handles a line that is a directive or a comment. Returns false if the line is BASIC.
    fn directive(&mut self, text: &str, position: TextPosition) -> bool {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let rest = rest.trim_start();
        let directive = word.to_ascii_lowercase();
        if matches!(directive.as_str(), "#autostart" | "auto") {
            self.source.autostart_file_line = Some(position.line);
        }
        match directive.as_str() {
            "#autostart" | "auto" => match (rest.strip_prefix('@'), rest.parse::<u16>()) {
                (Some(label), _) => {
                    self.autostart_label = Some((position, label.to_ascii_lowercase()))
                }
                (_, Ok(BASIN_NO_START)) if !word.starts_with('#') => {}
                (_, Ok(line)) => {
                    self.source.autostart = Some(line).filter(|&line| line < NOT_A_LINE)
                }
                _ if rest.is_empty() => self.source.autostart = Some(0),
                _ => self.fault(
                    position,
                    format!("{word} must be followed by a line number or a label"),
                ),
            },
            "#program" => {
                let mut atoms = Vec::new();
                notation::read(rest, position.line, false, &mut atoms);
                let code = |atom: &Atom| atom.byte().unwrap_or(b'?');
                self.source.name = Some(atoms.iter().map(code).collect());
            }
            "#autoline" => {
                let mut numbers = rest.split(',').map(|number| number.trim().parse().ok());
                let mut next = || numbers.next().flatten().unwrap_or(FIRST_NUMBER);
                self.numbering = Some((next(), next()));
                self.may_lack_numbers = true;
            }
            "#notation" if rest.eq_ignore_ascii_case("bas2tap") => self.has_braces = true,
            "#verbatim" if rest.is_empty() => self.source.is_verbatim = true,
            word @ ("#bytes" | "#variables") => {
                let byte = |pair: &str| {
                    if pair.len() == 2 { u8::from_str_radix(pair, 16).ok() } else { None }
                };
                match rest.split_whitespace().map(byte).collect::<Option<Vec<u8>>>() {
                    Some(bytes) if word == "#variables" => self.source.variables.extend(bytes),
                    Some(bytes) if self.source.is_verbatim => {
                        self.source.entries.push(SourceEntry::Bytes(bytes))
                    }
                    // Otherwise the line is a comment that happens to start with `#bytes` or
                    // `#variables`.
                    _ => self.source.has_comments = true,
                }
            }
            "check" if !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_hexdigit()) => {}
            "var" if rest.contains(':') => self.has_basin_variables = true,
            _ if text.starts_with(['#', ';']) => self.source.has_comments = true,
            _ => return false,
        }
        true
    }

    /// Defines any labels at the start of `atoms`, and returns the rest.
    fn labels<'a>(&mut self, mut atoms: &'a [Atom]) -> &'a [Atom] {
        while let [at, rest @ ..] = trimmed(atoms) {
            let name = label_name(rest);
            let after = trimmed(&rest[name.len()..]);
            if at.plain() != b'@'
                || name.is_empty()
                || after.first().is_some_and(|atom| atom.plain() != b':')
            {
                break;
            }
            if self.labels.insert(name.clone(), None).is_some() {
                self.fault(at.position, format!("the label @{name} is defined twice"));
            }
            self.unplaced.push(name.clone());
            self.source.label_uses.push(LabelUse {
                name,
                position: at.position,
                is_definition: true,
            });
            atoms = after.get(1..).unwrap_or_default();
        }
        trimmed(atoms)
    }

    /// Adds a line of BASIC, with its own number or the next automatic one. `end` is the position
    /// just after its text.
    fn line(&mut self, atoms: Vec<Atom>, end: TextPosition) {
        let mut rest = self.labels(&atoms);
        let Some(start) = rest.first().map(|atom| atom.position) else { return };
        let (mut number, mut step) = self.numbering.unwrap_or((FIRST_NUMBER, STEP));
        if let Some((given, after)) = leading_number(rest) {
            number = given;
            rest = after;
            self.has_numbers = true;
            // A number may be followed by the step for the lines after it, as in `9000+2`.
            let given_step = rest.split_first().filter(|(sign, _)| sign.plain() == b'+');
            if let Some((given_step, after)) =
                given_step.and_then(|(_, after)| leading_number(after))
            {
                step = given_step;
                rest = after;
                self.may_lack_numbers = true;
            }
            rest = self.labels(rest);
        } else {
            self.unnumbered.push(start);
        }
        self.numbering = Some((number.saturating_add(step), step));
        let last = if self.source.is_verbatim { NOT_A_LINE - 1 } else { LAST_LINE };
        if number > last.into() {
            return self.fault(start, format!("line numbers go up to {last}"));
        }
        for name in self.unplaced.drain(..) {
            self.labels.insert(name, Some(number as u16));
        }
        let line = Line { number: number as u16, atoms: rest.to_vec(), span: [start, end] };
        self.source.entries.push(SourceEntry::Line(line));
    }

    /// Replaces each `@label` with the number of its line. An `@` that names no label is left
    /// alone.
    fn resolved(
        labels: &HashMap<String, u16>,
        atoms: &[Atom],
        uses: &mut Vec<LabelUse>,
    ) -> Vec<Atom> {
        let mut resolved = Vec::new();
        let mut rest = atoms;
        while let [first, after @ ..] = rest {
            let name = if first.plain() == b'@' { label_name(after) } else { String::new() };
            let ends = name.match_indices(['-', '.']).map(|(end, _)| end).chain([name.len()]);
            rest = match ends.rev().find_map(|end| Some((end, labels.get(&name[..end])?))) {
                Some((end, number)) => {
                    let digit = |code| Atom { kind: AtomKind::Plain(code), ..*first };
                    let name = name[..end].to_owned();
                    let position = first.position;
                    uses.push(LabelUse { name, position, is_definition: false });
                    resolved.extend(number.to_string().bytes().map(digit));
                    &after[end..]
                }
                None => {
                    resolved.push(*first);
                    after
                }
            };
        }
        resolved
    }

    fn finish(mut self) -> Source {
        if self.has_numbers && !self.may_lack_numbers && self.labels.is_empty() {
            let message =
                "this has no line number; to continue the line above, end that line with \\";
            for position in std::mem::take(&mut self.unnumbered) {
                self.fault(position, message);
            }
        }
        // A label at the very end of the file stands for the number after the last line.
        let past_end =
            self.numbering.map_or(FIRST_NUMBER, |(next, _)| next).min(LAST_LINE.into()) as u16;
        let labels: HashMap<String, u16> =
            self.labels.drain().map(|(name, line)| (name, line.unwrap_or(past_end))).collect();
        if !labels.is_empty() {
            for entry in &mut self.source.entries {
                if let SourceEntry::Line(line) = entry {
                    line.atoms = Self::resolved(&labels, &line.atoms, &mut self.source.label_uses);
                }
            }
        }
        if let Some((position, name)) = self.autostart_label.take() {
            self.source.autostart = labels.get(&name).copied();
            if self.source.autostart.is_none() {
                self.fault(position, format!("there is no label @{name}"));
            }
        }
        self.source.labels = labels;
        if self.has_basin_variables {
            self.source
                .warnings
                .push("the variables that BASin saved in this listing are left out".into());
        }
        self.source
    }
}
