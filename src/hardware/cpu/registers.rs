//! The Z80's registers, and how to reach them inside the `z80` crate.
//!
//! The crate keeps AF, BC, DE, HL and their alternates private. As an in-circuit debugger does, we
//! reach them by feeding the core a PUSH or a POP, and then putting back whatever that disturbed.

use std::fmt;

use z80::{Z80, Z80_io};

use super::inlining;

/// Bits of the F register.
pub mod flag {
    pub const CARRY: u8 = 0x01;
    pub const SUBTRACT: u8 = 0x02;
    pub const PARITY: u8 = 0x04;
    pub const HALF_CARRY: u8 = 0x10;
    pub const ZERO: u8 = 0x40;
    pub const SIGN: u8 = 0x80;
    /// The undocumented bits 5 and 3, which most instructions copy from their result.
    pub const COPIES: u8 = 0x28;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    pub pc: u16,
    pub sp: u16,
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    /// The alternate AF. EX AF,AF' swaps it with AF, and EXX swaps the other three alternate pairs
    /// with BC, DE and HL.
    pub af_alt: u16,
    pub bc_alt: u16,
    pub de_alt: u16,
    pub hl_alt: u16,
    pub ix: u16,
    pub iy: u16,
    /// The internal address latch, which shows in the flags of `BIT n,(HL)`.
    pub memptr: u16,
    /// The high byte of the table of handlers in interrupt mode 2.
    pub i: u8,
    /// The refresh counter. Its low seven bits count opcode fetches.
    pub r: u8,
    pub interrupt_mode: u8,
    /// Whether maskable interrupts are enabled. IFF2 keeps a copy during an NMI.
    pub iff1: bool,
    pub iff2: bool,
    /// Whether the CPU is waiting for an interrupt. If so, `pc` is already past the HALT.
    pub halted: bool,
}

impl Registers {
    pub fn at_power_on() -> Self {
        Self { af: 0xFFFF, af_alt: 0xFFFF, sp: 0xFFFF, ..Self::default() }
    }

    pub fn f(&self) -> u8 {
        self.af.to_be_bytes()[1]
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pc, sp, af, bc, de, hl, ix, iy, i, r, interrupt_mode, .. } = self;
        let Self { af_alt, bc_alt, de_alt, hl_alt, .. } = self;
        let iff1 = u8::from(self.iff1);
        let iff2 = u8::from(self.iff2);
        write!(
            formatter,
            "PC={pc:04X} SP={sp:04X} AF={af:04X} BC={bc:04X} DE={de:04X} HL={hl:04X} \
             IX={ix:04X} IY={iy:04X} AF'={af_alt:04X} BC'={bc_alt:04X} DE'={de_alt:04X} \
             HL'={hl_alt:04X} I={i:02X} R={r:02X} IM={interrupt_mode} IFF1={iff1} IFF2={iff2}"
        )
    }
}

/// A register pair, numbered as in PUSH and POP.
#[derive(Clone, Copy)]
pub enum Pair {
    Bc = 0x00,
    De = 0x10,
    Hl = 0x20,
    Af = 0x30,
}

const PUSH: u8 = 0xC5;
const POP: u8 = 0xC1;
const EXX: u8 = 0xD9;
const EX_AF: u8 = 0x08;

/// A four-byte memory in which the `z80` crate executes a single PUSH, POP or exchange. The opcode is
/// at address 0, and a stack of one word is at address 2.
struct Scratch([u8; 4]);

const STACK_WORD: u16 = 2;

impl Z80_io for Scratch {
    fn read_byte(&self, address: u16) -> u8 {
        self.0[usize::from(address % 4)]
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.0[usize::from(address % 4)] = value;
    }
}

