//! Files as people really have them, and files that are no use.

use std::io::{Cursor, Write};

use crate::support::{Folder, ROM, TETRIS, saved};

const LOADED: &str = "wait-for Program: tetris; wait-for 0 OK";

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// What the system says when a folder is used as a file.
const NOT_A_FILE: &str = if cfg!(windows) { "permission denied" } else { "is a directory" };

#[test]
fn a_tape_opens_under_any_name_and_from_a_zip() {
    let among_others =
        zip(&[("about.txt", b"notes"), ("__MACOSX/._G.TAP", b"junk"), ("games/G.TAP", TETRIS)]);
    for (name, bytes) in [
        ("GAME.TAP", TETRIS),
        ("game.tzx", TETRIS),
        ("my game", TETRIS),
        ("game.zip", &among_others),
        ("game.tap", &among_others),
        ("game.zip", &zip(&[("about.txt", b"notes"), ("game.bin", TETRIS)])),
    ] {
        Folder::with(name, bytes).headless(&[name], LOADED).quiet();
    }
}

#[test]
fn a_zip_of_several_tapes_says_which_it_opened() {
    let other = saved(3, [40000, 0], &[1]);
    let folder = Folder::with("a.zip", zip(&[("Side B.tap", &other), ("side A.tap", TETRIS)]));
    assert!(
        folder
            .headless(&["a.zip"], LOADED)
            .message(0)
            .contains("2 files to choose from; opened side A.tap")
    );
}

#[test]
fn a_zip_gives_its_48k_tape_before_anything_else_and_any_member_by_path() {
    let other = saved(3, [40000, 0], &[1]);
    let members = [
        ("a.pok", &b"Nx\nZ 8 40000 9 0"[..]),
        ("a.scr", &[0; 6912]),
        ("a 128k.tap", &other),
        ("b/a 48k.tap", TETRIS),
    ];
    let folder = Folder::with("a.zip", zip(&members));
    assert!(
        folder
            .headless(&["a.zip"], LOADED)
            .message(0)
            .contains("add /NAME to the path: a 128k.tap")
    );
    let steps = format!("{LOADED}; open a.zip/A.POK; peek 40000");
    assert_eq!(folder.headless(&["a.zip/b/a 48k.tap"], &steps).quiet(), "9\n");
    assert!(folder.headless(&["a.zip/c.tap"], "").message(2).contains("holds no c.tap"));
}

#[test]
fn every_tape_format_loads_under_the_wrong_name_zipped_and_gzipped() {
    let folder = Folder::new();
    for extension in ["tzx", "pzx", "csw", "wav"] {
        let name = format!("a.{extension}");
        folder.run(&["convert", "tetris.tap", &name]).quiet();
        let bytes = folder.get(&name);
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(&bytes).unwrap();
        let zipped = zip(&[("notes.txt", b"notes"), (&name.to_uppercase(), &bytes)]);
        for (name, bytes) in [("b.TAP", bytes), ("b.zip", zipped), ("b.gz", gzip.finish().unwrap())]
        {
            folder.put(name, bytes);
            folder.headless(&[name], "wait-for-end; expect Program: tetris; expect 0 OK").quiet();
        }
    }
}

#[test]
fn the_built_in_tape_stands_in_only_for_its_bare_name() {
    let folder = Folder::new();
    folder.headless(&["TETRIS.TAP"], LOADED).quiet();
    assert_eq!(
        folder.headless(&["./tetris.tap"], "").message(2),
        "spectris: ./tetris.tap: no such file or directory\n"
    );
    folder.put("tetris.tap", saved(0, [0x8000, 0], &[128]));
    folder.headless(&["tetris.tap"], "wait-for Program: test").quiet();
}

#[test]
fn an_unusable_file_gets_one_line_with_its_name_and_the_cause() {
    let too_big = vec![0; (32 << 20) + 1];
    for (bytes, cause) in [
        (&b""[..], "the file is empty"),
        (b"<!DOCTYPE html><title>404</title>", "a web page"),
        (&TETRIS[..12], "no whole block"),
        (b"ZXTape!\x1A\x01\x14", "the tape has no blocks"),
        (b"PLUS3DOS\x1A", "a +3DOS disk file"),
        (b"PK\x03\x04 and no more", "the zip is damaged"),
        (&zip(&[("a.txt", b"a"), ("b.txt", b"b")]), "holds no tape or snapshot"),
        (&zip(&[("b.tzx", b"ZXTape!\x1A")]), "b.tzx: the tape is cut short"),
        (&too_big, "32 MiB"),
        (&zip(&[("b.tap", &too_big)]), "32 MiB"),
    ] {
        let message = Folder::with("a.tap", bytes).headless(&["a.tap"], "text").message(2);
        assert!(message.starts_with("spectris: a.tap: ") && message.contains(cause), "{message}");
    }
    assert!(Folder::new().headless(&["."], "").message(2).contains(&format!(".: {NOT_A_FILE}")));
    assert!(
        Folder::new().headless(&[], "open gone.tap").message(2).contains("gone.tap: no such file")
    );
}

#[test]
fn a_rom_must_be_16k() {
    let folder = Folder::with("a.rom", &ROM[..100]);
    assert!(
        folder
            .headless(&["--rom-48", "a.rom"], "")
            .message(2)
            .contains("a.rom: a 48K ROM has 16384 bytes")
    );
    folder.put("a.zip", zip(&[("48.ROM", ROM)]));
    folder.headless(&["--rom-48", "a.zip"], "expect 1982").quiet();
}

#[test]
fn names_and_steps_cannot_steer_the_terminal() {
    let folder = Folder::new();
    for outcome in [
        folder.headless(&["a\x1B[2J\nb.tap"], ""),
        folder.headless(&[], "expect \x1B[2J"),
        folder.headless(&["--speed", "\x1B[2J"], ""),
    ] {
        assert!(outcome.status != Some(0) && !outcome.stderr.contains('\x1B'), "{outcome:?}");
    }
}

#[test]
fn a_failed_save_says_why_and_leaves_nothing_behind() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("a.png")).unwrap();
    assert!(
        folder.headless(&[], "save a.png").message(2).contains(&format!("a.png: {NOT_A_FILE}"))
    );
    assert!(
        folder.headless(&[], "record gone/a.wav").message(2).contains("gone/a.wav: no such file")
    );
    assert_eq!(folder.names(), ["a.png"]);
}

#[cfg(unix)]
#[test]
fn a_saved_file_has_ordinary_permissions() {
    let folder = Folder::with("plain", "");
    folder.headless(&[], "save a.scr").quiet();
    let permissions = |name| std::fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("a.scr"), permissions("plain"));
}

#[test]
fn a_tape_whose_header_is_too_long_loads_by_itself() {
    let file = [&[29, 0], &TETRIS[2..21], &[0x55; 10], &TETRIS[21..]].concat();
    let folder = Folder::with("a.tap", file);
    folder.headless(&["a.tap"], LOADED).quiet();
    folder.headless(&["a.tap", "--no-traps"], LOADED).quiet();
    assert!(folder.run(&["info", "a.tap"]).quiet().contains("the header has 10 bytes too many"));
}
