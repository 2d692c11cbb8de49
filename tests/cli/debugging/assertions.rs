//! The steps and the option that test a program.

use crate::support::{Folder, Outcome, spectris};

/// The first line of a run that must have failed as a test does.
#[track_caller]
fn failure(outcome: Outcome) -> String {
    assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
    outcome.stderr.lines().find(|line| line.starts_with("spectris")).unwrap().to_owned()
}

#[test]
fn a_failed_condition_shows_its_values() {
    let fail = |steps| failure(Folder::new().headless(&["--timeout", "1"], steps));
    assert!(
        fail("type LET i=2: LET a$=\"x\"; poke 40000 7; assert i == [40000] or a$ == \"y\"")
            .contains("i = 2, [40000] = 7, a$ = \"x\"")
    );
    assert!(
        fail("type LET n=5; wait-until n > 5")
            .contains("timed out after 1 s waiting for the condition to hold: n = 5")
    );
    assert!(fail("assert lives == 0").contains("`lives`"));
    assert!(fail("expect-not 1982").contains("that is on the screen"));
    spectris(
        &[],
        "expect-not 1983; type 1 FOR i=1 TO 1000: NEXT i; type RUN; wait-until i > 500; assert i < 510",
    );
}

#[test]
fn a_report_fails_the_script_only_if_asked() {
    for machine in ["48", "128", "plus3"] {
        let folder = Folder::with("a.bas", "10 PAUSE 20\n20 PRINT nothing");
        let arguments = ["a.bas", "--run", "-m", machine, "--fail-on-error"];
        folder.headless(&arguments[..4], "wait 2s").quiet();
        let message = failure(folder.headless(&arguments, "wait 2s"));
        assert!(
            message.contains("`wait 2s`: the program stopped with 2 Variable not found, 20:1"),
            "{message}"
        );
        folder.put("a.bas", "10 PRINT 1/0");
        assert!(failure(folder.headless(&arguments, "wait 1s")).contains("6 Number too big"));
        folder.put("a.bas", "10 STOP");
        folder.headless(&arguments, "wait-for 9 STOP; type PRINT 1; wait-for 0 OK").quiet();
    }
}

#[test]
fn a_screen_is_compared_cell_by_cell() {
    let folder = Folder::new();
    let draw = "type PRINT AT 3,4;\"abc\"; wait 5";
    folder.headless(&[], &format!("{draw}; save a.scr; save a.png")).quiet();
    for (name, border) in [("a.scr", ""), ("a.png", "; the border")] {
        folder.headless(&[], &format!("{draw}; expect-screen {name}")).quiet();
        let steps = format!(
            "type PRINT AT 3,4;\"axy\";AT 9,0;PAPER 2;\" \": OUT 254,1: PAUSE 0; wait 5; expect-screen {name}"
        );
        let message = failure(folder.headless(&[], &steps));
        let wanted = format!(
            "at row 3 columns 5-6; row 9 column 0; row 23 column 0; row 23 columns 2-4; row 23 columns 6-8{border}; see a.diff.png"
        );
        assert!(message.contains(&wanted), "{message}");
    }
    folder.put("cut.png", &folder.get("a.png")[..200]);
    assert!(
        folder.headless(&[], "expect-screen cut.png").message(2).contains("cut.png: it is damaged")
    );
}

#[test]
fn graphics_and_colours_can_be_read() {
    let draw = "type POKE USR \"b\",255: PRINT INK 2;PAPER 6;BRIGHT 1;CHR$ 145;\"B\"; wait 5";
    let first_row =
        |step: &str| spectris(&[], &format!("{draw}; {step}")).lines().next().unwrap().to_owned();
    assert_eq!([first_row("text"), first_row("text graphics")], ["▒B", "ⒷB"]);
    assert!(
        first_row("text ink").starts_with("AA00") && first_row("text paper").starts_with("EE77")
    );
    spectris(
        &[],
        &format!(
            "{draw}; expect ⒷB; assert screen$(0,0) == \"Ⓑ\" and ink(0,1) == 2 and attr(0,0) == 64+8*6+2"
        ),
    );
}

#[test]
fn bytes_go_in_and_out_and_a_routine_can_be_called_again() {
    // INC (HL); LD A,(HL); RET
    let folder = Folder::with("my code.bin", [0x34, 0x7E, 0xC9]);
    let steps = "load-bytes $8000 my code.bin; set hl $8003; call $8000; call $8000; assert a == 2; save-bytes $8000 4 out.bin; \
                 load-bytes 4:$FFFD my code.bin; assert [4:$FFFF] == $C9 and [$FFFF] != $C9";
    assert_eq!(folder.headless(&["-m", "128"], steps).status, Some(0));
    assert_eq!(folder.get("out.bin"), [0x34, 0x7E, 0xC9, 2]);
    assert!(
        folder.headless(&[], "load-bytes 65534 my code.bin").message(2).contains("past the end")
    );
    assert!(folder.headless(&["-m", "128"], "call 4:$C000").message(2).contains("not paged in"));
}

#[test]
fn intel_hex_opens_under_any_name_and_a_damaged_one_is_refused() {
    // SDCC wrote this.
    let hex = ":0F80000021009035C92100903603CD008018FE75\r\n:00000001FF\r\n";
    for name in ["a.hex", "A.IHX", "a.txt"] {
        let folder = Folder::with(name, format!("\u{FEFF}{}", hex.to_lowercase()));
        assert_eq!(folder.headless(&[name], "peek $800D 2").quiet(), "24 254\n");
    }
    for (text, cause) in
        [(hex.replace("FE75", "FE76"), "line 1 is damaged"), (hex[..43].to_owned(), "cut short")]
    {
        assert!(Folder::with("a.hex", text).headless(&["a.hex"], "").message(2).contains(cause));
    }
}
