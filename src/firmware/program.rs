//! Puts a BASIC program into memory without a tape, and reads one back out.

use super::sysvars::{self, *};
use crate::basic::Program;
use crate::basic::charset::control::ENTER;
use crate::hardware::machine::{BANKS_48K, Machine, Memory, Model, Snapshot};

/// The byte that ends the variables, and also the line being edited.
const END_MARKER: u8 = 0x80;
/// The bytes that the ROM needs between the program and RAMTOP, for its stacks and a short command.
const HEADROOM: usize = 140;

/// Whether there is room for `program` below RAMTOP.
pub fn fits(memory: &Memory, program: &Program) -> bool {
    usize::from(memory.word(PROG)) + program.size() + HEADROOM <= memory.word(RAMTOP).into()
}

/// Replaces the program, and sets the system variables as LOAD would. The editor must be waiting,
/// with an empty line.
pub fn put(machine: &mut Machine, program: &Program) {
    let start = machine.memory().word(PROG);
    let bytes = [&program.lines, &program.variables, &[END_MARKER, ENTER, END_MARKER][..]].concat();
    machine.poke_unpaged(start, &bytes);
    let edit_line = start.wrapping_add(program.size() as u16 + 1);
    let workspace = edit_line.wrapping_add(2);
    for (variables, value) in [
        (&[VARS][..], start.wrapping_add(program.lines.len() as u16)),
        (&[E_LINE, K_CUR, CH_ADD], edit_line),
        (&[WORKSP, STKBOT, STKEND], workspace),
        (&[DATADD], start.wrapping_sub(1)),
        (&[PPC], DIRECT_COMMAND),
    ] {
        for &variable in variables {
            machine.poke(variable, &value.to_le_bytes());
        }
    }
}

/// The program that is in memory, with its variables.
pub fn in_memory(memory: &Memory) -> Program {
    Program {
        lines: sysvars::program(memory).to_vec(),
        variables: sysvars::variables(memory).to_vec(),
        ..Program::default()
    }
}

/// The program in a snapshot, without its variables. Returns `None` if it has no lines, or if a
/// game has overwritten the system variables.
pub fn in_snapshot(snapshot: &Snapshot) -> Option<Program> {
    // Read the program through a 48K's memory layout, because a 128K's editor may have another bank
    // paged in over the end of it.
    let mut memory = Memory::new(&Model::SPECTRUM_48K, &[]);
    for number in BANKS_48K {
        *memory.bank_mut(number) = *snapshot.bank(number);
    }
    let [start, variables, edit_line] = [PROG, VARS, E_LINE].map(|variable| memory.word(variable));
    let is_valid = SYSTEM_AREA.end < start
        && start < variables
        && variables < edit_line
        && memory.byte(edit_line - 1) == END_MARKER;
    is_valid.then(|| Program { lines: sysvars::program(&memory).to_vec(), ..Program::default() })
}
