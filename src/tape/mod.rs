//! Cassette tapes, and the deck that plays them.
//!
//! A Spectrum stores programs as sound on ordinary cassettes. The computer sees that sound as one
//! bit, high or low. A change of level is an edge, and the time between two edges is a pulse. The
//! information is in the lengths of the pulses, which a routine called a loader measures. The ROM
//! has a loader, and many games bring their own. `data` describes the usual encoding.
//!
//! A [`Tape`] is an immutable list of [`Block`]s. A cursor turns blocks into pulses, and a [`Deck`]
//! plays those in step with the machine. `decode` goes the other way, from pulses to bytes.
//!
//! Times are in T-states of a 3.5 MHz clock, whichever machine is playing the tape.

mod block;
mod builder;
mod cursor;
mod data;
mod deck;
mod decode;
mod header;
mod pulse;
mod route;
mod sampled;
mod slack;
mod symbols;
#[cfg(test)]
mod tests;
mod wave;

pub use block::{Block, Flow, Note, Sound};
pub use builder::SampledTapeBuilder;
use cursor::Cursor;
pub use cursor::{Bookmark, Levels, Pulse};
pub use data::{Data, Timing};
pub use deck::Deck;
pub use decode::{DecodedBlock, Decoder};
pub use header::{FileKind, Header, NAME_LENGTH, has_good_parity, saved_block};
pub use pulse::{Extent, MILLISECOND, Run, SECOND, Start};
pub use route::Route;
pub use sampled::{PulseLengths, Samples};
pub use symbols::{Symbol, Symbols};
pub use wave::Wave;

/// The most blocks that a tape may have. An ordinary tape with this many would play for days.
pub const BLOCK_LIMIT: usize = 65_535;
/// A tape that passes through this many blocks without ending is taken to loop for ever.
const ROUTE_LIMIT: usize = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    blocks: Vec<Block>,
    extents: Vec<Extent>,
    /// The time at which each block starts, and then the time at which the last ends. Loops and
    /// jumps are ignored.
    starts: Vec<u64>,
}

/// One item of [`Tape::play`].
pub enum Played<'a> {
    Pulse(Pulse),
    /// A whole data block, and whether its first pulse is high.
    Bytes {
        data: &'a Data,
        high: bool,
    },
    Stop(&'a Flow),
}

impl Tape {
    pub fn new(blocks: Vec<Block>) -> Self {
        let extents: Vec<Extent> = blocks.iter().map(Block::extent).collect();
        let ends = extents.iter().scan(0u64, |time, extent| {
            *time = time.saturating_add(extent.t_states);
            Some(*time)
        });
        let starts = std::iter::once(0).chain(ends).collect();
        Self { blocks, extents, starts }
    }

    /// A tape of blocks with the ROM's own timings.
    pub fn standard(blocks: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self::new(blocks.into_iter().map(Block::standard).collect())
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn extents(&self) -> &[Extent] {
        &self.extents
    }

    /// The extent of the whole tape, following its loops and jumps. `None` if it never ends.
    pub fn played_extent(&self) -> Option<Extent> {
        let (mut route, mut total) = (Route::default(), Extent::default());
        for _ in 0..ROUTE_LIMIT {
            let Some(&extent) = self.extents.get(route.block) else { return Some(total) };
            total = total + extent;
            route.leave(&self.blocks);
        }
        None
    }

    /// The tape's pulses from start to end, ignoring any instructions to stop.
    pub fn pulses(&self) -> impl Iterator<Item = Pulse> {
        let mut cursor = Cursor::at(0);
        std::iter::from_fn(move || cursor.next(self)).filter(|pulse| !pulse.is_stop())
    }

    /// Plays the tape as `pulses` does, but gives each stop, and gives each data block as one item.
    pub fn play(&self) -> impl Iterator<Item = Played<'_>> {
        let mut cursor = Cursor::at(0);
        std::iter::from_fn(move || {
            let pulse = cursor.next(self)?;
            Some(match (self.blocks.get(cursor.block()), cursor.data(self)) {
                (Some(Block::Flow(flow)), _) => Played::Stop(flow),
                (_, Some(data)) if cursor.is_at_first_pulse() => {
                    cursor.skip_to_bit(data, data.bits());
                    Played::Bytes { data, high: pulse.high }
                }
                _ => Played::Pulse(pulse),
            })
        })
    }

    /// The blocks of bytes on the tape, in playing order, as far as `pulse_limit` pulses.
    pub fn decoded_blocks(&self, pulse_limit: u64) -> Decoder<'_> {
        Decoder::new(self, Cursor::at(0), pulse_limit)
    }
}

type Record<'a> = DecodedBlock<'a>; // ALIAS: Record -> DecodedBlock
type Records<'a> = Decoder<'a>; // ALIAS: Records -> Decoder
#[cfg(test)] #[rustfmt::skip] pub type Recording = PulseLengths; // ALIAS: Recording -> PulseLengths
#[cfg(test)] #[rustfmt::skip] #[allow(non_snake_case)] impl Wave { pub fn Recording(it: PulseLengths) -> Self { Self::PulseLengths(it) } } // ALIAS: Wave::Recording -> Wave::PulseLengths
#[rustfmt::skip] impl Tape { pub fn records(&self, limit: u64) -> Decoder<'_> { self.decoded_blocks(limit) } } // ALIAS: Tape::records -> decoded_blocks