/// Executes `opcode` in a scratch memory whose stack holds `word`, and returns the word that is on
/// that stack afterwards. PC, SP and R are restored.
#[inline(always)]
fn feed(core: &mut Z80, opcode: u8, sp: u16, word: u16) -> u16 {
    let [low, high] = word.to_le_bytes();
    let mut scratch = Scratch([opcode, 0, low, high]);
    let kept = (core.pc, core.sp, core.r);
    core.pc = 0;
    core.sp = sp;
    inlining::step(core, &mut scratch);
    (core.pc, core.sp, core.r) = kept;
    u16::from_le_bytes([scratch.0[2], scratch.0[3]])
}

#[inline(always)]
pub fn read(core: &mut Z80, pair: Pair) -> u16 {
    feed(core, PUSH | pair as u8, STACK_WORD + 2, 0)
}

#[inline(always)]
pub fn write(core: &mut Z80, pair: Pair, value: u16) {
    feed(core, POP | pair as u8, STACK_WORD, value);
}

#[inline(always)]
pub fn change(core: &mut Z80, pair: Pair, change: impl FnOnce(u16) -> u16) {
    let value = change(read(core, pair));
    write(core, pair, value);
}

/// Replaces F with `change(a, f)`.
#[inline(always)]
pub fn change_flags(core: &mut Z80, change: impl FnOnce(u8, u8) -> u8) {
    let [a, old] = read(core, Pair::Af).to_be_bytes();
    write(core, Pair::Af, u16::from_be_bytes([a, change(a, old)]));
}

/// Returns the value that the R register `r` has after `fetches` opcode fetches. Only the low seven
/// bits count up, and bit 7 is unchanged.
pub fn refreshed(r: u8, fetches: u32) -> u8 {
    r & 0x80 | r.wrapping_add(fetches as u8) & 0x7F
}

/// Advances the R register by `fetches` opcode fetches.
pub fn refresh(core: &mut Z80, fetches: u32) {
    core.r = refreshed(core.r, fetches);
}

/// The address that a memory refresh puts on the bus: I as the high byte, and R as the low.
pub fn refresh_address(core: &Z80) -> u16 {
    u16::from_be_bytes([core.i, core.r])
}

fn read_set(core: &mut Z80) -> [u16; 4] {
    [read(core, Pair::Af), read(core, Pair::Bc), read(core, Pair::De), read(core, Pair::Hl)]
}

fn write_set(core: &mut Z80, [af, bc, de, hl]: [u16; 4]) {
    write(core, Pair::Af, af);
    write(core, Pair::Bc, bc);
    write(core, Pair::De, de);
    write(core, Pair::Hl, hl);
}

#[inline(always)]
fn swap_sets(core: &mut Z80) {
    feed(core, EXX, 0, 0);
    feed(core, EX_AF, 0, 0);
}

pub fn read_all(core: &mut Z80) -> Registers {
    let [af, bc, de, hl] = read_set(core);
    swap_sets(core);
    let [af_alt, bc_alt, de_alt, hl_alt] = read_set(core);
    swap_sets(core);
    Registers {
        pc: core.pc,
        sp: core.sp,
        af,
        bc,
        de,
        hl,
        af_alt,
        bc_alt,
        de_alt,
        hl_alt,
        ix: core.ix,
        iy: core.iy,
        memptr: core.mem_ptr,
        i: core.i,
        r: core.r,
        interrupt_mode: core.interrupt_mode,
        iff1: core.iff1,
        iff2: core.iff2,
        halted: core.halted,
    }
}

pub fn write_all(core: &mut Z80, new: &Registers) {
    let alternates = [new.af_alt, new.bc_alt, new.de_alt, new.hl_alt];
    for set in [alternates, [new.af, new.bc, new.de, new.hl]] {
        swap_sets(core);
        write_set(core, set);
    }
    core.pc = new.pc;
    core.sp = new.sp;
    core.ix = new.ix;
    core.iy = new.iy;
    core.mem_ptr = new.memptr;
    core.i = new.i;
    core.r = new.r;
    core.interrupt_mode = new.interrupt_mode;
    core.iff1 = new.iff1;
    core.iff2 = new.iff2;
    core.halted = new.halted;
}
