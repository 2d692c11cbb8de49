use crate::support::{Folder, png_pixels};

/// A version 1 snapshot, not compressed, of a machine that is about to run `code` at 0x8000.
fn snapshot(code: &[u8], modes: u8) -> Vec<u8> {
    let mut file = vec![0; 30 + 0xC000];
    file[..10].copy_from_slice(&[0x12, 0x34, 0, 0, 0, 0, 0x00, 0x80, 0x00, 0x90]);
    (file[27], file[29]) = (1, modes);
    file[30 + 0x4000..][..code.len()].copy_from_slice(code);
    file
}

#[test]
fn a_snapshot_opens_under_any_name_and_the_script_starts_at_its_first_instruction() {
    for name in ["a.z80", "A.Z80", "a.tap", "a"] {
        let registers = Folder::with(name, snapshot(&[], 1)).headless(&[name], "regs").quiet();
        assert!(registers.starts_with("PC=8000 SP=9000 AF=1234 "), "{registers}");
    }
}

#[test]
fn each_frame_waited_for_has_its_interrupt() {
    // LD IY,23610; EI; JR to itself
    let folder = Folder::with("a.z80", snapshot(&[0xFD, 0x21, 0x3A, 0x5C, 0xFB, 0x18, 0xFE], 1));
    assert_eq!(
        folder.headless(&["a.z80"], "wait 10; peek 23672; wait 10; peek 23672").quiet(),
        "10\n20\n"
    );
}

#[test]
fn a_snapshot_can_ask_for_an_issue_2_until_the_next_reset() {
    // DI; LD A,8; OUT (254),A; IN A,(254); LD (40000),A; HALT
    let folder =
        Folder::with("a.z80", snapshot(&[243, 62, 8, 211, 254, 219, 254, 50, 64, 156, 118], 5));
    let steps = "wait 1; peek 40000; reset; type OUT 254,15: POKE 40000,IN 254; peek 40000";
    assert_eq!(folder.headless(&["a.z80"], steps).quiet(), "255\n191\n");
}

#[test]
fn a_cut_snapshot_gets_one_line() {
    let folder = Folder::with("a.z80", &snapshot(&[], 1)[..20_000]);
    assert_eq!(
        folder.headless(&["a.z80"], "").message(2),
        "spectris: a.z80: the snapshot is cut short\n"
    );
}

#[test]
fn an_szx_goes_on_to_the_t_state_whatever_the_machine_was_doing() {
    let folder = Folder::new();
    let after = "wait 700; regs; peek 16384 49152; save after.png";
    for (arguments, before) in [
        (&["tetris.tap"][..], "type RUN 30; wait 333"),
        (&["tetris.tap", "--late-timings", "--issue2"], "type RUN 30; wait 334"),
        (&[], "type PRINT FLASH 1;1: PAUSE 0; wait 23"),
        (&["tetris.tap", "--no-fastload"], "wait 25"),
        (&["tetris.tap", "--no-fastload"], "wait 280"),
        (&["tetris.tap", "--no-fastload"], "wait 500"),
    ] {
        let original =
            folder.headless(arguments, &format!("{before}; save a.szx; {after}")).quiet();
        let picture = folder.get("after.png");
        assert!(folder.headless(&["a.szx", "--no-traps"], after).quiet() == original, "{before}");
        assert!(folder.get("after.png") == picture, "{before}");
    }
}

#[test]
fn a_game_plays_on_from_every_format_even_if_saved_on_a_halt() {
    let folder = Folder::new();
    for name in ["a.sna", "a.z80", "a.szx"] {
        folder
            .headless(&["tetris.tap"], &format!("type BORDER 2: PAUSE 100: RUN 30; save {name}"))
            .quiet();
        folder.put("renamed", folder.get(name));
        folder.headless(&["renamed"], "wait 80; save a.png; wait-for Score: 17").quiet();
        assert_eq!(png_pixels(&folder.get("a.png"))[0], [215, 0, 0]);
    }
}

