//! `-m auto`, which is the default, and `--usr0`.

use crate::support::Folder;

/// Plays a note on the AY by OUT, which can be heard only in USR 0 mode.
const TUNE: &str = "#autostart 1\n1 OUT 65533,7: PAUSE 2: OUT 49149,62: OUT 65533,8: OUT 49149,15: PAUSE 0: GO TO 1";
/// Prints 1 if the paging port works, and 2 if it does not.
const PAGING: &str = "#autostart 1\n1 CLEAR 32767: POKE 50000,1: OUT 32765,17: POKE 50000,2\n\
                      2 OUT 32765,16: PRINT \"got \";PEEK 50000";

fn with_tape_of(listing: &str) -> Folder {
    let folder = Folder::with("a.bas", listing);
    folder.run(&["convert", "a.bas", "a.tap"]).quiet();
    folder
}

#[test]
fn auto_says_what_it_chose_and_the_script_then_runs_on_that() {
    let folder = with_tape_of(TUNE);
    for file in ["a.tap", "a.bas"] {
        let outcome = folder.headless(&[file, "-m", "AUTO"], "save a.szx");
        assert_eq!(outcome.message(0), "spectris: chose a 128K in USR 0 mode, for its sound\n");
        assert!(folder.run(&["info", "a.szx"]).quiet().contains("128K"));
    }
    folder.headless(&["tetris.tap", "-m", "auto"], "expect 0 OK; save a.szx").quiet();
    assert!(folder.run(&["info", "a.szx"]).quiet().contains("48K"));
}

#[test]
fn usr0_loads_in_48_basic_with_the_paging_unlocked() {
    let folder = with_tape_of(PAGING);
    for machine in [&[][..], &["-m", "plus2"], &["-m", "auto"]] {
        folder.headless(&[&["a.tap", "--usr0"], machine].concat(), "wait-for got 1").quiet();
    }
    folder.headless(&["--usr0"], "expect 1982 Sinclair").quiet();
    assert!(folder.headless(&["--usr0", "-m", "48"], "").message(2).contains("needs -m 128"));
}

#[test]
fn a_script_gets_the_automatic_machine_whatever_the_settings() {
    let folder = with_tape_of(TUNE);
    std::fs::create_dir_all(folder.path("config/spectris")).unwrap();
    folder.put("config/spectris/settings.toml", "machine = \"48\"");
    assert!(folder.headless(&["a.tap"], "").message(0).contains("chose a 128K"));
    folder.headless(&["a.tap", "-m", "48"], "wait 1s; save a.szx").quiet();
    assert!(folder.run(&["info", "a.szx"]).quiet().contains("48K"));
}

#[test]
fn a_48k_program_that_plays_an_ay_gets_one_unless_the_machine_is_named() {
    // The byte at 75 is 191 only in the 48K's ROM.
    let folder = with_tape_of(
        "#autostart 1\n1 IF PEEK 75<>191 THEN RANDOMIZE USR 0\n\
         2 OUT 65533,8: OUT 49149,15: PRINT \"got \";IN 65533=15: PAUSE 0: GO TO 2",
    );
    let outcome = folder.headless(&["a.tap"], "wait-for got 1; save a.z80");
    assert!(
        outcome.stderr.starts_with("spectris: chose a 48K\nspectris: plugged in an AY"),
        "{outcome:?}"
    );
    assert_eq!(
        folder.headless(&["a.z80", "-m", "48"], "press a; wait 9; expect-not got 0").quiet(),
        ""
    );
    folder.headless(&["a.tap", "-m", "48"], "wait-for got 0").quiet();
    folder.headless(&["a.tap", "-m", "48", "--melodik"], "wait-for got 1").quiet();
}

#[test]
fn a_tape_that_asks_for_a_128k_gets_a_48k_if_only_that_runs_it() {
    let folder = Folder::with(
        "a.bas",
        "#autostart 1\n1 IF PEEK 75<>191 THEN RANDOMIZE USR 0\n2 PRINT \"running\": PAUSE 0: GO TO 2",
    );
    folder.run(&["convert", "a.bas", "a.tzx"]).quiet();
    // A hardware block that says "uses the features of a 128K".
    folder.put("a.tzx", [folder.get("a.tzx"), vec![0x33, 1, 0, 3, 1]].concat());
    assert_eq!(
        folder.headless(&["a.tzx"], "wait-for running").message(0),
        "spectris: chose a 48K\n"
    );
}
