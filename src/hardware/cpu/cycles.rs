//! The machine cycles that follow each instruction's opcode fetches, in the hardware's order.
//!
//! Each list is the instruction's longest form. A jump not taken, a BIT, or the last pass of a
//! block instruction simply ends early, once the T-states that the `z80` crate reports are used up.

use super::opcode::{Group, MEMORY_OPERAND, fields};
use At::{Operand, Port, Refresh, SecondOperand, Source, SourceHigh, Target, TargetLow};
use Cycle::{Idle, Input, Output, Read, Write};

/// The address on the bus during a cycle.
#[derive(Clone, Copy)]
pub enum At {
    /// The byte after the opcode.
    Operand,
    SecondOperand,
    /// The registers I and R. Each opcode fetch ends by putting them on the bus, to refresh the
    /// RAM.
    Refresh,
    /// The address of the data byte that is read, or of the low byte of a word that is read.
    Source,
    SourceHigh,
    /// The address of the data byte that is written, or of the high byte of a word that is written.
    Target,
    TargetLow,
    Port,
}

/// A machine cycle, and the address that it uses.
#[derive(Clone, Copy)]
pub enum Cycle {
    Read(At),
    Write(At),
    /// This many T-states of internal work. The bus can delay each of them.
    Idle(At, u8),
    Input,
    Output,
}

const READ_WORD: &[Cycle] = &[Read(Source), Read(SourceHigh)];
const LOAD_WORD: &[Cycle] = &[Read(Operand), Read(SecondOperand), Read(Source), Read(SourceHigh)];
const STORE_WORD: &[Cycle] = &[Read(Operand), Read(SecondOperand), Write(TargetLow), Write(Target)];
const MODIFY: &[Cycle] = &[Read(Source), Idle(Source, 1), Write(Target)];

/// The cycles of an instruction, apart from its opcode fetches.
pub const fn after_fetch(group: Group, opcode: u8) -> &'static [Cycle] {
    match group {
        Group::Plain => plain(opcode),
        Group::Bits if fields(opcode).2 == MEMORY_OPERAND => MODIFY,
        Group::Bits => &[],
        Group::Extended => extended(opcode),
        Group::Indexed => indexed(opcode),
        Group::IndexedBits => &[
            Read(Operand),
            Read(SecondOperand),
            Idle(SecondOperand, 2),
            Read(Source),
            Idle(Source, 1),
            Write(Target),
        ],
    }
}

#[rustfmt::skip]
const fn plain(opcode: u8) -> &'static [Cycle] {
    match fields(opcode) {
        // DJNZ; JR
        (0, 2, 0) => &[Idle(Refresh, 1), Read(Operand), Idle(Operand, 5)],
        (0, 3.., 0) => &[Read(Operand), Idle(Operand, 5)],
        // LD rr,nn and JP; ADD HL,rr
        (0, 0 | 2 | 4 | 6, 1) | (3, _, 2) | (3, 0, 3) => &[Read(Operand), Read(SecondOperand)],
        (0, _, 1) => &[Idle(Refresh, 7)],
        // LD to and from (nn)
        (0, 4, 2) => STORE_WORD,
        (0, 5, 2) => LOAD_WORD,
        (0, 6, 2) => &[Read(Operand), Read(SecondOperand), Write(Target)],
        (0, 7, 2) => &[Read(Operand), Read(SecondOperand), Read(Source)],
        // INC rr, DEC rr and LD SP,HL
        (0, _, 3) | (3, 7, 1) => &[Idle(Refresh, 2)],
        // INC (HL) and DEC (HL); LD (HL),n; any other instruction with an immediate byte operand
        (0, MEMORY_OPERAND, 4 | 5) => MODIFY,
        (0, MEMORY_OPERAND, 6) => &[Read(Operand), Write(Target)],
        (0 | 3, _, 6) => &[Read(Operand)],
        // HALT; a byte to or from (BC), (DE) or (HL)
        (1, MEMORY_OPERAND, MEMORY_OPERAND) => &[],
        (0, 0 | 2, 2) | (1, MEMORY_OPERAND, _) => &[Write(Target)],
        (0, 1 | 3, 2) | (1 | 2, _, MEMORY_OPERAND) => &[Read(Source)],
        // RET cc; POP and RET
        (3, _, 0) => &[Idle(Refresh, 1), Read(Source), Read(SourceHigh)],
        (3, 0 | 1 | 2 | 4 | 6, 1) => READ_WORD,
        // OUT (n),A; IN A,(n); EX (SP),HL
        (3, 2, 3) => &[Read(Operand), Output],
        (3, 3, 3) => &[Read(Operand), Input],
        (3, 4, 3) => &[
            Read(Source), Read(SourceHigh), Idle(SourceHigh, 1),
            Write(Target), Write(TargetLow), Idle(TargetLow, 2),
        ],
        // CALL; PUSH and RST
        (3, _, 4) | (3, 1, 5) => &[
            Read(Operand), Read(SecondOperand), Idle(SecondOperand, 1),
            Write(Target), Write(TargetLow),
        ],
        (3, 0 | 2 | 4 | 6, 5) | (3, _, 7) => &[Idle(Refresh, 1), Write(Target), Write(TargetLow)],
        _ => &[],
    }
}

/// The cycles of an instruction with a DD or FD prefix. `(HL)` becomes `(IX+d)`: the displacement
/// is read, and adding it takes five T-states.
#[rustfmt::skip]
const fn indexed(opcode: u8) -> &'static [Cycle] {
    match fields(opcode) {
        (0, MEMORY_OPERAND, 4 | 5) => &[
            Read(Operand), Idle(Operand, 5), Read(Source), Idle(Source, 1), Write(Target),
        ],
        (0, MEMORY_OPERAND, 6) => &[
            Read(Operand), Read(SecondOperand), Idle(SecondOperand, 2), Write(Target),
        ],
        (1, MEMORY_OPERAND, _) => &[Read(Operand), Idle(Operand, 5), Write(Target)],
        (1 | 2, _, MEMORY_OPERAND) => &[Read(Operand), Idle(Operand, 5), Read(Source)],
        _ => plain(opcode),
    }
}

const fn extended(opcode: u8) -> &'static [Cycle] {
    match fields(opcode) {
        // IN r,(C); OUT (C),r; ADC and SBC HL,rr
        (1, _, 0) => &[Input],
        (1, _, 1) => &[Output],
        (1, _, 2) => &[Idle(Refresh, 7)],
        // LD (nn),rr; LD rr,(nn); RETN and RETI
        (1, 0 | 2 | 4 | 6, 3) => STORE_WORD,
        (1, _, 3) => LOAD_WORD,
        (1, _, 5) => READ_WORD,
        // LD to and from I and R; RRD and RLD
        (1, 0..=3, 7) => &[Idle(Refresh, 1)],
        (1, 4 | 5, 7) => &[Read(Source), Idle(Source, 4), Write(Target)],
        // The families of LDI, CPI, INI and OUTI
        (2, 4.., 0) => &[Read(Source), Write(Target), Idle(Target, 2), Idle(Target, 5)],
        (2, 4.., 1) => &[Read(Source), Idle(Source, 5), Idle(Source, 5)],
        (2, 4.., 2) => &[Idle(Refresh, 1), Input, Write(Target), Idle(Target, 5)],
        (2, 4.., 3) => &[Idle(Refresh, 1), Read(Source), Output, Idle(Port, 5)],
        _ => &[],
    }
}
