//! Listings that load a screen and machine code, or that hold several programs.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Folder, TETRIS, rows, saved, tool};

const GAME: &str =
    "#screen \"title.scr\"\n#code \"code.bin\" 0xEA60\n#code \"top.bin\" 65000\n#autostart 10
10 LET n=USR 60000: PAUSE 0: PRINT \"got \";n;\" \";PEEK 65300";
/// LD BC,1234; RET
const CODE: [u8; 4] = [0x01, 0xD2, 0x04, 0xC9];

fn game() -> Folder {
    let folder = Folder::with("game.bas", GAME);
    folder.put("title.scr", Vec::from_iter((0..6912u32).map(|at| (at * 7 % 127) as u8)));
    folder.put("code.bin", CODE);
    // This lies where BASIC's stack is until the CLEAR.
    folder.put("top.bin", [77; 368]);
    folder
}

#[test]
fn the_listing_its_tape_and_its_disk_all_load_the_parts_and_leave_the_picture_whole() {
    let folder = game();
    folder.run(&["convert", "game.bas", "game.tap"]).quiet();
    folder.run(&["convert", "game.bas", "game.dsk"]).quiet();
    let steps = "wait-until n == 1234; expect-screen title.scr; assert dpeek RAMTOP == 59999; press x; wait-for got 1234 77";
    for machine in ["48", "128", "plus3"] {
        for file in ["game.bas", "game.tap"] {
            folder.headless(&[file, "-m", machine], steps).quiet();
        }
    }
    folder.headless(&["game.dsk", "-m", "plus3"], steps).quiet();
    folder.headless(&["game.tap", "-m", "48", "--no-traps"], steps).quiet();
}

#[test]
fn the_code_is_there_before_the_first_step_and_may_come_from_hex_or_a_tape() {
    let folder =
        Folder::with("a.bas", "#CODE \"A.HEX\"\r\n#code \"c.tap\"\r\n#code by me\r\n10 STOP");
    folder.put("a.hex", ":04EA600001D204C912\n:00000001FF\n");
    folder.put("c.tap", saved(3, [50000, 32768], &[5, 6]));
    let printed =
        folder.headless(&["a.bas"], "peek 60000 4; peek 50000 2; print dpeek RAMTOP").quiet();
    assert_eq!(rows(&printed), ["1 210 4 201", "5 6", "49999 (0xC34F)"]);
}

#[test]
fn a_missing_file_or_code_that_overlaps_is_a_mistake_at_its_line() {
    let folder = game();
    for (line, cause) in [
        ("#code \"none.bin\" 40000", "none.bin, which does not exist"),
        ("#code \"../code.bin\" 40000", "is not in or below"),
        ("#code \"code.bin\"", "give an address"),
        ("#code \"code.bin\" 60003", "overlaps other code at 60000 to 60003"),
        ("#code \"code.bin\" 23800", "BASIC needs 23552 to"),
        ("#code \"code.bin\" 65533", "memory ends at 65535"),
        ("#code \"code.bin\" 70000", "up to 65535"),
        ("#code \"code.bin\" 100", "the ROM"),
        ("#screen \"code.bin\"", "6912 bytes"),
    ] {
        folder.put("bad.bas", format!("{GAME}\n{line}"));
        let checked = folder.run(&["check", "bad.bas"]);
        let converted = folder.run(&["convert", "bad.bas", "bad.tap"]);
        assert_eq!([checked.status, converted.status], [Some(1), Some(2)], "{line}");
        for text in [checked.stdout, converted.stderr] {
            assert!(text.starts_with("bad.bas:6:1: ") && text.contains(cause), "{text}");
        }
    }
}

#[test]
fn watching_follows_the_codes_file() {
    let folder = game();
    let mut command = folder.command(&["game.bas", "--watch", "--headless", "--script", "-"], "");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut result = || {
        input.write_all(b"wait 5s\npeek 60001\n").unwrap();
        lines.next().unwrap().unwrap()
    };
    assert_eq!(result(), "210");
    folder.put("code.bin", [0x01, 99, 0, 0xC9, 0]);
    assert!((0..5000).any(|_| result() == "99"));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn several_programs_convert_back_from_their_list_and_go_on_a_disk() {
    let text = "#program loader\n#autostart @go\n@go: LOAD \"game\"\n#program game\n#autostart 10\n@go: PRINT 6*7";
    let folder = Folder::with("a.bas", text);
    folder.run(&["convert", "a.bas", "a.dsk"]).quiet();
    folder.run(&["convert", "a.bas", "a.tap"]).quiet();
    for file in ["a.bas", "a.tap", "a.dsk"] {
        assert_eq!(folder.headless(&[file], "wait-for 42").status, Some(0), "{file}");
    }
    let tape = [&folder.get("a.tap"), TETRIS].concat();
    folder.put("all.tap", &tape);
    folder.put("all.bas", folder.run(&["list", "all.tap"]).quiet());
    folder.run(&["convert", "all.bas", "again.tap"]).quiet();
    assert!(folder.get("again.tap") == tape);
}

#[cfg(unix)]
#[test]
#[ignore = "needs pasmo and Fuse; see docs/testing.md"]
fn the_manuals_game_runs_in_fuse_from_its_tape_and_its_disk() {
    let manual = include_str!("../../../docs/programming.md");
    let folder = crate::support::manual::walk_through(manual, 5);
    // Fuse looks for its ROMs in the current folder, and loads nothing by itself if they are named otherwise.
    for name in ["48.rom", "plus3-0.rom", "plus3-1.rom", "plus3-2.rom", "plus3-3.rom"] {
        folder.put(
            name,
            std::fs::read(format!("{}/roms/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap(),
        );
    }
    // At the machine code, print RAMTOP, the top of the circle, and a byte where "Program:" would be.
    let commands = "breakpoint 60000\ncommands 1\nprint [23730]+256*[23731]\nprint [17264]\nprint [16672]\nexit 0\nend";
    for (file, machine) in [("rocket.tap", "48"), ("rocket.dsk", "plus3")] {
        let mut fuse = std::process::Command::new("timeout");
        fuse.args([
            "--signal=KILL",
            "20",
            "fuse-sdl",
            "--no-sound",
            "--speed",
            "5000",
            "--machine",
            machine,
        ]);
        fuse.args(["--debugger-command", commands, file]).current_dir(folder.path(""));
        let output =
            fuse.env("SDL_VIDEODRIVER", "dummy").env("HOME", folder.path("")).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        let values = Vec::from_iter(printed.lines().filter(|line| line.starts_with("0x")));
        assert_eq!(values, ["0xea5f", "0xff", "0x0"], "{file}: {printed}");
    }
    assert!(tool(&folder, "tzxlist rocket.tap").contains("Bytes: \"screen"));
}
