//! The debugger's steps, in scripts. Times and results are from Zilog's manual and Sinclair's.

use crate::support::{Folder, saved, spectris, tool};

/// Results and reports, of a run that must succeed.
#[track_caller]
pub fn debug(folder: &Folder, arguments: &[&str], steps: &str) -> (Vec<String>, Vec<String>) {
    let outcome = folder.headless(arguments, steps);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let lines = |text: String| text.lines().map(str::to_owned).collect();
    (lines(outcome.stdout), lines(outcome.stderr))
}

/// 8000 LD B,3; 8002 CALL 8010; 8005 DJNZ 8002; 8007 OUT (FE),A; 8009 JR 8009
/// 8010 PUSH BC; 8011 LD HL,9000; 8014 INC (HL); 8015 POP BC; 8016 CALL 801A; 8019 RET; 801A RET
const LOOP: &str = "poke 0x8000 6 3 205 16 128 16 251 211 254 24 254; \
                    poke 0x8010 197 33 0 144 52 193 205 26 128 201 201; set pc 0x8000; set iff1 0";

fn in_loop(steps: &str) -> Vec<String> {
    let results = debug(&Folder::new(), &[], &format!("{LOOP}; {steps}")).0;
    results.iter().map(|line| line.split(" (").next().unwrap().to_owned()).collect()
}

#[test]
fn breaks_and_watches_stop_where_they_say() {
    assert_eq!(in_loop("break 0x8014 if b == 1; c; p [0x9000]; p pc"), ["2", "32788"]);
    assert_eq!(in_loop("watch 0x9000 if value > 1; c; p [0x9000]; p pc"), ["2", "32789"]);
    assert_eq!(in_loop("watch read 0x8000 32; watch read 0x9000; c; p pc"), ["32789"]);
    assert_eq!(in_loop("watch in 254; watch out 254; c; p pc"), ["32777"]);
    assert_eq!(in_loop("b 0x8010; b 0x8007; delete 1; breaks; c; p b"), ["2  break 0x8007 ", "0"]);
    assert_eq!(
        in_loop("b 0x8014; c; c; c; reverse-continue; p b; last-write 0x9000; p b"),
        ["2", "3"]
    );
}

#[test]
fn step_next_and_finish_go_as_far_as_they_should() {
    assert_eq!(in_loop("step 2; p pc; back; p pc; next; p pc"), ["32784", "32770", "32773"]);
    assert_eq!(in_loop("step 3; finish; p pc"), ["32773"]);
    assert_eq!(in_loop("b 0x8014; step 4; p pc; step 100; back 104; p pc"), ["32788", "32768"]);
    // EI; HALT; LD BC,9; LDIR; RST 28, with "stk-one, delete, end-calc"; NOP
    let steps = "poke 0x8000 251 118 1 9 0 237 176 239 161 2 56 0; set pc 0x8000; set de 0x9000; \
                 n; n; p pc; n; n; p pc; n; p pc";
    assert_eq!(in_loop(steps), ["32770", "32775", "32779"]);
}

#[test]
fn the_stopwatch_the_trace_and_the_profile_count_t_states() {
    // The stack is not contended, and the routine takes 11+10+11+10+17+10+10.
    assert_eq!(in_loop("step; stopwatch start; next; stopwatch"), ["96 T-states"]);
    assert_eq!(
        in_loop("stopwatch 0x8010 0x8005; wait 1; stopwatch"),
        ["laps 3, least 79, mean 79, most 79 T-states"]
    );

    let folder = Folder::with("a.sym", "main EQU 08000H\nwork EQU 08010H\nleaf EQU 0801AH\n");
    let steps = format!("{LOOP}; trace t.txt; profile start; break main+7; continue; profile");
    let table = debug(&folder, &["--labels", "a.sym"], &steps).0;
    let row = |line: &String| {
        let words: Vec<&str> = line.split_whitespace().collect();
        format!("{} {} {}", words[0], words[1], words.get(4).unwrap_or(&""))
    };
    assert_eq!(
        Vec::from_iter(table[1..].iter().map(row)),
        ["work 207 3", "main 92 1", "leaf 30 3", "total 329 "]
    );
    let trace = String::from_utf8(folder.get("t.txt")).unwrap();
    assert_eq!(trace.lines().count(), 1 + 3 * 9);
    assert!(trace.lines().nth(1).unwrap().contains("main+2          CALL work"), "{trace}");
}

