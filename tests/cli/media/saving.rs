//! SAVE, and loading what it wrote.

use crate::media::tapes::{WAYS, code};
use crate::support::{Folder, TETRIS, block, spectris};

fn save(what: &str) -> String {
    format!("type CLS: SAVE {what}; wait-for Start tape; press enter; wait-for 0 OK")
}

#[test]
fn save_writes_the_tape_that_zmakebas_does_and_only_when_asked() {
    for way in WAYS {
        let folder = Folder::new();
        let steps = format!("wait-for 0 OK; {}", save("\"tetris\""));
        folder.headless(&[&["tetris.tap"], way].concat(), &steps).quiet();
        assert!(folder.names().is_empty());
        folder.headless(&[&["tetris.tap"], way].concat(), &format!("{steps}; save a.tap")).quiet();
        // With no LINE, the ROM leaves the low byte of the line number as it finds it.
        let mut file = folder.get("a.tap");
        (file[20], file[16]) = (file[20] ^ file[16], 0);
        assert!(file == TETRIS);
    }
    assert!(Folder::new().headless(&[], "save a.tap").message(2).contains("not written anything"));
}

#[test]
fn what_was_saved_verifies_and_loads_at_once_in_its_newest_version() {
    let steps = [
        "wait-for 0 OK; type NEW; type 10 PRINT 111",
        &save("\"a\""),
        "type 10 PRINT 222",
        &save("\"a\""),
        "type CLS: VERIFY \"\"; wait-for 0 OK; type 10 PRINT 333",
        &save("\"b\" LINE 10"),
        "type NEW; type LOAD \"a\"; wait-for 0 OK; type RUN; wait-for 222",
        "reset; type LOAD \"\"; wait-for 333",
        "type CLS: LOAD \"tetris\"; wait-for 0 OK; type RUN 30; wait-for Score",
    ];
    for way in WAYS {
        spectris(&[&["tetris.tap"], way].concat(), &steps.join("; "));
    }
}

#[test]
fn a_saved_loader_finds_the_files_that_were_saved_after_it() {
    let steps = [
        "type 10 LOAD \"\" CODE: LOAD \"\" CODE: PRINT PEEK 40000;PEEK 40001;7; poke 40000 5 6",
        &save("\"a\" LINE 10"),
        &save("\"b\" CODE 40000,1"),
        &save("\"c\" CODE 40001,1"),
        "reset; type LOAD \"\"; wait-for 567",
    ];
    spectris(&[], &steps.join("; "));
}

#[test]
fn space_can_start_a_save_and_break_loses_only_the_block_that_it_cuts() {
    spectris(&[], "type SAVE \"a\" CODE 0,9; wait-for Start tape; press space; wait-for 0 OK");
    let folder = Folder::new();
    let cut = "type SAVE \"a\" CODE 0,9000; wait-for Start tape; press enter; wait 15s; press space; wait-for BREAK";
    folder
        .headless(&["--no-traps"], &format!("{cut}; {}; save a.tap", save("\"b\" CODE 0,1")))
        .quiet();
    assert_eq!(folder.get("a.tap").len(), 21 + 21 + 5);
}

#[test]
fn a_game_gets_its_position_back_and_then_its_next_level() {
    // LD IX,40000; LD DE,length; LD A,255; SCF; JP to the ROM
    let routine = |length, entry: u16| {
        format!("221 33 64 156 17 {length} 0 62 255 55 195 {} {}", entry % 256, entry / 256)
    };
    let (saves, restores, next_level) = (routine(2, 0x4C2), routine(2, 0x556), routine(1, 0x556));
    let call = |address| format!("type CLS: RANDOMIZE USR {address}; wait-for 0 OK; peek 40000");
    let steps = format!(
        "wait-for 0 OK; poke 50000 {saves}; poke 50100 {restores}; poke 50200 {next_level}; {}; poke 40000 0; {}; {}",
        call(50000),
        call(50100),
        call(50200)
    );
    let folder = Folder::with("a.tap", [code(40000, &[7]), block(0xFF, &[8])].concat());
    for way in WAYS {
        assert_eq!(folder.headless(&[&["a.tap"], way].concat(), &steps).stdout, "7\n7\n8\n");
    }
}
