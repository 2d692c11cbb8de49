//! A whole tape: its blocks, how long each one plays, and the ways to go through them.

use super::block::{Block, Flow};
use super::cursor::{Cursor, Pulse};
use super::data::Data;
use super::decode::Decoder;
use super::pulse::Extent;
use super::route::Route;
use super::wave::Wave;

/// The most blocks that a tape may have. An ordinary tape with this many would play for days.
pub const BLOCK_LIMIT: usize = 65_535;
/// The number of blocks that a tape can pass through without ending before it is taken to loop for
/// ever.
const ROUTE_LIMIT: usize = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    blocks: Vec<Block>,
    extents: Vec<Extent>,
    /// The time in T-states at which each block starts, followed by the time at which the last block
    /// ends. Loops and jumps are ignored.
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

    /// The index of the block with which the recording that includes block `index` starts. A file
    /// may store a pilot tone and its sync pulses as blocks of their own, before the data.
    pub fn start_of_recording(&self, index: usize) -> usize {
        let has_own_pilot =
            |block: &Block| block.data().is_some_and(|it| it.timing.lead_in.is_some());
        if self.blocks.get(index).is_some_and(has_own_pilot) {
            return index;
        }
        let is_lead_in = |block: &Block| matches!(block.wave(), Some(Wave::Runs(_)));
        let before = self.blocks.iter().take(index).rposition(|block| !is_lead_in(block));
        before.map_or(0, |before| before + 1)
    }

    /// The time at which a block starts, ignoring loops and jumps.
    pub fn start_of(&self, block: usize) -> Option<u64> {
        self.starts.get(block).copied()
    }

    /// How long the tape plays, in T-states, ignoring loops and jumps.
    pub(super) fn length(&self) -> u64 {
        self.starts[self.blocks.len()]
    }

    /// The playing time and pulse count of the whole tape, following its loops and jumps. `None` if
    /// the tape never ends.
    pub fn played_extent(&self) -> Option<Extent> {
        let mut route = Route::default();
        let mut total = Extent::default();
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
        std::iter::from_fn(move || cursor.next(&self.blocks)).filter(|pulse| !pulse.is_stop())
    }

    /// Iterates over the tape in playing order. Each data block is one item, each instruction to stop
    /// the tape is one item, and everything else is given pulse by pulse.
    pub fn play(&self) -> impl Iterator<Item = Played<'_>> {
        let mut cursor = Cursor::at(0);
        std::iter::from_fn(move || {
            let pulse = cursor.next(&self.blocks)?;
            Some(match (self.blocks.get(cursor.block()), cursor.data(&self.blocks)) {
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
        Decoder::new(&self.blocks, Cursor::at(0), pulse_limit)
    }
}
