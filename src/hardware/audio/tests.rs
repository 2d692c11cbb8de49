//! The AY against General Instrument's data sheet.

use std::f64::consts::{PI, TAU};

use proptest::prelude::*;

use super::generators::Generators;
use super::*;

const CPU_HZ: f64 = 3_546_900.0;
const CHIP_HZ: f64 = CPU_HZ / 2.0;
const FRAME: u32 = 70_908;
const RATE: u32 = 48_000;

fn ay(writes: &[(u8, u8)]) -> Ay {
    let mut ay = Ay::default();
    writes.iter().for_each(|&(register, value)| ay.write(register, value));
    ay
}

/// Each level that channel A takes, and when.
fn levels(ay: Ay, writes: &[AyWrite], length: u32) -> Vec<(u32, f32)> {
    let (mut levels, mut level) = (Vec::new(), 0.0);
    Generators::default().play(ay, writes, length, |channel, step| {
        level += step.height;
        levels.extend((channel == 0).then_some((step.time, level)));
    });
    levels
}

fn two_seconds(mut ay: Ay, stereo: Stereo) -> [Vec<f32>; 2] {
    let (mut mixer, mut samples) = (Mixer::new(RATE, stereo), Vec::new());
    for _ in 0..100 {
        mixer.add_frame(&Sound {
            length: FRAME,
            chips: [AyFrame { start: Some(ay), writes: Vec::new() }, AyFrame::default()],
            ..Sound::default()
        });
        samples.extend(mixer.render(f64::from(RATE * 4) * f64::from(FRAME / 4) / CPU_HZ));
        ay.advance(FRAME);
    }
    [0, 1].map(|side| samples.iter().map(|pair: &[f32; 2]| pair[side]).collect())
}

/// The amplitude at `hertz` over the last second, under a Hann window.
pub fn amplitude(samples: &[f32], rate: u32, hertz: f64) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, &sample) in samples[samples.len() - rate as usize..].iter().enumerate() {
        let turn = TAU * index as f64 / f64::from(rate);
        let weighted = f64::from(sample) * (1.0 - turn.cos());
        real += weighted * (turn * hertz).cos();
        imaginary += weighted * (turn * hertz).sin();
    }
    2.0 * real.hypot(imaginary) / f64::from(rate)
}

/// The loudest alias of a square wave's first 200 harmonics, in decibels relative to its pitch.
pub fn worst_alias(samples: &[f32], rate: u32, pitch: f64) -> f64 {
    let harmonics = (1..200).step_by(2).map(|harmonic| pitch * f64::from(harmonic));
    let fold = |hertz: f64| (hertz - f64::from(rate) * (hertz / f64::from(rate)).round()).abs();
    let aliases = harmonics.filter(|&hertz| fold(hertz) != hertz).map(fold);
    let loudest = aliases.map(|hertz| amplitude(samples, rate, hertz)).fold(0.0, f64::max);
    20.0 * (loudest / amplitude(samples, rate, pitch)).log10()
}

#[test]
fn a_tone_is_the_clock_over_16_periods_and_its_aliases_are_70_db_down() {
    for period in [7u16, 29, 252, 1021] {
        let [low, high] = period.to_le_bytes();
        let [samples, _] =
            two_seconds(ay(&[(2, low), (3, high), (7, 0x3D), (9, 15)]), Stereo::Mono);
        let pitch = CHIP_HZ / (16.0 * f64::from(period));
        // A square wave of height h has 2h / pi at its pitch. Half a hertz out would lose 15%.
        let share = amplitude(&samples, RATE, pitch) / (0.4 / PI);
        assert!((0.95..1.01).contains(&share), "{period}: {share}");
        assert!(worst_alias(&samples, RATE, pitch) < -70.0, "{period}");
    }
}

#[test]
fn a_period_of_zero_is_one() {
    let edges = |period| levels(ay(&[(0, period), (7, 0x3E), (8, 15)]), &[], 160);
    assert_eq!((edges(0).len(), edges(0)), (10, edges(1)));
}

