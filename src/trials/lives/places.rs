//! Where a program spends its time. Two runs that are in the same places are at the same stage of a
//! game, such as in play or at the menu, even if every sprite is somewhere else.

use std::collections::BTreeMap;

use crate::firmware::sysvars::PPC;
use crate::hardware::machine::Machine;

/// The length of the stretch of machine code that counts as one place.
const BLOCK_LENGTH: u16 = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Block(u16),
    /// The CPU is in the ROM, and this is the number of the BASIC line that last ran.
    Line(u16),
}

/// The number of times that a program was seen in each place.
#[derive(Clone, Default)]
pub struct Places(BTreeMap<Place, u32>);

impl Places {
    pub fn look_at(&mut self, machine: &Machine) {
        let (memory, pc) = (machine.memory(), machine.cpu.pc());
        let place = if memory.is_ram(pc) {
            Place::Block(pc / BLOCK_LENGTH)
        } else {
            Place::Line(memory.word(PPC))
        };
        *self.0.entry(place).or_default() += 1;
    }

    /// The share of this run, from 0 to 1, that is in places where one of `others` went too. Each place
    /// weighs the square root of its count, so that one loop that waits does not outweigh all the rest.
    pub fn share_in(&self, others: &[&Self]) -> f32 {
        let (mut shared, mut all) = (0.0, 0.0);
        for (place, &count) in &self.0 {
            let weight = (count as f32).sqrt();
            all += weight;
            if others.iter().any(|other| other.0.contains_key(place)) {
                shared += weight;
            }
        }
        shared / all
    }
}
