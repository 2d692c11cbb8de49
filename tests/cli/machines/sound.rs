use std::io::{BufRead, BufReader, Cursor};
use std::process::{Command, Stdio};

use crate::support::{Folder, pitch, rising_edges};

fn samples(file: &[u8]) -> Vec<f32> {
    let mut reader = hound::WavReader::new(Cursor::new(file)).unwrap();
    assert_eq!((reader.spec().sample_rate, reader.spec().channels), (48_000, 1));
    reader.samples::<i16>().map(|sample| f32::from(sample.unwrap()) / 32768.0).collect()
}

fn recorded(arguments: &[&str], steps: &str) -> Vec<f32> {
    let folder = Folder::new();
    folder.headless(arguments, steps).quiet();
    assert_eq!(folder.names(), ["a.wav"]);
    samples(&folder.get("a.wav"))
}

#[test]
fn beep_1_9_is_440_hz_for_a_second() {
    let samples = recorded(&[], "type PAUSE 25: BEEP 1,9; record a.wav; wait 2s");
    let edges = rising_edges(&samples);
    assert!((435..=440).contains(&edges.len()), "{}", edges.len());
    let pitch = pitch(&edges[20..], 48_000.0);
    assert!((pitch - 440.0).abs() < 0.5, "{pitch}");
}

#[test]
fn a_recording_lasts_as_long_as_the_frames_and_is_silent_at_rest() {
    let samples = recorded(
        &[],
        "type OUT 254,16: PAUSE 0; wait 1s; record a.wav; wait 500; record stop; wait 50",
    );
    assert_eq!(samples.len() as u64, 500 * 69_888 * 48_000 / 3_500_000);
    assert!(samples.iter().all(|&sample| sample == 0.0));
}

#[test]
fn a_loading_tape_is_heard() {
    let samples = recorded(&["tetris.tap", "--no-fastload"], "wait 2s; record a.wav; wait 1s");
    let pitch = pitch(&rising_edges(&samples)[20..], 48_000.0);
    assert!((pitch - 3_500_000.0 / (2.0 * 2168.0)).abs() < 0.5, "{pitch}");
}

#[test]
fn a_failed_script_keeps_its_recording() {
    let folder = Folder::new();
    assert_eq!(folder.headless(&[], "record a.wav; wait 50; expect nothing").status, Some(1));
    assert!(samples(&folder.get("a.wav")).len() > 47_000);
}

#[cfg(unix)]
#[test]
fn so_does_one_that_is_interrupted() {
    let folder = Folder::new();
    let mut command = folder.command(&["--headless"], "record a.wav; wait 50; peek 0; wait 9999s");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(samples(&folder.get("a.wav")).len() > 47_000);
}
