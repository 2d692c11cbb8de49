//! A place on a tape, and the pulse that is there. The timings are those of the ROM's SAVE.

use super::{Block, Tape};

const PILOT_PULSE: u32 = 2168;
const SYNC_PULSES: [u32; 2] = [667, 735];
const ZERO_PULSE: u32 = 855;
const ONE_PULSE: u32 = 1710;
const HEADER_PILOT_PULSES: usize = 8063;
const DATA_PILOT_PULSES: usize = 3223;
const PULSES_PER_BYTE: usize = 16;
/// The last bit needs an edge to end it, so the level turns once more, for a millisecond.
const CLOSING_PULSE: u32 = 3_500;
/// With the closing pulse, a second.
const SILENCE: u32 = 3_500_000 - CLOSING_PULSE;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub block: usize,
    pulse: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    pub t_states: u32,
    pub high: bool,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Pilot,
    /// The sync pulses and the bytes.
    Data,
    /// The closing pulse and the silence.
    Gap,
}

impl Cursor {
    /// Where byte number `byte` of a block starts; one past the last byte is the gap.
    pub fn at_byte(tape: &Tape, block: usize, byte: usize) -> Self {
        let lead_in = pilot_pulses(&tape.blocks[block]) + SYNC_PULSES.len();
        Self { block, pulse: lead_in + byte * PULSES_PER_BYTE }
    }

    /// The pulse under the cursor, or nothing at the end of the tape.
    pub fn pulse(self, tape: &Tape) -> Option<Pulse> {
        let block = tape.blocks.get(self.block)?;
        let high = self.pulse % 2 == 1;
        let Some(after_pilot) = self.pulse.checked_sub(pilot_pulses(block)) else {
            return Some(Pulse { t_states: PILOT_PULSE, high, part: Part::Pilot });
        };
        let Some(in_data) = after_pilot.checked_sub(SYNC_PULSES.len()) else {
            return Some(Pulse { t_states: SYNC_PULSES[after_pilot], high, part: Part::Data });
        };
        let in_byte = in_data % PULSES_PER_BYTE;
        let (t_states, part) = match block.bytes.get(in_data / PULSES_PER_BYTE) {
            Some(byte) if byte << (in_byte / 2) & 0x80 != 0 => (ONE_PULSE, Part::Data),
            Some(_) => (ZERO_PULSE, Part::Data),
            None if in_byte == 0 => (CLOSING_PULSE, Part::Gap),
            None => (SILENCE, Part::Gap),
        };
        Some(Pulse { t_states, high, part })
    }

    pub fn next(self, tape: &Tape) -> Self {
        if self.block < tape.blocks.len() && self.pulse <= self.gap(tape).pulse {
            Self { pulse: self.pulse + 1, ..self }
        } else {
            Self { block: tape.blocks.len().min(self.block + 1), pulse: 0 }
        }
    }

    /// How many of the tape's bytes lie before the cursor.
    pub fn bytes_passed(self, tape: &Tape) -> usize {
        let whole: usize = tape.blocks[..self.block].iter().map(|block| block.bytes.len()).sum();
        if self.block == tape.blocks.len() {
            return whole;
        }
        let first_byte = Self::at_byte(tape, self.block, 0);
        whole + self.pulse.saturating_sub(first_byte.pulse) / PULSES_PER_BYTE
    }

    fn gap(self, tape: &Tape) -> Self {
        Self::at_byte(tape, self.block, tape.blocks[self.block].bytes.len())
    }
}

fn pilot_pulses(block: &Block) -> usize {
    match block.bytes.first() {
        Some(0x00..=0x7F) => HEADER_PILOT_PULSES,
        _ => DATA_PILOT_PULSES,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pulses(blocks: &[&[u8]]) -> Vec<Pulse> {
        let blocks = blocks.iter().map(|bytes| Block { bytes: bytes.to_vec() }).collect();
        let tape = Tape { blocks };
        std::iter::successors(Some(Cursor::default()), |cursor| Some(cursor.next(&tape)))
            .map_while(|cursor| cursor.pulse(&tape))
            .collect()
    }

    #[test]
    fn a_block_has_the_timings_of_the_tzx_specification() {
        let lengths: Vec<u32> = pulses(&[&[0xA0]]).iter().map(|pulse| pulse.t_states).collect();
        let mut expected = vec![2168; 3223];
        expected.extend([667, 735, 1710, 1710, 855, 855, 1710, 1710]);
        expected.extend([855; 10]);
        expected.extend([3_500, 3_496_500]);
        assert_eq!(lengths, expected);
    }

    #[test]
    fn a_header_has_the_longer_pilot() {
        let pilot = pulses(&[&[0x00]]).iter().filter(|pulse| pulse.part == Part::Pilot).count();
        assert_eq!(pilot, 8063);
    }

    #[test]
    fn each_block_starts_low_closes_its_last_bit_and_ends_low() {
        let pulses = pulses(&[&[0x00, 0x12], &[0xFF]]);
        let blocks: Vec<_> = pulses.split_inclusive(|pulse| pulse.t_states == SILENCE).collect();
        assert_eq!(blocks.len(), 2);
        for block in blocks {
            assert!(!block[0].high && !block[block.len() - 1].high);
            assert!(block.windows(2).all(|pair| pair[0].high != pair[1].high));
        }
    }
}
