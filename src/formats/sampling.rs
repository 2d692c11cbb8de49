//! Samples a tape's signal, for writing CSW and WAV files.

use std::num::NonZeroU32;

use crate::hardware::tape::{SECOND, Tape};

pub const RATE: NonZeroU32 = NonZeroU32::new(44_100).unwrap();

/// The signal as runs of one level: whether each is high, and how many samples it lasts. Each edge
/// is moved to the nearest sample.
pub fn level_runs(tape: &Tape) -> impl Iterator<Item = (bool, u64)> {
    let mut time = 0;
    let mut sample = 0;
    let sampled = tape.pulses().map(move |pulse| {
        time += pulse.t_states;
        let end = (time * u64::from(RATE.get()) + SECOND / 2) / SECOND;
        (pulse.high, end - std::mem::replace(&mut sample, end))
    });
    let mut sampled = sampled.filter(|&(_, samples)| samples > 0).peekable();
    std::iter::from_fn(move || {
        let (high, mut samples) = sampled.next()?;
        while let Some((_, more)) = sampled.next_if(|&(next_high, _)| next_high == high) {
            samples += more;
        }
        Some((high, samples))
    })
}
