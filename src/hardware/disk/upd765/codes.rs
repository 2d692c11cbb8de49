//! The uPD765's commands and status bits, with the values that NEC's data sheet gives them.

// The commands, which are in the low five bits of the first byte.
pub const COMMAND_BITS: u8 = 0x1F;
pub const READ_TRACK: u8 = 0x02;
pub const SPECIFY: u8 = 0x03;
pub const SENSE_DRIVE: u8 = 0x04;
pub const WRITE: u8 = 0x05;
pub const READ: u8 = 0x06;
pub const RECALIBRATE: u8 = 0x07;
pub const SENSE_INTERRUPT: u8 = 0x08;
pub const WRITE_DELETED: u8 = 0x09;
pub const READ_ID: u8 = 0x0A;
pub const READ_DELETED: u8 = 0x0C;
pub const FORMAT: u8 = 0x0D;
pub const SEEK: u8 = 0x0F;
pub const SCAN_EQUAL: u8 = 0x11;
pub const SCAN_LOW: u8 = 0x19;
pub const SCAN_HIGH: u8 = 0x1D;
// The options in the first byte.
pub const SKIPS_OTHER_MARK: u8 = 0x20;
pub const MULTI_TRACK: u8 = 0x80;
// The drive ("unit") and the head. They are in the second byte of most commands, and in the low bits
// of status 0 and status 3.
pub const UNIT_BITS: u8 = 0x03;
pub const SECOND_HEAD: u8 = 0x04;

/// The offsets of the bytes in a command that moves sectors.
pub mod at {
    pub const UNIT: usize = 1;
    pub const CYLINDER: usize = 2;
    pub const HEAD: usize = 3;
    pub const NUMBER: usize = 4;
    pub const SIZE: usize = 5;
    pub const LAST_NUMBER: usize = 6;
    /// How many bytes to move from a sector of size 0. In a scan, this byte is instead the step
    /// from one sector number to the next.
    pub const SHORT_LENGTH: usize = 8;
}

// The main status register. Its low four bits are set for the units that are seeking.
pub const REQUEST: u8 = 0x80;
pub const TO_CPU: u8 = 0x40;
pub const EXECUTING: u8 = 0x20;
pub const BUSY: u8 = 0x10;
// Status 0.
pub const INVALID: u8 = 0x80;
pub const ABNORMAL_END: u8 = 0x40;
pub const SEEK_END: u8 = 0x20;
pub const EQUIPMENT_CHECK: u8 = 0x10;
pub const NOT_READY: u8 = 0x08;
// Status 1.
pub const END_OF_CYLINDER: u8 = 0x80;
pub const CRC_ERROR: u8 = 0x20;
pub const OVERRUN: u8 = 0x10;
pub const NO_SECTOR: u8 = 0x04;
pub const NOT_WRITABLE: u8 = 0x02;
pub const NO_MARK: u8 = 0x01;
// Status 2.
pub const OTHER_MARK: u8 = 0x40;
pub const DATA_CRC_ERROR: u8 = 0x20;
pub const WRONG_CYLINDER: u8 = 0x10;
pub const SCAN_WAS_EQUAL: u8 = 0x08;
pub const SCAN_FAILED: u8 = 0x04;
pub const BAD_CYLINDER: u8 = 0x02;
pub const NO_DATA_MARK: u8 = 0x01;
// Status 3, which is the drive's own signals.
pub const PROTECTED: u8 = 0x40;
pub const READY: u8 = 0x20;
pub const AT_CYLINDER_0: u8 = 0x10;
pub const TWO_SIDED: u8 = 0x08;

/// The number of bytes in the command that starts with `first_byte`.
pub fn command_length(first_byte: u8) -> usize {
    match first_byte & COMMAND_BITS {
        READ_TRACK | READ | READ_DELETED | WRITE | WRITE_DELETED => 9,
        SCAN_EQUAL | SCAN_LOW | SCAN_HIGH => 9,
        FORMAT => 6,
        SPECIFY | SEEK => 3,
        SENSE_DRIVE | RECALIBRATE | READ_ID => 2,
        _ => 1,
    }
}

pub fn bit_if(condition: bool, bit: u8) -> u8 {
    if condition { bit } else { 0 }
}