#[test]
fn tetris_stops_at_line_50_with_its_variables_on_every_machine() {
    for machine in ["48", "128", "plus2"] {
        let steps = "break line 50; type RUN 30; continue; vars; statement 2; gosubs";
        let (results, reports) = debug(&Folder::new(), &["tetris.tap", "-m", machine], steps);
        for line in ["x = 8", "y = 3", "t = 0", "50:1  GO SUB 10"] {
            assert!(results.iter().any(|result| result == line), "{machine}: {line}");
        }
        assert_eq!(reports, ["Break 1: 50:1  GO SUB 10", "10:2  LET l=y+2-(y>19)"]);
    }
}

const NESTED: &str = "10 FOR i=1 TO 5: GO SUB 100: NEXT i\n20 PRINT 1/(i-6)\n30 REM never\n\
                      100 : PRINT i: GO SUB 200: RETURN\n200 RETURN\n";

#[test]
fn basic_breaks_are_not_missed_however_soon_they_come() {
    let folder = Folder::with("a.bas", NESTED);
    for (arguments, start) in [
        (&["a.bas"][..], "type RUN; "),
        (&["a.bas", "--run"], ""),
        (&["a.bas", "--run", "-m", "128"], ""),
    ] {
        let steps = format!(
            "break line 100; break line 200 if i = 2; break error; {start}c; p i; c; c; gosubs; delete 1; c"
        );
        let (results, reports) = debug(&folder, arguments, &steps);
        assert_eq!(results, ["1 (0x1)", "100:3  GO SUB 200", "10:2  GO SUB 100"]);
        assert_eq!(reports[6], "Break 3: 6 Number too big, 20:1  PRINT 1/(i-6)");
        assert!(reports[7].starts_with("a.bas:2  20 "));
    }
    let steps = "break line 100; type RUN; c; c; back 9000; wait-for too big";
    assert_eq!(debug(&folder, &["a.bas", "--transcript"], steps).0, ["1", "2", "3", "4", "5"]);
}

#[test]
fn a_profile_of_lines_counts_them_and_adds_up_to_the_time_that_passed() {
    let steps = "profile start; stopwatch start; type RUN; wait 40; profile stop; stopwatch; wait 9; profile";
    let results = debug(&Folder::with("a.bas", NESTED), &["a.bas"], steps).0;
    let [passed, _, rows @ .., total, idle] = &results[..] else { panic!() };
    let figure = |row: &String, place| {
        row[9..].split_whitespace().nth(place).unwrap().parse::<u64>().unwrap()
    };
    let sum: u64 = rows.iter().map(|row| figure(row, 0)).sum();
    assert_eq!((format!("{sum} T-states"), figure(total, 0)), (passed.clone(), sum));
    assert!(rows.is_sorted_by_key(|row| u64::MAX - figure(row, 0)));
    let count = |line| figure(rows.iter().find(|row| row.starts_with(line)).unwrap(), 3);
    assert_eq!(
        (["10 ", "20 ", "100 ", "200 "].map(count), idle.as_str()),
        ([1, 1, 5, 5], "never ran: 30")
    );
}

#[test]
fn an_input_has_its_place_and_a_trapped_load_sets_off_a_watch() {
    let steps = "type 10 GO SUB 20; type 20 INPUT a; type RUN; gosubs; where";
    let results = debug(&Folder::new(), &[], steps).0;
    assert_eq!([&results[0], &results[4]], ["10:1  GO SUB 20", "20:1  INPUT a"]);

    let folder = Folder::with("a.tap", saved(3, [40000, 0], &[1, 2, 3]));
    let steps = "watch 40001; type LOAD \"\" CODE; continue";
    let reports = debug(&folder, &["a.tap", "-m", "48", "--no-auto-load"], steps).1;
    assert_eq!(reports[0], "Watch 1: the tape wrote 2 over 0 at 0x9C41");
}

#[test]
fn vars_prints_each_kind() {
    let steps = "type DIM a(2,2): LET a(2,1)=-1.5: DIM b$(2,3): LET b$(1)=\"hi\": LET s$=\"£\"\"\"; \
                 type LET Long1=-300: FOR i=9 TO 1 STEP -2; vars";
    assert_eq!(
        spectris(&[], steps),
        "a(2,2) = [[0, 0], [-1.5, 0]]\nb$(2,3) = [\"hi \", \"   \"]\ns$ = \"£\"\"\"\n\
         long1 = -300\ni = 9 (FOR at 0:2, TO 1 STEP -2)\n"
    );
}

