//! Fuzzing: good files of each format are damaged at random, opened, played and converted.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::snapshots::any_snapshot;
use super::*;
use crate::emulator::{Command, Emulator, Options};
use crate::firmware::rom::{self, AMSTRAD_48};
use crate::hardware::audio::{Mixer, Stereo};
use crate::hardware::disk::System;
use crate::hardware::machine::{Machine, Model, Outputs};
use crate::hardware::tape::{Block, Deck, SECOND};
use crate::testing::disks::any_disk;
use crate::testing::{seeded, tapes};

/// Overwrites, inserts and removes bytes, mostly near the start, and may cut the file.
fn damaged(file: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), Just(0), Just(0xFF), Just(0x80), 0x10u8..0x36];
    let changes = prop::collection::vec((any::<Index>(), byte, 0..8), 1..6);
    (file, changes, prop::option::weighted(0.2, any::<Index>())).prop_map(
        |(mut file, changes, cut)| {
            for (place, byte, how) in changes {
                let place =
                    place.index(if how % 2 == 0 { file.len().min(160) } else { file.len() });
                match how {
                    0 => file.insert(place, byte),
                    1 if file.len() > 1 => _ = file.remove(place),
                    _ => file[place] = byte,
                }
            }
            file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len())));
            file
        },
    )
}

/// Whatever opens must be fit to use, and to be written and read again.
fn exercise(name: &str, file: &[u8]) {
    let media = match open(name, file) {
        Ok(parsed) => parsed.value.media,
        Err(error) => return assert!(!format!("{error:#}").is_empty()),
    };
    let formats: &[Format] = match &media {
        Media::Tape(tape) => {
            let mut deck = Deck::with_tape(Arc::new(tape.clone()));
            deck.set_motor(true);
            deck.advance(500_000, |_, _| {});
            deck.wind_to(deck.bookmark());
            assert!(deck.percent_played() <= 100);
            assert!(deck.cued_for_rom().is_none_or(|cued| cued.data().is_some()));
            let extents = tape.extents().iter().copied().sum::<crate::hardware::tape::Extent>();
            let has_flow = tape.blocks().iter().any(|block| matches!(block, Block::Flow(_)));
            let is_small = extents.t_states < 60 * SECOND && extents.pulses < 100_000 && !has_flow;
            if is_small {
                &[Format::Tzx, Format::Pzx, Format::Tap, Format::Csw]
            } else {
                &[Format::Tzx]
            }
        }
        Media::Snapshot(snapshot) => {
            if let Some(model) = Model::of(snapshot.hardware) {
                let roms = &rom::images(&model, AMSTRAD_48);
                let (mut machine, mut outputs) = (Machine::new(model, roms), Outputs::default());
                machine.restore(model, roms, snapshot, &mut outputs);
                machine.run_frame(&mut outputs);
                Mixer::new(48_000, Stereo::Mono).add_frame(&outputs.sound);
            }
            &[Format::Szx, Format::Z80]
        }
        Media::Disk(disk) => {
            crate::formats::disks::programs(disk);
            let mut emulator = Emulator::new(Model::SPECTRUM_48K, AMSTRAD_48, Options::default());
            emulator.apply(Command::OpenDisk(disk.clone()));
            &[Format::Dsk, Format::Scl]
        }
        Media::Music(music) => {
            return music
                .tracks
                .iter()
                .for_each(|tune| assert_eq!(music.start(tune).0.len(), 65_536));
        }
        Media::Recording(_) => return play(media),
        Media::Program(_) => &[Format::Bas, Format::Tap],
        Media::Screen(_) | Media::Cheats(_) | Media::Code(_) | Media::Cartridge(_) => {
            &[Format::Scr]
        }
    };
    for &format in formats {
        let Ok(file) = written(&media, format) else { continue };
        // It may take a name to say that a file is a TAP or a listing.
        let again = open(if format == Format::Tap { "a.tap" } else { "a.bas" }, &file);
        assert!(again.is_ok(), "{format:?}: {again:?}");
    }
}

fn play(media: Media) {
    let Media::Recording(rzx) = media else { return };
    if rzx.machines.iter().all(|&hardware| Model::of(hardware).is_some()) {
        let mut emulator = Emulator::new(Model::SPECTRUM_48K, AMSTRAD_48, Options::default());
        emulator.apply(Command::Play(Arc::new(rzx)));
        (0..30).for_each(|_| emulator.run_frame());
        assert_ne!(emulator.playback().is_some(), emulator.ending().is_some());
    }
}

fn fuzz(name: &str, file: impl Strategy<Value = Vec<u8>>) {
    let outcome = TestRunner::new(seeded(150)).run(&damaged(file), |file| {
        exercise(name, &file);
        Ok(())
    });
    outcome.unwrap();
}

