//! A program as a listing that gives the same bytes back. Each line is written as LIST shows it,
//! read back, and written more literally if that changed it.

use super::charset::control;
use super::keywords::{self, BIN, FN, OR, PLAY, REM, STATEMENTS_128};
use super::notation::{self, Atom, UNCHECKED};
use super::number::MARKER;
use super::program::{LAST_LINE, Program};
use super::stored;
use super::tokenise::{Names, hidden_for, tokenise};

const BYTES_TO_A_ROW: usize = 24;
/// One line's form can change how another is read. After this many goes, all are made literal.
const ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Checked,
    Unchecked,
    Literal,
}

struct Line<'a> {
    number: u16,
    /// All of it, from its number on.
    stored: &'a [u8],
    /// Without the ENTER.
    body: &'a [u8],
    /// It has its ENTER, where its length says.
    is_regular: bool,
    form: Form,
}

/// `#program` is written only if the program has a name.
pub fn list(program: &Program) -> String {
    let (mut lines, rest) = split(&program.lines);
    settle(&mut lines);
    let mut text = String::new();
    if let Some(name) = &program.name {
        let written = literal_text(name);
        let written =
            written.strip_prefix(' ').map_or(written.clone(), |rest| format!("\\{{32}}{rest}"));
        text += &format!("#program {written}\n");
    }
    if let Some(line) = program.autostart {
        text += &format!("#autostart {line}\n");
    }
    let is_ordinary = lines.is_sorted_by(|first, second| first.number < second.number)
        && lines.iter().all(|line| line.is_regular && line.number <= LAST_LINE);
    if !is_ordinary || !rest.is_empty() {
        text += "#verbatim\n";
    }
    for line in &lines {
        if line.is_regular {
            text += &format!("{} {}\n", line.number, line.text());
        } else {
            text +=
                &format!("# {} {}\n{}", line.number, shown(line.body), hex("#bytes", line.stored));
        }
    }
    text + &hex("#bytes", rest) + &hex("#variables", &program.variables)
}

/// The lines, by their lengths, and whatever follows that is not a line.
fn split(program: &[u8]) -> (Vec<Line<'_>>, &[u8]) {
    let lines: Vec<Line> = stored::lines(program)
        .map(|line| Line {
            number: line.number,
            stored: line.stored,
            body: line.body(),
            is_regular: line.is_regular(),
            form: Form::Checked,
        })
        .collect();
    let length: usize = lines.iter().map(|line| line.stored.len()).sum();
    (lines, &program[length..])
}

fn settle(lines: &mut [Line]) {
    for _ in 0..ROUNDS {
        let mut lines: Vec<(Vec<Atom>, &mut Line)> = lines
            .iter_mut()
            .filter(|line| line.is_regular)
            .map(|line| (line.atoms(), line))
            .collect();
        let names = Names::assigned_in(lines.iter().map(|(atoms, _)| &atoms[..]));
        lines.retain(|(atoms, line)| line.form != Form::Literal && !line.comes_back(atoms, &names));
        if lines.is_empty() {
            return;
        }
        for (_, line) in lines {
            line.form = if line.form == Form::Checked { Form::Unchecked } else { Form::Literal };
        }
    }
    lines.iter_mut().for_each(|line| line.form = Form::Literal);
}

impl Line<'_> {
    fn text(&self) -> String {
        match self.form {
            Form::Checked => shown(self.body),
            Form::Unchecked => format!("{UNCHECKED} {}", shown(self.body)).trim_end().to_owned(),
            Form::Literal => {
                let mut text = UNCHECKED.to_owned();
                self.body.iter().for_each(|&code| notation::write_number(code, &mut text));
                text
            }
        }
    }

    fn atoms(&self) -> Vec<Atom> {
        let mut atoms = Vec::new();
        notation::read(&self.text(), 1, false, &mut atoms);
        atoms
    }

    /// A run leaves values in DEF FN's slots, which are not part of the program.
    fn comes_back(&self, atoms: &[Atom], names: &Names) -> bool {
        let Ok(mut line) = tokenise(atoms, names) else { return false };
        let original = &self.stored[4..];
        if atoms.is_empty() || line.bytes.len() != original.len() {
            return false;
        }
        for slot in line.slots {
            line.bytes[slot..slot + 5].copy_from_slice(&original[slot..slot + 5]);
        }
        line.bytes == original
    }
}

fn hex(directive: &str, bytes: &[u8]) -> String {
    let row = |row: &[u8]| {
        row.iter().fold(directive.to_owned(), |text, byte| text + &format!(" {byte:02X}")) + "\n"
    };
    bytes.chunks(BYTES_TO_A_ROW).map(row).collect()
}

/// For a string or a REM. The operands of control codes are numbers, and so is a space at the
/// end of a line, which would be trimmed.
fn literal_text(bytes: &[u8]) -> String {
    let (mut text, mut operands) = (String::new(), 0);
    for (place, &code) in bytes.iter().enumerate() {
        let start = text.len();
        notation::write(code, &mut text);
        if operands > 0 || place + 1 == bytes.len() && text.ends_with(' ') {
            text.truncate(start);
            notation::write_number(code, &mut text);
        }
        operands = if operands > 0 { operands - 1 } else { control::operands(code) };
    }
    text
}

/// A line with the spaces that LIST gives it.
pub fn shown(mut rest: &[u8]) -> String {
    let mut text = String::new();
    // The number that is being passed, and whether this is instead a name.
    let (mut number, mut in_name) = (Vec::new(), false);
    while let Some((&code, after)) = rest.split_first() {
        let mut length = 1;
        let starts_statement = text.is_empty() || text.ends_with(':') || text.ends_with("THEN ");
        let name_128 =
            STATEMENTS_128.into_iter().find(|&(token, _)| token == code && starts_statement);
        match (code, keywords::name(code).or(name_128.map(|(_, name)| name)), after.first_chunk()) {
            (MARKER, _, Some(&hidden)) => {
                if !number.is_empty() && hidden_for(&number) != Some(hidden) {
                    notation::write_hidden(hidden, &mut text);
                }
                length += hidden.len();
            }
            (..=b' ', ..) => {
                let skipped;
                (skipped, rest) = rest.split_at(rest.len().min(1 + control::operands(code)));
                skipped.iter().for_each(|&code| notation::write_number(code, &mut text));
                continue;
            }
            (b'"', ..) => {
                length +=
                    after.iter().position(|&code| code == b'"').map_or(after.len(), |end| end + 1);
                text += &literal_text(&rest[..length]);
            }
            (_, Some(name), _) => {
                let is_word = name.starts_with(char::is_alphabetic);
                if is_word && (code >= OR || in_name) && !text.is_empty() && !text.ends_with(' ') {
                    text.push(' ');
                }
                text += name;
                if code == REM {
                    return format!("{text} {}", literal_text(after)).trim_end().to_owned();
                }
                if is_word
                    && (code >= FN || code == PLAY)
                    && !name.ends_with('#')
                    && after.first().is_some_and(|&next| next != b':')
                {
                    text.push(' ');
                }
            }
            _ => text += &literal_text(&[code]),
        }
        let goes_on = !number.is_empty()
            && (code.is_ascii_digit()
                || b".eE".contains(&code)
                || b"+-".contains(&code) && number.last().is_some_and(|last| b"eE".contains(last)));
        if !goes_on {
            number.clear();
        }
        in_name = !goes_on && (code.is_ascii_alphabetic() || in_name && code.is_ascii_digit());
        if goes_on || code == BIN || !in_name && (code.is_ascii_digit() || code == b'.') {
            number.push(code);
        }
        rest = &rest[length..];
    }
    text
}
