//! Finds the counter of a loop, and proves that the loop uses the counter only to test it for zero.
//!
//! A register or a flag is "tainted" while its value depends on the count. An instruction that
//! reads a tainted value could do something different in each pass, so none may, except for the
//! count itself and the usual test of a pair: `LD A,B` and `OR C`. The zero flag that these set is
//! not tainted, because no pass is skipped in which the counter is zero.

use z80::Z80;

use super::pass::Executed;
use super::usage::{self, A, RegisterSet, ZERO};
use crate::cpu::instruction::Instruction;
use crate::cpu::opcode::{Group, MEMORY_OPERAND, fields};
use crate::cpu::registers::{self, Pair, Registers};

/// A register or a pair that goes up or down by one in each pass.
#[derive(Clone, Copy)]
pub struct LoopCounter {
    register_set: RegisterSet,
    /// The register pair that holds the counter. `mask` selects the counter's bits within that pair.
    pair: Pair,
    mask: u16,
    is_rising: bool,
    value: u16,
}

impl LoopCounter {
    /// Looks for a counter that accounts for every difference between the main registers `before`
    /// a pass and `after` it.
    pub fn find(pass: &[Executed], before: &Registers, after: &Registers) -> Option<Self> {
        let changed = differences(before, after);
        let (position, counter) = pass.iter().enumerate().find_map(|(position, executed)| {
            let counter = Self::counted_by(executed.instruction, after)?;
            (counter.register_set & changed != 0).then_some((position, counter))
        })?;
        let mut tainted = counter.register_set;
        let mut replaced = 0;
        let mut inherited = 0;
        for (number, executed) in pass.iter().enumerate() {
            let (reads, writes) = usage::of(executed.instruction);
            inherited |= reads & !replaced;
            replaced |= writes;
            let is_in_test = || {
                counter.is_tested_by(&pass[number..])
                    || counter.is_tested_by(&pass[number.saturating_sub(1)..])
            };
            if reads & tainted | writes & counter.register_set == 0 {
                tainted &= !writes;
            } else if number == position || is_in_test() {
                tainted |= writes & !ZERO;
            } else {
                return None;
            }
        }
        let is_only_difference =
            changed & !tainted == 0 && inherited & tainted & !counter.register_set == 0;
        (is_only_difference && counter.value_in(before) != 0 && counter.value != 0)
            .then_some(counter)
    }

    /// If `instruction` is an INC or DEC of a main register or pair, or a DJNZ, returns the counter
    /// that it changes, with the value that the counter has in `registers`.
    fn counted_by(instruction: &Instruction, registers: &Registers) -> Option<Self> {
        let single = |operand: u8| {
            let mask =
                if operand.is_multiple_of(2) || operand > MEMORY_OPERAND { 0xFF00 } else { 0x00FF };
            (usage::register(operand), operand / 2, mask)
        };
        let ((register_set, pair, mask), is_rising) =
            match (instruction.group, fields(instruction.opcode)) {
                (Group::Plain, (0, 2, 0)) => (single(0), false),
                (Group::Plain, (0, operand, operation @ (4 | 5))) if operand != MEMORY_OPERAND => {
                    (single(operand), operation == 4)
                }
                (Group::Plain, (0, operand @ ..6, 3)) => {
                    ((usage::pair(operand / 2), operand / 2, 0xFFFF), operand % 2 == 0)
                }
                _ => return None,
            };
        let pair = [Pair::Bc, Pair::De, Pair::Hl, Pair::Af][usize::from(pair)];
        let counter = Self { register_set, pair, mask, is_rising, value: 0 };
        Some(Self { value: counter.value_in(registers), ..counter })
    }

    /// Whether the first two of these instructions load A with one half of the counter, and OR it
    /// with the other.
    fn is_tested_by(self, instructions: &[Executed]) -> bool {
        let [load, or, ..] = instructions else { return false };
        match [load, or]
            .map(|executed| (executed.instruction.group, fields(executed.instruction.opcode)))
        {
            [(Group::Plain, (1, 7, one)), (Group::Plain, (2, 6, other))] => {
                self.register_set != A
                    && usage::register(one) | usage::register(other) == self.register_set
            }
            _ => false,
        }
    }

    fn value_in(self, registers: &Registers) -> u16 {
        let pair = match self.pair {
            Pair::Bc => registers.bc,
            Pair::De => registers.de,
            Pair::Hl => registers.hl,
            Pair::Af => registers.af,
        };
        (pair & self.mask) >> self.mask.trailing_zeros()
    }

    /// The number of further passes that can run before the pass that takes the counter to zero.
    pub fn passes_left(self) -> u32 {
        let largest = self.mask >> self.mask.trailing_zeros();
        (if self.is_rising { largest - self.value } else { self.value - 1 }).into()
    }

    /// Changes the counter register in `core` by the amount that `passes` passes of the loop would.
    pub fn advance(self, core: &mut Z80, passes: u32) {
        let change = (passes as u16) << self.mask.trailing_zeros();
        let moved = |pair: u16| if self.is_rising { pair + change } else { pair - change };
        // Each arm passes a constant pair, because access through the `z80` crate is slow unless the
        // pair is known at compile time.
        match self.pair {
            Pair::Bc => registers::change(core, Pair::Bc, moved),
            Pair::De => registers::change(core, Pair::De, moved),
            Pair::Hl => registers::change(core, Pair::Hl, moved),
            Pair::Af => registers::change(core, Pair::Af, moved),
        }
    }
}

/// The set of flags and main registers whose values differ between `one` and `other`.
fn differences(one: &Registers, other: &Registers) -> RegisterSet {
    let [a, f] = (one.af ^ other.af).to_be_bytes();
    let pairs = [one.bc ^ other.bc, one.de ^ other.de, one.hl ^ other.hl].map(u16::to_be_bytes);
    let halves = (0..).zip(pairs.as_flattened()).filter(|&(_, &change)| change != 0);
    halves.fold(RegisterSet::from(f) | if a == 0 { 0 } else { A }, |all, (operand, _)| {
        all | usage::register(operand)
    })
}
