//! The machine's options and timing, as BASIC and scripts see them.

use crate::support::{rows, spectris};

#[test]
fn idle_ports_depend_on_the_boards_issue() {
    let printed = |arguments| {
        let screen = spectris(
            arguments,
            "type PRINT IN 65278;\" \";IN 31;: OUT 254,15: PRINT \" \";IN 65278; text",
        );
        rows(&screen)[0].split(' ').skip(1).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(printed(&[]), "0 191");
    assert_eq!(printed(&["--issue2"]), "0 255");
    spectris(&[], "type PRINT IN 65278; expect 191");
}

#[test]
fn an_nmi_goes_to_the_roms_handler() {
    // With NMIADD at zero the ROM resets; with anything else it returns.
    spectris(&[], "type PRINT 6*7; nmi; wait-for 1982");
    spectris(
        &[],
        "poke 23728 1; type PRINT 6*7; nmi; wait 3s; expect 42; type PRINT 7*7; expect 49",
    );
}

/// Fuse, SkoolKit and rustzx agree on this. Without contention SEED would be 58528.
#[test]
fn ten_minutes_of_tetris_use_as_many_random_numbers_as_on_other_emulators() {
    assert_eq!(spectris(&["tetris.tap"], "type RUN 30; wait 29990; peek 23670 2"), "211 47\n");
}
