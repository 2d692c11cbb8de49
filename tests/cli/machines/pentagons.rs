//! The Pentagon 512 and 1024, and the rarer machines that `-m auto` chooses for a tape.

use crate::support::{Folder, tool};

/// Puts a number of its own in each of some banks, and prints how many of them have kept theirs. Bits 6
/// and 7 of the paging port are bits 3 and 4 of a bank's number, and bit 5 is bit 5.
fn counting(banks: usize) -> String {
    format!(
        "#autostart 1\n\
         1 CLEAR 32767: DEF FN p(b)=16+b-8*INT (b/8)+64*INT (b/8)-224*(b>31): LET n=0\n\
         2 FOR b=8 TO {last}: OUT 32765,FN p(b): POKE 60000,b: POKE 60003,b+1: NEXT b\n\
         3 FOR b=8 TO {last}: OUT 32765,FN p(b): LET n=n+(PEEK 60000=b): NEXT b: OUT 32765,16\n\
         4 PRINT \"got \";n\n\
         5 PAUSE 0: GO TO 5",
        last = banks - 1
    )
}

#[test]
fn the_512_has_32_banks_and_the_1024_has_64() {
    for (machine, banks) in [("pentagon512", 32), ("pentagon1024", 64)] {
        let folder = Folder::with("a.bas", counting(banks));
        let last = banks - 1;
        let steps = format!("wait-for got {}; peek {last}:60000; save a.szx", banks - 8);
        assert_eq!(
            folder.headless(&["a.bas", "-m", machine, "--usr0"], &steps).quiet(),
            format!("{last}\n")
        );
        assert_eq!(
            folder.headless(&["a.szx"], &format!("peek {last}:60000")).quiet(),
            format!("{last}\n")
        );
        assert!(folder.run(&["convert", "a.szx", "a.z80"]).message(2).contains("SZX"));
    }
}

#[test]
fn the_1024s_second_port_gives_it_back_a_128ks_lock() {
    let program = "1 CLEAR 32767: OUT 61431,4: OUT 32765,49: POKE 60000,7: OUT 32765,16: PRINT \"got \";PEEK 60000";
    let arguments = ["a.bas", "--run", "-m", "pentagon1024", "--usr0"];
    let printed =
        Folder::with("a.bas", program).headless(&arguments, "wait-for got 7; peek 1:60000").quiet();
    assert_eq!(printed, "7\n");
}

/// A tape of machine code that runs `start`, fills the screen, and then reads the keyboard for ever.
fn tape_of(start: &[u8]) -> Folder {
    #[rustfmt::skip]
    let rest = [
        0x21, 0x00, 0x40, 0x75, 0x23, 0x7C, 0xFE, 0x5B, 0x20, 0xF9, // each byte gets its address's low byte
        0xAF, 0xDB, 0xFE, 0x18, 0xFB,
    ];
    let folder = Folder::with("code", [start, &rest].concat());
    folder.put("a.bas", "#code \"code\" 32768\n#autostart 1\n1 RANDOMIZE USR 32768");
    folder.run(&["convert", "a.bas", "a.tap"]).quiet();
    folder
}

#[test]
fn auto_gives_a_tape_the_banks_that_it_fills() {
    // Each of these latches has the ROM copied into the bank that it selects.
    let filling = |latches: &[u8]| {
        let fill = |&latch: &u8| {
            [
                0x01, 0xFD, 0x7F, 0x3E, latch, 0xED, 0x79, 0x21, 0, 0, 0x11, 0, 0xC0, 0x01, 0,
                0x40, 0xED, 0xB0,
            ]
        };
        [vec![0xF3], latches.iter().flat_map(fill).collect()].concat()
    };
    let banks =
        |count: u8| Vec::from_iter((8..count).map(|it| 16 | it & 7 | (it & 24) << 3 | it & 32));
    for (latches, machine) in [
        (vec![0x11, 0x53], "a 128K"),
        (banks(24), "a Pentagon 512"),
        (banks(48), "a Pentagon 1024"),
    ] {
        let message = tape_of(&filling(&latches)).headless(&["a.tap"], "").message(0);
        assert!(message.contains(machine), "{message}");
    }
}

#[test]
fn auto_gives_a_pentagon_to_a_tape_that_resets_on_any_shorter_frame() {
    // A pass takes 16 T-states. A Pentagon's 71,680 hold 0x1180 of them, and a 128K's 70,908 only 0x114F.
    #[rustfmt::skip]
    let timing = [
        0xF3, 0x21, 0x00, 0x90, 0x11, 0x01, 0x90, 0x01, 0x00, 0x01, 0x36, 0x91, 0xED, 0xB0, // a table for IM 2
        0x3E, 0xC9, 0x32, 0x91, 0x91, 0x3E, 0x90, 0xED, 0x47, 0xED, 0x5E, 0xFB, 0x76, // RET; wait for one
        0x3E, 0xC3, 0x32, 0x91, 0x91, 0x21, 0x2E, 0x80, 0x22, 0x92, 0x91,             // then JP 0x802E
        0x21, 0x00, 0x00, 0xFB, 0x23, 0xC3, 0x2A, 0x80,                               // count in HL
        0x11, 0x60, 0x11, 0xA7, 0xED, 0x52, 0xDA, 0x00, 0x00,                         // reset below 0x1160
    ];
    let message = tape_of(&timing).headless(&["a.tap"], "").message(0);
    assert!(message.contains("chose a Pentagon,"), "{message}");
}

#[test]
fn auto_gives_a_plus_3_to_a_tape_that_needs_ram_in_place_of_the_rom() {
    #[rustfmt::skip]
    let all_ram = [
        0xF3, 0x01, 0xFD, 0x1F, 0x3E, 0x01, 0xED, 0x79, // DI; banks 0, 1, 2 and 3
        0x21, 0x00, 0x00, 0x7E, 0x34, 0xBE, 0xCA, 0x00, 0x00, // reset unless address 0 can be changed
        0x3E, 0x04, 0xED, 0x79,
    ];
    let message = tape_of(&all_ram).headless(&["a.tap"], "").message(0);
    assert!(message.contains("chose a +3"), "{message}");
}

#[test]
#[ignore = "needs Fuse's utilities; see docs/testing.md"]
fn every_bank_survives_a_trip_through_libspectrum() {
    let folder = Folder::with("a.bas", counting(64));
    folder.headless(&["a.bas", "-m", "pentagon1024", "--usr0"], "wait-for got; save a.szx").quiet();
    tool(&folder, "snapconv a.szx theirs.szx");
    assert_eq!(folder.headless(&["theirs.szx"], "peek 9:60000; peek 63:60000").stdout, "9\n63\n");
}
