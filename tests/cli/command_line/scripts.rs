//! Each step, and the ways in which steps arrive.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Folder, Outcome, png_pixels, rows, spectris};

#[test]
fn the_script_starts_on_a_booted_machine_and_text_is_24_lines() {
    assert_eq!(spectris(&[], "text"), "\n".repeat(23) + "© 1982 Sinclair Research Ltd\n");
}

#[test]
fn text_reads_signs_blocks_inverse_letters_and_a_programs_own_font() {
    let line = "£©↑ ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█ ~{|}[\\]";
    let steps = format!("type PRINT \"{line}\"'INVERSE 1;\" GAME  OVER\": PLOT 0,0; wait 1s; text");
    assert_eq!(rows(&spectris(&[], &steps))[..3], [line, " GAME  OVER", "▒"]);
    let bold_font = "FOR n=0 TO 767: POKE 40256+n,INT (PEEK (15616+n)/2): NEXT n: POKE 23606,64: POKE 23607,156";
    spectris(&[], &format!("type {bold_font}; type PRINT \"Bold\";1+1; wait-for Bold2"));
}

#[test]
fn type_answers_each_kind_of_input() {
    let steps = "type INPUT a: INPUT b$: INPUT LINE c$: PRINT a'b$'c$; type 2*int pi; type say \"stop\"; type to \"be\"; text";
    assert_eq!(rows(&spectris(&[], steps))[..3], ["6", "say \"stop\"", "to \"be\""]);
    spectris(&[], "type INPUT a; type stop; expect H STOP in INPUT");
}

#[test]
fn type_enters_the_whole_listing_as_the_tape_has_it() {
    let listing = include_str!("../../../tapes/tetris.bas");
    let script: String = listing.lines().map(|line| format!("type {line}\n")).collect();
    let arguments = ["--script", "listing"];
    let typed = Folder::with("listing", script)
        .headless(&arguments, "peek 23627 2; peek 23755 1710")
        .quiet();
    assert_eq!(typed, spectris(&["tetris.tap"], "wait-for 0 OK; peek 23627 2; peek 23755 1710"));
}

#[test]
fn a_rejected_line_is_reported_and_does_not_spoil_the_next() {
    let outcome = Folder::new().headless(&[], "type PRINT 1+; type PRINT 6*7; expect 42");
    assert!(outcome.message(0).contains("`type PRINT 1+`: the ROM found a syntax error"));
}

#[test]
fn wait_counts_frames_or_seconds_and_press_takes_ten_frames() {
    let frames = |steps: &str| {
        let bytes = spectris(&[], &format!("poke 23672 0 0; {steps}; peek 23672 2"));
        bytes
            .split_whitespace()
            .rev()
            .fold(0, |total, byte| total * 256 + byte.parse::<u32>().unwrap())
    };
    assert_eq!(["wait 50", "wait 0x10", "wait 60s", "wait 0.5s"].map(frames), [50, 16, 3005, 25]);
    assert_eq!(["press caps", "press caps 1s"].map(frames), [10, 56]);
}

#[test]
fn peek_poke_and_regs() {
    assert_eq!(spectris(&[], "peek 0; poke 0x9000 1 0xFF 3; peek 36864 4"), "243\n1 255 3 0\n");
    let outcome = Folder::new().headless(&[], "poke 0 1; peek 0");
    assert_eq!(outcome.stdout, "243\n");
    assert!(outcome.message(0).contains("ROM"));
    // DI; LD SP,0x9000; LD HL,0x1234; LD IX,0xABCD; XOR A; HALT
    let steps =
        "poke 32768 243 49 0 144 33 52 18 221 33 205 171 175 118; type RANDOMIZE USR 32768; regs";
    let line = spectris(&[], steps);
    assert!(line.starts_with("PC=800D SP=9000 AF=0044 BC=8000 DE="), "{line}");
    assert!(
        line.contains(" HL=1234 IX=ABCD IY=5C3A ") && line.ends_with(" IM=1 IFF1=0 IFF2=0\n"),
        "{line}"
    );
}

