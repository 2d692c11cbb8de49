//! The music and the effects, judged by recordings.

use std::f64::consts::TAU;

use crate::support::Folder;

const RATE: f64 = 48_000.0;
/// Ten of a 128K's frames, in samples.
const QUAVER: f64 = RATE * 10.0 * 70_908.0 / 3_546_900.0;

/// The sound of `recorded`, which follows the title and `before`.
fn record(machine: &str, before: &str, recorded: &str) -> Vec<f64> {
    let folder = Folder::new();
    let steps = format!("wait-for ONE PLAYER; wait 10; {before}; record a.wav; {recorded}");
    folder.headless(&["tetris-modern.tap", "-m", machine], &steps).quiet();
    let file = folder.get("a.wav");
    let samples = hound::WavReader::new(&file[..]).unwrap().into_samples::<i16>();
    samples.map(|sample| f64::from(sample.unwrap()) / 32_768.0).collect()
}

fn strength_at(samples: &[f64], pitch: f64) -> f64 {
    let phases =
        samples.iter().zip(0..).map(|(sample, at)| (sample, TAU * pitch * f64::from(at) / RATE));
    let (x, y) = phases.fold((0.0, 0.0), |(x, y), (sample, phase)| {
        (x + sample * phase.cos(), y + sample * phase.sin())
    });
    f64::hypot(x, y)
}

fn is_silent(samples: &[f64]) -> bool {
    !samples.is_empty() && samples.iter().all(|sample| sample.abs() < 0.002)
}

#[test]
fn a_128k_plays_korobeiniki_in_tune_and_in_time() {
    // A game starts the tune again. The countdown's notes are over before the fifth bar.
    let samples = record("128", "hold 1; wait 1", "wait 14s");
    // Bars five to eight, a quaver at a time, in semitones from the A of 440 Hz.
    let song = [
        8, 8, 8, 10, 12, 12, 10, 8, 7, 7, 7, 8, 7, 7, 5, 3, 2, 2, 2, 3, 5, 5, 7, 7, 3, 3, 0, 0, 0,
        0,
    ];
    for (quaver, semitones) in (32..).zip(song) {
        let start = (f64::from(quaver) + 0.25) * QUAVER;
        let middle = &samples[start as usize..][..(0.6 * QUAVER) as usize];
        // In steps of a fifth of a semitone.
        let strength = |step: i32| strength_at(middle, 440.0 * (f64::from(step) / 60.0).exp2());
        let strengths = (-10..70).map(|step| (strength(step), step));
        let loudest = strengths.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap().1;
        assert_eq!(loudest, 5 * semitones, "quaver {quaver}");
    }
}

#[test]
fn the_music_stops_for_a_pause_and_can_be_turned_off_there_or_at_the_title() {
    let paused = "press 1; wait 3s; press enter; wait 10";
    for (before, is_heard) in [
        ("wait 1".to_owned(), true),
        ("press m".to_owned(), false),
        ("press m; press 1; wait 3s".to_owned(), false),
        ("press m; press m".to_owned(), true),
        (paused.to_owned(), false),
        (format!("{paused}; press enter"), true),
        (format!("{paused}; press m; press enter"), false),
    ] {
        assert_eq!(
            !is_silent(&record("128", &format!("{before}; wait 25"), "wait 1s")),
            is_heard,
            "{before}"
        );
    }
}

#[test]
fn a_48k_has_the_effects_and_no_music() {
    assert!(is_silent(&record("48", "press m; wait 25", "wait 5s")));
    assert!(is_silent(&record("48", "press 1; wait 3s", "wait 1s")));
    assert!(!is_silent(&record("48", "press 1; wait 3s", "press space")));
}
