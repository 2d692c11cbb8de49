//! The snapshots of the emulator Z80. We read versions 1 to 3, and write version 3.

mod packing;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::{is_likely, read};
pub use write::write;

use crate::machine::{BANKS_48K, Hardware};

const HEADER_LENGTH: usize = 30;
/// In place of a page's length.
const NOT_PACKED: usize = 0xFFFF;

/// Places in the header, and in the extra header of versions 2 and 3, from the start of the file.
mod at {
    pub const PC: usize = 6;
    pub const FLAGS: usize = 12;
    pub const MODES: usize = 29;
    pub const EXTRA_LENGTH: usize = 30;
    pub const EXTRA_PC: usize = 32;
    pub const HARDWARE: usize = 34;
    pub const PAGING: usize = 35;
    pub const INTERFACE_1_PAGED: usize = 36;
    pub const HARDWARE_FLAGS: usize = 37;
    pub const SOUND_SELECTED: usize = 38;
    pub const SOUND_REGISTERS: usize = 39;
    pub const TIME_LOW: usize = 55;
    pub const TIME_HIGH: usize = 57;
    pub const MGT_PAGED: usize = 59;
    pub const LOW_MEMORY_IS_ROM: usize = 61;
    pub const PLUS_3_PAGING: usize = 86;
}

const VERSION_2_EXTRA: usize = 23;
const VERSION_3_EXTRA: usize = 54;
const PLUS_3_EXTRA: usize = 55;
const MODE_ISSUE_2: u8 = 0x04;
const HAS_SOUND_CHIP: u8 = 0x04;
const HAS_FULLER_BOX: u8 = 0x40;
/// Makes a 48K a 16K, a 128K a +2, and a +3 a +2A.
const HARDWARE_VARIANT: u8 = 0x80;
const YES: u8 = 0xFF;

/// The file's number for a bank of RAM.
fn page_number(hardware: Hardware, bank: usize) -> u8 {
    match BANKS_48K.iter().position(|&other| other == bank) {
        Some(place) if !hardware.has_paging() => [8, 4, 5][place],
        _ => bank as u8 + 3,
    }
}
