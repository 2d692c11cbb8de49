//! The ROM's system variables, under their names in the Spectrum's manual.

use crate::machine::Memory;

pub const LAST_K: u16 = 23560;
pub const REPDEL: u16 = 23561;
pub const REPPER: u16 = 23562;
pub const CHARS: u16 = 23606;
pub const ERR_NR: u16 = 23610;
pub const FLAGS: u16 = 23611;
pub const TV_FLAG: u16 = 23612;
pub const ERR_SP: u16 = 23613;
pub const MODE: u16 = 23617;
pub const PPC: u16 = 23621;
pub const SUBPPC: u16 = 23623;
pub const VARS: u16 = 23627;
pub const PROG: u16 = 23635;
pub const DATADD: u16 = 23639;
pub const E_LINE: u16 = 23641;
pub const K_CUR: u16 = 23643;
pub const CH_ADD: u16 = 23645;
pub const WORKSP: u16 = 23649;
pub const STKBOT: u16 = 23651;
pub const STKEND: u16 = 23653;
pub const FLAGS2: u16 = 23658;
pub const FLAGX: u16 = 23665;
pub const RAMTOP: u16 = 23730;

/// One bit of a system variable.
#[derive(Clone, Copy)]
pub struct Flag(u16, u8);

pub const PRINTER_IN_USE: Flag = Flag(FLAGS, 1);
const IN_128_BASIC: Flag = Flag(FLAGS, 4);
pub const KEY_WAITING: Flag = Flag(FLAGS, 5);
/// It is clear during a syntax check.
pub const IS_RUNNING: Flag = Flag(FLAGS, 7);
pub const LOWER_SCREEN_IN_USE: Flag = Flag(TV_FLAG, 0);
pub const REDRAW_DUE: Flag = Flag(TV_FLAG, 3);
pub const CAPS_LOCK: Flag = Flag(FLAGS2, 3);
pub const IN_INPUT: Flag = Flag(FLAGX, 5);
pub const INPUT_IS_NUMBER: Flag = Flag(FLAGX, 6);
pub const INPUT_IS_LINE: Flag = Flag(FLAGX, 7);

impl Flag {
    pub fn is_set(self, memory: &Memory) -> bool {
        memory.byte(self.0) & 1 << self.1 != 0
    }

    pub fn set(self, memory: &mut Memory, on: bool) {
        let others = memory.byte(self.0) & !(1 << self.1);
        memory.set_byte(self.0, others | u8::from(on) << self.1);
    }
}

/// PPC while a command typed at the prompt is running, and after it.
pub const DIRECT_COMMAND: u16 = 0xFFFE;
/// ERR_NR holds one less than a report's number.
const NO_ERROR: u8 = 0xFF;
const STOP_STATEMENT: u8 = 0x08;
const BREAKS: [u8; 2] = [0x0C, 0x14];

/// Whether the last statement to start was typed at the prompt, and not a program's.
pub fn is_direct_command(memory: &Memory) -> bool {
    memory.word(PPC) == DIRECT_COMMAND
}

/// A 128K leaves its own BASIC by SPECTRUM, which locks the paging, or by `USR 0`, which does not.
pub fn is_128_basic(memory: &Memory) -> bool {
    !memory.paging().is_locked() && IN_128_BASIC.is_set(memory)
}

pub fn report_is_ok(memory: &Memory) -> bool {
    memory.byte(ERR_NR) == NO_ERROR
}

/// Whether the report is of a fault, and not of an end that the program or its user asked for.
pub fn report_is_error(memory: &Memory) -> bool {
    let code = memory.byte(ERR_NR);
    code != NO_ERROR && code != STOP_STATEMENT && !BREAKS.contains(&code)
}

/// The BASIC program's lines, without its variables.
pub fn program(memory: &Memory) -> &[u8] {
    between(memory, memory.word(PROG), memory.word(VARS))
}

pub fn variables(memory: &Memory) -> &[u8] {
    between(memory, memory.word(VARS), memory.word(E_LINE).saturating_sub(1))
}

/// The command that was typed at the prompt.
pub fn edit_line(memory: &Memory) -> &[u8] {
    between(memory, memory.word(E_LINE), memory.word(WORKSP))
}

/// Empty if a program has put the pointers out of order.
pub fn between(memory: &Memory, start: u16, end: u16) -> &[u8] {
    memory.unpaged(start, end.saturating_sub(start).into())
}
