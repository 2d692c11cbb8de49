//! A tape as immutable blocks, a cursor that turns them into pulses, and the deck that plays it.
//! Times are T-states at 3.5 MHz.

mod block;
mod cursor;
mod data;
mod deck;
mod decode;
mod flow;
mod header;
mod recording;
mod slack;
mod symbols;
#[cfg(test)]
mod tests;
mod wave;

pub use block::{Block, Note, Sound};
use cursor::Cursor;
pub use cursor::{Bookmark, Levels, Pulse};
pub use data::{Data, Timing};
pub use deck::Deck;
pub use decode::{Record, Records};
pub use flow::{Flow, Route};
pub use header::{FileKind, Header, NAME_LENGTH, has_good_parity, saved_block};
pub use recording::{Recording, Reel, Samples};
pub use symbols::{Symbol, Symbols};
pub use wave::{Extent, Run, Start, Wave};

pub const SECOND: u64 = 3_500_000;
pub const MILLISECOND: u64 = SECOND / 1000;
/// Days of ordinary tape.
pub const BLOCK_LIMIT: usize = 65_535;
/// Blocks that a tape may pass through before we take it to be going in a circle.
const ROUTE_LIMIT: usize = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    blocks: Vec<Block>,
    extents: Vec<Extent>,
    /// When each block starts and the last one ends, if each is played once.
    starts: Vec<u64>,
}

pub enum Played<'a> {
    Pulse(Pulse),
    /// With the level of their first pulse.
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

    /// Blocks as the ROM saves them.
    pub fn standard(blocks: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self::new(blocks.into_iter().map(Block::standard).collect())
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn extents(&self) -> &[Extent] {
        &self.extents
    }

    /// The whole of it, with loops and jumps followed. Nothing, if it never ends.
    pub fn played_extent(&self) -> Option<Extent> {
        let (mut route, mut total) = (Route::default(), Extent::default());
        for _ in 0..ROUTE_LIMIT {
            let Some(&extent) = self.extents.get(route.block) else { return Some(total) };
            total = total + extent;
            route.leave(&self.blocks);
        }
        None
    }

    /// What the lead carries from start to end, if nobody stops the motor.
    pub fn pulses(&self) -> impl Iterator<Item = Pulse> {
        let mut cursor = Cursor::at(0);
        std::iter::from_fn(move || cursor.next(self)).filter(|pulse| !pulse.is_stop())
    }

    /// The same, but with stops, and with blocks of bytes kept whole.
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

    /// The blocks of bytes that it holds, in whatever form, in the order of playing.
    pub fn records(&self, pulse_limit: u64) -> Records<'_> {
        Records::new(self, Cursor::at(0), pulse_limit)
    }
}
