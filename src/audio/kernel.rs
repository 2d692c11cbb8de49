//! The low-pass filter that a step goes through: a sinc under a Kaiser window.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// Samples that one step is spread over.
pub const TAPS: usize = 32;
/// Positions between two samples for which the filter is tabulated.
const PHASES: usize = 64;
/// In cycles a sample. The stop band then starts just below half the sample rate.
const CUTOFF: f64 = 0.41;
/// Gives about 80 dB in the stop band.
const KAISER_BETA: f64 = 8.0;

static TABLE: LazyLock<[[f32; TAPS]; PHASES + 1]> =
    LazyLock::new(|| std::array::from_fn(|phase| taps(phase as f64 / PHASES as f64)));

/// The differences between successive samples of a unit step that comes `fraction` of a sample
/// after a sample instant. They sum to one.
pub fn at(fraction: f64) -> impl Iterator<Item = f32> {
    let position = fraction * PHASES as f64;
    let phase = (position as usize).min(PHASES - 1);
    let blend = (position - phase as f64) as f32;
    let pairs = TABLE[phase].iter().zip(&TABLE[phase + 1]);
    pairs.map(move |(before, after)| before + (after - before) * blend)
}

fn taps(fraction: f64) -> [f32; TAPS] {
    // Each tap is the impulse response integrated over one sample, so that summing the taps
    // gives a true step, with no lift in the treble.
    const SLICES: usize = 8;
    let taps: [f64; TAPS] = std::array::from_fn(|tap| {
        let start = tap as f64 - TAPS as f64 / 2.0 + 0.5 - fraction;
        (0..SLICES).map(|slice| impulse(start + (slice as f64 + 0.5) / SLICES as f64)).sum()
    });
    let total: f64 = taps.iter().sum();
    taps.map(|tap| (tap / total) as f32)
}

fn impulse(time: f64) -> f64 {
    let across = time / (TAPS as f64 / 2.0 - 0.5);
    if across.abs() >= 1.0 {
        return 0.0;
    }
    let angle = 2.0 * PI * CUTOFF * time;
    let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
    sinc * bessel_i0(KAISER_BETA * (1.0 - across * across).sqrt())
}

fn bessel_i0(x: f64) -> f64 {
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..20 {
        term *= (x / (2.0 * f64::from(k))).powi(2);
        sum += term;
    }
    sum
}
