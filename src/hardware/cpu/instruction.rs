//! A table of what has to be known about each instruction before the `z80` crate executes it: its
//! bus cycles, what it leaves in the CPU's latches, and whether the crate needs correcting.

use super::cycles;
use super::latches::{CpuLatches, LastInstruction};
use super::opcode::{Group, HALT, Opcode, fields};
use super::schedule::{Catalogue, MAX_SCHEDULES, Schedule, ScheduleNumber};

/// The special handling that an instruction needs, because the `z80` crate alone would get it wrong.
/// `errata` has a function for each variant except `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    None,
    RedundantPrefix,
    CarryFlag,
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

/// One opcode's row in the table of instructions: its cycles, and whether it reads memory, uses a
/// port or jumps.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Instruction {
    pub group: Group,
    pub opcode: u8,
    /// The number of opcode fetches, which is two if there is a prefix.
    pub fetches: u8,
    pub quirk: Quirk,
    /// The CPU's hidden state after the instruction, unless a function in `errata` overrides it.
    pub latches: CpuLatches,
    /// The instruction's bus cycles, in two lists. `until_input` has the cycles up to and including a
    /// port read, and is empty if there is no port read. `schedule` has the remaining cycles.
    pub until_input: ScheduleNumber,
    pub schedule: ScheduleNumber,
    /// Whether the instruction can read memory other than its own bytes.
    pub reads_data: bool,
    pub uses_port: bool,
    /// Whether this is a JR, a DJNZ or a JP to a fixed address, and so may close a loop.
    pub is_jump: bool,
}

const DESCRIPTIONS: ([Instruction; Opcode::COUNT], Catalogue) = {
    let mut catalogue = Catalogue::new();
    let mut table = [Instruction::describe(Group::Plain, 0, &mut catalogue); _];
    let mut count = 0;
    while count < table.len() {
        let group = Group::ALL[count / 256];
        let opcode = count as u8;
        table[Opcode::new(group, opcode).index()] =
            Instruction::describe(group, opcode, &mut catalogue);
        count += 1;
    }
    (table, catalogue)
};

static TABLE: [Instruction; Opcode::COUNT] = DESCRIPTIONS.0;
pub static SCHEDULES: [Schedule; MAX_SCHEDULES] = DESCRIPTIONS.1.schedules;

impl Instruction {
    #[inline(always)]
    pub const fn of(opcode: Opcode) -> &'static Self {
        &TABLE[opcode.index()]
    }

    /// Whether the instruction can take the fast path: it needs no fix from `errata`, uses no port,
    /// and is not HALT. HALT and port accesses can end a run of the CPU.
    #[inline(always)]
    pub const fn is_plain(&self) -> bool {
        let is_halt = matches!((self.group, self.opcode), (Group::Plain, HALT));
        matches!(self.quirk, Quirk::None) && !self.uses_port && !is_halt
    }

    /// Whether programs use the instruction too seldom for its speed to matter.
    pub const fn is_rare(&self) -> bool {
        use Quirk::{BlockInput, RedundantPrefix, ReturnFromInterrupt, Undefined};
        matches!(self.quirk, RedundantPrefix | Undefined | ReturnFromInterrupt | BlockInput)
    }

    const fn describe(group: Group, opcode: u8, catalogue: &mut Catalogue) -> Self {
        let fetches = if matches!(group, Group::Plain) { 1 } else { 2 };
        let cycles = cycles::after_fetch(group, opcode);
        let [until_input, schedule] = Schedule::pair(fetches, cycles);
        let latches = CpuLatches {
            last_instruction: last_instruction_kind(group, opcode),
            ended_with_fetch: cycles.is_empty(),
        };
        Self {
            group,
            opcode,
            fetches,
            quirk: quirk(group, opcode),
            latches,
            until_input: catalogue.enter(&until_input),
            schedule: catalogue.enter(&schedule),
            reads_data: schedule.reads_data(),
            uses_port: matches!(
                (group, fields(opcode)),
                (Group::Plain, (3, 2 | 3, 3)) | (Group::Extended, (1, _, 0 | 1) | (2, 4.., 2 | 3))
            ),
            is_jump: matches!(
                (group, fields(opcode)),
                (Group::Plain, (0, 2.., 0) | (3, _, 2) | (3, 0, 3))
            ),
        }
    }
}

const fn quirk(group: Group, opcode: u8) -> Quirk {
    match (group, opcode) {
        (Group::Plain, 0x37 | 0x3F) => Quirk::CarryFlag,
        (Group::Plain, 0xDB) => Quirk::InputToA,
        (Group::Indexed, 0x22 | 0x2A) => Quirk::IndexToOrFromMemory,
        (Group::Indexed, 0xE9) => Quirk::JumpToIndex,
        (Group::Indexed, _) if !uses_hl(opcode) => Quirk::RedundantPrefix,
        (Group::Extended, _) => match fields(opcode) {
            (1, _, 0) => Quirk::InputFromC,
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

/// The value that `CpuLatches::last_instruction` takes after the instruction has run.
const fn last_instruction_kind(group: Group, opcode: u8) -> LastInstruction {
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