#[test]
fn a_halt_that_nothing_can_end_is_reported() {
    let mut file = snapshot(&[0x00, 0x76], 1);
    file[27] = 0;
    let hang = "HALT at 0x8001 with interrupts disabled";
    assert!(Folder::with("a.z80", file).headless(&["a.z80"], "wait 9").message(0).contains(hang));
    let steps = "poke 32768 243 118; type PRINT USR 32768; wait-for 0 OK";
    assert!(Folder::new().headless(&[], steps).stderr.contains(hang));
}

#[test]
fn a_plus_3s_snapshot_runs_and_a_machine_that_we_lack_is_refused_by_name() {
    let mut sna = vec![0; 131_103];
    sna[49_179..49_182].copy_from_slice(&[0x34, 0x12, 0x10]);
    let folder = Folder::with("a.sna", sna);
    folder.run(&["convert", "a.sna", "a.szx"]).quiet();
    let mut szx = folder.get("a.szx");
    szx[6] = 5;
    folder.put("a.szx", szx);
    folder.run(&["convert", "a.szx", "a.z80"]).quiet();
    for name in ["a.z80", "a.szx"] {
        assert!(folder.headless(&[name], "regs").quiet().contains("PC=1234"));
        let info = folder.run(&["info", name]).quiet();
        assert!(info.contains("Spectrum +3") && info.contains("PC=1234"), "{info}");
    }
    let mut szx = folder.get("a.szx");
    szx[6] = 10;
    folder.put("a.szx", szx);
    assert!(folder.headless(&["a.szx"], "").stderr.contains("is of a Scorpion"));
}

#[test]
fn a_screen_is_shown_once_the_machine_has_started() {
    let folder = Folder::new();
    folder
        .headless(&[], "type PRINT INK 2;AT 9,9;\"picture\"; wait 5; save a.scr; save a.png")
        .quiet();
    folder.headless(&["a.scr"], "wait 50; expect picture; save b.scr").quiet();
    folder.run(&["convert", "a.scr", "b.png"]).quiet();
    folder.run(&["convert", "a.scr", "a.tap"]).quiet();
    assert!(
        folder.get("a.scr") == folder.get("b.scr") && folder.get("a.png") == folder.get("b.png")
    );
    folder.headless(&["a.tap", "-m", "48"], "wait-for picture").message(0);
}

#[test]
fn cheats_are_applied_whole_or_left_out_with_the_reason() {
    let cheats = "NLives\nM 8 40000 1 0\nZ 0 50000 2 0\nNAsks\nM 8 40001 3 0\nZ 8 40002 256 0\nNPaged\nZ 3 50001 4 0\nY";
    let folder = Folder::with("a.pok", cheats);
    let outcome = folder.headless(&[], "open a.pok; peek 40000 3; peek 50000 2");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "1 0 0\n2 0\n"));
    assert!(
        outcome.stderr.contains("\"Asks\": the cheat needs a value")
            && outcome.stderr.contains("\"Paged\": it is for a 128K")
    );
    assert!(folder.headless(&["a.pok"], "").message(2).contains("open the game first"));
    assert!(folder.run(&["info", "a.pok"]).quiet().contains("Asks: 40001,3  40002,?"));
}

/// Fuse, SkoolKit and rustzx were each given a snapshot like this one: a 48K with Tetris loaded,
/// on entry to the ROM's routine for `RUN 30`, with FRAMES at 39.
#[test]
#[ignore = "slow, and machines/hardware.rs checks the same SEED"]
fn a_snapshot_of_tetris_reaches_the_seed_and_frames_of_other_emulators() {
    let folder = Folder::new();
    let steps = "break 0x1EA1; type RUN 30; continue; poke FRAMES 39 0 0; save run.z80";
    assert_eq!(folder.headless(&["tetris.tap"], steps).status, Some(0));
    let printed = folder.headless(&["run.z80"], "print pc; wait 30000; peek SEED 5").quiet();
    // SEED is 12243 and FRAMES is 30039.
    assert_eq!(printed, "7841 (0x1EA1)\n211 47 87 117 0\n");
}
