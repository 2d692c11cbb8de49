//! SZX, also called zx-state: the snapshot format that can hold all of a machine's state.
//!
//! An eight-byte header gives the signature, the version and the machine. Chunks follow, each a tag
//! of four letters, a 32-bit length, and a body. There is a chunk for the registers, one for each
//! bank of RAM, and one for each device.

mod add_ons;
mod devices;
mod extras;
mod read;
mod write;

pub use read::{read, read_without_tape};
pub use write::{our_version, write};

use crate::hardware::machine::Hardware;

pub const SIGNATURE: &[u8] = b"ZXST";
const VERSION: [u8; 2] = [1, 5];
const LATE_TIMINGS: u8 = 0x01;

/// The machines, in the order of their numbers in the header.
const MACHINES: [Hardware; 17] = [
    Hardware::Spectrum16,
    Hardware::Spectrum48,
    Hardware::Spectrum128,
    Hardware::Plus2,
    Hardware::Plus2A,
    Hardware::Plus3,
    Hardware::Other("Spectrum +3e"),
    Hardware::Pentagon,
    Hardware::Tc2048,
    Hardware::Other("Timex TC2068"),
    Hardware::Other("Scorpion"),
    Hardware::Other("Spectrum SE"),
    Hardware::Other("Timex TS2068"),
    Hardware::Pentagon512,
    Hardware::Pentagon1024,
    Hardware::Other("48K Spectrum for NTSC"),
    Hardware::Other("Spectrum 128Ke"),
];

const CREATOR: &[u8] = b"CRTR";
const REGISTERS: &[u8] = b"Z80R";
const PORTS: &[u8] = b"SPCR";
const RAM_PAGE: &[u8] = b"RAMP";
const KEYBOARD: &[u8] = b"KEYB";
const SOUND_CHIP: &[u8] = b"AY\0\0";
const TAPE: &[u8] = b"TAPE";
const OWN_ROM: &[u8] = b"ROM\0";
const JOYSTICKS: &[u8] = b"JOY\0";

const OUR_NAME: &[u8] = b"spectris\0";
const CREATOR_NAME_LENGTH: usize = 32;
const TAPE_EXTENSION_LENGTH: usize = 16;

// Flag bits and special values used inside the chunks: registers, RAM page, keyboard, AY, tape
// and joystick, in that order.
const INTERRUPT_DEFERRED: u8 = 0x01;
const HALTED: u8 = 0x02;
const FLAGS_SET: u8 = 0x04;
const PAGE_DEFLATED: u16 = 0x01;
const ISSUE_2: u32 = 0x01;
const IN_FULLER_BOX: u8 = 0x01;
const AT_128K_PORTS: u8 = 0x02;
const TAPE_EMBEDDED: u16 = 0x01;
const TAPE_DEFLATED: u16 = 0x02;
const NO_JOYSTICK: u8 = 8;
