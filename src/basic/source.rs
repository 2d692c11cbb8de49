//! A listing's text as numbered lines: comments, directives, continuations and labels.

use std::collections::HashMap;

use super::mistake::Place;
use super::notation::{self, Atom, Mark};
use super::program::{LAST_LINE, NOT_A_LINE};
use super::typography;
use super::warning::Warning;

/// zmakebas's, for lines with no numbers.
const FIRST_NUMBER: u32 = 10;
const STEP: u32 = 2;
/// Two spaces, which BASin writes as the line of a program that has no `Auto` of its own.
const BASIN_NO_START: u16 = 0x2020;
const LONGEST_LABEL: usize = 64;
/// Besides a line feed: the old Mac's, and Unicode's three.
const OTHER_LINE_ENDS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];

pub struct Line {
    pub number: u16,
    pub atoms: Vec<Atom>,
    /// Where it starts, and just after its end.
    pub span: [Place; 2],
}

pub enum Entry {
    Line(Line),
    /// From `#bytes`.
    Bytes(Vec<u8>),
}

#[derive(Default)]
pub struct Source {
    pub entries: Vec<Entry>,
    /// From `#verbatim`: lines stay in the order given, and may have any number.
    pub is_verbatim: bool,
    pub name: Option<Vec<u8>>,
    pub autostart: Option<u16>,
    pub variables: Vec<u8>,
    pub faults: Vec<(Place, String)>,
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
struct Reader {
    source: Source,
    has_braces: bool,
    /// The number for a line that has none, and the step from there.
    numbering: Option<(u32, u32)>,
    may_lack_numbers: bool,
    has_numbers: bool,
    unnumbered: Vec<Place>,
    labels: HashMap<String, Option<u16>>,
    /// Labels that wait for the next line.
    unplaced: Vec<String>,
    autostart_label: Option<(Place, String)>,
    has_basin_variables: bool,
}

/// With any line ends, and with the Ctrl+Z that DOS may leave.
pub fn physical_lines(text: &str) -> Vec<&str> {
    text.trim_end_matches('\x1A')
        .lines()
        .flat_map(|line| line.split(OTHER_LINE_ENDS))
        .map(|line| {
            line.trim_end_matches(|c: char| c.is_whitespace() || typography::is_invisible(c))
        })
        .collect()
}

pub fn read(lines: &[&str]) -> Source {
    let (mut reader, mut atoms) = (Reader::default(), Vec::new());
    for (line, text) in (1..).zip(lines) {
        let place = Place {
            line,
            column: 1 + text.chars().take_while(|c| c.is_whitespace()).count() as u32,
        };
        if atoms.is_empty() && reader.directive(typography::plain(text).0.trim_start(), place) {
            continue;
        }
        let goes_on = notation::read(text, line, reader.has_braces, &mut atoms);
        if !goes_on || line as usize == lines.len() {
            reader.line(
                std::mem::take(&mut atoms),
                Place { line, column: 1 + text.chars().count() as u32 },
            );
        }
    }
    if !reader.has_braces && lines.iter().any(|line| notation::looks_like_bas2tap(line)) {
        let advice = "braces are kept as text; for bas2tap's codes, start with `#notation bas2tap`";
        reader.source.warnings.push(advice.into());
    }
    reader.finish()
}

fn plain(atom: &Atom) -> u8 {
    if let Mark::Plain(code) = atom.mark { code } else { 0 }
}

fn trimmed(atoms: &[Atom]) -> &[Atom] {
    &atoms[atoms.iter().take_while(|atom| plain(atom) == b' ').count()..]
}

/// The number at the start, as far as it can be counted, and what follows.
fn leading_number(atoms: &[Atom]) -> Option<(u32, &[Atom])> {
    let (digits, rest) =
        atoms.split_at(atoms.iter().take_while(|atom| plain(atom).is_ascii_digit()).count());
    let add =
        |number: u32, atom| number.saturating_mul(10).saturating_add((plain(atom) - b'0').into());
    (!digits.is_empty()).then(|| (digits.iter().fold(0, add), rest))
}

fn label_name(atoms: &[Atom]) -> String {
    let codes = atoms.iter().map(plain).take(LONGEST_LABEL);
    let name = codes.take_while(|code| code.is_ascii_alphanumeric() || b"_-.".contains(code));
    name.map(|code| char::from(code.to_ascii_lowercase())).collect()
}

impl Reader {
    fn fault(&mut self, place: Place, message: impl Into<String>) {
        self.source.faults.push((place, message.into()));
    }

