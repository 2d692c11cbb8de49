//! What this layer has to know about an instruction before the crate executes it.

use super::beats::{self, Beats, Lead};
use super::bus::Bus;
use super::cycles;

/// Which opcode table a prefix selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Plain,
    /// After CB.
    Bits,
    /// After ED.
    Extended,
    /// After DD or FD.
    Indexed,
    /// After DD CB or FD CB, and the displacement.
    IndexedBits,
}

/// What an instruction leaves behind for the next one, or for an interrupt, to notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aftermath {
    Nothing,
    /// The Q latch holds a copy of F; otherwise it holds zero.
    FlagsSet,
    /// LD A,I or LD A,R, which also set the flags.
    Iff2Read,
    /// EI, or a return that changed IFF1: no maskable interrupt until one more instruction.
    InterruptDeferred,
    /// A prefix with its instruction still to come. Q passes through it.
    Prefix {
        flags_set: bool,
    },
}

impl Aftermath {
    pub fn flags_set(self) -> bool {
        matches!(self, Self::FlagsSet | Self::Iff2Read | Self::Prefix { flags_set: true })
    }
}

/// Why an instruction cannot simply be left to the crate. `errata` has a function for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    None,
    RedundantPrefix,
    CarryFlag,
    /// Nothing to fix, but the main loop does not look out for a port write.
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

/// One to a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Instruction {
    pub opcode: u8,
    /// Opcode fetches, a prefix included.
    pub fetches: u8,
    pub quirk: Quirk,
    pub aftermath: Aftermath,
    /// It has no cycles but its opcode fetches.
    pub is_only_fetches: bool,
    pub lead: Lead,
    pub beats: Beats,
}

pub const BITS_PREFIX: u8 = 0xCB;
pub const EXTENDED_PREFIX: u8 = 0xED;
pub const IX_PREFIX: u8 = 0xDD;
pub const IY_PREFIX: u8 = 0xFD;
pub const HALT: u8 = 0x76;

/// The operand number that stands for `(HL)`.
pub const MEMORY_OPERAND: u8 = 6;

/// An opcode's bits 7-6, 5-3 and 2-0.
pub const fn fields(opcode: u8) -> (u8, u8, u8) {
    (opcode >> 6, opcode >> 3 & 7, opcode & 7)
}

const PAGES: [Page; 5] =
    [Page::Plain, Page::Bits, Page::Extended, Page::Indexed, Page::IndexedBits];

static TABLE: [Instruction; Code::COUNT] = {
    let mut table = [Instruction::describe(Page::Plain, 0); Code::COUNT];
    let mut index = 0;
    while index < table.len() {
        let (page, opcode) = Code::numbered(index);
        table[index] = Instruction::describe(page, opcode);
        index += 1;
    }
    table
};

/// Which first bytes are a prefix or have a quirk. The main loop looks at nothing else.
static NEEDS_DECODING: [bool; 256] = {
    let (mut table, mut opcode) = ([false; 256], 0);
    while opcode < table.len() {
        table[opcode] =
            matches!(opcode as u8, BITS_PREFIX | EXTENDED_PREFIX | IX_PREFIX | IY_PREFIX)
                || !matches!(TABLE[opcode].quirk, Quirk::None);
        opcode += 1;
    }
    table
};

/// Names an instruction by its page and opcode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Code(usize);

impl Code {
    pub const COUNT: usize = 256 * PAGES.len();

    pub const fn numbered(number: usize) -> (Page, u8) {
        (PAGES[number / 256], number as u8)
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub fn needs_decoding(first_byte: u8) -> bool {
        NEEDS_DECODING[usize::from(first_byte)]
    }

    #[inline(always)]
    pub fn new(page: Page, opcode: u8) -> Self {
        Self(256 * page as usize + usize::from(opcode))
    }

    #[inline(always)]
    pub fn decode(bus: &impl Bus, pc: u16) -> Self {
        let byte = |offset: u16| bus.peek(pc.wrapping_add(offset));
        match byte(0) {
            BITS_PREFIX => Self::new(Page::Bits, byte(1)),
            EXTENDED_PREFIX => Self::new(Page::Extended, byte(1)),
            IX_PREFIX | IY_PREFIX if byte(1) == BITS_PREFIX => {
                Self::new(Page::IndexedBits, byte(3))
            }
            IX_PREFIX | IY_PREFIX => Self::new(Page::Indexed, byte(1)),
            opcode => Self::new(Page::Plain, opcode),
        }
    }

    #[inline(always)]
    pub fn instruction(self) -> &'static Instruction {
        &TABLE[self.0]
    }
}

impl Instruction {
    const fn describe(page: Page, opcode: u8) -> Self {
        let fetches = if matches!(page, Page::Plain) { 1 } else { 2 };
        let cycles = cycles::after_fetch(page, opcode);
        let beats = beats::flatten(fetches as i8, cycles);
        Self {
            opcode,
            fetches,
            quirk: quirk(page, opcode),
            aftermath: aftermath(page, opcode),
            is_only_fetches: cycles.is_empty(),
            lead: Lead::of(&beats),
            beats,
        }
    }
}

const fn quirk(page: Page, opcode: u8) -> Quirk {
    match (page, opcode) {
        (Page::Plain, 0x37 | 0x3F) => Quirk::CarryFlag,
        (Page::Plain, 0xD3) => Quirk::Output,
        (Page::Plain, 0xDB) => Quirk::InputToA,
        (Page::Indexed, 0x22 | 0x2A) => Quirk::IndexToOrFromMemory,
        (Page::Indexed, 0xE9) => Quirk::JumpToIndex,
        (Page::Indexed, _) if !uses_hl(opcode) => Quirk::RedundantPrefix,
        (Page::Extended, _) => match fields(opcode) {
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

const fn aftermath(page: Page, opcode: u8) -> Aftermath {
    use Aftermath::{FlagsSet, Iff2Read, InterruptDeferred, Nothing};
    match page {
        Page::Plain | Page::Indexed => match fields(opcode) {
            (0, 1 | 3 | 5 | 7, 1) | (0, _, 4 | 5 | 7) | (2, _, _) | (3, _, 6) => FlagsSet,
            (3, 7, 3) => InterruptDeferred,
            _ => Nothing,
        },
        Page::Bits | Page::IndexedBits => match fields(opcode) {
            (0 | 1, _, _) => FlagsSet,
            _ => Nothing,
        },
        Page::Extended => match fields(opcode) {
            (1, 2 | 3, 7) => Iff2Read,
            (1, _, 0 | 2 | 4) | (1, 4 | 5, 7) | (2, 4.., 0..=3) => FlagsSet,
            _ => Nothing,
        },
    }
}
