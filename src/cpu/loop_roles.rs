//! The instructions that a waiting loop may be made of, and what each of them depends on.
//!
//! `loops` skips a loop only if every instruction in it has a role here.

use super::bus::Bus;
use super::opcode::{Group, MEMORY_OPERAND, Opcode, fields};
use super::registers::flag;

/// The registers' operand numbers, as they appear in opcodes.
pub const B: u8 = 0;
const C: u8 = 1;
const D: u8 = 2;
const E: u8 = 3;
const H: u8 = 4;
const L: u8 = 5;
pub const A: u8 = 7;

/// The flag that a conditional jump tests, by the top two bits of its condition number.
const TESTED_FLAGS: [u8; 4] = [flag::ZERO, flag::CARRY, flag::PARITY, flag::SIGN];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Changes nothing but A and the flags. `uses` has a bit for each register that it depends on.
    Works { uses: u8, flags: Flags },
    /// Reads a port after `lead` T-states, and is otherwise like `Works`.
    Listens { uses: u8, flags: Flags, lead: u8 },
    /// Adds or subtracts one: INC, DEC or DJNZ.
    Counts { register: u8, up: bool, sets_flags: bool },
    /// Jumps or returns, after testing these flags.
    Branches(u8),
}

/// What an instruction does to the flags other than carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Kept,
    /// Sign, zero and parity are kept, and the rest may change.
    Touched,
    Replaced,
}

/// The bits of `uses` for A and one other operand.
const fn with_a(operand: u8) -> u8 {
    1 << A | if operand == MEMORY_OPERAND { 1 << H | 1 << L } else { 1 << operand }
}

const fn works(uses: u8, flags: Flags) -> Option<Role> {
    Some(Role::Works { uses, flags })
}

const fn describe(group: Group, opcode: u8) -> Option<Role> {
    match (group, fields(opcode)) {
        (Group::Plain, (0, 0, 0)) => works(0, Flags::Kept),
        (Group::Plain, (0, 2, 0)) => {
            Some(Role::Counts { register: B, up: false, sets_flags: false })
        }
        (Group::Plain, (0, 3, 0) | (3, 0, 3)) => Some(Role::Branches(0)),
        (Group::Plain, (0, condition @ 4.., 0)) => {
            Some(Role::Branches(TESTED_FLAGS[condition as usize / 2 - 2]))
        }
        (Group::Plain, (3, condition, 0 | 2)) => {
            Some(Role::Branches(TESTED_FLAGS[condition as usize / 2]))
        }
        (Group::Plain, (0, register, way @ (4 | 5))) if register != MEMORY_OPERAND => {
            Some(Role::Counts { register, up: way == 4, sets_flags: true })
        }
        // Loads of A.
        (Group::Plain, (0, 1, 2)) => works(with_a(B) | 1 << C, Flags::Kept),
        (Group::Plain, (0, 3, 2)) => works(with_a(D) | 1 << E, Flags::Kept),
        (Group::Plain, (0, A, 2 | 6)) => works(1 << A, Flags::Kept),
        (Group::Plain, (1, A, operand)) => works(with_a(operand), Flags::Kept),
        // Rotations of A, CPL, SCF and CCF.
        (Group::Plain, (0, 0..=3 | 5..=7, 7)) => works(1 << A, Flags::Touched),
        (Group::Plain, (2, _, operand)) => works(with_a(operand), Flags::Replaced),
        (Group::Plain, (3, _, 6)) | (Group::Bits, (0 | 1, _, A)) => works(1 << A, Flags::Replaced),
        // IN A,(n), and IN A,(C) with the form that sets only the flags.
        (Group::Plain, (3, 3, 3)) => {
            Some(Role::Listens { uses: 1 << A, flags: Flags::Kept, lead: 7 })
        }
        (Group::Extended, (1, MEMORY_OPERAND | A, 0)) => {
            Some(Role::Listens { uses: with_a(B) | 1 << C, flags: Flags::Replaced, lead: 8 })
        }
        _ => None,
    }
}

static ROLES: [Option<Role>; Opcode::COUNT] = {
    let (mut roles, mut count) = ([None; Opcode::COUNT], 0);
    while count < roles.len() {
        let (group, opcode) = (Group::ALL[count / 256], count as u8);
        roles[Opcode::new(group, opcode).index()] = describe(group, opcode);
        count += 1;
    }
    roles
};

impl Role {
    #[inline(always)]
    pub fn of(opcode: Opcode) -> Option<Self> {
        ROLES[opcode.index()]
    }
}

/// Whether an instruction counts down, and so may start a delay loop that this bus wants skipped.
/// A loop that polls a port needs no such test, since its IN has a quirk and leaves the main loop.
#[inline(always)]
pub fn may_start_delay<B: Bus>(first_byte: u8) -> bool {
    B::SKIPS_LOOPS
        && matches!(
            Role::of(Opcode::new(Group::Plain, first_byte)),
            Some(Role::Counts { up: false, .. })
        )
}
