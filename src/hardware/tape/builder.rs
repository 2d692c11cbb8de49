//! Builds a tape from the pulses of a sampled cassette, as read from a WAV or CSW file.

use std::num::NonZeroU32;

use super::{BLOCK_LIMIT, Block, PulseLengths, Tape, Wave};

/// Collects pulses, and starts a new block after each silence, so that the user
/// can wind to each file.
pub struct SampledTapeBuilder {
    blocks: Vec<Block>,
    current: PulseLengths,
    starts_high: bool,
    next_high: bool,
}

/// The fewest bytes of packed pulse lengths that a block must have before a silence can end it. This
/// keeps a stray click from getting a block of its own.
const SHORTEST_BLOCK: usize = 256;
/// A pulse counts as a silence if it is longer than one second divided by this number.
const SILENCES_PER_SECOND: u32 = 4;

impl SampledTapeBuilder {
    pub fn new(rate: NonZeroU32, starts_high: bool) -> Self {
        let current = PulseLengths::new(rate);
        Self { blocks: Vec::new(), current, starts_high, next_high: starts_high }
    }

    /// Adds a pulse that lasts for `samples`.
    pub fn push(&mut self, samples: u32) {
        self.current.push(samples);
        self.next_high = !self.next_high;
        if samples > self.current.rate.get() / SILENCES_PER_SECOND
            && self.current.packed.len() >= SHORTEST_BLOCK
            && self.blocks.len() + 1 < BLOCK_LIMIT
        {
            self.end_block();
        }
    }

    pub fn finish(mut self) -> Tape {
        if !self.current.packed.is_empty() {
            self.end_block();
        }
        Tape::new(self.blocks)
    }

    fn end_block(&mut self) {
        let empty = PulseLengths::new(self.current.rate);
        let mut pulses = std::mem::replace(&mut self.current, empty);
        pulses.packed.shrink_to_fit();
        self.blocks.push(Block::starting_at(self.starts_high, Wave::PulseLengths(pulses)));
        self.starts_high = self.next_high;
    }
}
