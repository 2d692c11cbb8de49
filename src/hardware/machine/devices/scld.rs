//! The SCLD, which replaces the ULA in the Timex TC2048, and its port for choosing a screen mode.
//!
//! For each cell the chip fetches two bytes, as a ULA does, but it can take them from a second screen
//! at 0x6000. One bit of the port moves both fetches there. Another makes the second byte come from
//! the second screen's bitmap, which gives each line of a cell its own colours. A third shows both
//! bytes as pixels, side by side, which gives 512 across in two colours.

use super::ports::Ports;
use crate::machine::screen::{BRIGHT, PAPER_SHIFT, attribute_address, bitmap_address};

const LOW_BYTE: u16 = 0x00FF;
pub const PORTS: Ports = Ports::like(0x00FF, LOW_BYTE);
/// The port that pages memory in the larger Timex machines. A TC2048 has nothing to page.
const PAGING_PORTS: Ports = Ports::like(0x00F4, LOW_BYTE);
/// How far the second screen lies above the first.
pub const SECOND_SCREEN: u16 = 0x2000;
/// The bits of the keyboard's port that read the opposite way to a ULA's. This is as Fuse has it.
pub const INVERTED_BITS: u8 = 0xE0;

/// Whether the SCLD delays the CPU at `port`, as a ULA does at every even port.
pub fn is_own_port(port: u16) -> bool {
    [PORTS, PAGING_PORTS, super::ula::OWN_PORTS].iter().any(|ports| ports.contains(port))
}

/// The byte at port 0xFF. It stays zero on any machine but a Timex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scld(pub u8);

impl Scld {
    const FROM_SECOND_SCREEN: u8 = 0x01;
    const TWO_BITMAPS: u8 = 0x02;
    const WIDE: u8 = 0x04;
    const MODE_BITS: u8 = 0x07;
    const INK_SHIFT: u8 = 3;
    const INK_BITS: u8 = 0x38;
    const NO_INTERRUPTS: u8 = 0x40;

    /// The mode in which each line of a cell has its own attribute.
    pub const HIGH_COLOUR: Self = Self(Self::TWO_BITMAPS);

    /// The mode with 512 pixels across, in the colours that `byte` gives as the port would.
    pub fn wide_like(byte: u8) -> Self {
        Self(Self::WIDE | Self::TWO_BITMAPS | byte & Self::INK_BITS)
    }

    /// Whether the mode is one of the three that Timex's manuals add to the Spectrum's.
    pub fn is_documented_mode(self) -> bool {
        [Self::FROM_SECOND_SCREEN, Self::TWO_BITMAPS, Self::TWO_BITMAPS | Self::WIDE]
            .contains(&(self.0 & Self::MODE_BITS))
    }

    /// Whether the picture has more colours or more pixels than a Spectrum's screen can hold.
    pub fn has_more_detail(self) -> bool {
        self.0 & (Self::TWO_BITMAPS | Self::WIDE) != 0
    }

    pub fn masks_interrupts(self) -> bool {
        self.0 & Self::NO_INTERRUPTS != 0
    }

    /// How far the bitmap that is shown lies above the usual one.
    pub fn screen_offset(self) -> u16 {
        if self.0 & Self::FROM_SECOND_SCREEN != 0 { SECOND_SCREEN } else { 0 }
    }

    /// The addresses of the two bytes that are fetched for one line of a cell.
    pub fn addresses(self, line: usize, column: usize) -> [u16; 2] {
        let bitmap = bitmap_address(line, column);
        let second = if self.0 & Self::TWO_BITMAPS != 0 {
            bitmap + SECOND_SCREEN
        } else {
            attribute_address(line, column) + self.screen_offset()
        };
        [bitmap + self.screen_offset(), second]
    }

    /// The attribute of the whole screen, if it is 512 pixels across. The paper is the opposite colour
    /// to the ink, and both are bright.
    pub fn wide_attribute(self) -> Option<u8> {
        let ink = (self.0 & Self::INK_BITS) >> Self::INK_SHIFT;
        (self.0 & Self::WIDE != 0).then_some(BRIGHT | (7 - ink) << PAPER_SHIFT | ink)
    }
}
