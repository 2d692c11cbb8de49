//! Fuzzing: good files of each format are damaged at random, opened, played and converted.

use std::cell::Cell;
use std::sync::Arc;

use proptest::collection::vec;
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
use crate::hardware::tape::{Block, Deck, Run, SECOND, Wave};
use crate::testing::disks::any_disk;
use crate::testing::{seeded, tapes};

const CASES: u32 = 150;
/// The number of cases for snapshots and whole disks, which take much longer.
const LARGE_CASES: u32 = 50;

/// Overwrites, inserts and removes bytes, mostly near either end, and may cut the file. Gives the
/// good file and its damaged copy.
fn damaged(file: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let binary = prop_oneof![any::<u8>(), Just(0), Just(0xFF), Just(0x80), 0x10u8..0x36];
    // A file of text is refused at once for most other bytes.
    let byte = prop_oneof![2 => binary, 1 => b' '..=b'~'];
    let change = (any::<Index>(), byte, 0..10);
    // Few files with a checksum survive several changes.
    let changes = prop_oneof![vec(change.clone(), 1), vec(change, 2..6)];
    (file, changes, prop::option::weighted(0.2, any::<Index>())).prop_map(|(good, changes, cut)| {
        let mut file = good.clone();
        for (place, byte, how) in changes {
            let place = match how {
                0 | 2 | 4 | 6 => place.index(file.len().min(160)),
                8 | 9 => file.len() - 1 - place.index(file.len().min(80)),
                _ => place.index(file.len()),
            };
            match how {
                0 => file.insert(place, byte),
                1 if file.len() > 1 => _ = file.remove(place),
                _ => file[place] = byte,
            }
        }
        file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len())));
        (good, file)
    })
}

/// Whatever opens must be fit to use, and to be written and read again.
fn exercise(media: Media) {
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
                let mut machine = Machine::new(model, roms);
                let mut outputs = Outputs::default();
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
        Media::Program(_) | Media::Listing(_) => &[Format::Bas, Format::Tap],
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

/// The percentage of damaged files that must still open. Each is about half of what does.
fn fair_share(format: Format) -> u32 {
    match format {
        // Nearly all of a recording is packed, and so covered by a checksum.
        Format::Rzx => 4,
        // Most changes to a listing are syntax errors.
        Format::Bas => 7,
        Format::Tap | Format::Csw | Format::Szx => 15,
        Format::Dsk | Format::Fdi | Format::Trd | Format::Scl | Format::Wav => 45,
        _ => 25,
    }
}

/// Damages each of the good files. A reader cannot pass by refusing everything: each good file must
/// open as the format that `name` has, and so must a fair share of the damaged files.
fn fuzz(name: &str, cases: u32, good_files: impl Strategy<Value = Vec<u8>>) {
    let config = seeded(cases);
    let tried = config.cases;
    let opened = Cell::new(0);
    let format = Format::of_name(name).unwrap();
    let outcome = TestRunner::new(config).run(&damaged(good_files), |(good, bad)| {
        assert_eq!(open(name, &good).unwrap().value.format, format);
        match open(name, &bad) {
            Ok(parsed) => {
                opened.set(opened.get() + u32::from(parsed.value.format == format));
                exercise(parsed.value.media);
            }
            Err(error) => assert!(!format!("{error:#}").is_empty()),
        }
        Ok(())
    });
    outcome.unwrap();
    let opened = opened.get();
    println!("{name}: {opened} of {tried} damaged files opened");
    assert!(100 * opened >= fair_share(format) * tried);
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
        any_disk(system)
            .prop_filter("unformatted", |disk| disk.cylinders() > 0)
            .prop_map(move |disk| written(&Media::Disk(disk), format).unwrap())
    };
    fuzz("a.dsk", LARGE_CASES, odd(System::Plus3, Format::Dsk));
    fuzz("a.fdi", LARGE_CASES, odd(System::TrDos, Format::Fdi));
    // These end soon after the directory, so that the damage falls on it.
    for (format, length) in [(Format::Dsk, 5500), (Format::Trd, 4352), (Format::Scl, 283)] {
        fuzz(
            &format!("a.{}", format.extension()),
            CASES,
            Just(super::disks::booting(format)[..length].to_vec()),
        );
    }
    fuzz("a.$c", CASES, Just(super::disks::hobeta()));
    fuzz("a.ay", CASES, Just(super::disks::music()));
}

