//! Listens to the Spectrum's output, and picks out what a program saves with a routine of its own.
//!
//! One signal goes to both the speaker and the tape recorder, so a save has to be told from music by
//! its shape. A save is a long pilot tone that is followed, with no gap, by pulses of just two
//! lengths, which alternate within a few bits. Music has many lengths, or holds each for longer.

use std::sync::Arc;

use super::block::{Block, USUAL_PAUSE_MS};
use super::data::{Data, Timing};
use super::pulse::Run;
use super::wave::Wave;

/// The fewest pulses that count as a pilot tone. `SHORTEST_PILOT_PULSE` is the minimum length of each
/// of those pulses, in T-states.
const SHORTEST_PILOT: u32 = 400;
const SHORTEST_PILOT_PULSE: u32 = 400;
/// The shortest average pulse length that any save routine uses, in T-states.
const SHORTEST_AVERAGE_PULSE: u32 = 150;
/// The longest time between two edges, in T-states, that counts as a pulse. A longer time is a
/// silence, and ends the block.
const LONGEST_PULSE: u32 = 10_000;
const SYNC_PULSES: usize = 2;
const PULSES_IN_A_BYTE: usize = 16;
/// The fewest pulses of data in a block.
const SHORTEST_DATA: usize = 2 * PULSES_IN_A_BYTE;
/// The pulses are held in chunks of this many, which copies of the recorder share.
const CHUNK_LENGTH: usize = 4096;
/// The most chunks of pulses in one recorded block. A longer block would hold more than all of a
/// 128K's memory, and so is not a save.
const MAX_CHUNKS: usize = 600;
/// The tolerance for stray pulses in saved data: one pulse in this many may match neither the 0 bit's
/// length nor the 1 bit's, as can happen between bytes.
const STRAYS_ONE_IN: usize = 7;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recorder {
    /// The T-state of the last edge, relative to the start of the next frame, and so usually
    /// negative. `None` during silence.
    last_edge: Option<i64>,
    pilot: Pilot,
    /// The lengths of the pulses that have followed the pilot tone.
    full_chunks: Vec<Arc<[u16]>>,
    chunk: Vec<u16>,
}

/// A run of pulses that are all about as long as the first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Pilot {
    first: u32,
    count: u32,
    t_states: u64,
}

impl Pilot {
    fn is_long_enough(self) -> bool {
        self.count >= SHORTEST_PILOT && self.first >= SHORTEST_PILOT_PULSE
    }

    fn run(self) -> Run {
        let t_states = (self.t_states / u64::from(self.count)) as u32;
        Run { t_states, count: self.count.try_into().unwrap_or(u16::MAX) }
    }
}

impl Recorder {
    /// Processes one frame of `length` T-states, given the T-state of each edge in the machine's
    /// output. Returns any saved blocks that ended during the frame.
    pub fn add_frame(&mut self, edges: impl Iterator<Item = u32>, length: u32) -> Vec<Block> {
        let mut blocks = Vec::new();
        for edge in edges.map(i64::from) {
            if let Some(last_edge) = self.last_edge {
                match u32::try_from(edge - last_edge) {
                    Ok(pulse @ ..=LONGEST_PULSE) => self.add_pulse(pulse),
                    _ => blocks.extend(self.end_block()),
                }
            }
            self.last_edge = Some(edge);
        }
        self.last_edge = self.last_edge.map(|edge| edge - i64::from(length));
        if self.last_edge.is_some_and(|edge| -edge > LONGEST_PULSE.into()) {
            blocks.extend(self.end_block());
        }
        blocks
    }

    /// Whether a frame of `length` T-states can be ignored, because it has too many edges to be the
    /// start of a save. Music with several voices has such frames, and they are slow to examine.
    pub fn can_ignore(&self, edge_count: usize, length: u32) -> bool {
        !self.pilot.is_long_enough() && edge_count > (length / SHORTEST_AVERAGE_PULSE) as usize
    }

    fn has_data(&self) -> bool {
        !self.chunk.is_empty()
    }

