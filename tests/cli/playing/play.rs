//! The joystick, `rewind`, and GIFs.

use std::io::Write;

use crate::support::{Folder, Outcome, png_pixels, spectris};

const STATE: &str = "regs; peek 16384 49152";

#[test]
fn the_joystick_reads_as_on_a_kempston_interface_and_types_nothing() {
    let read = "type POKE 40000,IN 31; peek 40000";
    let steps: Vec<String> = ["right", "left", "down", "up", "fire", "up+left+fire"]
        .map(|switches| format!("hold {switches}; {read}; release {switches}"))
        .into();
    assert_eq!(spectris(&[], &format!("{}; {read}", steps.join("; "))), "1\n2\n4\n8\n16\n26\n0\n");
    let steps = "type 1 IF IN 31<>17 OR INKEY$<>\"a\" THEN RUN; type RUN; press fire+a+right 20; expect 0 OK";
    spectris(&[], steps);
}

#[test]
fn play_goes_on_from_a_rewind_as_if_nothing_had_come_between() {
    let start = "type RUN 30; wait-for Score: 17; press o";
    let plain = spectris(&["tetris.tap"], &format!("{start}; {STATE}; press p; wait 300; {STATE}"));
    for (detour, frames) in
        [("press q; press space; wait 280", 300), ("wait 300s", 15_024), ("wait 1", 1)]
    {
        let steps =
            format!("{start}; {detour}; rewind {frames}; {STATE}; press p; wait 300; {STATE}");
        assert!(spectris(&["tetris.tap"], &steps) == plain, "{detour}");
    }
}

#[test]
fn a_reset_an_open_and_a_playing_tape_can_be_rewound() {
    let folder = Folder::with("a.bas", "1 STOP");
    let steps = "type RUN 30; wait-for Score: 17; wait 10s; reset; open a.bas; rewind 5s; expect Score; wait-for Score: 32";
    folder.headless(&["tetris.tap"], steps).quiet();
    let loading = ["tetris.tap", "--no-fastload"];
    assert!(
        spectris(&loading, &format!("wait 1000; rewind 400; wait 100; {STATE}"))
            == spectris(&loading, &format!("wait 700; {STATE}"))
    );
}

#[test]
fn a_rewind_prints_nothing_twice_and_says_when_it_falls_short() {
    let steps = "type FOR n=1 TO 3: PRINT n: PAUSE 50: NEXT n; wait 120; rewind 5; wait 100";
    assert_eq!(spectris(&["--transcript"], steps), "1\n2\n3\n");
    assert!(
        Folder::new()
            .headless(&[], "rewind 60s; wait-for 1982")
            .message(0)
            .contains("went back only")
    );
}

#[test]
fn steps_from_standard_input_can_rewind_too() {
    let folder = Folder::new();
    let mut child = folder.listening();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"wait 5\npoke 40000 1\nwait 5\nrewind 7\npeek 40000\n")
        .unwrap();
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).quiet(), "0\n");
}

#[test]
fn a_gif_lasts_as_long_as_what_it_recorded_and_ends_on_the_last_picture() {
    let folder = Folder::new();
    let steps =
        "type RUN 30; record a.gif; wait 600; press caps+space; wait 190; save a.png; record b.GIF";
    folder.headless(&["tetris.tap"], steps).quiet();
    let play = |name| {
        let file = folder.get(name);
        let mut decoder = gif::DecodeOptions::new().read_info(&file[..]).unwrap();
        let palette = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
        let (mut canvas, mut delays) = (vec![[1; 3]; 320 * 240], Vec::new());
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let pixels = canvas[320 * usize::from(frame.top)..].iter_mut();
            pixels
                .zip(frame.buffer.iter())
                .for_each(|(pixel, &colour)| *pixel = palette[usize::from(colour)]);
            delays.push(frame.delay);
        }
        (canvas, delays)
    };
    let (canvas, delays) = play("a.gif");
    assert!(canvas == png_pixels(&folder.get("a.png")) && play("b.GIF").0 == canvas);
    assert!(delays.iter().sum::<u16>() == 1600 && (20..400).contains(&delays.len()), "{delays:?}");
}
