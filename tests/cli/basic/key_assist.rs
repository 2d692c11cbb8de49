//! What BASIC programs see of the keyboard.

use crate::support::{rows, spectris, typing};

/// The first row of the screen after `steps`, with `program` running.
fn printed(program: &str, steps: &str) -> String {
    let screen = spectris(&[], &format!("{}; type RUN; {steps}; wait 3s; text", typing(program)));
    screen.lines().next().unwrap().to_owned()
}

const TAPS: &str =
    "press a 1; wait 13; press b 2; wait 29; press b; wait 7; press c 1; wait 40; press a 3";

#[test]
fn a_slow_loop_gets_each_tap_once() {
    assert_eq!(printed("10 PRINT INKEY$;: FOR n=1 TO 100: NEXT n: GO TO 10", TAPS), "abbca");
}

#[test]
fn each_of_several_inkeys_in_a_loop_gets_its_key() {
    for between in ["REM", "FOR n=1 TO 40: NEXT n"] {
        let program = format!(
            "10 IF INKEY$=\"a\" THEN PRINT \"a\";
             15 {between}
             20 IF INKEY$=\"b\" THEN PRINT \"b\";
             25 {between}
             30 IF INKEY$=\"c\" THEN PRINT \"c\";
             40 FOR n=1 TO 50: NEXT n: GO TO 10"
        );
        assert_eq!(printed(&program, &format!("wait 1s; {TAPS}")), "abbca", "{between}");
    }
}

#[test]
fn the_manuals_typewriter_works() {
    let program = "10 IF INKEY$<>\"\" THEN GO TO 10
                   20 IF INKEY$=\"\" THEN GO TO 20
                   30 PRINT INKEY$;
                   40 GO TO 10";
    assert_eq!(printed(program, &format!("{TAPS}; press caps+z; press sym+p")), "abbcaZ\"");
}

#[test]
fn inkey_after_pause_reads_the_key_that_ended_it() {
    let program = "10 PAUSE 0\n20 PAUSE 0: BEEP .1,0: PRINT INKEY$;: GO TO 20";
    assert_eq!(
        printed(program, &format!("press x; {}", TAPS.replace("wait 7", "wait 20"))),
        "abbca"
    );
}

#[test]
fn a_tap_does_not_answer_two_prompts() {
    let program = "10 IF INKEY$=\"\" THEN GO TO 10
                   20 PRINT \"a\";: BEEP .5,0
                   30 IF INKEY$=\"\" THEN GO TO 30
                   40 PRINT \"b\";: BEEP .5,0: GO TO 10";
    assert_eq!(printed(program, "press x; wait 2s; press x; wait 2s; press x"), "aba");
}

#[test]
fn a_tap_goes_stale_if_nothing_looks_for_two_seconds() {
    assert_eq!(printed("10 BEEP 1.5,0: PRINT CODE INKEY$", "press a"), "97");
    assert_eq!(printed("10 BEEP 2.5,0: PRINT CODE INKEY$", "press a"), "0");
}

#[test]
fn hammering_a_key_builds_up_only_eight_taps() {
    let hammering = ["press a 1"; 12].join("; ");
    assert_eq!(printed("10 BEEP 1.9,0\n20 PRINT INKEY$;: GO TO 20", &hammering), "aaaaaaaa");
}

#[test]
fn the_enter_that_starts_a_command_reaches_it_only_without_assist() {
    let steps = "press p; press caps+sym; press i; press caps+sym; press n; press enter 30; text";
    assert_eq!(rows(&spectris(&[], steps))[0], "0");
    assert_eq!(rows(&spectris(&["--no-key-assist"], steps))[0], "13");
    assert_eq!(rows(&spectris(&[], "type PRINT CODE INKEY$; text"))[0], "0");
}

#[test]
fn keys_that_input_or_scroll_took_do_not_reach_inkey() {
    assert_eq!(printed("10 INPUT a$: PRINT a$;CODE INKEY$", "press a; press enter 30"), "a0");
    let steps = "type FOR n=1 TO 23: PRINT: NEXT n: BEEP .2,0: PRINT \"=\";CODE INKEY$; wait-for scroll?; press y; wait-for =0";
    spectris(&[], steps);
}

#[test]
fn a_tap_of_break_is_seen_once() {
    // ERR_SP's handler is pointed at a routine that counts in 40000 and carries on with the
    // next statement: LD HL,40000; INC (HL); LD HL,32768; PUSH HL; JP 0x1B7D.
    let steps = "poke 32768 33 64 156 52 33 0 128 229 195 125 27; \
                 type 10 LET e=PEEK 23613+256*PEEK 23614: POKE e,0: POKE e+1,128: BEEP 1,0; \
                 type 20 GO TO 20; type RUN; press caps+space; wait 4s; peek 40000";
    assert_eq!(spectris(&[], steps), "1\n");
}

#[test]
fn a_port_shows_only_the_true_keys() {
    let program = "10 BEEP 1,0: PRINT IN 65022;\" \";INKEY$";
    assert_eq!(printed(program, "press a"), "191 a");
    assert_eq!(printed(program, "hold a"), "190 a");
    // Nor does the interrupt see a remembered tap: LAST_K stays as it was cleared.
    assert_eq!(
        printed(
            "10 BEEP .1,0: FOR n=1 TO 99: NEXT n: POKE 23560,0: PRINT INKEY$;: PAUSE 9: PRINT PEEK 23560",
            "press a"
        ),
        "a0"
    );
}

#[test]
fn machine_code_sees_a_press_for_exactly_its_length() {
    // For 100 frames: HALT; LD A,253; IN A,(254); RRA; JR C,+1; INC C. It returns C.
    let counter = "poke 32768 1 0 100 118 62 253 219 254 31 56 1 12 16 245 201";
    for frames in [1, 2, 4, 9] {
        let screen = spectris(
            &[],
            &format!("{counter}; type PRINT USR 32768; press a {frames}; wait 2s; text"),
        );
        assert_eq!(rows(&screen), [&frames.to_string(), "0 OK, 0:1"]);
    }
}

#[test]
fn press_spells_keywords_as_a_real_key_does() {
    let steps = "press r; press u; press n; press space; press 3; press 0; press enter; wait-for ";
    spectris(&["tetris.tap"], &format!("{steps}Score: 0"));
    spectris(&["tetris.tap", "--no-key-assist"], &format!("{steps}2 Variable not found"));
}

#[test]
fn a_held_key_repeats_in_the_editor_as_the_rom_repeats_it() {
    let line = |arguments| spectris(arguments, "press p; press x 58; text");
    assert_eq!(rows(&line(&[])), ["PRINT xxxxxxL"]);
    assert_eq!(line(&[]), line(&["--no-key-assist"]));
}
