//! `-m auto` and `--usr0`, and the rule that scripts keep.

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
fn a_script_gets_a_48k_whatever_the_settings_and_is_told_once_of_auto() {
    let folder = with_tape_of(PAGING);
    std::fs::create_dir_all(folder.path("config/spectris")).unwrap();
    folder.put("config/spectris/settings.toml", "machine = 128");
    let steps = "wait-for got 2; type RUN; wait-for got 2";
    assert!(folder.headless(&["a.tap"], steps).message(0).contains("-m auto"));
    folder.headless(&["a.tap", "-m", "48"], steps).quiet();
}
