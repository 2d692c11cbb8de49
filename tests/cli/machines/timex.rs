//! The Timex TC2048's screen modes, and its files.

use crate::support::{Folder, png_pixels, sized_png_pixels, tool};

const BRIGHT_BLUE: [u8; 3] = [0, 0, 0xFF];
const BRIGHT_YELLOW: [u8; 3] = [0xFF, 0xFF, 0];
/// Leaves the second screen free of BASIC. Its first byte and the first screen's are then set.
const WIDE: &str =
    "1 POKE 16384,BIN 10000000: POKE 24576,BIN 01000000: OUT 255,6+8*1\n2 PAUSE 0: GO TO 2";
const HIGH_COLOUR: &str = "1 POKE 24576,64+8*1: POKE 24832,64+8*6: OUT 255,2\n2 PAUSE 0: GO TO 2";
const SECOND_SCREEN: &str = "1 POKE 24576+6144,64+8*6: OUT 255,1\n2 PAUSE 0: GO TO 2";

fn showing(program: &str) -> Folder {
    let folder = Folder::with("a.bas", format!("#autostart 1\n{program}"));
    folder.run(&["convert", "a.bas", "a.tap"]).quiet();
    let outcome =
        folder.headless(&["a.tap"], "wait 1s; save a.png; save a.scr; save a.szx; save a.z80");
    assert!(outcome.message(0).contains("chose a Timex"));
    folder
}

#[test]
fn the_wide_mode_takes_bytes_from_each_screen_in_turn() {
    let pixels = sized_png_pixels(&showing(WIDE).get("a.png"), 640, 480);
    let line = &pixels[48 * 640 + 64..][..16];
    let expected =
        Vec::from_iter((0..16).map(|x| if x == 0 || x == 9 { BRIGHT_BLUE } else { BRIGHT_YELLOW }));
    assert_eq!((line, pixels[0]), (&expected[..], BRIGHT_YELLOW));
}

#[test]
fn the_other_modes_take_their_colours_from_the_second_screen() {
    let top_lines = |program| {
        let pixels = png_pixels(&showing(program).get("a.png"));
        [24, 25].map(|y| pixels[y * 320 + 32])
    };
    assert_eq!(top_lines(HIGH_COLOUR), [BRIGHT_BLUE, BRIGHT_YELLOW]);
    assert_eq!(top_lines(SECOND_SCREEN), [BRIGHT_YELLOW; 2]);
}

#[test]
fn each_mode_comes_back_from_a_snapshot_and_from_a_screen_file() {
    for (program, length) in [(WIDE, 12_289), (HIGH_COLOUR, 12_288)] {
        let folder = showing(program);
        assert_eq!(folder.get("a.scr").len(), length);
        for name in ["a.szx", "a.z80"] {
            folder.headless(&[name], "wait 1; expect-screen a.png; expect-screen a.scr").quiet();
        }
        let outcome = folder.headless(&["a.scr"], "wait 1s; save b.scr");
        assert!(
            outcome.status == Some(0) && folder.get("b.scr") == folder.get("a.scr"),
            "{outcome:?}"
        );
        assert!(folder.headless(&["a.scr", "-m", "48"], "").message(2).contains("-m 2048"));
    }
}

#[test]
fn the_port_reads_back_and_can_mask_the_interrupt() {
    let program = "1 OUT 255,64: LET a=PEEK 23672: LET p=IN 255: FOR i=1 TO 50: NEXT i\n\
                   2 LET b=PEEK 23672: OUT 255,0: PRINT \"got \";p;\" \";b-a";
    Folder::with("a.bas", program)
        .headless(&["a.bas", "--run", "-m", "2048"], "wait-for got 64 0")
        .quiet();
}

#[test]
fn a_program_that_only_writes_to_the_port_in_passing_stays_on_a_48k() {
    let folder = Folder::with(
        "a.bas",
        "#autostart 1\n1 OUT 255,2: OUT 255,0: PRINT \"here\"\n2 PAUSE 0: GO TO 2",
    );
    let outcome = folder.headless(&["a.bas"], "wait-for here; save a.szx");
    assert!(outcome.status == Some(0) && folder.run(&["info", "a.szx"]).quiet().contains("48K"));
}

#[test]
#[ignore = "needs Fuse's utilities; see docs/testing.md"]
fn libspectrum_finds_the_machine_and_the_mode_in_our_snapshots() {
    let folder = showing(WIDE);
    for name in ["a.szx", "a.z80"] {
        let dump = tool(&folder, &format!("snapdump {name}"));
        assert!(dump.contains("Timex TC2048") && dump.contains("SCLD dec: 0x0E"), "{dump}");
    }
    tool(&folder, "snapconv a.szx theirs.z80");
    folder.headless(&["theirs.z80"], "wait 1; expect-screen a.png").quiet();
}
