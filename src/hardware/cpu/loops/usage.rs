//! Which registers and flags an instruction reads, and which it replaces.
//!
//! Only the instructions that are common in counting loops are described. Any other is taken to
//! read everything, so that no counting loop that has one is skipped.

use crate::cpu::instruction::Instruction;
use crate::cpu::opcode::{Group, MEMORY_OPERAND, fields};
use crate::cpu::registers::flag;

/// A set of flags and main registers. The low byte has the flags as F has them. The high byte has
/// a bit for each register, by its operand number.
pub type RegisterSet = u16;

pub const A: RegisterSet = register(7);
pub const ZERO: RegisterSet = flag::ZERO as RegisterSet;
const FLAGS: RegisterSet = 0xFF;
const CARRY: RegisterSet = flag::CARRY as RegisterSet;
/// The flags that RLCA, RRCA, RLA and RRA leave unchanged.
const SIGN_ZERO_PARITY: RegisterSet = (flag::SIGN | flag::ZERO | flag::PARITY) as RegisterSet;
const BC: RegisterSet = pair(0);
const HL: RegisterSet = pair(2);

/// The flag that a jump, call or return condition tests, indexed by the top two bits of the three-bit
/// condition code.
const TESTED_FLAGS: [u8; 4] = [flag::ZERO, flag::CARRY, flag::PARITY, flag::SIGN];

pub const fn register(operand: u8) -> RegisterSet {
    0x100 << operand
}

/// BC, DE or HL, by its number from 0 to 2.
pub const fn pair(number: u8) -> RegisterSet {
    register(2 * number) | register(2 * number + 1)
}

/// The registers that an operand's value depends on.
const fn source(operand: u8) -> RegisterSet {
    if operand == MEMORY_OPERAND { HL } else { register(operand) }
}

const fn condition(number: u8) -> RegisterSet {
    TESTED_FLAGS[number as usize / 2] as RegisterSet
}

/// The registers and flags that an instruction reads, and those that it replaces.
#[rustfmt::skip]
pub const fn of(instruction: &Instruction) -> (RegisterSet, RegisterSet) {
    use Group::{Bits, Extended, IndexedBits, Plain};
    match (instruction.group, fields(instruction.opcode)) {
        // NOP and JR; JP, DI and EI; RET and CALL; conditional JR, RET, JP and CALL; DJNZ
        (Plain, (0, 0 | 3, 0) | (3, 0 | 6 | 7, 3) | (3, 1, 1 | 5)) => (0, 0),
        (Plain, (0, number @ 4.., 0)) => (condition(number - 4), 0),
        (Plain, (3, number, 0 | 2 | 4)) => (condition(number), 0),
        (Plain, (0, 2, 0)) => (register(0), register(0)),
        // INC and DEC of a pair, and of a register
        (Plain, (0, number @ ..6, 3)) => (pair(number / 2), pair(number / 2)),
        (Plain, (0, to, 4 | 5)) if to != MEMORY_OPERAND => (register(to), register(to) | FLAGS & !CARRY),
        // LD rr,nn; LD HL,(nn); LD A,(nn); LD A,(BC) and LD A,(DE)
        (Plain, (0, number @ (0 | 2 | 4), 1)) => (0, pair(number / 2)),
        (Plain, (0, 5, 2)) => (0, HL),
        (Plain, (0, 7, 2)) => (0, A),
        (Plain, (0, number @ (1 | 3), 2)) => (pair(number / 2), A),
        // LD r,n and LD r,r
        (Plain, (0, to, 6)) if to != MEMORY_OPERAND => (0, register(to)),
        (Plain, (1, to, from)) if to != MEMORY_OPERAND => (source(from), register(to)),
        // Rotations of A; CPL
        (Plain, (0, ..4, 7)) => (A | CARRY, A | FLAGS & !SIGN_ZERO_PARITY),
        (Plain, (0, 5, 7)) => (A, A | FLAGS & !SIGN_ZERO_PARITY & !CARRY),
        (Plain, (2, operation, from)) => arithmetic(operation, source(from)),
        (Plain, (3, operation, 6)) => arithmetic(operation, 0),
        // IN A,(n); IN r,(C); BIT
        (Plain, (3, 3, 3)) => (A, A),
        (Extended, (1, to, 0)) => (BC, register(to) | FLAGS & !CARRY),
        (Bits, (1, _, from)) => (source(from), FLAGS & !CARRY),
        (IndexedBits, (1, _, _)) => (0, FLAGS & !CARRY),
        _ => (RegisterSet::MAX, 0),
    }
}

/// The registers and flags that an arithmetic instruction reads, and those that it replaces.
/// Operations 0 to 7 are ADD, ADC, SUB, SBC, AND, XOR, OR and CP.
const fn arithmetic(operation: u8, operand: RegisterSet) -> (RegisterSet, RegisterSet) {
    match operation {
        1 | 3 => (A | operand | CARRY, A | FLAGS),
        7 => (A | operand, FLAGS),
        _ => (A | operand, A | FLAGS),
    }
}