#[test]
fn memory_is_dumped_and_searched_in_every_bank() {
    // OUT (C),A twice: to bank 3, and then to bank 1 with the second screen.
    let steps = "poke 0x8000 237 121 237 121; set pc 0x8000; set iff1 0; set bc 0x7FFD; set a 3; step; \
                 poke 0xE000 77 99; set a 0x19; step; poke 0x9000 77 99; dump 0x9000 3; find \"Mc\"; where";
    let results = debug(&Folder::new(), &["-m", "128"], steps).0;
    let dump = format!("9000  {:47}  Mc.", "4D 63 00");
    assert_eq!(results[..3], [&dump, "0x9000", "0xE000 in bank 3"]);
    assert!(results[5].ends_with("ROM 1, banks 5 2 1, screen 7"), "{results:?}");
}

#[test]
fn a_run_that_is_looked_at_ends_as_one_that_is_not() {
    let end = |looking: &str| {
        let folder = Folder::new();
        let steps =
            format!("type RUN 30; wait 250; press p; {looking}wait-for Score: 17; save a.szx");
        debug(&folder, &["tetris.tap"], &steps);
        folder.get("a.szx")
    };
    let looking = "break line 20; watch FRAMES; profile start; c; c; vars; where; next; finish; \
                   back 100000; step 7; reverse-continue; last-write SEED; ";
    assert!(end("") == end(looking));
}

#[test]
fn failures_have_their_status_and_a_mistyped_label_is_found_first() {
    let folder = Folder::with("empty.sym", "hello\n");
    let late = folder.headless(&["--timeout", "1"], "break 0x8000; continue");
    assert!(
        late.status == Some(1) && late.stderr.contains("timed out after 1 s waiting for a break")
    );
    assert_eq!(folder.headless(&[], "last-write 100").status, Some(1));
    let typo = folder.headless(&[], "text; peek FRAMSE");
    assert!(typo.stdout.is_empty() && typo.message(2).contains("did you mean `FRAMES`?"));
    assert!(
        folder.headless(&[], "labels empty.sym").message(2).contains("empty.sym: it has no labels")
    );
    assert!(folder.headless(&[], "set a 256").message(2).contains("from 0 to 255"));
    assert!(folder.headless(&[], "break 0 if zz").message(2).contains("`zz`"));
}

#[test]
fn a_label_may_be_spelled_like_a_keyword_of_basic() {
    for name in ["flash", "print", "pause", "border"] {
        let folder = Folder::with("a.sym", format!("{name}\tEQU 0EA60H\n"));
        let printed = folder.headless(&["--labels", "a.sym"], &format!("print {name}")).quiet();
        assert_eq!(printed, "60000 (0xEA60)\n", "{name}");
    }
}

#[test]
#[ignore = "needs SkoolKit; see docs/testing.md"]
fn every_opcode_is_disassembled_as_skoolkit_does() {
    let prefixes: [&[u8]; 7] =
        [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 0x85], &[0xFD, 0xCB, 0x05]];
    // The operands are instructions of one byte too, so each slot starts afresh.
    let slot = |prefix: &[u8], opcode| {
        [prefix, &[opcode, 0x93, 0x14, 0, 0, 0, 0, 0]].concat()[..8].to_vec()
    };
    let code: Vec<u8> =
        prefixes.iter().flat_map(|it| (0..=255).flat_map(|opcode| slot(it, opcode))).collect();
    let folder = Folder::with("code.bin", &code);
    let theirs = tool(&folder, "sna2skool.py -H -I Opcodes=ALL -o 32768 code.bin");
    let theirs: Vec<String> = theirs
        .lines()
        .filter(|line| line.get(1..2) == Some("$"))
        .map(|line| line[2..].split(';').next().unwrap().trim().to_uppercase())
        .collect();
    let bytes: Vec<String> = code.iter().map(u8::to_string).collect();
    let steps = format!("poke 32768 {}; disassemble 32768 {}", bytes.join(" "), theirs.len());
    let ours = folder.headless(&[], &steps).quiet();
    assert!(theirs.len() > 7 * 256);
    for (ours, theirs) in ours.lines().zip(theirs) {
        assert_eq!(format!("{} {}", &ours[..4], ours[32..].replace("0x", "$")), theirs);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs pasmo"]
fn the_manuals_walk_throughs_go_as_written() {
    let manual = concat!(
        include_str!("../../../docs/debugging.md"),
        include_str!("../../../docs/program-tests.md")
    );
    crate::support::manual::walk_through(manual, 5);
}
