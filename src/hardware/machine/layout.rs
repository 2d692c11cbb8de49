//! The latches that decide which page is in each slot of memory, and which bytes are displayed.

use super::devices::paging::Paging;
use super::devices::pentagon_paging::PentagonPaging;
use super::devices::plus_3_paging::Plus3Paging;
use super::devices::scld::Scld;
use super::hardware::{BANKS_48K, Hardware, RomId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub paging: Paging,
    pub plus_3: Plus3Paging,
    pub pentagon: PentagonPaging,
    pub scld: Scld,
    /// An add-on's ROM that is in the first slot, in place of the machine's own.
    pub overlay: Option<RomId>,
}

impl Layout {
    /// The layout that 48 BASIC has, on any model.
    pub(super) const OF_48K: Self = Self {
        paging: Paging::FIXED,
        plus_3: Plus3Paging::FOR_BASIC,
        pentagon: PentagonPaging::None,
        scld: Scld(0),
        overlay: None,
    };

    /// The layout of a machine that has zero in every latch.
    pub(super) fn with_clear_latches(hardware: Hardware) -> Self {
        let pentagon = match hardware {
            Hardware::Pentagon512 => PentagonPaging::Of512,
            Hardware::Pentagon1024 => PentagonPaging::Of1024(0),
            _ => PentagonPaging::None,
        };
        Self { paging: Paging::AT_RESET, plus_3: Plus3Paging(0), pentagon, ..Self::OF_48K }
    }

    /// The index in `Model::roms` of the ROM that the two paging latches select. Any add-on ROM is
    /// ignored.
    pub fn rom_number(self) -> usize {
        self.plus_3.first_rom() + self.paging.rom_number()
    }

    /// Whether the paging latches ignore writes, as they do until the next reset.
    pub fn is_locked(self) -> bool {
        self.paging.has_lock_bit() && !self.pentagon.takes_lock_bit()
    }

    /// The bank that the paging latch puts at the top of memory.
    pub fn top_bank(self) -> usize {
        self.pentagon.top_bank(self.paging)
    }

    /// The bank in each of the four slots, if none of them holds a ROM.
    pub(super) fn all_ram_banks(self) -> Option<[usize; 4]> {
        if self.pentagon.has_ram_over_rom() && self.overlay.is_none() {
            Some([0, BANKS_48K[0], BANKS_48K[1], self.top_bank()])
        } else {
            self.plus_3.all_ram_banks()
        }
    }

    /// The banks in the slots that hold RAM, from the bottom up.
    pub fn banks(self) -> Vec<usize> {
        let usual = || vec![BANKS_48K[0], BANKS_48K[1], self.top_bank()];
        self.all_ram_banks().map_or_else(usual, Vec::from)
    }

    /// Whether the picture has more colours or more pixels than a Spectrum's screen can hold.
    pub fn has_detailed_screen(self) -> bool {
        self.scld.has_more_detail() || self.pentagon.has_sixteen_colours()
    }
}
