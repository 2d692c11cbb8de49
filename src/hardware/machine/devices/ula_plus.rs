//! ULAplus, a modern replacement for the ULA that has a palette of 64 colours out of 256.
//!
//! While the palette is on, an attribute's FLASH and BRIGHT bits choose one of four groups of
//! sixteen entries. The first eight of a group are for ink, and the rest for paper. The border
//! takes the first group's papers. Programs show more than 64 colours by changing the palette as
//! the beam goes down the picture.

use super::ports::Ports;

pub const SELECT_PORTS: Ports = Ports::like(0xBF3B, u16::MAX);
pub const DATA_PORTS: Ports = Ports::like(0xFF3B, u16::MAX);
/// Both ULAplus ports: register select and data. They belong to the ULA, so they are contended in the
/// same way as port 0xFE.
pub const PORTS: Ports = Ports::like(0xBF3B, 0xBFFF);

pub const PALETTE_LENGTH: usize = 64;
/// The top two bits of the selected register's number when it is the mode register. They are 0 for
/// an entry of the palette.
const MODE_GROUP: u8 = 0x40;
const GROUP_BITS: u8 = 0xC0;
const PALETTE_ON: u8 = 0x01;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UlaPlus {
    pub selected: u8,
    pub is_on: bool,
    /// The 64 colours. Each byte is GGGRRRBB: three bits of green, three of red and two of blue.
    pub palette: [u8; PALETTE_LENGTH],
}

impl Default for UlaPlus {
    fn default() -> Self {
        Self { selected: 0, is_on: false, palette: [0; _] }
    }
}

impl UlaPlus {
    /// Makes a ULAplus that has `palette` loaded and switched on.
    pub fn showing(palette: [u8; PALETTE_LENGTH]) -> Self {
        Self { selected: 0, is_on: true, palette }
    }

    pub fn read(&self) -> Option<u8> {
        match self.selected & GROUP_BITS {
            0 => Some(self.palette[usize::from(self.selected)]),
            MODE_GROUP => Some(self.is_on.into()),
            _ => None,
        }
    }

    pub fn write(&mut self, value: u8) {
        match self.selected & GROUP_BITS {
            0 => self.palette[usize::from(self.selected)] = value,
            MODE_GROUP => self.is_on = value & PALETTE_ON != 0,
            _ => {}
        }
    }

    /// The entries for the ink and the paper of a cell with this attribute.
    #[inline]
    pub fn ink_and_paper(&self, attribute: u8) -> [u8; 2] {
        let group = &self.palette[usize::from(attribute >> 6) * 16..];
        [group[usize::from(attribute & 7)], group[8 + usize::from(attribute >> 3 & 7)]]
    }

    /// Converts a palette entry to 0xRRGGBB.
    #[inline]
    pub fn colour(entry: u8) -> u32 {
        COLOURS[usize::from(entry)]
    }
}

/// The colour of each palette entry. An entry has only two bits of blue, so a third, lowest bit is added,
/// which is set if either of the two is set.
static COLOURS: [u32; 256] = {
    const fn widened(bits: u32) -> u32 {
        bits << 5 | bits << 2 | bits >> 1
    }
    let mut colours = [0; 256];
    let mut entry = 0;
    while entry < 256 {
        let green = entry >> 5;
        let red = entry >> 2 & 7;
        let blue = (entry & 3) << 1 | (entry & 3 > 0) as u32;
        colours[entry as usize] = widened(red) << 16 | widened(green) << 8 | widened(blue);
        entry += 1;
    }
    colours
};
