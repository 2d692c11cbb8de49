//! The BASIC program in memory: putting one there, and finding one.

use super::sysvars::{self, *};
use crate::basic::Program;
use crate::basic::charset::control::ENTER;
use crate::machine::{BANKS_48K, Hardware, Memory, Paging, RAM_START, Roms, Snapshot};

/// Ends the variables, and the line being edited.
const END_MARKER: u8 = 0x80;
/// What the ROM needs below RAMTOP, for its stacks and a short command.
const HEADROOM: usize = 140;
/// Interfaces may put their own channels first, but nothing can come before this.
const CHANNELS: u16 = 23734;

pub fn fits(memory: &Memory, program: &Program) -> bool {
    usize::from(memory.word(PROG)) + program.size() + HEADROOM <= memory.word(RAMTOP).into()
}

/// Leaves things as LOAD would. The editor must be waiting, with an empty line.
pub fn put(memory: &mut Memory, program: &Program) {
    let start = memory.word(PROG);
    let bytes = [&program.lines, &program.variables, &[END_MARKER, ENTER, END_MARKER][..]].concat();
    memory.with_paging(Paging::FIXED, |memory| memory.set_bytes(start, &bytes));
    let edit_line = start.wrapping_add(program.size() as u16 + 1);
    let workspace = edit_line.wrapping_add(2);
    for (variables, value) in [
        (&[VARS][..], start.wrapping_add(program.lines.len() as u16)),
        (&[E_LINE, K_CUR, CH_ADD], edit_line),
        (&[WORKSP, STKBOT, STKEND], workspace),
        (&[DATADD], start.wrapping_sub(1)),
        (&[PPC], DIRECT_COMMAND),
    ] {
        variables.iter().for_each(|&variable| memory.set_bytes(variable, &value.to_le_bytes()));
    }
}

pub fn in_memory(memory: &Memory) -> Program {
    Program {
        lines: sysvars::program(memory).to_vec(),
        variables: sysvars::variables(memory).to_vec(),
        ..Program::default()
    }
}

/// Its lines alone. Nothing if it has none, or if a game has taken over the system variables.
pub fn in_snapshot(snapshot: &Snapshot) -> Option<Program> {
    // A 128K's editor may have another bank paged in over the end of the program.
    let mut memory = Memory::new(Hardware::Spectrum48, Roms { basic: &[0; _], editor: None });
    memory.set_bytes(RAM_START, &BANKS_48K.map(|number| &snapshot.bank(number)[..]).concat());
    let [start, variables, edit_line] = [PROG, VARS, E_LINE].map(|variable| memory.word(variable));
    let is_sound = CHANNELS < start
        && start < variables
        && variables < edit_line
        && memory.byte(edit_line - 1) == END_MARKER;
    is_sound.then(|| Program { lines: sysvars::program(&memory).to_vec(), ..Program::default() })
}
