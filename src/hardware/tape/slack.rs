//! Works out how long a tape can play with no loader listening, before anything is lost.
//!
//! A loader has to hear the pilot tone that comes before its data. It can safely miss silence,
//! stray pulses, the rest of a block that it does not want, and the start of a long pilot tone. All
//! of this is judged from the signal, because a file may divide the same signal into blocks in any
//! way.
//!
//! Each function takes `levels`: the times between the edges to come, in T-states.

use super::pulse::{MILLISECOND, SECOND};

/// The time with no edge, in T-states, from which the signal counts as silence.
const SILENCE: u64 = 100 * MILLISECOND;
/// The fewest pulses of one pitch that count as a tone. It is low because the Speedlock loader's
/// pilot has a click after every 200 or so.
const SHORTEST_TONE: u32 = 128;
/// The length from which a cycle (two pulses) is lower in pitch than the ROM's bits, and so is not
/// data.
const LOW_CYCLE: u64 = 3_800;
/// The tolerance on a tone's pitch. Its cycles differ by at most one part in this many, even on a
/// sampled tape.
const TONE_TOLERANCE: u64 = 8;
/// How many T-states of pilot tone the ROM's loader needs, with a margin. The ROM waits for about one
/// second after the first edge, and then counts 256 cycles.
const PILOT_NEEDED: u64 = 1500 * MILLISECOND;
/// The ROM's wait after the first edge, with a margin. Many other loaders copy that wait.
const LOADER_WAIT: u64 = 1500 * MILLISECOND;
/// How far ahead the search for a pilot tone goes, in T-states.
const HORIZON: u64 = 40 * SECOND;
/// How far ahead the search for a pilot tone goes, in pulses.
pub const PULSE_LIMIT: usize = 1 << 18;

/// A run of pulses of one pitch. Its start is in T-states from the tape head.
#[derive(Default)]
struct Tone {
    start: u64,
    cycle: u64,
    pulses: u32,
    follows_silence: bool,
}

impl Tone {
    fn is_pilot(&self) -> bool {
        self.pulses >= SHORTEST_TONE && (self.cycle >= LOW_CYCLE || self.follows_silence)
    }

    /// The latest time at which a loader could start reading and still lock on to this tone, if the
    /// tone lasts until `end`. Both times are in T-states from the tape head.
    fn last_chance(&self, end: u64) -> u64 {
        let length = end - self.start;
        self.start + length.saturating_sub(PILOT_NEEDED).max(length / 4)
    }
}

/// For how many T-states the tape can play with no loader listening.
pub fn time_to_spare(levels: impl Iterator<Item = u64>, is_quiet: bool) -> u64 {
    last_chance_at_next_pilot(levels).clamp(least_time_to_spare(is_quiet), HORIZON)
}

/// The least that `time_to_spare` can give. A loader that has just seen an edge may be pausing on
/// purpose, as the ROM's does.
pub fn least_time_to_spare(is_quiet: bool) -> u64 {
    if is_quiet { 0 } else { LOADER_WAIT }
}

/// Whether a silence, or the end of the tape, comes within the next few edges.
pub fn is_quiet(levels: impl Iterator<Item = u64>) -> bool {
    const CLOSING_LEVELS: usize = 4;
    let levels: Vec<u64> = levels.take(CLOSING_LEVELS).collect();
    levels.len() < CLOSING_LEVELS || levels.iter().any(|&length| length >= SILENCE)
}

fn last_chance_at_next_pilot(levels: impl Iterator<Item = u64>) -> u64 {
    let mut tone = Tone::default();
    let mut time = 0u64;
    let mut previous = 0u64;
    let mut silence_end = None;
    for length in levels {
        let cycle = length.saturating_add(std::mem::replace(&mut previous, length));
        if length < SILENCE && cycle.abs_diff(tone.cycle) <= tone.cycle / TONE_TOLERANCE {
            tone.pulses += 1;
        } else if tone.is_pilot() {
            break;
        } else {
            let follows_silence = silence_end.is_some_and(|end| time - end < SILENCE);
            tone = Tone { start: time, cycle, pulses: 0, follows_silence };
        }
        time = time.saturating_add(length);
        if time >= HORIZON {
            break;
        } else if length >= SILENCE {
            silence_end = Some(time);
        }
    }
    if tone.is_pilot() { tone.last_chance(time) } else { time }
}
