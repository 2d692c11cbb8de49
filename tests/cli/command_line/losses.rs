//! No command or step loses anything without a word, and none depends on what play has kept.

use crate::support::{Folder, TETRIS};

fn with_converted(program: &str, name: &str) -> Folder {
    let folder = Folder::with("a.bas", program);
    folder.run(&["convert", "a.bas", name]).quiet();
    folder
}

#[test]
fn a_kept_copy_of_a_disk_is_mentioned_in_one_line_and_changes_no_result() {
    let folder = with_converted("10 REM", "game.dsk");
    let run_all = || {
        let commands: [&[&str]; 3] =
            [&["info", "game.dsk"], &["list", "game.dsk"], &["convert", "game.dsk", "b.dsk"]];
        let mut outcomes = Vec::from(commands.map(|command| folder.run(command)));
        outcomes.push(folder.headless(&["game.dsk"], "wait-for 0 OK; type CAT; wait 5s; text"));
        outcomes
    };
    let before: Vec<String> = run_all().into_iter().map(|outcome| outcome.quiet()).collect();
    let converted = folder.get("b.dsk");

    // `docs/saves.md` gives the folder's name and the file's.
    let id = xxhash_rust::xxh3::xxh3_64(&folder.get("game.dsk"));
    let kept =
        format!("data/spectris/games/{id:016x}/20261231-120000.000_disk_5s_0000000000000001.dsk");
    std::fs::create_dir_all(folder.path(&kept).parent().unwrap()).unwrap();
    let steps = format!("wait-for 0 OK; type SAVE \"a:mine\"; wait-for-end; save {kept}");
    folder.headless(&["game.dsk"], &steps).quiet();
    std::fs::create_dir_all(folder.path("config/spectris")).unwrap();
    folder.put("config/spectris/settings.toml", "machine = 16\nnonsense");
    for (outcome, before) in run_all().into_iter().zip(before) {
        assert_eq!(outcome.stdout, before);
        assert!(outcome.message(0).contains("_disk_5s_"));
    }
    assert!(folder.get("b.dsk") == converted);
}

#[test]
fn a_disk_that_loses_sectors_or_its_title_in_a_conversion_says_so() {
    let folder = with_converted("10 REM", "plain.trd");
    folder.run(&["convert", "plain.trd", "plain.scl"]).quiet();
    for (offset, bytes, loss) in [
        (40_960, &b"LEVEL 2 ".repeat(64)[..], "2 sectors of data that are in no file"),
        (0x8F5, b"My disk", "title"),
    ] {
        let mut disk = folder.get("plain.trd");
        disk[offset..][..bytes.len()].copy_from_slice(bytes);
        folder.put("game.trd", disk);
        assert!(folder.run(&["convert", "game.trd", "game.scl"]).message(0).contains(loss));
        folder.run(&["convert", "game.trd", "game.fdi"]).quiet();
    }
}

/// An FDI of one track, whose sectors each have 128 bytes.
fn fdi(sectors: u8) -> Vec<u8> {
    let data_start = 14 + 7 + 7 * u16::from(sectors);
    let words = [1, 1, data_start, data_start, 0].map(u16::to_le_bytes);
    let mut file = [&b"FDI\0"[..], words.as_flattened(), &[0, 0, 0, 0, 0, 0, sectors]].concat();
    for number in 0..sectors {
        file.extend([0, 0, number, 0, 1]);
        file.extend((128 * u16::from(number)).to_le_bytes());
    }
    file.extend((0..sectors).flat_map(|number| [number | 0x80; 128]));
    file
}

#[test]
fn unusual_sectors_and_a_129th_are_not_dropped_in_silence() {
    let folder = Folder::with("full.fdi", fdi(128));
    folder.put("over.fdi", fdi(129));
    folder.run(&["convert", "full.fdi", "a.fdi"]).quiet();
    assert!(folder.run(&["convert", "over.fdi", "a.fdi"]).message(0).contains("left out: 1"));
    for name in ["a.scl", "a.trd"] {
        assert!(folder.run(&["convert", "full.fdi", name]).message(0).contains(".fdi"));
    }
}

#[test]
fn a_tape_that_loses_its_notes_its_stops_or_its_code_says_so() {
    let folder = with_converted("10 REM", "a.tzx");
    // These TZX blocks are a text, and a pause of zero, which stops the tape.
    for (block, loss) in [(&b"\x30\x02hi"[..], "information"), (b"\x20\0\0", "stop the tape")] {
        folder.put("more.tzx", [&folder.get("a.tzx")[..], block].concat());
        for name in ["b.tap", "b.csw", "b.wav"] {
            assert!(folder.run(&["convert", "more.tzx", name]).message(0).contains(loss), "{name}");
        }
        folder.run(&["convert", "more.tzx", "b.tzx"]).quiet();
    }
    folder.put("code.tap", [TETRIS, &[3, 0, 255, 7, 248]].concat());
    assert!(folder.run(&["convert", "code.tap", "b.bas"]).message(0).contains("left out the rest"));
}

#[test]
fn record_refuses_the_file_that_is_being_played() {
    let folder = with_converted("10 REM", "tape.wav");
    folder.headless(&[], "record play.rzx; wait 50").quiet();
    for name in ["tape.wav", "play.rzx"] {
        let before = folder.get(name);
        let opened = folder.headless(&[name], &format!("record ./{name}"));
        let inserted = folder.headless(&["tetris.tap"], &format!("open {name}; record {name}"));
        for outcome in [opened, inserted] {
            assert!(outcome.message(2).contains("being played"));
        }
        assert!(folder.get(name) == before);
    }
}

#[test]
fn save_replaces_the_open_listing_only_if_that_has_no_comments_or_labels() {
    for text in ["# mine\n10 CLS\n", "@top: GO TO @top\n", "\u{FEFF}10 CLS\r\n  ; a note\r\n"] {
        let folder = Folder::with("a.bas", text);
        assert!(
            folder.headless(&["a.bas"], "save a.bas").message(2).contains("comments or labels")
        );
        assert_eq!(folder.get("a.bas"), text.as_bytes());
        assert!(folder.run(&["convert", "a.bas", "b.bas"]).message(0).contains("comments"));
    }
    let folder = Folder::with("a.bas", "10 CLS\n");
    folder.headless(&["a.bas"], "type 20 STOP; save a.bas").quiet();
    assert_eq!(folder.get("a.bas"), b"10 CLS\n20 STOP\n");
}
