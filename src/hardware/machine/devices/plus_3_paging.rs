//! The second paging latch of the +2A and the +3.
//!
//! These machines have four ROMs, and this latch gives the high bit of the ROM's number. It can
//! instead fill all four slots with RAM, which CP/M needs. It also works the disk drive's motor.

use super::ports::{Ports, line};

pub const PORT: u16 = 0x1FFD;
pub const PORTS: Ports = Ports::like(PORT, line(15) | line(14) | line(13) | line(12) | line(1));

/// The byte in the second paging latch of a +2A or a +3, at port 0x1FFD. It stays zero on other
/// models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plus3Paging(pub u8);

impl Plus3Paging {
    const ALL_RAM: u8 = 0x01;
    const HIGH_ROMS: u8 = 0x04;
    /// The bits of this latch that cannot be changed once paging has been locked through port 0x7FFD.
    const PAGING_BITS: u8 = 0x07;
    const MOTOR: u8 = 0x08;
    const ALL_RAM_LAYOUTS: [[usize; 4]; 4] =
        [[0, 1, 2, 3], [4, 5, 6, 7], [4, 5, 6, 3], [4, 7, 6, 3]];

    /// The latch value that pages in 48 BASIC, provided that the ROM bit of port 0x7FFD is also set.
    pub const FOR_BASIC: Self = Self(Self::HIGH_ROMS);
    /// The value that pages in banks 0 to 3, none of which is contended.
    pub const FIRST_ALL_RAM: Self = Self(Self::ALL_RAM);

    /// The RAM bank in each of the four slots if an all-RAM layout is selected, or `None` if a ROM is
    /// paged in.
    pub fn all_ram_banks(self) -> Option<[usize; 4]> {
        let layout = usize::from(self.0 & Self::PAGING_BITS) / 2;
        (self.0 & Self::ALL_RAM != 0).then_some(Self::ALL_RAM_LAYOUTS[layout])
    }

    /// This latch's contribution to the number of the selected ROM: 0 or 2. Port 0x7FFD supplies the
    /// low bit.
    pub fn first_rom(self) -> usize {
        if self.0 & Self::HIGH_ROMS != 0 { 2 } else { 0 }
    }

    pub fn motor_is_on(self) -> bool {
        self.0 & Self::MOTOR != 0
    }

    /// Returns the latch's new contents after a write of `value`. If `is_locked` is true, the paging
    /// bits keep their old values.
    pub fn written(self, value: u8, is_locked: bool) -> Self {
        let frozen = if is_locked { Self::PAGING_BITS } else { 0 };
        Self(self.0 & frozen | value & !frozen)
    }
}
