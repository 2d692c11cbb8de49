//! Loading, by the trap and from pulses.

use crate::support::{Folder, ROM, TETRIS, block, png_pixels, rows, saved, spectris};

pub const WAYS: [&[&str]; 3] = [&[], &["--no-traps"], &["--no-fastload"]];

fn load(tape: &[u8], arguments: &[&str], steps: &str) -> String {
    Folder::with("a.tap", tape)
        .headless(&[&["a.tap", "-m", "48"], arguments].concat(), steps)
        .quiet()
}

/// A program of one line, in tokens, that starts itself. Numbers are written as `VAL "n"`.
pub fn starting(line: &[u8]) -> Vec<u8> {
    let program = [&[0, 10, line.len() as u8 + 1, 0], line, b"\r"].concat();
    saved(0, [10, program.len() as u16], &program)
}

pub fn code(address: u16, bytes: &[u8]) -> Vec<u8> {
    // Not the usual 32768, which nothing may insist on.
    saved(3, [address, 12345], bytes)
}

pub const LOAD_CODE_AND_CALL: &[u8] = b"\xEF\"\"\xAF:\xF5\xC0\xB0\"32768\"";

/// The ROM's LD-BYTES, moved up to 0x9556 with its calls and its jump.
pub fn ld_bytes_in_ram() -> Vec<u8> {
    let mut loader = ROM[0x556..0x605].to_vec();
    for at in 0..loader.len() - 2 {
        if matches!(loader[at..], [0xCD | 0xD2, 0xCA | 0xE3 | 0xE7, 0x05, ..]) {
            loader[at + 2] = 0x95;
        }
    }
    loader
}

#[test]
fn every_way_of_loading_gives_the_programs_bytes() {
    let expected =
        TETRIS[24..TETRIS.len() - 1].iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    for way in WAYS {
        assert_eq!(
            load(TETRIS, way, "wait-for 0 OK; expect Program: tetris; peek 23755 1710").trim(),
            expected
        );
    }
}

#[test]
fn the_trap_takes_no_time_and_pulses_take_the_tapes() {
    load(TETRIS, &[], "expect 0 OK");
    // tzxlist gives 18.11 s for this tape, the last second of which is silence.
    assert!(!load(TETRIS, &["--no-fastload"], "wait 17.1s; text").contains("0 OK"));
    load(TETRIS, &["--no-fastload"], "wait 17.4s; expect 0 OK");
}

#[test]
fn pulses_make_stripes_in_the_border() {
    let folder = Folder::new();
    let steps = "wait 3s; save pilot.png; wait 9s; save data.png; wait-for 0 OK; save after.png";
    folder.headless(&["tetris.tap", "--no-fastload"], steps).quiet();
    let border = |name| {
        let pixels = png_pixels(&folder.get(name));
        let mut colours: Vec<_> = pixels.chunks(320).map(|row| row[0]).collect();
        colours.sort();
        colours.dedup();
        colours
    };
    assert_eq!(border("pilot.png"), [[0, 215, 215], [215, 0, 0]]);
    assert_eq!(border("data.png"), [[0, 0, 215], [215, 215, 0]]);
    assert_eq!(border("after.png"), [[215, 215, 215]]);
}

#[test]
fn a_loader_gets_its_code_and_a_headerless_block_past_one_that_it_does_not_want() {
    // LD IX,40000; LD DE,2; LD A,66; SCF; CALL LD-BYTES; JR NC,again; LD BC,(40000); RET
    let routine =
        [221, 33, 64, 156, 17, 2, 0, 62, 66, 55, 205, 86, 5, 48, 241, 237, 75, 64, 156, 201];
    let tape = [
        starting(LOAD_CODE_AND_CALL),
        code(32768, &routine),
        block(0xFF, &[9; 50]),
        block(66, &[57, 48]),
    ];
    for way in WAYS {
        load(&tape.concat(), way, "wait-for 12345");
    }
}

#[test]
fn a_loader_in_ram_gets_pulses_and_the_tape_waits_while_it_wants_a_key() {
    let loader = ld_bytes_in_ram();
    // Wait for a key by polling the port; load two bytes with the copy; return them.
    let routine = [
        175, 219, 254, 47, 230, 31, 40, 248, 221, 33, 64, 156, 17, 2, 0, 62, 255, 55, 205, 0x56,
        0x95, 237, 75, 64, 156, 201,
    ];
    let line = [
        b"\xEF\"\"\xAF:\xF5\"key\":",
        &LOAD_CODE_AND_CALL[..4],
        b":\xF5\"ready\":\xF5\xC0\xB0\"32768\"",
    ]
    .concat();
    let tape =
        [starting(&line), code(0x9556, &loader), code(32768, &routine), block(0xFF, &[57, 48])];
    for way in WAYS {
        load(&tape.concat(), way, "wait-for ready; wait 30s; press a; wait-for 12345");
    }
}

