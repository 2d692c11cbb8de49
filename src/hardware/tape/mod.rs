//! Cassette tapes, and the deck that plays them.
//!
//! A Spectrum stores programs as sound on ordinary cassettes. The computer sees that sound as one
//! bit, high or low. A change of level is an edge, and the time between two edges is a pulse. The
//! information is in the lengths of the pulses, which a routine called a loader measures. The ROM
//! has a loader, and many games bring their own. `data` describes the usual encoding.
//!
//! A [`Tape`] is an immutable list of [`Block`]s. A cursor turns blocks into pulses, and a [`Deck`]
//! plays those in step with the machine. `decode` goes the other way, from pulses to bytes, and
//! a [`Recorder`] picks out what a program saves.
//!
//! Times are in T-states of a 3.5 MHz clock, whichever machine is playing the tape.

mod block;
mod builder;
mod cassette;
mod cursor;
mod data;
mod deck;
mod decode;
mod header;
mod pulse;
mod recorder;
mod route;
mod sampled;
mod slack;
mod symbols;
#[cfg(test)]
mod tests;
mod wave;

pub use block::{Block, Flow, Note, Sound};
pub use builder::SampledTapeBuilder;
pub use cassette::{BLOCK_LIMIT, Played, Tape};
pub use cursor::{Bookmark, Levels, Pulse};
pub use data::{Data, Timing};
pub use deck::Deck;
pub use decode::DecodedBlock;
pub use header::{FileKind, Header, NAME_LENGTH, has_good_parity, saved_block};
pub use pulse::{Extent, MILLISECOND, Run, SECOND, Start};
pub use recorder::Recorder;
pub use route::Route;
pub use sampled::{PulseLengths, Samples};
pub use symbols::{Symbol, Symbols};
pub use wave::Wave;