    /// Returns false if the line is BASIC.
    fn directive(&mut self, text: &str, place: Place) -> bool {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let rest = rest.trim_start();
        match word.to_ascii_lowercase().as_str() {
            "#autostart" | "auto" => match (rest.strip_prefix('@'), rest.parse::<u16>()) {
                (Some(label), _) => {
                    self.autostart_label = Some((place, label.to_ascii_lowercase()))
                }
                (_, Ok(BASIN_NO_START)) if !word.starts_with('#') => {}
                (_, Ok(line)) => {
                    self.source.autostart = Some(line).filter(|&line| line < NOT_A_LINE)
                }
                _ if rest.is_empty() => self.source.autostart = Some(0),
                _ => self.fault(place, format!("{word} wants a line number or a label")),
            },
            "#program" => {
                let mut atoms = Vec::new();
                notation::read(rest, place.line, false, &mut atoms);
                let code = |atom: &Atom| {
                    if let Mark::Plain(code) | Mark::Byte(code) = atom.mark { code } else { b'?' }
                };
                self.source.name = Some(atoms.iter().map(code).collect());
            }
            "#autoline" => {
                let mut numbers = rest.split(',').map(|number| number.trim().parse().ok());
                let mut next = || numbers.next().flatten().unwrap_or(FIRST_NUMBER);
                (self.numbering, self.may_lack_numbers) = (Some((next(), next())), true);
            }
            "#notation" if rest.eq_ignore_ascii_case("bas2tap") => self.has_braces = true,
            "#verbatim" if rest.is_empty() => self.source.is_verbatim = true,
            word @ ("#bytes" | "#variables") => {
                let byte =
                    |pair: &str| u8::from_str_radix(pair, 16).ok().filter(|_| pair.len() == 2);
                match rest.split_whitespace().map(byte).collect::<Option<Vec<u8>>>() {
                    Some(bytes) if word == "#variables" => self.source.variables.extend(bytes),
                    Some(bytes) if self.source.is_verbatim => {
                        self.source.entries.push(Entry::Bytes(bytes))
                    }
                    // Anything else is a comment that happens to start like this.
                    _ => {}
                }
            }
            "check" if !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_hexdigit()) => {}
            "var" if rest.contains(':') => self.has_basin_variables = true,
            _ => return text.starts_with(['#', ';']),
        }
        true
    }

    /// Takes off any labels at the start.
    fn labels<'a>(&mut self, mut atoms: &'a [Atom]) -> &'a [Atom] {
        while let [at, rest @ ..] = trimmed(atoms) {
            let name = label_name(rest);
            let after = trimmed(&rest[name.len()..]);
            if plain(at) != b'@'
                || name.is_empty()
                || after.first().is_some_and(|atom| plain(atom) != b':')
            {
                break;
            }
            if self.labels.insert(name.clone(), None).is_some() {
                self.fault(at.place, format!("the label @{name} is defined twice"));
            }
            self.unplaced.push(name);
            atoms = after.get(1..).unwrap_or_default();
        }
        trimmed(atoms)
    }

    fn line(&mut self, atoms: Vec<Atom>, end: Place) {
        let mut rest = self.labels(&atoms);
        let Some(start) = rest.first().map(|atom| atom.place) else { return };
        let (mut number, mut step) = self.numbering.unwrap_or((FIRST_NUMBER, STEP));
        if let Some((given, after)) = leading_number(rest) {
            (number, rest, self.has_numbers) = (given, after, true);
            // As in `9000+2`.
            let own_step = rest.split_first().filter(|(sign, _)| plain(sign) == b'+');
            if let Some((own_step, after)) = own_step.and_then(|(_, after)| leading_number(after)) {
                (step, rest, self.may_lack_numbers) = (own_step, after, true);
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
        self.source.entries.push(Entry::Line(Line {
            number: number as u16,
            atoms: rest.to_vec(),
            span: [start, end],
        }));
    }

    /// Puts a line's number in place of each `@label`. Any other `@` stays.
    fn resolved(labels: &HashMap<String, u16>, atoms: &[Atom]) -> Vec<Atom> {
        let (mut resolved, mut rest) = (Vec::new(), atoms);
        while let [first, after @ ..] = rest {
            let name = if plain(first) == b'@' { label_name(after) } else { String::new() };
            let ends = name.match_indices(['-', '.']).map(|(end, _)| end).chain([name.len()]);
            rest = match ends.rev().find_map(|end| Some((end, labels.get(&name[..end])?))) {
                Some((end, number)) => {
                    resolved.extend(
                        number
                            .to_string()
                            .bytes()
                            .map(|digit| Atom { mark: Mark::Plain(digit), ..*first }),
                    );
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
            for place in std::mem::take(&mut self.unnumbered) {
                self.fault(
                    place,
                    "this has no line number; to carry on the line above, end that with \\",
                );
            }
        }
        // A label at the very end stands for a line past the last.
        let past_end =
            self.numbering.map_or(FIRST_NUMBER, |(next, _)| next).min(LAST_LINE.into()) as u16;
        let labels: HashMap<String, u16> =
            self.labels.drain().map(|(name, line)| (name, line.unwrap_or(past_end))).collect();
        for entry in self.source.entries.iter_mut().filter(|_| !labels.is_empty()) {
            if let Entry::Line(line) = entry {
                line.atoms = Self::resolved(&labels, &line.atoms);
            }
        }
        if let Some((place, name)) = self.autostart_label.take() {
            self.source.autostart = labels.get(&name).copied();
            if self.source.autostart.is_none() {
                self.fault(place, format!("there is no label @{name}"));
            }
        }
        if self.has_basin_variables {
            self.source.warnings.push("the variables that BASin saved with it are left out".into());
        }
        self.source
    }
}