fn tape_file(format: Format) -> impl Strategy<Value = Vec<u8>> {
    tapes::blocks().prop_filter_map("empty", move |blocks| {
        written(&Media::Tape(Tape::new(blocks)), format).ok()
    })
}

fn snapshot_file(format: Format) -> impl Strategy<Value = Vec<u8>> {
    (any_snapshot(), tapes::blocks(), 0u32..100_000).prop_filter_map(
        "no stack",
        move |(snapshot, blocks, time)| {
            let mut deck = Deck::with_tape(Arc::new(Tape::new(blocks)));
            deck.set_motor(true);
            deck.advance(time, |_, _| {});
            written(&Media::Snapshot(Snapshot { deck: Some(deck), ..snapshot }.into()), format).ok()
        },
    )
}

#[test]
fn disks_and_music() {
    let odd = |system, format| {
        any_disk(system).prop_map(move |disk| written(&Media::Disk(disk), format).unwrap())
    };
    fuzz("a.dsk", odd(System::Plus3, Format::Dsk));
    fuzz("a.fdi", odd(System::TrDos, Format::Fdi));
    // These end soon after the directory, so that the damage falls on it.
    for (format, length) in [(Format::Dsk, 5500), (Format::Trd, 4352), (Format::Scl, 283)] {
        fuzz(
            &format!("a.{}", format.extension()),
            Just(super::disks::booting(format)[..length].to_vec()),
        );
    }
    fuzz("a.ay", Just(super::disks::music()));
}

#[test]
fn tap() {
    fuzz("a.tap", tape_file(Format::Tap));
}

#[test]
fn tzx() {
    fuzz("a.tzx", tape_file(Format::Tzx));
}

#[test]
fn pzx() {
    fuzz("a.pzx", tape_file(Format::Pzx));
}

#[test]
fn csw() {
    let plain =
        |pulses: Vec<u8>| [csw::SIGNATURE, b"\x01\x01\x44\xAC\x01\0\0\0\0", &pulses].concat();
    fuzz("a.csw", prop_oneof![tape_file(Format::Csw), any::<Vec<u8>>().prop_map(plain)]);
}

#[test]
fn wav() {
    fuzz("a.wav", tape_file(Format::Wav).prop_map(|file| file[..file.len().min(20_000)].to_vec()));
}

#[test]
fn szx() {
    fuzz("a.szx", snapshot_file(Format::Szx));
}

#[test]
fn rzx() {
    let frame = (0u16..3000, prop::collection::vec(any::<u8>(), 0..3));
    let recording = (any_snapshot(), prop::collection::vec(frame, 1..20), any::<bool>());
    let file = recording.prop_map(|(snapshot, frames, is_packed)| {
        let mut file = Vec::new();
        let mut writer = rzx::Writer::new(&mut file).unwrap();
        writer.write(rzx::Entry::Snapshot(snapshot.into())).unwrap();
        let mut plain = Vec::new();
        for (fetches, reads) in frames.iter().cloned() {
            plain.extend([&fetches.to_le_bytes()[..], &[reads.len() as u8, 0], &reads].concat());
            if is_packed {
                writer.write(rzx::Entry::Frame { fetches, reads }).unwrap();
            }
        }
        writer.finish().unwrap();
        // Damage to packed frames seldom gets past their checksum.
        let [length, count] =
            [18 + plain.len(), frames.len()].map(|number| (number as u32).to_le_bytes());
        [&file[..], &[0x80], &length, &count, &[0; 9], &plain].concat()
    });
    fuzz("a.rzx", file);
}

#[test]
fn z80() {
    fuzz("a.z80", snapshot_file(Format::Z80));
}

#[test]
fn sna() {
    fuzz("a.sna", snapshot_file(Format::Sna));
}

#[test]
fn pok() {
    fuzz(
        "a.pok",
        "(N[a-z£ ]{0,9}\r?\n([MZ] [0-9] [0-9]{1,5} [0-9]{1,3} 0\n){1,3}){1,3}Y"
            .prop_map(String::into_bytes),
    );
}

#[test]
fn bas() {
    let lines = include_str!("../../../tapes/tetris.bas").lines().chain([
        "@top: DEF FN a(x,y$)=1.5e3+BIN 101: GO TO @top\\",
        "#autostart @top",
        "5 \\{raw} PRINT \"\\a\\{i2}\\#042\\.:£\";0\\{=7}: REM é",
        "#verbatim\n#bytes 00 01\n#notation bas2tap\n9 PRINT \"{AT 1,2}\"",
    ]);
    let file = prop::sample::subsequence(lines.collect::<Vec<_>>(), 1..4)
        .prop_map(|lines| lines.join("\n"));
    fuzz("a.bas", file.prop_map(String::into_bytes));
}
