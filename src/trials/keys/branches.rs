//! Records which branches a program takes.
//!
//! A key that means something makes the program branch in a way that it does not for other keys. That
//! shows even when the picture does not change, as when "up" finds no ladder.

use crate::debug::{Observer, Pace};
use crate::hardware::cpu::Followed;
use crate::hardware::machine::{RAM_START, RomId};

const LONGEST_INSTRUCTION: u16 = 4;
/// `JR cc` often skips a single byte or two, so its own length is needed to tell that it jumped.
const JR_IF: u8 = 0x20;
const JR_MASK: u8 = 0xE7;
const JR_LENGTH: u16 = 2;
const WORD_BITS: usize = u64::BITS as usize;

/// An instruction's address, doubled, plus one if the instruction jumped.
pub type Branch = usize;

/// The first time that a branch was taken.
#[derive(Clone, Copy)]
pub struct Taking {
    pub branch: Branch,
    /// The number of instructions that the program had executed by then.
    pub time: u32,
}

impl Taking {
    pub fn address(self) -> u32 {
        (self.branch / 2) as u32
    }
}

/// The branches that a program has taken.
pub struct Branches {
    /// A bit for each branch.
    is_taken: Vec<u64>,
    takings: Vec<Taking>,
    instructions: u32,
}

impl Default for Branches {
    fn default() -> Self {
        let is_taken = vec![0; (2 << u16::BITS) / WORD_BITS];
        Self { is_taken, takings: Vec::new(), instructions: 0 }
    }
}

impl Branches {
    /// The branches that `other` does not have, in the order in which they were first taken.
    pub fn without(&self, other: &Self) -> Vec<Taking> {
        self.takings.iter().copied().filter(|taking| !other.contains(taking.branch)).collect()
    }

    /// Whether these include at least half of `other`'s branches.
    pub fn has_half_of(&self, other: &Self) -> bool {
        2 * other.without(self).len() <= other.takings.len()
    }

    fn contains(&self, branch: Branch) -> bool {
        self.is_taken[branch / WORD_BITS] >> (branch % WORD_BITS) & 1 == 1
    }
}

impl Observer for Branches {
    fn pace(&self) -> Pace {
        Pace::Never
    }

    fn is_following(&self) -> bool {
        true
    }

    fn follow(&mut self, instruction: &Followed, rom: Option<RomId>) -> bool {
        let [from, to] = instruction.pc;
        // The ROM's scan of the keyboard branches on every key, whatever the game makes of it.
        if rom.is_some() && from < RAM_START {
            return false;
        }
        let is_relative_jump = instruction.code[0] & JR_MASK == JR_IF;
        let has_jumped =
            to.wrapping_sub(from) > if is_relative_jump { JR_LENGTH } else { LONGEST_INSTRUCTION };
        let branch = 2 * usize::from(from) + usize::from(has_jumped);
        self.instructions += 1;
        if !self.contains(branch) {
            self.is_taken[branch / WORD_BITS] |= 1 << (branch % WORD_BITS);
            self.takings.push(Taking { branch, time: self.instructions });
        }
        false
    }
}
