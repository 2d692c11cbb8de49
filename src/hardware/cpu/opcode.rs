//! How Z80 instructions are encoded.
//!
//! An instruction starts with an opcode byte. Four byte values are prefixes instead, and select
//! another group of 256 opcodes. Within a group, an opcode's bits fall into three fields, which
//! give the operation and its operands.

use super::bus::Bus;

pub const BITS_PREFIX: u8 = 0xCB;
pub const EXTENDED_PREFIX: u8 = 0xED;
pub const IX_PREFIX: u8 = 0xDD;
pub const IY_PREFIX: u8 = 0xFD;
/// The placeholder that is used as the prefix byte of an unprefixed instruction.
pub const NO_PREFIX: u8 = 0;
pub const HALT: u8 = 0x76;

/// The operand number that stands for `(HL)`. The others are B, C, D, E, H, L and, at 7, A.
pub const MEMORY_OPERAND: u8 = 6;

/// Splits an opcode into its bits 7-6, 5-3 and 2-0.
pub const fn fields(opcode: u8) -> (u8, u8, u8) {
    (opcode >> 6, opcode >> 3 & 7, opcode & 7)
}

/// The group of opcodes that an instruction's prefix selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// No prefix.
    Plain,
    /// After CB: shifts and operations on single bits.
    Bits,
    /// After ED: block instructions, ports and the like.
    Extended,
    /// After DD or FD: the plain group, with IX or IY in place of HL.
    Indexed,
    /// After DD CB or FD CB and a displacement: the bit operations on `(IX+d)` or `(IY+d)`.
    IndexedBits,
}

impl Group {
    pub const ALL: [Self; 5] =
        [Self::Plain, Self::Bits, Self::Extended, Self::Indexed, Self::IndexedBits];

    /// The group of the opcode that follows a single prefix.
    #[inline(always)]
    pub const fn after(prefix: u8) -> Self {
        match prefix {
            BITS_PREFIX => Self::Bits,
            EXTENDED_PREFIX => Self::Extended,
            IX_PREFIX | IY_PREFIX => Self::Indexed,
            _ => Self::Plain,
        }
    }
}

/// An opcode together with its group, as one index into a table of all instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Opcode(usize);

impl Opcode {
    pub const COUNT: usize = 256 * Group::ALL.len();

    #[inline(always)]
    pub const fn new(group: Group, opcode: u8) -> Self {
        Self(256 * group as usize + opcode as usize)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0
    }

    /// Reads the opcode of the instruction at `pc`, taking no time.
    #[inline(always)]
    pub fn decode(bus: &impl Bus, pc: u16) -> Self {
        let byte = |offset: u16| bus.peek(pc.wrapping_add(offset));
        match byte(0) {
            BITS_PREFIX => Self::new(Group::Bits, byte(1)),
            EXTENDED_PREFIX => Self::new(Group::Extended, byte(1)),
            IX_PREFIX | IY_PREFIX if byte(1) == BITS_PREFIX => {
                Self::new(Group::IndexedBits, byte(3))
            }
            IX_PREFIX | IY_PREFIX => Self::new(Group::Indexed, byte(1)),
            opcode => Self::new(Group::Plain, opcode),
        }
    }
}
