//! Waves that were sampled from a real cassette, as one bit a sample or as a length for each pulse.

use std::num::NonZeroU32;

use super::pulse::{Extent, Progress, RelativePulse, SECOND, Start};

/// The most samples that are returned as one pulse. A longer run of equal samples is split, so that
/// each call to `Samples::next` is quick.
const LONGEST_PULSE: usize = 1 << 16;

/// A wave as one bit for each sample, which TZX calls a direct recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Samples {
    /// The duration of one sample, in T-states.
    pub t_states: u16,
    /// The samples, top bit first. A set bit is a high level.
    pub bytes: Vec<u8>,
    /// How many low bits of the last byte are not samples, from 0 to 7.
    pub unused_bits: u8,
}

impl Samples {
    pub fn count(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.unused_bits.into())
    }

    pub(super) fn next(&self, progress: &mut Progress) -> Option<RelativePulse> {
        let level = |offset: usize| self.bytes[offset / 8] << (offset % 8) & 0x80 != 0;
        let first = Some(progress.item).filter(|&at| at < self.count() && self.t_states > 0)?;
        let high = level(first);
        let limit = self.count().min(first + LONGEST_PULSE);
        let whole_byte = if high { 0xFF } else { 0 };
        let mut end = first;
        while end < limit && level(end) == high {
            end += if self.bytes[end / 8] == whole_byte { 8 - end % 8 } else { 1 };
        }
        let length = end.min(limit) - first;
        progress.item += length;
        Some(RelativePulse {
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

/// A wave as the length of each pulse, counted in samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PulseLengths {
    /// Samples per second.
    pub rate: NonZeroU32,
    /// The lengths as a CSW file packs them: each is one byte, or a zero and then four bytes.
    pub packed: Vec<u8>,
}

impl PulseLengths {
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
        let mut offset = 0;
        std::iter::from_fn(move || self.take(&mut offset))
    }

    /// Reads the length at `offset` in the packed bytes, and moves `offset` past it.
    fn take(&self, offset: &mut usize) -> Option<u32> {
        let (samples, size) = match *self.packed.get(*offset..)? {
            [0, ref rest @ ..] => (u32::from_le_bytes(*rest.first_chunk()?), 5),
            [short, ..] => (short.into(), 1),
            [] => return None,
        };
        *offset += size;
        Some(samples)
    }

    /// Returns the next pulse. `progress.within` carries the fraction of a T-state that is left
    /// over, so that rounding errors do not add up.
    pub(super) fn next(&self, progress: &mut Progress) -> Option<RelativePulse> {
        let scaled = u64::from(self.take(&mut progress.item)?) * SECOND + progress.within;
        let rate = u64::from(self.rate.get());
        progress.within = scaled % rate;
        Some(RelativePulse::edge(scaled / rate))
    }

    pub(super) fn extent(&self) -> Extent {
        let in_samples: Extent = self.lengths().map(Extent::pulse).sum();
        let t_states = (in_samples * SECOND).t_states / u64::from(self.rate.get());
        Extent { t_states, ..in_samples }
    }
}