    fn add_pulse(&mut self, t_states: u32) {
        if !self.has_data() && is_near(t_states, self.pilot.first) {
            self.pilot.count = self.pilot.count.saturating_add(1);
            self.pilot.t_states += u64::from(t_states);
        } else if !self.pilot.is_long_enough() {
            self.pilot = Pilot { first: t_states, count: 1, t_states: t_states.into() };
        } else if self.chunk.len() < CHUNK_LENGTH {
            self.chunk.push(t_states as u16);
        } else if self.full_chunks.len() < MAX_CHUNKS && self.may_be_data(&self.chunk) {
            let full = std::mem::replace(&mut self.chunk, vec![t_states as u16]);
            self.full_chunks.push(full.into());
        } else {
            *self = Self::default();
        }
    }

    /// Whether nearly all of the pulses have one of two lengths, or belong to another pilot tone.
    fn may_be_data(&self, pulses: &[u16]) -> bool {
        let lengths = commonest_lengths(pulses, self.pilot.first);
        let is_stray = |&&pulse: &&u16| {
            !lengths.iter().chain([&self.pilot.first]).any(|&length| is_near(pulse.into(), length))
        };
        pulses.iter().filter(is_stray).count() <= pulses.len() / STRAYS_ONE_IN
    }

    /// Resets the recorder, and returns the pulses recorded so far as a tape block. Returns `None` if
    /// the pulses do not look like saved data.
    fn end_block(&mut self) -> Option<Block> {
        let heard = std::mem::take(self);
        let pulses = [&heard.full_chunks.concat()[..], &heard.chunk].concat();
        let (sync, data) = pulses.split_first_chunk::<SYNC_PULSES>()?;
        if data.len() < SHORTEST_DATA || !heard.may_be_data(data) {
            return None;
        }
        let lengths = commonest_lengths(data, heard.pilot.first);
        let [zero, one] = lengths.try_into().ok()?;
        if !(7 * zero..=18 * zero).contains(&(5 * one)) || !changes_quickly(data, [zero, one]) {
            return None;
        }
        let pilot = heard.pilot.run();
        let timing = Timing { lead_in: Some((pilot, *sync)), bits: [zero as u16, one as u16] };
        let wave = match decode(data, [zero, one]) {
            Some(bytes) => {
                let data = Data { timing, bytes, unused_bits: 0 };
                if data.suits_rom_after(0) {
                    return Some(Block::standard(data.bytes));
                }
                Wave::Data(data)
            }
            None => {
                let single = |&pulse: &u16| Run { t_states: pulse.into(), count: 1 };
                Wave::Runs([pilot].into_iter().chain(pulses.iter().map(single)).collect())
            }
        };
        Some(Block::sound(wave, USUAL_PAUSE_MS))
    }
}

fn is_near(t_states: u32, length: u32) -> bool {
    t_states.abs_diff(length) <= length / 6
}

/// The one or two lengths that most pulses have, the shorter first. Long runs of pulses that have
/// the pilot's length are passed over, since they start another block.
fn commonest_lengths(pulses: &[u16], pilot: u32) -> Vec<u32> {
    let is_pilot = |pulse: u16| is_near(pulse.into(), pilot);
    let runs = pulses.chunk_by(|&one, &other| is_pilot(one) == is_pilot(other));
    let runs = runs.filter(|run| run.len() < SHORTEST_PILOT as usize || !is_pilot(run[0]));
    let mut rest: Vec<u32> = runs.flatten().map(|&pulse| pulse.into()).collect();
    rest.sort_unstable();
    let mut lengths = Vec::new();
    while lengths.len() < 2 && !rest.is_empty() {
        let median = rest[rest.len() / 2];
        rest.retain(|&pulse| !is_near(pulse, median));
        lengths.push(median);
    }
    lengths.sort_unstable();
    lengths
}

/// The bit that a pulse stands for, if it has one of the two lengths.
fn bit(pulse: u16, lengths: [u32; 2]) -> Option<u8> {
    (0..).zip(lengths).find(|&(_, length)| is_near(pulse.into(), length)).map(|(bit, _)| bit)
}

/// Whether the pulses include a run of equal lengths that is between one bit and two bytes long.
/// Saved data has such short runs, but each note of a tune lasts longer.
fn changes_quickly(pulses: &[u16], lengths: [u32; 2]) -> bool {
    let bits: Vec<u8> = pulses.iter().filter_map(|&pulse| bit(pulse, lengths)).collect();
    let mut runs = bits.chunk_by(PartialEq::eq);
    runs.any(|run| (2..=2 * PULSES_IN_A_BYTE).contains(&run.len()))
}