#[test]
fn reset_gives_the_same_game_again() {
    let game = "type RUN 30; wait-for Score: 17; wait 3s; text";
    let both =
        spectris(&["tetris.tap"], &format!("{game}; reset; expect 1982; type LOAD \"\"; {game}"));
    let (first, second) = both.split_at(both.len() / 2);
    assert_eq!(first, second);
}

#[test]
fn save_writes_the_screen_with_what_was_just_drawn() {
    let folder = Folder::new();
    folder
        .headless(&[], "type BORDER 2; poke 16384 128; poke 22528 0x71; save a b.png; save a.SCR")
        .quiet();
    let pixels = png_pixels(&folder.get("a b.png"));
    assert_eq!(pixels[24 * 320 + 31..][..3], [[215, 0, 0], [0, 0, 255], [255, 255, 0]]);
    let screen = folder.get("a.SCR");
    assert_eq!((screen.len(), screen[0], screen[6144], screen[6145]), (6912, 128, 0x71, 56));
}

#[test]
fn looking_changes_nothing() {
    let state = |looks: &str| {
        let output =
            spectris(&["tetris.tap"], &format!("type RUN 30; wait 300; {looks}; wait 300; regs"));
        output.lines().last().unwrap().to_owned()
    };
    assert_eq!(state("save a.png; text; regs; record a.wav"), state("wait 0"));
}

#[test]
fn a_failed_step_gives_status_1_and_the_screen() {
    for (steps, reason) in [
        ("expect 1983", "`expect 1983`: that is not on the screen"),
        ("wait-for 1983", "`wait-for 1983`: timed out after 2 s"),
        ("type PRINT 1982: PAUSE 0; type RUN", "`type RUN`: timed out after 2 s"),
    ] {
        let outcome =
            Folder::new().headless(&["--timeout", "2"], &format!("wait 5s; {steps}; peek 0"));
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), ""));
        assert!(
            outcome.stderr.contains(reason)
                && outcome.stderr.lines().skip(1).any(|row| row.contains("1982")),
            "{outcome:?}"
        );
    }
}

#[test]
fn every_step_is_parsed_before_the_first_runs() {
    let outcome = Folder::with("s", "peek 0\n\nwiat 5\n").headless(&["--script", "s"], "");
    assert_eq!(outcome.stdout, "");
    assert!(outcome.message(2).starts_with("spectris: s:3: `wiat 5`: there is no such step"));
}

#[test]
fn a_script_file_is_read_however_it_was_saved() {
    let clean = "# A comment\ntype PRINT \"£\";6*7\nwait-for £42\npeek 0\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(bytes).collect()
    };
    for bytes in [
        clean.into(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{}", clean.trim_end()).into_bytes(),
        clean.replace('\n', " \t\n\n  ").replace("wait-for ", "WAIT-FOR\t  ").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(Folder::with("s", bytes).headless(&["--script", "s"], "").quiet(), "243\n");
    }
    let empty = Folder::with("s", "").headless(&["--script", "s"], "");
    assert!(empty.message(0).contains("s: the script has no steps"));
    let latin_1 = Folder::with("s", b"text\ntype \xA3\n").headless(&["--script", "s"], "");
    assert_eq!(latin_1.message(2), "spectris: s:2: this is not UTF-8 text\n");
}

#[test]
fn steps_and_files_run_in_the_order_given() {
    let arguments = ["-e", "peek 0", "--script", "s", "-e", "peek 2"];
    assert_eq!(Folder::with("s", "peek 1").headless(&arguments, "").quiet(), "243\n175\n17\n");
}

#[test]
fn steps_on_standard_input_run_as_they_arrive() {
    let folder = Folder::new();
    let mut child = folder.listening();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (step, answer) in [("peek 0\n", "243"), ("peek 1\r\n", "175")] {
        child.stdin.as_mut().unwrap().write_all(step.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    child.stdin.take().unwrap().write_all(b"nonsense\n").unwrap();
    assert!(
        Outcome::from(child.wait_with_output().unwrap()).message(2).contains("standard input:3")
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut command = folder.command(
        &["--headless", "--transcript"],
        "type 10 PRINT 1: GO TO 10; type RUN; wait 99999s",
    );
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    Outcome::from(child.wait_with_output().unwrap()).quiet();
}