#[test]
fn each_envelope_has_its_shape_and_a_ramp_takes_256_periods() {
    let shapes = [
        "\\___", "\\___", "\\___", "\\___", "/___", "/___", "/___", "/___", "\\\\\\\\", "\\___",
        "\\/\\/", "\\^^^", "////", "/^^^", "/\\/\\", "/___",
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        let mut ay = ay(&[(8, 16), (11, 0x2C), (12, 0x01), (13, number as u8)]);
        for (ramp, step) in shape.chars().flat_map(|ramp| (0..16).map(move |step| (ramp, step))) {
            let expected = [('/', step), ('\\', 15 - step), ('_', 0), ('^', 15)];
            let step_time = 2 * 256 * 300 / 16;
            for t_states in [step_time - 1, 1] {
                assert!(expected.contains(&(ramp, ay.volume(0))), "shape {number}");
                ay.advance(t_states);
            }
        }
    }
}

#[test]
fn a_sawtooth_envelope_is_heard_at_the_clock_over_256_periods() {
    let [samples, _] = two_seconds(ay(&[(7, 0x3F), (8, 16), (11, 20), (13, 8)]), Stereo::Mono);
    let pitch = CHIP_HZ / (256.0 * 20.0);
    assert!(amplitude(&samples, RATE, pitch) > 100.0 * amplitude(&samples, RATE, pitch + 5.0));
}

#[test]
fn noise_moves_at_the_clock_over_16_periods_and_repeats_after_131071_bits() {
    let (bit, length) = (2 * 16 * 3, 131_071);
    let edges = levels(ay(&[(6, 3), (7, 0x37), (8, 15)]), &[], 2 * length * bit);
    assert!(edges.iter().all(|(time, _)| time % bit == 0));
    // A sequence of the greatest length has 2^16 runs.
    let (first, second) = (&edges[1..][..1 << 16], &edges[1 + (1 << 16)..]);
    assert_eq!(second.len(), 1 << 16);
    assert!(first.iter().zip(second).all(|(old, new)| old.0 + length * bit == new.0));
}

#[test]
fn with_tone_and_noise_off_the_volume_plays_samples_about_3_db_apart() {
    let write = |volume: u8| AyWrite { time: 100 * u32::from(volume), register: 8, value: volume };
    let heard = levels(ay(&[(7, 0x3F)]), &(1..16).map(write).collect::<Vec<_>>(), FRAME);
    assert_eq!(heard.iter().map(|level| level.0 / 100).collect::<Vec<_>>(), Vec::from_iter(1..16));
    let decibels = heard.windows(2).map(|pair| 20.0 * (pair[1].1 / pair[0].1).log10());
    assert!(decibels.clone().all(|step| (1.3..4.5).contains(&step)));
    assert!((2.5..3.1).contains(&(decibels.sum::<f32>() / 14.0)));
}

#[test]
fn registers_read_back_only_the_bits_that_they_have() {
    let read = |selected| {
        let mut ay = Ay { selected, ..Ay::default() };
        ay.write(selected, 0xFF);
        ay.read().map(u8::count_ones)
    };
    let bits = [8, 4, 8, 4, 8, 4, 5, 8, 5, 5, 5, 8, 8, 4];
    assert_eq!((0..14).map(read).collect::<Vec<_>>(), bits.map(Some));
    assert_eq!(read(16), None);
}

#[test]
fn stereo_puts_the_channels_where_its_name_says() {
    let tones = ay(&[(0, 100), (2, 150), (4, 230), (7, 0x38), (8, 15), (9, 15), (10, 15)]);
    for (stereo, expected) in [
        (Stereo::Mono, [[true; 3], [true; 3]]),
        (Stereo::Abc, [[true, true, false], [false, true, true]]),
        (Stereo::Acb, [[true, false, true], [false, true, true]]),
    ] {
        let heard = two_seconds(tones, stereo).map(|side| {
            [100.0, 150.0, 230.0]
                .map(|period| amplitude(&side, RATE, CHIP_HZ / 16.0 / period) > 0.01)
        });
        assert_eq!(heard, expected);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    /// A write that changes nothing, at every T-state, stops the generators from skipping ahead.
    #[test]
    fn skipping_to_the_next_change_misses_none(values in prop::array::uniform16(0u8..32), mixer: u8) {
        let mut ay = Ay::with_registers(values);
        [(1, 0), (3, 0), (5, 0), (7, mixer), (12, 0)].into_iter().for_each(|(register, value)| ay.write(register, value));
        let idle: Vec<_> = (0..20_000).map(|time| AyWrite { time, register: 15, value: 0 }).collect();
        prop_assert_eq!(levels(ay, &[], 20_000), levels(ay, &idle, 20_000));
    }
}
