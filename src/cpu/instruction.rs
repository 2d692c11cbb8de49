//! A table of what has to be known about each instruction before the crate executes it: its bus
//! cycles, what it leaves in the CPU's latches, and whether the crate needs correcting.

use super::cycles;
use super::latches::{CpuLatches, LastInstruction};
use super::opcode::{BITS_PREFIX, EXTENDED_PREFIX, HALT, IX_PREFIX, IY_PREFIX};
use super::opcode::{Group, Opcode, fields};
use super::schedule::{self, Lead, Schedule};

/// Why an instruction cannot simply be left to the crate. `errata` has a function for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    None,
    RedundantPrefix,
    CarryFlag,
    /// A port write. The crate gets it right, but the main loop does not handle ports.
    Output,
    InputToA,
    InputFromC,
    ReadSpecialRegister,
    WriteSpecialRegister,
    IndexToOrFromMemory,
    JumpToIndex,
    ReturnFromInterrupt,
    Undefined,
    RepeatingLoad,
    RepeatingCompare,
    BlockInput,
    BlockOutput,
}

/// One row of the table. Each is aligned to fill a cache line of the host.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Instruction {
    pub opcode: u8,
    /// The number of opcode fetches, which is two if there is a prefix.
    pub fetches: u8,
    pub quirk: Quirk,
    /// What the instruction usually leaves in the latches.
    pub latches: CpuLatches,
    pub lead: Lead,
    pub schedule: Schedule,
}

static TABLE: [Instruction; Opcode::COUNT] = {
    let (mut table, mut count) = ([Instruction::describe(Group::Plain, 0); Opcode::COUNT], 0);
    while count < table.len() {
        let (group, opcode) = (Group::ALL[count / 256], count as u8);
        table[Opcode::new(group, opcode).index()] = Instruction::describe(group, opcode);
        count += 1;
    }
    table
};

static NEEDS_DECODING: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, BITS_PREFIX | EXTENDED_PREFIX | IX_PREFIX | IY_PREFIX)
            || !matches!(quirk(Group::Plain, byte as u8), Quirk::None);
        byte += 1;
    }
    table
};

/// Whether an instruction's first byte is a prefix or has a quirk. If it is neither, the main loop
/// hands the instruction to the crate without a closer look.
#[inline(always)]
pub fn needs_decoding(first_byte: u8) -> bool {
    NEEDS_DECODING[usize::from(first_byte)]
}

impl Instruction {
    #[inline(always)]
    pub fn of(opcode: Opcode) -> &'static Self {
        &TABLE[opcode.index()]
    }

    const fn describe(group: Group, opcode: u8) -> Self {
        let fetches = if matches!(group, Group::Plain) { 1 } else { 2 };
        let cycles = cycles::after_fetch(group, opcode);
        let schedule = schedule::flatten(fetches as i8, cycles);
        let latches = CpuLatches {
            last_instruction: kind(group, opcode),
            ended_with_fetch: cycles.is_empty(),
        };
        let (quirk, lead) = (quirk(group, opcode), Lead::of(&schedule));
        Self { opcode, fetches, quirk, latches, lead, schedule }
    }
}

const fn quirk(group: Group, opcode: u8) -> Quirk {
    match (group, opcode) {
        (Group::Plain, 0x37 | 0x3F) => Quirk::CarryFlag,
        (Group::Plain, 0xD3) => Quirk::Output,
        (Group::Plain, 0xDB) => Quirk::InputToA,
        (Group::Indexed, 0x22 | 0x2A) => Quirk::IndexToOrFromMemory,
        (Group::Indexed, 0xE9) => Quirk::JumpToIndex,
        (Group::Indexed, _) if !uses_hl(opcode) => Quirk::RedundantPrefix,
        (Group::Extended, _) => match fields(opcode) {
            (1, _, 0) => Quirk::InputFromC,
            (1, _, 1) => Quirk::Output,
            (1, _, 5) => Quirk::ReturnFromInterrupt,
            (1, 0 | 1, 7) => Quirk::WriteSpecialRegister,
            (1, 2 | 3, 7) => Quirk::ReadSpecialRegister,
            (1, 1 | 5, 6) | (1, 6 | 7, 7) => Quirk::Undefined,
            (2, 6 | 7, 0) => Quirk::RepeatingLoad,
            (2, 6 | 7, 1) => Quirk::RepeatingCompare,
            (2, 4.., 2) => Quirk::BlockInput,
            (2, 4.., 3) => Quirk::BlockOutput,
            (1, _, _) | (2, 4 | 5, 0 | 1) => Quirk::None,
            _ => Quirk::Undefined,
        },
        _ => Quirk::None,
    }
}

/// Whether an index prefix changes what `opcode` does.
const fn uses_hl(opcode: u8) -> bool {
    match fields(opcode) {
        (0, 1 | 3 | 5 | 7, 1) | (0, 4 | 5, 1..=3) | (0, 4..=6, 4..=6) => true,
        (1, 4..=6, _) | (1 | 2, _, 4..=6) => opcode != HALT,
        _ => matches!(opcode, 0xE1 | 0xE3 | 0xE5 | 0xE9 | 0xF9),
    }
}

/// How the instruction will count once it is the last to have run.
const fn kind(group: Group, opcode: u8) -> LastInstruction {
    use LastInstruction::{FlagsSet, Iff2Read, InterruptDeferred, Ordinary};
    match group {
        Group::Plain | Group::Indexed => match fields(opcode) {
            (0, 1 | 3 | 5 | 7, 1) | (0, _, 4 | 5 | 7) | (2, _, _) | (3, _, 6) => FlagsSet,
            (3, 7, 3) => InterruptDeferred,
            _ => Ordinary,
        },
        Group::Bits | Group::IndexedBits => match fields(opcode) {
            (0 | 1, _, _) => FlagsSet,
            _ => Ordinary,
        },
        Group::Extended => match fields(opcode) {
            (1, 2 | 3, 7) => Iff2Read,
            (1, _, 0 | 2 | 4) | (1, 4 | 5, 7) | (2, 4.., 0..=3) => FlagsSet,
            _ => Ordinary,
        },
    }
}
