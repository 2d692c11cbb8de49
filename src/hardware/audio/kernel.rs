//! The low-pass filter that smooths each step: a sinc function under a Kaiser window.
//!
//! A sudden step contains every frequency. Those above half the sample rate would alias, and be
//! heard as stray whistles. The filter removes them by spreading the step over several samples.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// The number of samples that one step is spread over.
pub const TAPS: usize = 32;
/// The number of positions between two samples for which the filter is tabulated.
const PHASES: usize = 64;
/// The cutoff frequency, as a fraction of the sample rate. With this value, the stop band starts
/// just below half the sample rate.
const CUTOFF: f64 = 0.41;
/// The shape of the window. This value gives about 80 dB of attenuation in the stop band.
const KAISER_BETA: f64 = 8.0;

static TABLE: LazyLock<[[f32; TAPS]; PHASES + 1]> =
    LazyLock::new(|| std::array::from_fn(|phase| taps(phase as f64 / PHASES as f64)));

/// Filters a step of height 1 that comes `fraction` of a sample after a sample instant. Returns the
/// change from each output sample to the next. The changes sum to one.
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

/// The filter's impulse response, at `time` samples from its centre.
fn impulse(time: f64) -> f64 {
    let across = time / (TAPS as f64 / 2.0 - 0.5);
    if across.abs() >= 1.0 {
        return 0.0;
    }
    let angle = 2.0 * PI * CUTOFF * time;
    let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
    sinc * bessel_i0(KAISER_BETA * (1.0 - across * across).sqrt())
}

/// The modified Bessel function of order zero, from which the Kaiser window is made.
fn bessel_i0(x: f64) -> f64 {
    let mut sum = 1.0;
    let mut term = 1.0;
    for k in 1..20 {
        term *= (x / (2.0 * f64::from(k))).powi(2);
        sum += term;
    }
    sum
}
