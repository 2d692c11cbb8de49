//! WAV: recordings of tapes, and of the Spectrum's own sound.

mod chunks;
mod edges;
mod read;
mod write;

pub use chunks::is_wav;
pub use read::read;
pub use write::{SAMPLE_RATE, Writer, write_tape};

const SIGNATURE: &[u8] = b"RIFF";
