//! A tape's signal in whole samples, for the formats that store sound.

use std::num::NonZeroU32;

use crate::tape::{SECOND, Tape};

pub const RATE: NonZeroU32 = NonZeroU32::new(44_100).unwrap();

/// Each level in turn, and the samples that it lasts. Edges go to the nearest sample.
pub fn stretches(tape: &Tape) -> impl Iterator<Item = (bool, u64)> {
    let (mut time, mut sample) = (0, 0);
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
