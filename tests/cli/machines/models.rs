//! The 16K, the 128K and the +2.

use crate::support::{Folder, TETRIS, block, pitch, rising_edges, rows, saved, spectris};

const WITH_PAGING: [&str; 2] = ["128", "plus2"];

/// A TZX of Tetris that says what it does on some computers.
fn tape_with_hardware(entries: &[[u8; 2]]) -> Vec<u8> {
    let entries: Vec<u8> =
        entries.iter().flat_map(|&[model, verdict]| [0, model, verdict]).collect();
    let (header, data) = TETRIS.split_at(21);
    let standard = [0x10, 0xE8, 0x03];
    [
        &b"ZXTape!\x1A\x01\x14\x33"[..],
        &[entries.len() as u8 / 3],
        &entries,
        &standard,
        header,
        &standard,
        data,
    ]
    .concat()
}

fn machine_after(folder: &Folder, arguments: &[&str], steps: &str) -> String {
    folder.headless(arguments, &format!("{steps}; save state.szx")).quiet();
    let info = folder.run(&["info", "state.szx"]).quiet();
    info.lines().next().unwrap().split_once(" of a ").unwrap().1.to_owned()
}

#[test]
fn each_machine_starts_as_the_real_one_does() {
    assert_eq!(rows(&spectris(&["-m", "16", "--transcript"], "type PRINT PEEK 23733")), ["127"]);
    let [toast_rack, plus_2] = WITH_PAGING.map(|machine| spectris(&["-m", machine], "text"));
    assert!(
        toast_rack.contains("Tape Tester") && toast_rack.contains("1986 Sinclair"),
        "{toast_rack}"
    );
    assert!(plus_2.contains("Calculator") && plus_2.contains("Amstrad"), "{plus_2}");
}

#[test]
fn tetris_loads_and_plays_with_remembered_taps_and_a_remembered_break() {
    for arguments in
        [&["-m", "128"][..], &["-m", "plus2"], &["-m", "128", "--no-traps"], &["-m", "16"]]
    {
        let steps = "type RUN 30; wait-for Score: 0; wait 1s; press o 1; press o 1; press s 1; press space 1; \
                     wait-for Score: 29; wait 3s; text; press caps+space 1; wait-for BREAK";
        let screen = spectris(&[&["tetris.tap"], arguments].concat(), steps);
        let bottom: Vec<&str> = screen.lines().skip(18).take(3).collect();
        assert_eq!(
            bottom,
            ["L    L         L", "L    LL        L", "L    L         L"],
            "{arguments:?}"
        );
    }
}

#[test]
fn lines_are_typed_run_and_transcribed_in_128_basic() {
    for machine in WITH_PAGING {
        let steps = "type 10 INPUT \"n?\";n: FOR i=1 TO n: PRINT i: NEXT i; type 20 lprint \"end\";TAB 5;pi>3; \
                     type run; type 30; wait-for 0 OK, 20; type PRINT n*2; type NEW; type PRINT \"new\"";
        let printed = spectris(&["-m", machine, "--transcript"], steps);
        let numbers: Vec<String> = (1..=30).map(|number| number.to_string()).collect();
        assert_eq!(printed, format!("n?\n{}\nend  1\n60\nnew\n", numbers.join("\n")));
    }
}

#[test]
fn a_rejected_line_is_warned_of_and_cleared() {
    let outcome =
        Folder::new().headless(&["-m", "128", "--transcript"], "type PRINT 1+; type PRINT 2");
    assert_eq!(outcome.stdout, "2\n");
    assert!(outcome.message(0).contains("syntax error"));
}

#[test]
fn spectrum_turns_it_into_a_48k_with_its_program() {
    let steps =
        "type 10 PRINT 42; type SPECTRUM; type r; wait-for 42; type OUT 32765,0: PRINT PEEK 1";
    assert_eq!(rows(&spectris(&["-m", "128", "--transcript"], steps)), ["42", "175"]);
}

