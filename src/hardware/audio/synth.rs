//! Band-limited synthesis: turns a frame's steps into samples, at any sample rate.
//!
//! Each step is filtered by `kernel` and added to a buffer of differences between samples. A
//! running sum of that buffer is the output. So the work depends on the number of steps, and not on
//! the Spectrum's clock rate.

use std::f32::consts::TAU;

use super::Step;
use super::kernel::{self, TAPS};

/// The cutoff of a high-pass filter. As on a real speaker, a steady level fades to silence.
const BASS_CUTOFF_HZ: f32 = 16.0;
/// The level below which the output is rounded to zero. It is far below one step of a 16-bit
/// sample.
const INAUDIBLE: f32 = 1e-7;

pub struct Synth {
    /// The factor by which the output level is multiplied at each sample, to make the high-pass
    /// filter.
    decay: f32,
    /// The fraction of a sample, from 0 to 1, by which the start of the next frame follows a sample
    /// instant.
    phase: f64,
    /// The change of level at each of the samples that are still to be output.
    differences: Vec<f32>,
    level: f32,
    samples: Vec<f32>,
}

impl Synth {
    pub fn new(sample_rate: u32) -> Self {
        Self {
            decay: (-TAU * BASS_CUTOFF_HZ / sample_rate as f32).exp(),
            phase: 0.0,
            differences: Vec::new(),
            level: 0.0,
            samples: Vec::new(),
        }
    }

    /// Renders a frame that lasts `t_states` as `length` samples. A fraction of a sample is carried
    /// over to the next frame, which may have another length.
    pub fn render(&mut self, steps: &[Step], t_states: u32, length: f64) -> &[f32] {
        let samples_per_t_state = length / f64::from(t_states);
        for step in steps {
            let position = self.phase + f64::from(step.time) * samples_per_t_state;
            let first = position as usize;
            self.reserve(first + TAPS);
            let taps = kernel::at(position.fract());
            for (difference, tap) in self.differences[first..].iter_mut().zip(taps) {
                *difference += step.height * tap;
            }
        }

        let end = self.phase + length;
        self.phase = end.fract();
        self.reserve(end as usize);
        self.samples.clear();
        for difference in self.differences.drain(..end as usize) {
            self.level = self.level * self.decay + difference;
            if self.level.abs() < INAUDIBLE {
                self.level = 0.0;
            }
            self.samples.push(self.level);
        }
        &self.samples
    }

    fn reserve(&mut self, length: usize) {
        if self.differences.len() < length {
            self.differences.resize(length, 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::tests::{amplitude, worst_alias};

    const CLOCK: u32 = 3_500_000;
    const FRAME: u32 = 70_000;

    /// Two seconds of a square wave.
    fn square_wave(half_period: u32, rate: u32) -> Vec<f32> {
        let mut synth = Synth::new(rate);
        let mut samples = Vec::new();
        for start in (0..2 * CLOCK).step_by(FRAME as usize) {
            let edges = start.div_ceil(half_period)..(start + FRAME).div_ceil(half_period);
            let steps: Vec<Step> = edges
                .map(|edge| Step {
                    time: edge * half_period - start,
                    height: if edge % 2 == 0 { 0.5 } else { -0.5 },
                })
                .collect();
            samples.extend(synth.render(&steps, FRAME, f64::from(rate) / 50.0));
        }
        samples
    }

    #[test]
    fn a_square_wave_keeps_its_harmonics_and_its_aliases_are_70_db_down() {
        for rate in [22_050, 44_100, 48_000] {
            let pitch = f64::from(CLOCK) / (2.0 * 733.0);
            let samples = square_wave(733, rate);
            assert_eq!(samples.len(), 2 * rate as usize);
            // Fourier: harmonic n of a square wave of height h has amplitude 2h / (n pi).
            for harmonic in [1.0, 3.0] {
                let measured = amplitude(&samples, rate, pitch * harmonic);
                let exact = 1.0 / (harmonic * std::f64::consts::PI);
                assert!((measured / exact - 1.0).abs() < 0.01, "{measured} at {rate}");
            }
            assert!(worst_alias(&samples, rate, pitch) < -70.0, "{rate}");
        }
    }

    #[test]
    fn a_speaker_left_high_falls_silent() {
        let mut synth = Synth::new(48_000);
        let click = synth.render(&[Step { time: 0, height: 0.5 }], FRAME, 960.0);
        assert!(click.iter().any(|&sample| sample > 0.45));
        for _ in 0..10 {
            synth.render(&[], FRAME, 960.0);
        }
        assert_eq!(synth.render(&[], FRAME, 960.0), [0.0; 960]);
    }
}
