//! A whole BASIC program, and how it is found on a tape.

use std::collections::BTreeMap;
use std::ops::Range;

use super::keywords::{CAT, COPY, ERASE, FORMAT, LINE, LOAD, LPRINT, MERGE, MOVE, PLAY};
use super::keywords::{EXP, RAM_DISK, SAVE, SPECTRUM, TO, VERIFY};
use super::stored::{NOT_A_LINE, lines, statements, syntax};
use crate::hardware::machine::SCREEN;
use crate::hardware::tape::{FileKind, Header, NAME_LENGTH, Tape};

/// The size in bytes of the largest program, counting lines and variables, that leaves a 48K enough
/// memory for the user to enter RUN.
pub const LARGEST: usize = 41_472;
/// The memory that BASIC uses until a CLEAR: from the system variables to the user-defined graphics.
pub const BASICS_MEMORY: Range<u16> = 23_552..65_368;
/// The most pulses of a tape that are searched for programs. That is over three hours of tape.
const MAX_PULSES_SEARCHED: u64 = 30_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// The name that the program is saved under, without the spaces that pad it.
    pub name: Option<Vec<u8>>,
    /// The program's lines as they are in memory. The `stored` module describes the format.
    pub lines: Vec<u8>,
    /// The program's variables as they are in memory. The `variables` module describes the format.
    pub variables: Vec<u8>,
    /// The line at which the program starts by itself once it has loaded.
    pub autostart: Option<u16>,
    /// The screen and the machine code that are loaded before the program.
    pub parts: Vec<Part>,
}

/// Bytes that are loaded at an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub address: u16,
    pub bytes: Vec<u8>,
}

impl Part {
    /// The addresses that the part fills.
    pub fn range(&self) -> Range<usize> {
        let start = usize::from(self.address);
        start..start + self.bytes.len()
    }

    pub fn is_on_screen(&self) -> bool {
        SCREEN.contains(&self.address)
    }
}

impl Program {
    /// The number to give CLEAR so that BASIC stays below the program's parts, if it needs one.
    pub fn ramtop(&self) -> Option<u16> {
        let starts = self.parts.iter().map(|part| part.address);
        let in_basics_way = starts.filter(|start| BASICS_MEMORY.contains(start));
        in_basics_way.min().map(|start| start - 1)
    }

    pub fn size(&self) -> usize {
        self.lines.len() + self.variables.len()
    }

    /// This program with the lines of `other` added, as by MERGE. Where both have a line with the
    /// same number, the one from `other` is kept.
    pub fn merged_with(&self, other: &Self) -> Self {
        let by_number: BTreeMap<u16, &[u8]> = lines(&self.lines)
            .chain(lines(&other.lines))
            .map(|line| (line.number, line.stored))
            .collect();
        Self { lines: by_number.into_values().flatten().copied().collect(), ..self.clone() }
    }

    /// Whether the program has a statement that only a 128K's ROM can run.
    pub fn uses_128_basic(&self) -> bool {
        self.statements()
            .any(|statement| is_128_statement(statement) || is_plus_3_statement(statement))
    }

    /// Whether the program has a statement that only the ROM of a +2A or a +3 accepts.
    pub fn uses_plus_3_basic(&self) -> bool {
        self.statements().any(is_plus_3_statement)
    }

    /// Whether any file command in the program names a +3 drive (A: or M:), as `SAVE "a:game"`
    /// does.
    pub fn names_a_drive(&self) -> bool {
        self.statements().any(|statement| match statement {
            [SAVE | LOAD | VERIFY | MERGE | ERASE | FORMAT, b'"', drive, b':', ..] => {
                b"AM".contains(&drive.to_ascii_uppercase())
            }
            _ => false,
        })
    }

    fn statements(&self) -> impl Iterator<Item = &[u8]> {
        lines(&self.lines).flat_map(|line| statements(line.body()))
    }

    /// Finds every program on a tape: each program header that is followed by a data block.
    pub fn on_tape(tape: &Tape) -> Vec<Self> {
        let mut programs = Vec::new();
        let mut last_header = None;
        let mut furthest = 0;
        for decoded in tape.decoded_blocks(MAX_PULSES_SEARCHED) {
            // Stop when the tape jumps backwards, so that a looping tape does not repeat its
            // programs.
            if std::mem::replace(&mut furthest, decoded.block) > decoded.block
                && !programs.is_empty()
            {
                break;
            }
            let header = std::mem::replace(&mut last_header, Header::in_block(&decoded.bytes));
            if let (Some(header), [Header::DATA_FLAG, data @ ..]) = (header, &decoded.bytes[..]) {
                programs.extend(Self::loaded(&header, data));
            }
        }
        programs
    }

    /// The program in the data that follows `header`, or `None` if the header is not a program's.
    pub fn loaded(header: &Header, data: &[u8]) -> Option<Self> {
        let data = &data[..data.len().min(header.length.into())];
        let (lines, variables) = data.split_at(data.len().min(header.lines_length.into()));
        let padding = header.name.iter().rev().take_while(|&&byte| byte == b' ').count();
        (header.kind == FileKind::Program).then(|| Self {
            name: Some(header.name[..NAME_LENGTH - padding].to_vec()),
            lines: lines.to_vec(),
            variables: variables.to_vec(),
            autostart: Some(header.parameter).filter(|&line| line < NOT_A_LINE),
            parts: Vec::new(),
        })
    }
}

fn is_plus_3_statement(statement: &[u8]) -> bool {
    let Some((&keyword, operands)) = statement.split_first() else { return false };
    let ends_name = |(_, code): (usize, u8)| code == TO;
    let mut depth = 0;
    let outside_brackets = |&(_, code): &(usize, u8)| {
        depth += i32::from(code == b'(') - i32::from(code == b')');
        depth == 0
    };
    match (keyword, operands.trim_ascii_start()) {
        // CAT followed by a drive number is Interface 1's command, and CAT ! is 128 BASIC's.
        (CAT, [first, ..]) => !first.is_ascii_digit() && *first != RAM_DISK,
        (COPY, [EXP, ..]) | (FORMAT, [LINE | LPRINT, ..]) => true,
        (COPY | MOVE, operands) => syntax(operands).filter(outside_brackets).any(ends_name),
        _ => false,
    }
}

fn is_128_statement(statement: &[u8]) -> bool {
    let Some((&keyword, operands)) = statement.split_first() else { return false };
    match (keyword, operands.trim_ascii_start()) {
        // On a 48K the codes of PLAY and SPECTRUM are user-defined graphics, so they count as
        // statements only if the right operands follow.
        (PLAY, [next, ..]) => matches!(next, b'"' | b'(') || next.is_ascii_alphabetic(),
        (SPECTRUM, []) => true,
        (SAVE | LOAD | VERIFY | MERGE | CAT | ERASE, [RAM_DISK, ..]) => true,
        // Interface 1 also has a FORMAT with a semicolon. The 128K's FORMAT accepts only the
        // printer, "p", so any other one-letter device means Interface 1.
        (FORMAT, [b'"', device, b'"', ..]) if !device.eq_ignore_ascii_case(&b'p') => false,
        (FORMAT, operands) => syntax(operands).any(|(_, code)| code == b';'),
        _ => false,
    }
}
