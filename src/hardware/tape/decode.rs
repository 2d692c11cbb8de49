//! Finds the blocks of bytes on a tape, however the tape stores them.
//!
//! A data block gives its bytes directly. Any other sound, such as a sampled tape, is played and
//! decoded as the ROM would decode it: a pilot tone, two sync pulses, and then bits (see `data`).

use std::borrow::Cow;
use std::ops::Range;

use super::block::Block;
use super::cursor::Cursor;
use super::wave::Wave;

/// The length of one cycle of a pilot tone, in T-states. A cycle is two pulses. Cycles are measured
/// because a real tape often has high and low pulses of unequal length.
const PILOT_CYCLE: Range<u64> = 3_800..5_200;
/// The length of a bit's cycle, as a percentage of the pilot's. Being relative, it allows for a
/// cassette that ran fast or slow.
const BIT_CYCLE: Range<u64> = 20..90;
/// The length from which a bit's cycle is a 1, as a percentage of the pilot's.
const SHORTEST_ONE: u64 = 59;
const LONGEST_SYNC_PULSE: u64 = 1_100;
const LONGEST_BIT_PULSE: u64 = 2_700;
/// The fewest pulses that count as a pilot tone.
const SHORTEST_PILOT: u64 = 256;
/// The cost of skipping stored bytes during a search: skipping this many bytes uses as much of the
/// search's pulse limit as decoding one pulse.
const BYTES_PER_PULSE: u64 = 8;

/// A block of bytes that was found on a tape: usually a flag, the data and a parity byte.
#[derive(Debug)]
pub struct DecodedBlock<'a> {
    /// The index of the tape's block in which these bytes start.
    pub block: usize,
    pub bytes: Cow<'a, [u8]>,
}

/// An iterator over the blocks of bytes on a tape, in playing order. It gives up after a set number
/// of pulses, since a tape can loop for ever.
pub struct Decoder<'a> {
    blocks: &'a [Block],
    cursor: Cursor,
    pulses_left: u64,
    /// Whether the signal is high, and how many T-states it has been at that level.
    level: (bool, u64),
    bits: BitDecoder,
    /// The block in which the bytes now being decoded started.
    block: usize,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(blocks: &'a [Block], cursor: Cursor, pulse_limit: u64) -> Self {
        let level = (false, 0);
        let bits = BitDecoder::default();
        Self { blocks, cursor, pulses_left: pulse_limit, level, bits, block: 0 }
    }

    /// Whether the search reached its limit of pulses before the end of the tape.
    pub fn was_cut_short(&self) -> bool {
        self.pulses_left == 0
    }

    /// Passes the T-states between two edges to the bit decoder. Returns a block of bytes if this
    /// pulse completes one.
    fn push_pulse(&mut self, t_states: u64) -> Option<DecodedBlock<'a>> {
        if self.bits.bytes.is_empty() {
            self.block = self.cursor.block();
        }
        let bytes = self.bits.push_pulse(t_states).filter(|bytes| !bytes.is_empty())?;
        Some(DecodedBlock { block: self.block, bytes: bytes.into() })
    }

    /// Ends the block that is being decoded, as a silence would.
    fn flush(&mut self) -> Option<DecodedBlock<'a>> {
        let (_, length) = std::mem::take(&mut self.level);
        self.push_pulse(length).or_else(|| self.push_pulse(u32::MAX.into()))
    }
}

impl<'a> Iterator for Decoder<'a> {
    type Item = DecodedBlock<'a>;

    fn next(&mut self) -> Option<DecodedBlock<'a>> {
        loop {
            self.pulses_left = self.pulses_left.checked_sub(1)?;
            if let Some(data) = self.cursor.data(self.blocks) {
                if let Some(decoded) = self.flush() {
                    return Some(decoded);
                }
                let block = self.cursor.block();
                let is_whole = self.cursor.is_at_start_of(data);
                self.cursor.skip_to_bit(data, data.bits());
                self.cursor.next(self.blocks);
                self.pulses_left =
                    self.pulses_left.saturating_sub(data.bytes.len() as u64 / BYTES_PER_PULSE);
                if is_whole && !data.bytes.is_empty() {
                    return Some(DecodedBlock { block, bytes: data.bytes[..].into() });
                }
                continue;
            }
            let Some(pulse) = self.cursor.next(self.blocks) else { return self.flush() };
            if let Some(Wave::Samples(samples)) =
                self.blocks.get(self.cursor.block()).and_then(Block::wave)
            {
                let bytes_read = pulse.t_states / u64::from(samples.t_states.max(1)) / 8;
                self.pulses_left = self.pulses_left.saturating_sub(bytes_read / BYTES_PER_PULSE);
            }
            if pulse.high == self.level.0 {
                self.level.1 = self.level.1.saturating_add(pulse.t_states);
            } else {
                let (_, length) = std::mem::replace(&mut self.level, (pulse.high, pulse.t_states));
                if let Some(decoded) = self.push_pulse(length) {
                    return Some(decoded);
                }
            }
        }
    }
}

/// Turns the times between edges into bytes.
#[derive(Default)]
struct BitDecoder {
    previous: u64,
    pilot_pulses: u64,
    pilot_time: u64,
    /// The pulses since the pilot tone ended, including the two sync pulses.
    data_pulses: usize,
    byte: u8,
    bytes: Vec<u8>,
}

impl BitDecoder {
    /// Takes the time between two edges. If that ends a block, returns the block's bytes.
    fn push_pulse(&mut self, t_states: u64) -> Option<Vec<u8>> {
        let first = std::mem::replace(&mut self.previous, t_states);
        if self.data_pulses == 0 {
            if self.pilot_pulses >= SHORTEST_PILOT && t_states <= LONGEST_SYNC_PULSE {
                self.data_pulses = 1;
            } else if PILOT_CYCLE.contains(&first.saturating_add(t_states)) {
                self.pilot_pulses += 1;
                self.pilot_time += t_states;
            } else {
                self.pilot_pulses = 0;
                self.pilot_time = 0;
            }
            return None;
        }
        self.data_pulses += 1;
        let has_gone_quiet = t_states > LONGEST_BIT_PULSE;
        let mut is_over = has_gone_quiet;
        if self.data_pulses > 2 && self.data_pulses.is_multiple_of(2) {
            // The block's last pulse may run into silence with no edge to end it. In that case,
            // assume that it is as long as the bit's first pulse.
            let cycle = first + if has_gone_quiet { first } else { t_states };
            let cycle = 100 * cycle * self.pilot_pulses / (2 * self.pilot_time);
            if BIT_CYCLE.contains(&cycle) {
                self.byte = self.byte << 1 | u8::from(cycle >= SHORTEST_ONE);
                if self.data_pulses % 16 == 2 {
                    self.bytes.push(self.byte);
                }
            } else {
                is_over = true;
            }
        }
        is_over.then(|| std::mem::take(self).bytes)
    }
}
