//! The instructions that a waiting loop may be made of, and what each of them depends on.

use crate::cpu::bus::Bus;
use crate::cpu::instruction::{Code, MEMORY_OPERAND, Page, fields};
use crate::cpu::registers::flag;

/// Operand numbers, as opcodes have them.
pub const B: u8 = 0;
const C: u8 = 1;
const D: u8 = 2;
const E: u8 = 3;
const H: u8 = 4;
const L: u8 = 5;
pub const A: u8 = 7;

/// By the top two bits of a condition.
const TESTED_FLAGS: [u8; 4] = [flag::ZERO, flag::CARRY, flag::PARITY, flag::SIGN];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Changes nothing but A and the flags. `uses` has a bit for each operand number.
    Works { uses: u8, flags: Flags },
    /// The same, and reads a port after `lead` T-states.
    Listens { uses: u8, flags: Flags, lead: u8 },
    /// INC, DEC or DJNZ.
    Counts { register: u8, up: bool, sets_flags: bool },
    /// A jump, or a return, that tests these flags.
    Branches(u8),
}

/// What becomes of the flags other than carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Kept,
    /// Sign, zero and parity are kept.
    Touched,
    Replaced,
}

const fn with_a(operand: u8) -> u8 {
    1 << A | if operand == MEMORY_OPERAND { 1 << H | 1 << L } else { 1 << operand }
}

const fn works(uses: u8, flags: Flags) -> Option<Role> {
    Some(Role::Works { uses, flags })
}

const fn describe(page: Page, opcode: u8) -> Option<Role> {
    match (page, fields(opcode)) {
        (Page::Plain, (0, 0, 0)) => works(0, Flags::Kept),
        (Page::Plain, (0, 2, 0)) => {
            Some(Role::Counts { register: B, up: false, sets_flags: false })
        }
        (Page::Plain, (0, 3, 0) | (3, 0, 3)) => Some(Role::Branches(0)),
        (Page::Plain, (0, condition @ 4.., 0)) => {
            Some(Role::Branches(TESTED_FLAGS[condition as usize / 2 - 2]))
        }
        (Page::Plain, (3, condition, 0 | 2)) => {
            Some(Role::Branches(TESTED_FLAGS[condition as usize / 2]))
        }
        (Page::Plain, (0, register, way @ (4 | 5))) if register != MEMORY_OPERAND => {
            Some(Role::Counts { register, up: way == 4, sets_flags: true })
        }
        // Loads of A.
        (Page::Plain, (0, 1, 2)) => works(with_a(B) | 1 << C, Flags::Kept),
        (Page::Plain, (0, 3, 2)) => works(with_a(D) | 1 << E, Flags::Kept),
        (Page::Plain, (0, A, 2 | 6)) => works(1 << A, Flags::Kept),
        (Page::Plain, (1, A, operand)) => works(with_a(operand), Flags::Kept),
        // Rotations of A, CPL, SCF and CCF.
        (Page::Plain, (0, 0..=3 | 5..=7, 7)) => works(1 << A, Flags::Touched),
        (Page::Plain, (2, _, operand)) => works(with_a(operand), Flags::Replaced),
        (Page::Plain, (3, _, 6)) | (Page::Bits, (0 | 1, _, A)) => works(1 << A, Flags::Replaced),
        // IN A,(n), and IN A,(C) with the form that sets only the flags.
        (Page::Plain, (3, 3, 3)) => {
            Some(Role::Listens { uses: 1 << A, flags: Flags::Kept, lead: 7 })
        }
        (Page::Extended, (1, MEMORY_OPERAND | A, 0)) => {
            Some(Role::Listens { uses: with_a(B) | 1 << C, flags: Flags::Replaced, lead: 8 })
        }
        _ => None,
    }
}

static ROLES: [Option<Role>; Code::COUNT] = {
    let (mut roles, mut number) = ([None; Code::COUNT], 0);
    while number < roles.len() {
        let (page, opcode) = Code::numbered(number);
        roles[number] = describe(page, opcode);
        number += 1;
    }
    roles
};

impl Role {
    #[inline(always)]
    pub fn of(code: Code) -> Option<Self> {
        ROLES[code.number()]
    }
}

/// Whether a delay loop might start here. Loops that listen are found by their IN.
#[inline(always)]
pub fn counts_down<B: Bus>(first_byte: u8) -> bool {
    B::SKIPS_LOOPS
        && matches!(
            Role::of(Code::new(Page::Plain, first_byte)),
            Some(Role::Counts { up: false, .. })
        )
}