#[test]
fn save_and_load_work_in_128_basic_and_a_listing_replaces_what_the_editor_shows() {
    let folder = Folder::with("a.bas", "10 PRINT \"listed\"\n");
    let steps = "type 10 PRINT \"mine\"; type SAVE \"m\" LINE 10; wait-for any key; press enter; wait-for 0 OK; \
                 save m.tap; type 20 STOP; open a.bas; type RUN; type LOAD \"m\"; wait-for mine";
    assert_eq!(
        rows(&folder.headless(&["-m", "128", "--transcript"], steps).quiet()),
        ["listed", "mine"]
    );
    assert_eq!(folder.run(&["list", "m.tap"]).quiet(), "#autostart 10\n10 PRINT \"mine\"\n");
    folder.put("code.tap", saved(3, [40000, 0], &[1, 2, 3]));
    assert_eq!(folder.headless(&["code.tap", "-m", "plus2"], "peek 40000 3").stdout, "1 2 3\n");
}

#[test]
fn play_picks_a_128k_and_sounds_on_its_own_side() {
    let folder = Folder::with("tune.bas", "10 play \"O4N9A\",\"\",\"\": IF 0 THEN SPECTRUM\n");
    folder.run(&["convert", "tune.bas", "tune.tap"]).quiet();
    assert_eq!(
        folder.run(&["list", "tune.tap"]).quiet(),
        "10 PLAY \"O4N9A\",\"\",\"\": IF 0 THEN SPECTRUM\n"
    );
    folder
        .headless(
            &["-m", "128"],
            "type 10 play \"O4N9A\",\"\",\"\": IF 0 THEN SPECTRUM; save typed.bas",
        )
        .quiet();
    assert_eq!(folder.get("typed.bas"), folder.run(&["list", "tune.bas"]).quiet().as_bytes());
    assert!(folder.headless(&["tune.bas", "-m", "48"], "").message(2).contains("use -m 128"));

    for file in ["tune.bas", "tune.tap"] {
        folder
            .headless(&[file, "--run", "--stereo", "ABC"], "wait 20; record a.wav; wait 1s")
            .quiet();
        let mut reader = hound::WavReader::open(folder.path("a.wav")).unwrap();
        let samples: Vec<f32> =
            reader.samples::<i16>().map(|sample| f32::from(sample.unwrap()) / 32768.0).collect();
        let side = |first: usize| {
            rising_edges(&samples[first..].iter().copied().step_by(2).collect::<Vec<_>>())
        };
        // The 128K's manual: the capital A of octave 4 is the one above middle C.
        assert!((pitch(&side(0), 48_000.0) - 440.0).abs() < 1.0 && side(1).is_empty(), "{file}");
    }
}

#[test]
fn a_16k_refuses_a_listing_that_it_has_no_room_for() {
    let listing: String =
        (1..=100).map(|line| format!("{line} REM {}\n", "x".repeat(100))).collect();
    let message =
        Folder::with("big.bas", listing).headless(&["big.bas", "-m", "16"], "").message(2);
    assert!(
        message.contains("takes 10600 bytes, and a 16K Spectrum has room for 8704"),
        "{message}"
    );
}

#[test]
fn a_tape_picks_the_machine_that_it_says_it_needs_unless_the_user_has() {
    for (entries, arguments, expected) in [
        (&[[1, 3], [3, 0]][..], &[][..], "128K Spectrum"),
        (&[[1, 0], [3, 1]], &[], "128K Spectrum"),
        (&[[4, 0]], &[], "Spectrum +2"),
        (&[[1, 0], [3, 0]], &[], "48K Spectrum"),
        (&[[0, 3], [3, 2]], &[], "48K Spectrum"),
        (&[[3, 1]], &["-m", "48"], "48K Spectrum"),
        (&[[3, 1]], &["-m", "plus2"], "Spectrum +2"),
    ] {
        let folder = Folder::with("a.tzx", tape_with_hardware(entries));
        assert_eq!(
            machine_after(&folder, &[&["a.tzx"], arguments].concat(), "expect 0 OK"),
            expected,
            "{entries:?}"
        );
    }
}

