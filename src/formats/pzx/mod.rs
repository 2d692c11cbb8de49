//! PZX 1.0: tagged blocks, each of which gives the level that it starts at.

mod read;
mod write;

pub use read::read;
pub use write::write;

pub const SIGNATURE: &[u8] = b"PZXT";
const VERSION: [u8; 2] = [1, 0];
const PULSES: &[u8] = b"PULS";
const DATA: &[u8] = b"DATA";
const PAUSE: &[u8] = b"PAUS";
const BROWSE_POINT: &[u8] = b"BRWS";
const STOP: &[u8] = b"STOP";

/// In a length of 32 bits.
const STARTS_HIGH: u32 = 1 << 31;
/// In a word of a pulse block: this is a count, or the top half of a length.
const MORE_FOLLOWS: u16 = 1 << 15;
const ONLY_48K: u16 = 1;
