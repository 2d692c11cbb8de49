//! Z80: the most common snapshot format, named after the emulator that introduced it. We read
//! versions 1 to 3, and write version 3.
//!
//! Every version starts with 30 bytes of registers, and has no signature. In version 1, the 48 KiB
//! of RAM follow. Later versions put zero in the header's PC, and add an extra header with the real
//! PC, the machine and its ports. Each bank of RAM then follows as a page: a length, a page number
//! and the bytes. Memory is usually compressed, as `packing` describes.

mod packing;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::{is_likely, read};
pub use write::write;

use crate::hardware::machine::{BANKS_48K, Hardware};

const HEADER_LENGTH: usize = 30;
/// The length given for a page that is not compressed.
const NOT_PACKED: usize = 0xFFFF;

/// The offsets from the start of the file of the fields in the header and the extra header.
mod at {
    pub const PC: usize = 6;
    pub const FLAGS: usize = 12;
    pub const MODES: usize = 29;
    pub const EXTRA_LENGTH: usize = 30;
    pub const EXTRA_PC: usize = 32;
    pub const HARDWARE: usize = 34;
    pub const PAGING: usize = 35;
    pub const INTERFACE_1_PAGED: usize = 36;
    /// A Timex has its screen mode in the place of `INTERFACE_1_PAGED`.
    pub const SCREEN_MODE: usize = 36;
    pub const HARDWARE_FLAGS: usize = 37;
    pub const SOUND_SELECTED: usize = 38;
    pub const SOUND_REGISTERS: usize = 39;
    pub const TIME_LOW: usize = 55;
    pub const TIME_HIGH: usize = 57;
    pub const MGT_PAGED: usize = 59;
    pub const LOW_MEMORY_IS_ROM: usize = 61;
    pub const PLUS_3_PAGING: usize = 86;
}

// The length of the extra header, which is how the version is known.
const VERSION_2_EXTRA: usize = 23;
const VERSION_3_EXTRA: usize = 54;
const PLUS_3_EXTRA: usize = 55;
const MODE_ISSUE_2: u8 = 0x04;
const HAS_SOUND_CHIP: u8 = 0x04;
const HAS_FULLER_BOX: u8 = 0x40;
/// The hardware flag that turns a 48K into a 16K, a 128K into a +2, and a +3 into a +2A.
const HARDWARE_VARIANT: u8 = 0x80;
const YES: u8 = 0xFF;

/// The page number under which the file stores a bank of RAM.
fn page_number(hardware: Hardware, bank: usize) -> u8 {
    match BANKS_48K.iter().position(|&other| other == bank) {
        Some(index) if !hardware.has_paging() => [8, 4, 5][index],
        _ => bank as u8 + 3,
    }
}
