//! An expression means what the programmer meant, or is refused.

use crate::support::{Folder, Outcome, rows};

const LOOP: &str =
    "10 DIM m(2): LET a$=\"12\": PLOT 3,4: FOR x=1 TO 9\n20 PRINT AT 0,0;x\n30 NEXT x";

fn with_loop(steps: &str) -> Outcome {
    Folder::with("a.bas", LOOP).headless(&["a.bas", "--timeout", "3"], steps)
}

#[test]
fn at_a_basic_stop_an_expression_has_the_value_that_the_rom_prints() {
    let expressions = [
        "INT (x/2)",
        "INT -2.5",
        "ABS -x+1",
        "SGN (x-9)",
        "SQR (x+6)",
        "2*x^2",
        "-x^2",
        "2^3^2",
        "INT (100*SIN 1)",
        "INT (100*COS PI/3)",
        "INT (100*LN x)",
        "INT EXP x",
        "INT (100*ATN 1)",
        "CODE a$",
        "LEN STR$ 1000",
        "VAL a$+1",
        "CODE CHR$ 65",
        "POINT (3,4)",
        "POINT (4,3)",
        "ATTR (0,0)",
        "USR \"b\"",
        "BIN 101",
        "5 AND x",
        "5 OR 0",
        "7+(2 AND x>9)",
        "(x)+(PEEK 0)",
    ];
    let prints = expressions.map(|it| format!("print {it}")).join("; ");
    let ours = with_loop(&format!("break line 20 if x=3; type RUN; continue; {prints}"));
    let ours = Vec::from_iter(ours.stdout.lines().map(|line| line.split(' ').next().unwrap()));
    let lines = expressions.iter().zip(20..).map(|(it, line)| format!("\n{line} PRINT {it}"));
    let program = "10 LET a$=\"12\": LET x=3: PLOT 3,4".to_owned() + &String::from_iter(lines);
    let roms =
        Folder::with("a.bas", program).headless(&["a.bas", "--run", "--transcript"], "wait 10s");
    assert_eq!(ours, rows(&roms.stdout)[..expressions.len()]);
}

#[test]
fn in_machine_code_a_caret_is_exclusive_or_and_assemblers_numbers_work() {
    let steps = "assert 6^3 == 5; assert 6 xor 3 == 5; assert 2**3 == 8; assert 5B00h == 23296; \
        assert %1010 % 4 == 2; poke 8000h -1 %11 0Ah; assert [32768] == -1; assert dpeek 32769 == 0x0A03; \
        set a -2; assert a == 254; assert a == -2; set hl -1; assert hl == 65535; assert hl != -2; assert peek (hl) == [hl]";
    Folder::new().headless(&[], steps).quiet();
}

#[test]
fn a_condition_that_could_never_be_worked_out_is_refused() {
    for (step, cause) in [
        ("break line 20 if scroe > 1", "no variable `scroe`"),
        ("break if scroe > 1", "no variable `scroe`"),
        ("break line 20 if floor(x) > 1", "no function `floor`"),
        ("break line 20 if RND > .5", "without running"),
        ("break line 20 if FN f(x)", "without running"),
        ("break line 20 if \"a\" > 1", "wrong type"),
        ("break 32768 if (ix+1) == 7", "`[ix+1]`"),
        ("break 32768 if (hl) == 7", "`[hl]`"),
        ("break 32768 if (FRAMES) == 7", "`[FRAMES]`"),
        ("break 32768 if stopwatch > 7", "cannot be used in a break"),
        ("print (iy-1)", "`[iy-1]`"),
        ("wait-until floor(x) > 1", "no function"),
    ] {
        let message = with_loop(step).message(2);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_condition_that_was_set_before_its_program_is_reported_once_when_it_is_first_tested() {
    let steps =
        "break line 20 if scroe > 1; break line 30 if x == 5; open a.bas; type RUN; continue";
    let outcome = Folder::with("a.bas", LOOP).headless(&[], steps);
    assert_eq!(
        outcome.stderr.matches("Break 1 has a condition that cannot hold").count(),
        1,
        "{}",
        outcome.stderr
    );
    assert!(outcome.stderr.contains("Break 2: 30:1"));
}

#[test]
fn the_stopwatch_can_be_asserted_on_and_a_failure_about_registers_shows_no_screen() {
    // DI; LD B,C; DJNZ to itself; RET. A call takes 4+4+13*C-5 T-states to reach the RET.
    let steps = "poke 32768 0xF3 0x41 0x10 0xFE 0xC9; stopwatch 32768 32772; set c 1; call 32768; set c 3; call 32768; \
        assert stopwatch.laps == 2 and stopwatch.least == 16 and stopwatch.mean == 29; assert stopwatch.most < 42";
    let outcome = Folder::new().headless(&[], steps);
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stderr.ends_with("that is false: stopwatch.most = 42\n"), "{}", outcome.stderr);
}