#[test]
fn a_stop_for_the_48k_does_not_stop_a_128k() {
    let data = [&[0x10, 0xE8, 0x03][..], &block(0xFF, &[1])].concat();
    let folder = Folder::with(
        "a.tzx",
        [&b"ZXTape!\x1A\x01\x14"[..], &data, &[0x2A, 0, 0, 0, 0], &data].concat(),
    );
    for (machine, is_left) in [("48", true), ("128", false)] {
        folder
            .headless(
                &["a.tzx", "--no-auto-load", "-m", machine],
                "tape play; wait-for-end; save a.szx",
            )
            .quiet();
        assert_eq!(folder.run(&["info", "a.szx"]).quiet().contains("Holds a tape"), is_left);
    }
}

#[test]
fn a_snapshot_brings_its_own_machine_paging_and_sound_chip() {
    // DI; select register 2 and write 0x5A; page bank 3 and the second screen; LD (0xC000),A; JR $
    let code = "243 1 253 255 62 2 237 121 6 191 62 90 237 121 6 127 62 27 237 121 50 0 192 24 254";
    // LD B,0xFF; IN A,(C); LD (0xC001),A; JR $
    let read_back = "poke 32791 6 255 237 120 50 1 192 24 254; wait 2; peek 49152 2";
    let folder = Folder::new();
    let saves = "save a.szx; save a.z80; save a.sna";
    folder.headless(&["-m", "plus2"], &format!("poke 32768 {code}; type PRINT USR 32768; {saves}"));
    for (file, machine, read) in [
        ("a.szx", "Spectrum +2", "27 90\n"),
        ("a.z80", "Spectrum +2", "27 90\n"),
        ("a.sna", "128K Spectrum", "27 0\n"),
    ] {
        assert_eq!(folder.headless(&[file, "-m", "48"], read_back).quiet(), read, "{file}");
        assert_eq!(machine_after(&folder, &[file], "reset"), machine);
    }
    folder.headless(&[], "save small.sna").quiet();
    assert_eq!(folder.headless(&["small.sna", "-m", "128"], "peek 0x386E").quiet(), "255\n");
}

#[test]
fn a_128k_goes_on_exactly_from_an_szx_and_from_a_rewind() {
    let folder = Folder::new();
    let ending = "record a.wav; wait 1s; regs; peek 23296 500";
    let start = "type PLAY \"UW4X900N1cdefgab((cd))\"; wait 37; save a.szx";
    let straight = folder.headless(&["-m", "128"], &format!("{start}; {ending}")).quiet();
    let sound = folder.get("a.wav");
    assert_eq!(folder.headless(&["a.szx"], ending).quiet(), straight);
    assert!(folder.get("a.wav") == sound && sound[1000..].iter().any(|&byte| byte != 0));
    assert_eq!(
        folder.headless(&["-m", "128"], &format!("{start}; wait 3s; rewind 3s; {ending}")).quiet(),
        straight
    );
}

#[test]
fn the_tape_trap_is_not_sprung_in_the_editors_rom() {
    let folder = Folder::with("a.tap", block(0xFF, &[7; 10]));
    // DI; page the editor's ROM; ask for the block as LD-BYTES would have; JP 0x056B
    let code = "243 1 253 127 175 237 121 221 33 0 144 17 10 0 62 255 55 8 175 195 107 5";
    let steps = format!("poke 32768 {code}; type PRINT USR 32768; peek 0x9000; save a.szx");
    assert_eq!(folder.headless(&["a.tap", "--no-auto-load", "-m", "128"], &steps).stdout, "0\n");
    assert!(folder.run(&["info", "a.szx"]).quiet().contains("at block 1"));
}

#[test]
fn a_cheat_reaches_a_bank_that_is_not_paged_in() {
    let folder = Folder::with("a.pok", "NBank\nZ 3 49152 9 0\nY\n");
    // DI; page bank 3; JR $
    let steps = "open a.pok; peek 49152; poke 32768 243 1 253 127 62 19 237 121 24 254; type PRINT USR 32768; peek 49152";
    assert_eq!(folder.headless(&["-m", "128"], steps).quiet(), "0\n9\n");
}
