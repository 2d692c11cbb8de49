//! Debugging BASIC in its own terms.

use crate::debugging::debugger::debug;
use crate::support::Folder;

const GAME: &str = "# A comment, so that the file's lines are not the program's.
10 LET a$=\"hello\": LET lives=3: DIM m(2,3): DIM n$(2,4)
20 LET m(2,1)=2.5: LET n$(2)=\"ab\"

30 GO SUB 100: LET a$=a$+\"!\"
40 IF lives THEN GO TO 30
50 PRINT a$;lives;m(1,2);n$(1);\".\": STOP
100 GO SUB 200: LET lives=lives-1
110 RETURN
200 PAUSE 3: RETURN
";

/// The results, and the reports without the lines of the listing that follow each stop.
fn run_on(machine: &str, steps: &str) -> (Vec<String>, Vec<String>) {
    let (results, mut reports) = debug(
        &Folder::with("game.bas", GAME),
        &["game.bas", "--run", "-m", machine, "--timeout", "5"],
        steps,
    );
    reports.retain(|line| !line.starts_with("game.bas:"));
    (results, reports)
}

fn run(steps: &str) -> (Vec<String>, Vec<String>) {
    run_on("48", steps)
}

#[test]
fn strings_and_arrays_can_be_printed_and_tested() {
    let steps = "break line 40 if a$ == \"hello!!\" and n$(2, TO 2) < \"b  c\"; c; p lives; p a$(2 TO 3)+a$(7); p len a$; \
                 p m(2,1)*2; p m(2); p m(); p n$(2)";
    let wanted = [
        "1 (0x1)",
        "\"el!\"",
        "7 (0x7)",
        "5 (0x5)",
        "[2.5, 0, 0]",
        "[[0, 0, 0], [2.5, 0, 0]]",
        "\"ab  \"",
    ];
    assert_eq!(run(steps).0, wanted);
    let folder = Folder::with("game.bas", GAME);
    let refusal = |step| {
        folder.headless(&["game.bas", "--run"], &format!("wait-for STOP; {step}")).message(2)
    };
    assert!(
        refusal("p m(3,1)").contains("subscript is wrong")
            && refusal("p a$*2").contains("wrong type")
    );
    assert!(
        refusal("set nobody 1").contains("not a register")
            && refusal("watch nobody").contains("no label")
    );
}

#[test]
fn a_variable_is_followed_as_it_moves() {
    for machine in ["48", "128"] {
        // Each time that a$ grows, it moves behind the others.
        let (_, reports) = run_on(
            machine,
            "watch lives if lives < 3; c; c; c; reverse-continue; reverse-continue",
        );
        assert_eq!(
            reports,
            [
                "Watch 1: lives has changed from 3 to 2",
                "110:1  RETURN",
                "Watch 1: lives has changed from 2 to 1",
                "110:1  RETURN",
                "Watch 1: lives has changed from 1 to 0",
                "110:1  RETURN",
                "Watch 1: lives is 1, and this changes it",
                "100:2  LET lives=lives-1",
                "Watch 1: lives is 2, and this changes it",
                "100:2  LET lives=lives-1",
            ]
        );
        let (_, reports) = run_on(
            machine,
            "wait-for STOP; wait 2s; last-write lives; assert lives == 1; last-write m(2,1)",
        );
        assert_eq!(reports, ["100:2  LET lives=lives-1", "20:1  LET m(2,1)=2.5"]);
    }
    run("break if lives == 1; c; assert a$ == \"hello!\"");
}

#[test]
fn the_rom_uses_the_values_that_are_set() {
    for machine in ["48", "128"] {
        let steps = "break line 50; c; set lives -0.25; set a$ \"a longer string\"; set m(1, 2) = 70000; set n$(1) \"xy\"; \
                     wait-for STOP; wait 5; expect a longer string-0.2570000xy  .; set a$ \"\"; type PRINT LEN a$+lives; wait 9; expect -0.25";
        run_on(machine, steps);
    }
}

#[test]
fn statements_are_stepped_over_out_of_and_back() {
    let steps = "break game.bas:4; c; delete; statement over; statement back 2; statement back; statement out; statement out; list";
    let (results, reports) = debug(&Folder::with("game.bas", GAME), &["game.bas", "--run"], steps);
    assert_eq!(reports[1], "game.bas:5  30 GO SUB 100: LET a$=a$+\"!\"");
    let places = reports
        .iter()
        .step_by(2)
        .map(|row| row.trim_start_matches("Break 1: ").split(' ').next().unwrap());
    assert_eq!(Vec::from_iter(places), ["30:1", "30:2", "100:2", "200:2", "100:2", "30:2"]);
    assert!(results.iter().any(|row| row.starts_with(">   30 GO SUB 100")), "{results:?}");
}

#[test]
fn a_step_by_lines_goes_by_statements_in_basic() {
    let (_, reports) = run("break line 30; c; delete; line; line over; line out; line back");
    let statements = reports[1..].iter().map(|row| row.split(' ').next().unwrap());
    assert_eq!(Vec::from_iter(statements), ["100:1", "100:2", "30:2", "110:1"]);
}

#[test]
fn stepping_out_with_no_go_sub_is_refused() {
    let folder = Folder::with("game.bas", GAME);
    for step in ["statement out", "line out"] {
        let outcome = folder.headless(&["game.bas", "--run"], &format!("break line 20; c; {step}"));
        assert_eq!(outcome.status, Some(2));
        assert!(outcome.stderr.contains("no GO SUB is waiting to return"), "{}", outcome.stderr);
    }
}

#[test]
fn continue_goes_back_for_a_break_that_typing_passed_but_not_after_a_wait_or_a_rewind() {
    let folder = Folder::with("a.bas", "10 LET a=1\n20 GO TO 20\n");
    let status = |between: &str| {
        let steps = format!("break line 10; type RUN; {between}; continue");
        folder.headless(&["a.bas", "--timeout", "1"], &steps).status
    };
    assert_eq!(["regs", "press a"].map(status), [Some(0); 2]);
    assert_eq!(["wait 0", "wait-until a == 1", "rewind 1", "step"].map(status), [Some(1); 4]);
}

#[test]
fn a_register_in_place_of_a_variable_is_pointed_out() {
    let (results, reports) = run("break line 20; c; p i");
    assert!(
        results == ["63 (0x3F)"] && reports[1].contains("means the Z80's register"),
        "{reports:?}"
    );
}

#[test]
fn coverage_is_by_the_files_lines() {
    let folder = Folder::with("a.bas", "# Title\n10 FOR i=1 TO 3\n20 NEXT i: STOP\n30 PRINT\n");
    debug(&folder, &["a.bas"], "profile start; type RUN; wait-for STOP; profile lcov a.info");
    assert_eq!(
        folder.get("a.info"),
        b"TN:\nSF:a.bas\nDA:2,1\nDA:3,3\nDA:4,0\nLF:3\nLH:2\nend_of_record\n"
    );
}

#[test]
fn check_warns_and_fails_only_if_it_is_strict() {
    let folder = Folder::with("a.bas", "10 LET score=1\n20 PRINT scroe\n");
    assert!(
        folder
            .run(&["check", "a.bas"])
            .message(0)
            .contains("a.bas:2:1: scroe is never given a value")
    );
    folder.run(&["check", "--strict", "a.bas"]).message(1);
    folder.put("a.bas", GAME);
    folder.run(&["check", "--strict", "a.bas"]).quiet();
}