#[test]
fn a_tape_of_code_is_loaded_with_load_code_and_says_so() {
    let outcome = Folder::with("a.tap", code(40000, &[1, 2, 3]))
        .headless(&["a.tap", "-m", "48"], "wait-for 0 OK; peek 40000 3");
    assert_eq!(outcome.stdout, "1 2 3\n");
    assert!(outcome.message(0).contains("LOAD \"\" CODE"));
}

#[test]
fn a_damaged_block_gives_the_roms_own_error() {
    let mut flipped = TETRIS.to_vec();
    flipped[500] ^= 1;
    for way in WAYS {
        load(&flipped, way, "wait-for R Tape loading error");
        let cut = Folder::with("a.tap", &TETRIS[..900])
            .headless(&[&["a.tap"], way].concat(), "wait-for R Tape loading error");
        assert!(cut.message(0).contains("a.tap: the last block is cut short"));
    }
}

#[test]
fn load_and_the_tape_can_come_in_either_order() {
    for way in WAYS {
        let steps = "type LOAD \"\"; wait 3s; open tetris.tap; wait-for Program: tetris; wait-for 0 OK, 0:1";
        assert!(Folder::new().headless(way, steps).message(0).contains("there is no tape"));
        let by_hand = [&["tetris.tap", "--no-auto-load"], way].concat();
        spectris(
            &by_hand,
            "wait 20s; expect 1982; type LOAD \"\"; wait-for Program: tetris; wait-for 0 OK",
        );
    }
}

#[test]
fn a_finished_tape_can_be_verified_and_loaded_again() {
    for way in WAYS {
        let steps = "type VERIFY \"\"; wait-for 0 OK; type 10; type VERIFY \"tetris\"; wait-for R Tape loading error";
        load(TETRIS, way, steps);
    }
    load(TETRIS, &[], "type NEW; type LOAD \"\"; type RUN 30; wait-for Score: 0");
}

#[test]
fn break_stops_a_load() {
    load(TETRIS, &["--no-fastload"], "wait 2s; press caps+space; wait-for D BREAK");
    Folder::new()
        .headless(&[], "type LOAD \"\"; wait 2s; press space; wait-for D BREAK")
        .message(0);
}

#[test]
fn changing_the_tape_never_resets_the_machine() {
    assert_eq!(spectris(&[], "poke 40000 7; open tetris.tap; wait-for 0 OK; peek 40000"), "7\n");
    let steps = "poke 40000 7; type PAUSE 0: LOAD \"\"; open tetris.tap; wait 5s; press a; wait-for Program: tetris; peek 40000";
    assert_eq!(spectris(&[], steps), "7\n");
}

#[test]
fn another_rom_is_used_and_is_trapped_only_if_its_loader_is_amstrads() {
    let mut rom = ROM.to_vec();
    rom[0x153B..0x153F].copy_from_slice(b"2026");
    let folder = Folder::with("a.rom", &rom);
    folder
        .headless(
            &["--rom-48", "a.rom"],
            "expect 2026 Sinclair; open tetris.tap; wait 15; expect 0 OK",
        )
        .quiet();
    // Another border colour while it listens.
    rom[0x55B] = 0x0E;
    folder.put("a.rom", &rom);
    let screen = folder
        .headless(&["--rom-48", "a.rom", "tetris.tap"], "wait 4s; text; wait-for 0 OK")
        .quiet();
    assert!(rows(&screen).is_empty(), "{screen}");
}

#[test]
fn a_rom_with_no_basic_runs_and_cannot_be_typed_at() {
    // LD A,42; LD (32768),A; HALT
    let folder = Folder::with("a.rom", [&[62, 42, 50, 0, 128, 118][..], &[0; 16378]].concat());
    assert_eq!(folder.headless(&["--rom-48", "a.rom"], "wait 1; peek 32768").quiet(), "42\n");
    assert!(folder.headless(&["--rom-48", "a.rom"], "type RUN").message(2).contains("use `press`"));
    assert!(
        folder
            .headless(&["--rom-48", "a.rom", "tetris.tap"], "")
            .message(0)
            .contains("type LOAD yourself")
    );
}