#[test]
fn tap() {
    fuzz("a.tap", CASES, tape_file(Format::Tap));
}

#[test]
fn tzx() {
    fuzz("a.tzx", CASES, tape_file(Format::Tzx));
}

#[test]
fn pzx() {
    fuzz("a.pzx", CASES, tape_file(Format::Pzx));
}

#[test]
fn csw() {
    let plain =
        |pulses: Vec<u8>| [csw::SIGNATURE, b"\x01\x01\x44\xAC\x01\0\0\0\0", &pulses].concat();
    fuzz("a.csw", CASES, prop_oneof![tape_file(Format::Csw), any::<Vec<u8>>().prop_map(plain)]);
}

#[test]
fn wav() {
    // A tape that starts with a tone is not silent, however soon the file is cut.
    let tone = Block::sound(Wave::Runs(vec![Run { t_states: 2168, count: 40 }]), 0);
    let file = tapes::blocks().prop_map(move |blocks| {
        let tape = Tape::new([vec![tone.clone()], blocks].concat());
        let mut file = tape_as(&tape, Format::Wav);
        file.truncate(20_000);
        file
    });
    fuzz("a.wav", CASES, file);
}

#[test]
fn szx() {
    fuzz("a.szx", LARGE_CASES, snapshot_file(Format::Szx));
}

#[test]
fn rzx() {
    let frame = (0u16..3000, vec(any::<u8>(), 0..3));
    let recording = (any_snapshot(), vec(frame, 1..20), any::<bool>());
    let file = recording.prop_map(|(snapshot, frames, is_packed)| {
        let mut file = Vec::new();
        let mut writer = rzx::Writer::new(&mut file).unwrap();
        writer.write(rzx::RecordedItem::Snapshot(snapshot.into())).unwrap();
        let mut plain = Vec::new();
        for (fetches, reads) in frames.iter().cloned() {
            plain.extend([&fetches.to_le_bytes()[..], &[reads.len() as u8, 0], &reads].concat());
            if is_packed {
                writer.write(rzx::RecordedItem::Frame { fetches, reads }).unwrap();
            }
        }
        writer.finish().unwrap();
        // Damage to packed frames seldom gets past their checksum.
        let [length, count] =
            [18 + plain.len(), frames.len()].map(|number| (number as u32).to_le_bytes());
        [&file[..], &[0x80], &length, &count, &[0; 9], &plain].concat()
    });
    fuzz("a.rzx", CASES, file);
}

#[test]
fn z80() {
    fuzz("a.z80", LARGE_CASES, snapshot_file(Format::Z80));
}

#[test]
fn sna() {
    fuzz("a.sna", LARGE_CASES, snapshot_file(Format::Sna));
}

#[test]
fn pok() {
    fuzz(
        "a.pok",
        CASES,
        "(N[a-z£ ]{0,9}\r?\n([MZ] [0-8] [2-5][0-9]{4} 1?[0-9]{1,2} 0\n){1,3}){1,3}Y"
            .prop_map(String::into_bytes),
    );
}

#[test]
fn bas() {
    let parts = include_str!("../../../tapes/tetris.bas").lines().chain([
        "@top: DEF FN a(x,y$)=1.5e3+BIN 101: GO TO \\\n@top\n#autostart @top",
        "9005 \\{raw} PRINT \"\\a\\{i2}\\#042\\.:£\";0\\{=7}: REM é",
        "9007 REM A remark may hold any text: \"THEN\", 1e99, \\{i2} and so on",
        "#verbatim\n#bytes 00 01\n#notation bas2tap\n9009 PRINT \"{AT 1,2}\"",
    ]);
    let file = prop::sample::subsequence(parts.collect::<Vec<_>>(), 1..4)
        .prop_map(|parts| parts.join("\n"));
    fuzz("a.bas", CASES, file.prop_map(String::into_bytes));
}
