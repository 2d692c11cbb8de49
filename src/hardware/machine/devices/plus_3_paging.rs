//! The second paging latch of the +2A and the +3.
//!
//! These machines have four ROMs, and this latch gives the high bit of the ROM's number. It can
//! instead fill all four slots with RAM, which CP/M needs. It also works the disk drive's motor.

use super::ports::{Ports, line};

pub const PORTS: Ports = Ports::like(0x1FFD, line(15) | line(14) | line(13) | line(12) | line(1));

/// The byte in the latch. It stays zero in a machine that has no such latch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plus3Paging(pub u8);

impl Plus3Paging {
    const ALL_RAM: u8 = 0x01;
    const HIGH_ROMS: u8 = 0x04;
    /// The bits that the first latch's lock freezes.
    const PAGING_BITS: u8 = 0x07;
    const MOTOR: u8 = 0x08;
    const ALL_RAM_LAYOUTS: [[usize; 4]; 4] =
        [[0, 1, 2, 3], [4, 5, 6, 7], [4, 5, 6, 3], [4, 7, 6, 3]];

    /// The value that pages in 48 BASIC, when the first latch's ROM bit is set.
    pub const FOR_BASIC: Self = Self(Self::HIGH_ROMS);
    /// The value that pages in banks 0 to 3, none of which is contended.
    pub const FIRST_ALL_RAM: Self = Self(Self::ALL_RAM);

    /// The banks in the four slots, if there is no ROM.
    pub fn all_ram_banks(self) -> Option<[usize; 4]> {
        let layout = usize::from(self.0 & Self::PAGING_BITS) / 2;
        (self.0 & Self::ALL_RAM != 0).then_some(Self::ALL_RAM_LAYOUTS[layout])
    }

    /// What this latch adds to the number of the ROM.
    pub fn first_rom(self) -> usize {
        if self.0 & Self::HIGH_ROMS != 0 { 2 } else { 0 }
    }

    pub fn motor_is_on(self) -> bool {
        self.0 & Self::MOTOR != 0
    }

    /// The latch after `value` has been written to it.
    pub fn written(self, value: u8, is_locked: bool) -> Self {
        let frozen = if is_locked { Self::PAGING_BITS } else { 0 };
        Self(self.0 & frozen | value & !frozen)
    }
}
