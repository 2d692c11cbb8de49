//! The further paging of the Pentagon 512 and the Pentagon 1024.
//!
//! Both use the two spare bits of the 128K's paging latch as more bits of the bank's number. The 1024
//! also takes the bit that would lock the latch, and has a second latch of its own. That latch is as
//! Fuse has it, which follows the board of version 2.2.

use super::paging::Paging;
use super::ports::{Ports, line};

pub const PORT: u16 = 0xEFF7;
pub const PORTS: Ports = Ports::like(PORT, line(15) | line(14) | line(13) | line(12) | line(3));

// The bits of the second latch.
const SIXTEEN_COLOURS: u8 = 0x01;
const AS_128K: u8 = 0x04;
const RAM_OVER_ROM: u8 = 0x08;

/// How a machine reaches the banks above a 128K's eight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PentagonPaging {
    /// The machine has no such banks.
    #[default]
    None,
    Of512,
    /// Holds the byte in the second latch.
    Of1024(u8),
}

impl PentagonPaging {
    /// The number of the bank of RAM that `paging` puts at the top of memory.
    pub fn top_bank(self, paging: Paging) -> usize {
        let high_bits = match self {
            Self::Of512 => paging.spare_bits(),
            Self::Of1024(_) if self.takes_lock_bit() => {
                paging.spare_bits() | usize::from(paging.has_lock_bit()) << 2
            }
            Self::Of1024(_) | Self::None => 0,
        };
        high_bits << 3 | paging.top_bank()
    }

    /// Whether the paging latch's lock bit is a part of the bank's number, and locks nothing.
    pub fn takes_lock_bit(self) -> bool {
        self.latch().is_some_and(|latch| latch & AS_128K == 0)
    }

    pub fn latch(self) -> Option<u8> {
        if let Self::Of1024(latch) = self { Some(latch) } else { None }
    }

    /// Whether bank 0 is in the first slot, in place of the ROM.
    pub fn has_ram_over_rom(self) -> bool {
        self.latch().is_some_and(|latch| latch & RAM_OVER_ROM != 0)
    }

    /// Whether each pixel has a colour of its own.
    pub fn has_sixteen_colours(self) -> bool {
        self.latch().is_some_and(|latch| latch & SIXTEEN_COLOURS != 0)
    }
}
