//! Finds a game's variable by how its value changes, among all the bytes of RAM.

use super::address::{Address, TOP_SLOT};
use crate::hardware::machine::{Machine, Memory};

/// What must be true of a byte for it to stay in the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equals(u8),
    Less,
    More,
    Same,
    Changed,
}

/// The bytes that are left in a search: each one's bank and offset, and its value at the last step.
pub struct MemorySearch(Vec<(u8, u16, u8)>);

impl MemorySearch {
    pub fn start(machine: &Machine) -> Self {
        let of_bank = |&bank: &usize| {
            let bytes = machine.memory().bank(bank).iter().zip(0..);
            bytes.map(move |(&value, offset)| (bank as u8, offset, value))
        };
        Self(machine.model().hardware.banks().iter().flat_map(of_bank).collect())
    }

    pub fn narrowed(&self, comparison: Comparison, memory: &Memory) -> Self {
        let kept = |&(bank, offset, old): &(u8, u16, u8)| {
            let now = memory.bank(bank.into())[usize::from(offset)];
            let stays = match comparison {
                Comparison::Equals(value) => now == value,
                Comparison::Less => now < old,
                Comparison::More => now > old,
                Comparison::Same => now == old,
                Comparison::Changed => now != old,
            };
            stays.then_some((bank, offset, now))
        };
        Self(self.0.iter().filter_map(kept).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Where the bytes are: first those that the CPU sees, and then those in banks that are paged out.
    pub fn addresses(&self, memory: &Memory) -> Vec<Address> {
        let address = |&(bank, offset, _): &(u8, u16, u8)| {
            let at_top = Address { bank: Some(bank), value: TOP_SLOT + offset };
            let seen = at_top.aliases().into_iter().find(|&it| memory.bank_at(it) == Some(bank));
            seen.map_or(at_top, Address::from)
        };
        let mut addresses = Vec::from_iter(self.0.iter().map(address));
        addresses.sort();
        addresses
    }
}
