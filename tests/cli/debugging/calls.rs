//! How the machine got here: calls, jumps, and the beam. Times are from Zilog's manual.

use crate::debugging::debugger::debug;
use crate::support::Folder;

const LABELS: &str = "main EQU 08000H\nouter EQU 08010H\ninner EQU 08020H\n";

/// `main` is CALL outer; JR $, and the others are as given.
fn run(outer: &str, inner: &str, steps: &str) -> Vec<String> {
    let code = format!(
        "poke main 205 16 128 24 254; poke outer {outer}; poke inner {inner}; set pc main; set sp $9000; set iff1 0"
    );
    debug(
        &Folder::with("a.sym", LABELS),
        &["--labels", "a.sym", "--timeout", "1"],
        &format!("{code}; {steps}"),
    )
    .0
}

/// PUSH BC; CALL inner; POP BC; RET. BC looks like a return address, since it is set to `main+3`.
const PUSHING: &str = "197 205 32 128 193 201";

#[test]
fn a_backtrace_has_the_calls_and_not_what_only_looks_like_one() {
    let rows = run(PUSHING, "0 201", "set bc main+3; until inner+1; backtrace");
    assert_eq!(
        rows[..3],
        ["0x8021 (inner+1)  RET", "0x8011 (outer+1)  called inner", "0x8000 (main)  called outer"]
    );
    assert_eq!(rows.len(), 3);
    // EI; HALT; RST 10; RET
    let rows =
        run("251 118 215 201", "0", "set a 65; until $38; backtrace; until $15F2; backtrace");
    assert!(rows[1].starts_with("0x8012 (outer+2)  was interrupted by MASK-INT"), "{rows:?}");
    assert!(rows.iter().any(|row| row == "0x8012 (outer+2)  called PRINT-A-1"), "{rows:?}");
}

#[test]
fn a_backtrace_copes_with_popped_addresses_and_a_borrowed_stack_pointer() {
    // CALL inner, and a byte of data; RET. POP HL; INC HL; JP (HL)
    let rows = run("205 32 128 7 201", "225 35 233", "until inner+2; backtrace");
    assert!(
        rows[1].ends_with("called inner, which has popped its return address")
            && rows[2].ends_with("called outer"),
        "{rows:?}"
    );
    assert!(
        run("205 32 128 7 201", "225 35 233", "until outer+4; backtrace")[1]
            .ends_with("called outer")
    );
    // POP HL; RET returns from both.
    assert!(!run("205 32 128", "225 201", "until main+3; backtrace").concat().contains("called"));
    // LD SP,5800; PUSH HL; NOP
    let rows = run("205 32 128", "49 0 88 229 0", "until inner+4; backtrace");
    assert!(rows[1].ends_with("called inner") && rows[2].ends_with("called outer"), "{rows:?}");
}

#[test]
fn a_routines_inclusive_time_has_what_it_calls() {
    let rows = run(PUSHING, "0 201", "profile start; until main+3; profile calls");
    let times: Vec<String> =
        rows.iter().map(|row| Vec::from_iter(row.split_whitespace().take(2)).join(" ")).collect();
    // 4+10; that and 11+17+10+10; and the first CALL's 17.
    assert_eq!(times[1..], ["outer 62", "inner 14", "total 79"]);
}

#[test]
fn the_last_jump_is_found_past_interrupts_that_have_returned() {
    // EI; JP A000, where there are only NOPs, for longer than a frame.
    run(
        "251 195 0 160",
        "0",
        "until $F000; last-jump; assert pc == outer+1; last-jump; assert pc == main",
    );
}

#[test]
fn a_break_can_be_on_a_range_or_on_a_condition_alone() {
    run(
        PUSHING,
        "0 201",
        "break range inner-4 inner+9; c; assert pc == inner; c; assert pc == inner+1",
    );
    // INC A; JR outer. The condition fires as it becomes true, and not while it stays so.
    let steps = "set a 0; break if a & 64; c; assert a == 64; c; assert a == 192; c; reverse-continue; assert a == 192; \
                 reverse-continue; assert a == 64";
    run("60 24 253", "0", steps);
    run("60 24 253", "0", "set a 0; wait 3; break if a == 7; reverse-continue; assert a == 7");
}

#[test]
fn a_second_stopwatch_says_what_it_replaces() {
    let (_, reports) = debug(&Folder::new(), &[], "stopwatch 56 56; wait 3; stopwatch 0 1");
    assert!(reports[0].contains("replaces the earlier timing, which read: laps 2"), "{reports:?}");
}

#[test]
fn the_beam_is_placed_as_the_ula_has_it() {
    // A 48K's paper starts 14,336 T-states into the frame, and a line takes 224.
    let steps = "poke $8000 24 254; set pc $8000; set iff1 0; wait 1; break if tstate >= 14336 + 10*224 + 30; c; p tstate; where";
    let (results, _) = debug(&Folder::new(), &[], steps);
    let along = results[0].split(' ').next().unwrap().parse::<u32>().unwrap() - 14336 - 2240;
    assert_eq!(results.last().unwrap(), &format!("beam at line 10, column {}", 2 * along));
}

#[test]
fn a_frames_writes_are_drawn_and_the_machine_stays_where_it_was() {
    // HALT; INC A; OUT (FE),A; LD (4000),A; LD (9000),A; JR back
    let folder = Folder::new();
    let steps = "poke $8000 118 60 211 254 50 0 64 50 0 144 24 244; set pc $8000; wait 2; watch $9000; regs; save-beam a.png; regs";
    let (results, _) = debug(&folder, &[], steps);
    assert_eq!(
        Vec::from_iter(results[1..5].iter().map(|row| row.trim().split_once(':').unwrap().0)),
        ["1  green", "0  red", "1  yellow", "1  magenta"]
    );
    assert_eq!(results[0], results[5]);
    assert_eq!(folder.get("a.png")[16..20], (2u32 * 2 * 224).to_be_bytes());
}
