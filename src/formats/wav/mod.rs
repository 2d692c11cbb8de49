//! WAV: sampled sound. A WAV is read as a recording of a cassette. It is written from a tape, or
//! from the Spectrum's own sound.
//!
//! The file is a RIFF container: a short header, and then chunks that each have a tag and a length.
//! The `fmt ` chunk describes the samples, and the `data` chunk holds them.

mod chunks;
mod edges;
mod header;
mod read;
mod write;

pub use chunks::is_wav;
pub use read::read;
pub use write::{SAMPLE_RATE, Writer, write_tape};
