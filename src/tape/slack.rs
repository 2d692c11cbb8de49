//! How long a tape can play to nobody before something is lost.
//!
//! A loader has to hear the pilot tone that comes before its data. Silence can go by unheard, and
//! so can stray pulses, the rest of some data, and the start of a long pilot. All of this is judged
//! from the signal, because a file may cut the same signal into blocks in any way.

use super::{Deck, MILLISECOND, SECOND};

/// A level that lasts this long is silence.
const SILENCE: u64 = 100 * MILLISECOND;
/// Pulses of one pitch that make a tone. Speedlock's pilot has a click after every 200 or so.
const SHORTEST_TONE: u32 = 128;
/// A wave is two pulses. One this long is lower in pitch than the ROM's bits, so it is not data.
const LOW_WAVE: u64 = 3_800;
/// The waves of a tone differ by less than this fraction, even in a recording.
const TONE_TOLERANCE: u64 = 8;
/// How much of a pilot the ROM needs, with a margin. It looks away for a second, and then counts
/// 256 waves.
const PILOT_NEEDED: u64 = 1500 * MILLISECOND;
/// The ROM's second of looking away, with a margin. Many loaders copy it.
const LOOKING_AWAY: u64 = 1500 * MILLISECOND;
/// How far ahead we look, in time and in pulses.
const HORIZON: u64 = 40 * SECOND;
const PULSE_LIMIT: usize = 1 << 18;

/// A run of pulses of one pitch. Times count from the tape's head.
#[derive(Default)]
struct Tone {
    start: u64,
    wave: u64,
    pulses: u32,
    follows_silence: bool,
}

impl Tone {
    fn is_pilot(&self) -> bool {
        self.pulses >= SHORTEST_TONE && (self.wave >= LOW_WAVE || self.follows_silence)
    }

    /// The latest time at which a loader could start listening, if the tone lasts until `end`.
    fn last_chance(&self, end: u64) -> u64 {
        let length = end - self.start;
        self.start + length.saturating_sub(PILOT_NEEDED).max(length / 4)
    }
}

impl Deck {
    /// The T-states for which the tape can play unheard from here.
    pub fn slack(&self) -> u64 {
        // A loader that has just heard a sound may be looking away on purpose.
        let least = if self.is_quiet() { 0 } else { LOOKING_AWAY };
        self.last_chance_at_next_pilot().clamp(least, HORIZON)
    }

    /// Whether the head is in silence, or at the few edges that close a sound.
    pub fn is_quiet(&self) -> bool {
        const CLOSING_LEVELS: usize = 4;
        let levels: Vec<u64> = self.levels_to_come(PULSE_LIMIT).take(CLOSING_LEVELS).collect();
        levels.len() < CLOSING_LEVELS || levels.iter().any(|&length| length >= SILENCE)
    }

    fn last_chance_at_next_pilot(&self) -> u64 {
        let (mut tone, mut time, mut previous) = (Tone::default(), 0u64, 0u64);
        let mut silence_end = None;
        for length in self.levels_to_come(PULSE_LIMIT) {
            let wave = length.saturating_add(std::mem::replace(&mut previous, length));
            if length < SILENCE && wave.abs_diff(tone.wave) <= tone.wave / TONE_TOLERANCE {
                tone.pulses += 1;
            } else if tone.is_pilot() {
                break;
            } else {
                let follows_silence = silence_end.is_some_and(|end| time - end < SILENCE);
                tone = Tone { start: time, wave, pulses: 0, follows_silence };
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
}
