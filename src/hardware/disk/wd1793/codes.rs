//! The WD1793's commands and status bits, with the values that Western Digital's data sheet gives
//! them.

// The commands, by their top four bits. Those below `READ_SECTOR` move the head.
pub const RESTORE: u8 = 0x00;
pub const SEEK: u8 = 0x10;
pub const STEP_IN: u8 = 0x40;
pub const STEP_OUT: u8 = 0x60;
pub const READ_SECTOR: u8 = 0x80;
pub const WRITE_SECTOR: u8 = 0xA0;
pub const READ_ADDRESS: u8 = 0xC0;
pub const FORCE_INTERRUPT: u8 = 0xD0;
pub const READ_TRACK: u8 = 0xE0;
pub const WRITE_TRACK: u8 = 0xF0;
// The options of the commands that move the head.
pub const STEP_RATE: u8 = 0x03;
pub const VERIFIES: u8 = 0x04;
pub const LOADS_HEAD: u8 = 0x08;
pub const UPDATES_TRACK: u8 = 0x10;
// The options of the commands that move data.
pub const WRITES_DELETED: u8 = 0x01;
pub const CHECKS_SIDE: u8 = 0x02;
pub const SETTLES: u8 = 0x04;
pub const SECOND_SIDE: u8 = 0x08;
pub const MULTIPLE: u8 = 0x10;
// The options of Force Interrupt.
pub const AT_EACH_INDEX: u8 = 0x04;
pub const AT_ONCE: u8 = 0x08;

// The status register. Three of its bits have two names: the first applies after a command that
// moves the head, and the second after a command that moves data.
pub const NOT_READY: u8 = 0x80;
pub const PROTECTED: u8 = 0x40;
pub const HEAD_LOADED: u8 = 0x20;
pub const WAS_DELETED: u8 = 0x20;
pub const NOT_FOUND: u8 = 0x10;
pub const CRC_ERROR: u8 = 0x08;
pub const AT_TRACK_0: u8 = 0x04;
pub const LOST_DATA: u8 = 0x04;
pub const AT_INDEX: u8 = 0x02;
pub const DATA_REQUEST: u8 = 0x02;
pub const BUSY: u8 = 0x01;
