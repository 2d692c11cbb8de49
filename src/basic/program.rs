//! A BASIC program as the Spectrum stores it: in memory, and on a tape.

use std::collections::BTreeMap;

use super::keywords::{CAT, ERASE, FORMAT, LOAD, MERGE, PLAY, RAM_DISK, SAVE, SPECTRUM, VERIFY};
use super::stored::{has_semicolon, lines, statements};
use crate::tape::{FileKind, Header, NAME_LENGTH, Tape, saved_block};

/// The most, lines and variables together, that leaves a 48K room to be told to RUN.
pub const LARGEST: usize = 41_472;
pub const LAST_LINE: u16 = 9999;
/// A header gives a line this high if the program is not to start itself. In memory, two bytes
/// this high are not a line's number, but the first variable.
pub const NOT_A_LINE: u16 = 0x4000;
const NO_START: u16 = 0x8000;
/// How much of a tape is searched for programs, in pulses: over three hours.
const SEARCH: u64 = 30_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// Without the spaces that pad it.
    pub name: Option<Vec<u8>>,
    /// Each is a number with its high byte first, a length, and that many bytes ending in ENTER.
    pub lines: Vec<u8>,
    pub variables: Vec<u8>,
    pub autostart: Option<u16>,
}

impl Program {
    pub fn size(&self) -> usize {
        self.lines.len() + self.variables.len()
    }

    /// With `other`'s lines among its own, in place of any of the same number.
    pub fn merged_with(&self, other: &Self) -> Self {
        let by_number: BTreeMap<u16, &[u8]> = lines(&self.lines)
            .chain(lines(&other.lines))
            .map(|line| (line.number, line.stored))
            .collect();
        Self { lines: by_number.into_values().flatten().copied().collect(), ..self.clone() }
    }

    /// Whether it has a statement that only a 128K's ROM can run.
    pub fn uses_128_basic(&self) -> bool {
        lines(&self.lines).flat_map(|line| statements(line.body())).any(is_of_128_basic)
    }

    /// What SAVE would write.
    pub fn as_tape(&self) -> Tape {
        let name = self.name.as_deref().unwrap_or_default();
        let header = Header {
            kind: FileKind::Program,
            name: std::array::from_fn(|place| name.get(place).copied().unwrap_or(b' ')),
            length: self.size() as u16,
            parameter: self.autostart.unwrap_or(NO_START),
            lines_length: self.lines.len() as u16,
        };
        let data = [&self.lines[..], &self.variables].concat();
        Tape::standard([header.block(), saved_block(Header::DATA_FLAG, &data)])
    }

    /// Every program that has a header and something after it.
    pub fn on_tape(tape: &Tape) -> Vec<Self> {
        let (mut programs, mut last_header, mut furthest) = (Vec::new(), None, 0);
        for record in tape.records(SEARCH) {
            // Once round is enough for a tape that goes in a circle.
            if std::mem::replace(&mut furthest, record.block) > record.block && !programs.is_empty()
            {
                break;
            }
            let header = std::mem::replace(&mut last_header, Header::in_block(&record.bytes));
            if let (Some(header), [Header::DATA_FLAG, data @ ..]) = (header, &record.bytes[..]) {
                programs.extend(Self::loaded(&header, data));
            }
        }
        programs
    }

    /// Nothing, if the header is not a program's.
    pub fn loaded(header: &Header, data: &[u8]) -> Option<Self> {
        let data = &data[..data.len().min(header.length.into())];
        let (lines, variables) = data.split_at(data.len().min(header.lines_length.into()));
        let padding = header.name.iter().rev().take_while(|&&byte| byte == b' ').count();
        (header.kind == FileKind::Program).then(|| Self {
            name: Some(header.name[..NAME_LENGTH - padding].to_vec()),
            lines: lines.to_vec(),
            variables: variables.to_vec(),
            autostart: Some(header.parameter).filter(|&line| line < NOT_A_LINE),
        })
    }
}

fn is_of_128_basic(statement: &[u8]) -> bool {
    let Some((&keyword, operands)) = statement.split_first() else { return false };
    match (keyword, operands.trim_ascii_start()) {
        // On a 48K these two codes are graphics, so they have to be used as the statements are.
        (PLAY, [next, ..]) => matches!(next, b'"' | b'(') || next.is_ascii_alphabetic(),
        (SPECTRUM, []) => true,
        (SAVE | LOAD | VERIFY | MERGE | CAT | ERASE, [RAM_DISK, ..]) => true,
        // Interface 1 has a FORMAT like the 128K's, for devices other than the printer, "p".
        (FORMAT, [b'"', device, b'"', ..]) if !device.eq_ignore_ascii_case(&b'p') => false,
        (FORMAT, operands) => has_semicolon(operands),
        _ => false,
    }
}
