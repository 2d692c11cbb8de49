//! Finds the blocks of bytes on a tape. Where the tape has only pulses, it listens to them for
//! the ROM's scheme.

use std::borrow::Cow;
use std::ops::Range;

use super::cursor::Cursor;
use super::{Block, Tape, Wave};

/// Lengths of whole waves, of two pulses each. Recordings are often lopsided.
const PILOT_WAVE: Range<u64> = 3_800..5_200;
/// These two are in hundredths of the pilot's wave, so that the deck's speed does not matter.
const BIT_WAVE: Range<u64> = 20..90;
const SHORTEST_ONE: u64 = 59;
const LONGEST_SYNC_PULSE: u64 = 1_100;
const LONGEST_BIT_PULSE: u64 = 2_700;
const SHORTEST_PILOT: u64 = 256;
/// Passing over this many bytes of a block is as much work as listening to a pulse.
const BYTES_TO_A_PULSE: u64 = 8;

#[derive(Debug)]
pub struct Record<'a> {
    /// The number of the tape's block in which it starts.
    pub block: usize,
    pub bytes: Cow<'a, [u8]>,
}

pub struct Records<'a> {
    tape: &'a Tape,
    cursor: Cursor,
    pulses_left: u64,
    /// The level on the lead, and how long it has been there.
    level: (bool, u64),
    ear: Ear,
    block: usize,
}

impl<'a> Records<'a> {
    pub(super) fn new(tape: &'a Tape, cursor: Cursor, pulse_limit: u64) -> Self {
        let (level, ear) = ((false, 0), Ear::default());
        Self { tape, cursor, pulses_left: pulse_limit, level, ear, block: 0 }
    }

    /// Whether it gave up before the end of the tape.
    pub fn was_cut_short(&self) -> bool {
        self.pulses_left == 0
    }

    fn hear(&mut self, t_states: u64) -> Option<Record<'a>> {
        if self.ear.bytes.is_empty() {
            self.block = self.cursor.block();
        }
        let bytes = self.ear.hear(t_states).filter(|bytes| !bytes.is_empty())?;
        Some(Record { block: self.block, bytes: bytes.into() })
    }

    /// Ends whatever is being heard, as a silence would.
    fn flush(&mut self) -> Option<Record<'a>> {
        let (_, length) = std::mem::take(&mut self.level);
        self.hear(length).or_else(|| self.hear(u32::MAX.into()))
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        loop {
            self.pulses_left = self.pulses_left.checked_sub(1)?;
            if let Some(data) = self.cursor.data(self.tape) {
                if let Some(record) = self.flush() {
                    return Some(record);
                }
                let (block, is_whole) = (self.cursor.block(), self.cursor.is_at_start_of(data));
                self.cursor.skip_to_bit(data, data.bits());
                self.cursor.next(self.tape);
                self.pulses_left =
                    self.pulses_left.saturating_sub(data.bytes.len() as u64 / BYTES_TO_A_PULSE);
                if is_whole && !data.bytes.is_empty() {
                    return Some(Record { block, bytes: data.bytes[..].into() });
                }
                continue;
            }
            let Some(pulse) = self.cursor.next(self.tape) else { return self.flush() };
            if let Some(Wave::Samples(samples)) =
                self.tape.blocks.get(self.cursor.block()).and_then(Block::wave)
            {
                let bytes_read = pulse.t_states / u64::from(samples.t_states.max(1)) / 8;
                self.pulses_left = self.pulses_left.saturating_sub(bytes_read / BYTES_TO_A_PULSE);
            }
            if pulse.high == self.level.0 {
                self.level.1 = self.level.1.saturating_add(pulse.t_states);
            } else {
                let (_, length) = std::mem::replace(&mut self.level, (pulse.high, pulse.t_states));
                if let Some(record) = self.hear(length) {
                    return Some(record);
                }
            }
        }
    }
}

#[derive(Default)]
struct Ear {
    previous: u64,
    pilot_pulses: u64,
    pilot_time: u64,
    /// Counted from the first sync pulse.
    data_pulses: usize,
    byte: u8,
    bytes: Vec<u8>,
}

impl Ear {
    /// Takes the time between two edges. Returns the bytes of a block that this has ended.
    fn hear(&mut self, t_states: u64) -> Option<Vec<u8>> {
        let first = std::mem::replace(&mut self.previous, t_states);
        if self.data_pulses == 0 {
            if self.pilot_pulses >= SHORTEST_PILOT && t_states <= LONGEST_SYNC_PULSE {
                self.data_pulses = 1;
            } else if PILOT_WAVE.contains(&first.saturating_add(t_states)) {
                (self.pilot_pulses, self.pilot_time) =
                    (self.pilot_pulses + 1, self.pilot_time + t_states);
            } else {
                (self.pilot_pulses, self.pilot_time) = (0, 0);
            }
            return None;
        }
        self.data_pulses += 1;
        let has_gone_quiet = t_states > LONGEST_BIT_PULSE;
        let mut is_over = has_gone_quiet;
        if self.data_pulses > 2 && self.data_pulses.is_multiple_of(2) {
            // The last bit may have no edge to end it.
            let wave = first + if has_gone_quiet { first } else { t_states };
            let wave = 100 * wave * self.pilot_pulses / (2 * self.pilot_time);
            if BIT_WAVE.contains(&wave) {
                self.byte = self.byte << 1 | u8::from(wave >= SHORTEST_ONE);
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
