//! The 128K's paging latch.
//!
//! A Z80 can address only 64K, but a 128K has two ROMs and eight banks of RAM, each of 16K. The
//! byte in this latch chooses the ROM at the bottom of memory, the bank at the top, and the bank
//! that the ULA shows as the screen. `memory` keeps the byte, and lays out its slots to match.

use super::ports::{Ports, line};

pub const PORT: u16 = 0x7FFD;
pub const PORTS: Ports = Ports::like(PORT, line(15) | line(1));
/// The paging latch's ports on the +2A, the +3 and the Pentagon 1024. Those models also decode A14, to leave room for
/// their other ports.
pub const PLUS_3_PORTS: Ports = Ports::like(PORT, line(15) | line(14) | line(1));
/// The ports through which a program deliberately pages memory: those with the same low byte as the
/// documented port, 0x7FFD. A write to any other port in `PORTS` reaches the latch by accident.
pub const INTENDED_PORTS: Ports = Ports::like(PORT, line(15) | 0x00FF);

/// The byte in the 128K's paging latch, at port 0x7FFD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paging(pub u8);

impl Paging {
    const TOP_BANK: u8 = 0x07;
    const SECOND_SCREEN: u8 = 0x08;
    const SECOND_ROM: u8 = 0x10;
    const LOCKED: u8 = 0x20;

    pub const AT_RESET: Self = Self(0);
    /// The latch value that makes a 128K behave as a 48K: 48 BASIC is paged in, and paging is locked.
    /// A machine with no paging latch also uses this value.
    pub const FIXED: Self = Self(Self::SECOND_ROM | Self::LOCKED);
    /// The value after `USR 0`, which restarts a 128K in its second ROM, 48 BASIC, with the latch
    /// unlocked.
    pub const AFTER_USR_0: Self = Self(Self::SECOND_ROM);

    /// The number of the bank of RAM that a 128K has at the top of memory.
    pub fn top_bank(self) -> usize {
        (self.0 & Self::TOP_BANK).into()
    }

    /// The number of the RAM bank that holds the displayed screen: 5 or 7.
    pub fn screen_bank(self) -> usize {
        if self.shows_second_screen() { 7 } else { 5 }
    }

    pub fn shows_second_screen(self) -> bool {
        self.0 & Self::SECOND_SCREEN != 0
    }

    /// The low bit of the selected ROM's number. To learn which ROM it is, ask `Memory::rom_at`.
    pub fn rom_number(self) -> usize {
        (self.0 & Self::SECOND_ROM != 0).into()
    }

    /// Whether the bit is set that makes a 128K's latch ignore writes until a reset. To learn whether a
    /// machine is locked, ask its `Layout`.
    pub fn has_lock_bit(self) -> bool {
        self.0 & Self::LOCKED != 0
    }

    /// The top two bits, which a 128K ignores.
    pub fn spare_bits(self) -> usize {
        (self.0 >> 6).into()
    }
}
