//! Writes a program as a listing from which exactly the same bytes can be read back.
//!
//! Real programs often hold things that the editor would not accept, such as machine code in a
//! line, or numbers with false hidden values. So each line is first written as LIST would show it,
//! and is then tokenised again. If the bytes differ, the line is written in a more literal form.

use super::charset::control;
use super::keywords::{self, BIN, FN, OR, PLAY, REM, STATEMENTS_128};
use super::notation::{self, Atom, UNCHECKED};
use super::number::MARKER;
use super::program::Program;
use super::stored::{self, HIDDEN_LENGTH, LAST_LINE, LINE_HEADER, StoredLine};
use super::tokenise::{Names, assigned_names, hidden_for, tokenise};

/// The number of bytes in each `#bytes` or `#variables` line.
const BYTES_PER_ROW: usize = 24;
/// The most passes that `choose_forms` makes over the program. Changing one line's form can change
/// how another line is read, so several may be needed. If this many are not enough, every line is
/// written as `LineForm::Literal`.
const MAX_PASSES: usize = 8;

/// The ways to write a line, from the most readable to the most exact.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineForm {
    /// The line is written as LIST shows it.
    Checked,
    /// The line is written as LIST shows it, after the escape that turns off the syntax check.
    Unchecked,
    /// Every byte of the line is written as a numeric escape.
    Literal,
}

/// Writes the listing, with directives for the program's name, starting line and variables.
pub fn list(program: &Program) -> String {
    let lines: Vec<StoredLine> = stored::lines(&program.lines).collect();
    // Any bytes after the last line that do not make a line.
    let rest = &program.lines[lines.iter().map(|line| line.stored.len()).sum()..];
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
        && lines.iter().all(|line| line.is_regular() && line.number <= LAST_LINE);
    if !is_ordinary || !rest.is_empty() {
        text += "#verbatim\n";
    }
    for (line, form) in lines.iter().zip(choose_forms(&lines)) {
        if line.is_regular() {
            text += &format!("{} {}\n", line.number, form.text(line.body()));
        } else {
            text += &format!("# {} {}\n", line.number, shown(line.body()));
            text += &hex("#bytes", line.stored);
        }
    }
    text + &hex("#bytes", rest) + &hex("#variables", &program.variables)
}

/// Finds for each line the most readable form that is read back as the same bytes.
fn choose_forms(lines: &[StoredLine]) -> Vec<LineForm> {
    let mut forms = vec![LineForm::Checked; lines.len()];
    for _ in 0..MAX_PASSES {
        let regular = lines.iter().zip(&mut forms).filter(|(line, _)| line.is_regular());
        let mut trials: Vec<_> =
            regular.map(|(line, form)| (form.atoms(line.body()), line, form)).collect();
        let names = assigned_names(trials.iter().map(|(atoms, ..)| &atoms[..]));
        trials.retain(|(atoms, line, form)| {
            **form != LineForm::Literal && !round_trips(line, atoms, &names)
        });
        if trials.is_empty() {
            return forms;
        }
        for (.., form) in trials {
            *form =
                if *form == LineForm::Checked { LineForm::Unchecked } else { LineForm::Literal };
        }
    }
    vec![LineForm::Literal; lines.len()]
}

impl LineForm {
    fn text(self, body: &[u8]) -> String {
        match self {
            Self::Checked => shown(body),
            Self::Unchecked => format!("{UNCHECKED} {}", shown(body)).trim_end().to_owned(),
            Self::Literal => {
                let mut text = UNCHECKED.to_owned();
                body.iter().for_each(|&code| notation::write_number(code, &mut text));
                text
            }
        }
    }

    fn atoms(self, body: &[u8]) -> Vec<Atom> {
        let mut atoms = Vec::new();
        notation::read(&self.text(body), 1, false, &mut atoms);
        atoms
    }
}

/// Whether tokenising `atoms` gives the bytes of `line`. The five bytes reserved after each DEF FN
/// parameter are not compared, since they hold whatever the last run left there.
fn round_trips(line: &StoredLine, atoms: &[Atom], names: &Names) -> bool {
    let Ok(mut copy) = tokenise(atoms, names) else { return false };
    let original = &line.stored[LINE_HEADER..];
    if atoms.is_empty() || copy.bytes.len() != original.len() {
        return false;
    }
    for slot in copy.slots {
        copy.bytes[slot..][..HIDDEN_LENGTH].copy_from_slice(&original[slot..][..HIDDEN_LENGTH]);
    }
    copy.bytes == original
}

/// Writes `bytes` as rows of hex, each starting with `directive`.
fn hex(directive: &str, bytes: &[u8]) -> String {
    let row = |row: &[u8]| {
        row.iter().fold(directive.to_owned(), |text, byte| text + &format!(" {byte:02X}")) + "\n"
    };
    bytes.chunks(BYTES_PER_ROW).map(row).collect()
}

/// Converts the bytes of a string or a REM to a listing's text. The operands of control codes
/// become numeric escapes. A final space is escaped too, because reading the listing would trim it.
fn literal_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    let mut operands = 0;
    for (index, &code) in bytes.iter().enumerate() {
        let start = text.len();
        notation::write(code, &mut text);
        if operands > 0 || index + 1 == bytes.len() && text.ends_with(' ') {
            text.truncate(start);
            notation::write_number(code, &mut text);
        }
        operands = if operands > 0 { operands - 1 } else { control::operands(code) };
    }
    text
}

/// Shows a line's body, or one statement, with the spaces that LIST puts round keywords. A hidden
/// number is shown only if it differs from the digits before it.
pub fn shown(mut rest: &[u8]) -> String {
    let mut text = String::new();
    // `number` collects the characters of the number that is being copied. `in_name` is true within
    // a variable's name, where digits do not start a number.
    let mut number = Vec::new();
    let mut in_name = false;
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
        let continues_number = !number.is_empty()
            && (code.is_ascii_digit()
                || b".eE".contains(&code)
                || b"+-".contains(&code) && number.last().is_some_and(|last| b"eE".contains(last)));
        if !continues_number {
            number.clear();
        }
        in_name =
            !continues_number && (code.is_ascii_alphabetic() || in_name && code.is_ascii_digit());
        if continues_number || code == BIN || !in_name && (code.is_ascii_digit() || code == b'.') {
            number.push(code);
        }
        rest = &rest[length..];
    }
    text
}
