//! PZX 1.0: a tape format that can hold any signal, as TZX can, but with only a few kinds of block.
//!
//! Each block is a tag of four letters, a 32-bit length, and a body. There are blocks for pulses,
//! for data bits, for a pause and for stopping the tape. Each one states the level at which it
//! starts. There are no loops or jumps.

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

/// The top bit of the 32-bit length field in a data or pause block. The bit is set if the block's
/// signal starts high.
const STARTS_HIGH: u32 = 1 << 31;
/// The top bit of a word in a pulse block. If it is set, the word is a repeat count or the top half
/// of a long length.
const MORE_FOLLOWS: u16 = 1 << 15;
/// The value in a stop block that makes it apply only to a 48K.
const ONLY_48K: u16 = 1;
