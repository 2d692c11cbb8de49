//! Waves that were sampled from a real signal.

use std::num::NonZeroU32;

use super::wave::{Extent, Piece, Progress, Start, Wave};
use super::{BLOCK_LIMIT, Block, SECOND, Tape};

/// Samples that are given as one piece, at most, so that finding its end is never slow.
const LONGEST_PIECE: usize = 1 << 16;

/// A level for each sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Samples {
    pub t_states: u16,
    /// Top bit first.
    pub bytes: Vec<u8>,
    /// From 0 to 7.
    pub unused_bits: u8,
}

impl Samples {
    pub fn count(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.unused_bits.into())
    }

    pub(super) fn next(&self, progress: &mut Progress) -> Option<Piece> {
        let level = |place: usize| self.bytes[place / 8] << (place % 8) & 0x80 != 0;
        let first = Some(progress.item).filter(|&at| at < self.count() && self.t_states > 0)?;
        let high = level(first);
        let (limit, whole_byte) =
            (self.count().min(first + LONGEST_PIECE), if high { 0xFF } else { 0 });
        let mut end = first;
        while end < limit && level(end) == high {
            end += if self.bytes[end / 8] == whole_byte { 8 - end % 8 } else { 1 };
        }
        let length = end.min(limit) - first;
        progress.item += length;
        Some(Piece {
            t_states: length as u64 * u64::from(self.t_states),
            start: Start::At { high },
        })
    }

    pub(super) fn extent(&self) -> Extent {
        let edges = self.bytes.iter().scan(0, |before, &byte| {
            let shifted = std::mem::replace(before, byte) << 7 | byte >> 1;
            Some(u64::from((byte ^ shifted).count_ones()))
        });
        Extent { t_states: self.count() as u64 * u64::from(self.t_states), pulses: edges.sum() }
    }
}

/// A count of samples for each pulse, kept as CSW files keep it: in one byte or, after a zero,
/// in four.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    pub rate: NonZeroU32,
    pub packed: Vec<u8>,
}

impl Recording {
    pub fn new(rate: NonZeroU32) -> Self {
        Self { rate, packed: Vec::new() }
    }

    pub fn push(&mut self, samples: u32) {
        match u8::try_from(samples) {
            Ok(short @ 1..) => self.packed.push(short),
            _ => self.packed.extend([0].into_iter().chain(samples.to_le_bytes())),
        }
    }

    pub fn lengths(&self) -> impl Iterator<Item = u32> {
        let mut place = 0;
        std::iter::from_fn(move || self.take(&mut place))
    }

    fn take(&self, place: &mut usize) -> Option<u32> {
        let (samples, size) = match *self.packed.get(*place..)? {
            [0, ref rest @ ..] => (u32::from_le_bytes(*rest.first_chunk()?), 5),
            [short, ..] => (short.into(), 1),
            [] => return None,
        };
        *place += size;
        Some(samples)
    }

    /// `within` carries the fraction of a T-state, so that rounding never adds up.
    pub(super) fn next(&self, progress: &mut Progress) -> Option<Piece> {
        let scaled = u64::from(self.take(&mut progress.item)?) * SECOND + progress.within;
        let rate = u64::from(self.rate.get());
        progress.within = scaled % rate;
        Some(Piece::edge(scaled / rate))
    }

    pub(super) fn extent(&self) -> Extent {
        let in_samples: Extent = self.lengths().map(Extent::pulse).sum();
        let t_states = (in_samples * SECOND).t_states / u64::from(self.rate.get());
        Extent { t_states, ..in_samples }
    }
}

/// Makes blocks of a long recording, ending one at each silence.
pub struct Reel {
    blocks: Vec<Block>,
    current: Recording,
    starts_high: bool,
    next_high: bool,
}

/// A click or a rustle is not worth a block of its own.
const SHORTEST_BLOCK: usize = 256;
const SILENCES_PER_SECOND: u32 = 4;

impl Reel {
    pub fn new(rate: NonZeroU32, starts_high: bool) -> Self {
        let current = Recording::new(rate);
        Self { blocks: Vec::new(), current, starts_high, next_high: starts_high }
    }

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
        let empty = Recording::new(self.current.rate);
        let mut recording = std::mem::replace(&mut self.current, empty);
        recording.packed.shrink_to_fit();
        self.blocks.push(Block::starting_at(self.starts_high, Wave::Recording(recording)));
        self.starts_high = self.next_high;
    }
}