/// The bytes that the pulses spell, if each bit is two equal pulses as in the ROM's own format.
fn decode(pulses: &[u16], lengths: [u32; 2]) -> Option<Vec<u8>> {
    // Allow one pulse too few or too many. The last pulse may have no edge to end it, and the write
    // that restores the border colour may add an edge.
    let pulses = match pulses.len() % PULSES_IN_A_BYTE {
        0 | 15 => pulses,
        1 => &pulses[..pulses.len() - 1],
        _ => return None,
    };
    let pair_as_bit = |pair: &[u16]| {
        let first = bit(pair[0], lengths)?;
        pair.iter().all(|&pulse| bit(pulse, lengths) == Some(first)).then_some(first)
    };
    let byte = |pulses: &[u16]| {
        pulses.chunks(2).try_fold(0, |byte, pair| Some(byte << 1 | pair_as_bit(pair)?))
    };
    pulses.chunks(PULSES_IN_A_BYTE).map(byte).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tape::Tape;

    const FRAME: u32 = 69_888;

    fn record(pulses: impl IntoIterator<Item = u32>) -> Vec<Block> {
        let mut edges = vec![0];
        for pulse in pulses {
            edges.push(edges[edges.len() - 1] + pulse);
        }
        let mut recorder = Recorder::default();
        let frames = 0..edges[edges.len() - 1] / FRAME + 3;
        let heard = frames.flat_map(|frame| {
            let own = edges.iter().filter(|&&edge| edge / FRAME == frame);
            recorder.add_frame(own.map(|edge| edge % FRAME), FRAME)
        });
        heard.collect()
    }

    fn pulses_of(block: &Block) -> Vec<u32> {
        let tape = Tape::new(vec![block.clone()]);
        let pulses = tape.pulses().filter(|pulse| !pulse.is_silence());
        pulses.map(|pulse| pulse.t_states as u32).collect()
    }

    fn signal(pilot: u32, bits: [u32; 2], pulses_to_a_bit: usize, bytes: &[u8]) -> Vec<u32> {
        let mut pulses = [vec![pilot; 3223], vec![667, 735]].concat();
        for (byte, place) in bytes.iter().flat_map(|byte| (0..8).rev().map(move |it| (byte, it))) {
            pulses.extend(vec![bits[usize::from(byte >> place & 1)]; pulses_to_a_bit]);
        }
        pulses
    }

    #[test]
    fn the_roms_timings_give_a_standard_block_even_if_nearly_every_bit_is_zero() {
        let bytes = [&[0xFF][..], &[0; 700], &[0xFF]].concat();
        assert_eq!(record(signal(2168, [855, 1710], 2, &bytes)), [Block::standard(bytes)]);
    }

    #[test]
    fn a_tune_a_sweep_and_noise_are_not_saves() {
        let note = |length: u32| vec![length; 600];
        assert_eq!(record([2000, 1000, 2000, 1000, 500].into_iter().flat_map(note)), []);
        assert_eq!(record(note(2000).into_iter().chain(300..3000)), []);
        let noise = (0..9000).map(|count: u32| 200 + count.wrapping_mul(2_654_435_761) % 3000);
        assert_eq!(record(note(2000).into_iter().chain(noise)), []);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(24))]

        #[test]
        fn a_turbo_save_plays_back_as_the_pulses_that_were_heard(
            zero in 250u32..700,
            pulses_to_a_bit in 1usize..=2,
            data in prop::collection::vec(any::<u8>(), 8..600),
        ) {
            let heard = signal(1900, [zero, 2 * zero], pulses_to_a_bit, &data);
            let blocks = record(heard.clone());
            prop_assert_eq!(blocks.len(), 1);
            prop_assert_eq!(&pulses_of(&blocks[0])[..heard.len()], &heard[..]);
        }
    }

    #[test]
    fn a_crowded_frame_is_ignored_only_before_a_pilot_tone() {
        let mut recorder = Recorder::default();
        assert!(recorder.can_ignore(700, FRAME));
        // The ROM's shortest pulse of data is 855 T-states, and no turbo save is five times as fast.
        assert!(!recorder.can_ignore(FRAME as usize / 171, FRAME));
        for _ in 0..20 {
            recorder.add_frame((0..FRAME).step_by(FRAME as usize / 32), FRAME);
        }
        assert!(!recorder.can_ignore(700, FRAME));
    }
}
