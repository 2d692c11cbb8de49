//! The banks above a 128K's eight, which the larger Pentagons have.
//!
//! Only one of them can be paged in at a time, so `Memory` has room for just one. The others wait here,
//! shared between copies of the machine. A copy of a Pentagon 1024 therefore costs little more than a
//! copy of a 128K, and other machines pay nothing for the megabyte.

use std::sync::Arc;

use super::hardware::BANKS_128K;
use super::memory::BANK_LENGTH;

type Bank = [u8; BANK_LENGTH];

#[derive(Clone, Default, PartialEq)]
pub struct HighBanks(Vec<Arc<Bank>>);

impl HighBanks {
    /// The high banks of a machine that has `count` banks in all.
    pub fn new(count: usize) -> Self {
        match count.checked_sub(BANKS_128K) {
            Some(high @ 1..) => {
                // All the banks share one page of zeros until they are written.
                let zeros = Arc::new([0; _]);
                Self(vec![zeros; high])
            }
            _ => Self::default(),
        }
    }

    /// A bank, by its number in the machine. A bank that the machine lacks is all zeros.
    pub fn get(&self, number: usize) -> &Bank {
        self.0.get(number - BANKS_128K).map_or(&[0; _], |bank| bank)
    }

    pub fn get_mut(&mut self, number: usize) -> &mut Bank {
        Arc::make_mut(&mut self.0[number - BANKS_128K])
    }

    /// Makes a copy that shares with `earlier` every bank that has not changed.
    pub fn sharing_with(&self, earlier: &Self) -> Self {
        let share = |(index, bank)| earlier.0.get(index).filter(|&old| old == bank).unwrap_or(bank);
        Self(self.0.iter().enumerate().map(share).cloned().collect())
    }
}
