//! WAV: recordings of tapes, and of the Spectrum's own sound.

mod edges;
mod read;
mod write;

pub use read::read;
pub use write::{SAMPLE_RATE, Writer, write_tape};

pub const SIGNATURE: &[u8] = b"RIFF";
