//! Banks, and debugging in the source, with the files that real tools have written.

use crate::debugging::debugger::debug;
use crate::support::{Folder, tool};

const FILES: [&str; 7] =
    ["game.asm", "lib.inc", "clear.asm", "game.sld", "game.lst", "game.l", "game.map"];
/// The bytes that `banked/game.lst` shows.
pub const LOAD: &str = "poke $8000 $F3 $3E $11 1 $FD $7F $ED $79 $CD 0 $C0 $3E $13 1 $FD $7F $ED $79 $CD 0 $C0 \
    $CD $1A $80 $18 $FE $AF 0 0 $C9; poke 1:$C000 $3E 1 $32 6 $C0 $C9 0; poke 3:$C000 $3E 3 $32 6 $C0 $C9 0; \
    set pc $8000; set sp $BF00";

pub fn game() -> Folder {
    let folder = Folder::new();
    for name in FILES {
        folder.put(
            name,
            std::fs::read(format!(
                "{}/tests/cli/debugging/banked/{name}",
                env!("CARGO_MANIFEST_DIR")
            ))
            .unwrap(),
        );
    }
    folder
}

/// All that is printed, results first.
fn play(folder: &Folder, map: &str, steps: &str) -> String {
    let (results, reports) = debug(
        folder,
        &["-m", "128", "--timeout", "1", "--labels", map],
        &format!("{LOAD}; {steps}"),
    );
    [results, reports].concat().join("\n")
}

#[test]
fn a_label_in_a_bank_means_that_byte_in_every_map_that_has_banks() {
    let folder = game();
    let z88dk = "_music = $1C000 ; addr, public, , m, BANK_1, m.c:2\n_tune = $1C006 ; addr, public, , m, BANK_1, m.c:5\n\
                 _level = $3C000 ; addr, public, , l, BANK_3, l.c:2\n_score = $3C006 ; addr, public, , l, BANK_3, l.c:5\n\
                 _done = $8018 ; addr, public, , a, code_compiler, a.c:9\n";
    folder.put("z88dk.map", z88dk);
    let sld = String::from_utf8(folder.get("game.sld")).unwrap();
    folder.put("padded.sld", sld.replace('\n', " \r\n"));
    for map in ["game.sld", "padded.sld", "game.l", "game.map", "z88dk.map"] {
        let printed = play(
            &folder,
            map,
            "break level; c; assert bank == 3; delete; until done; peek tune; peek score",
        )
        .to_lowercase();
        assert!(
            printed.starts_with("1\n3\n")
                && printed.contains("level ")
                && !printed.contains("music"),
            "{map}: {printed}"
        );
        play(
            &folder,
            map,
            "watch score; c; assert a == 3 and [tune] == 1; last-write tune; assert bank == 1 and a == 1",
        );
        let table = play(&folder, map, "profile start; until done; profile labels")
            .to_lowercase()
            .replace('_', "");
        for name in ["music", "level"] {
            assert!(table.lines().any(|row| row.starts_with(name)), "{map}: {table}");
        }
    }
}

#[test]
fn a_bare_address_follows_the_paging_and_a_watch_follows_the_byte() {
    let folder = game();
    play(
        &folder,
        "game.sld",
        "break $C000; c; assert bank == 1; c; assert bank == 3; assert [$C001] == 3 and [1:$C001] == 1",
    );
    assert!(play(&folder, "game.sld", "dump 1:$C000 2; disassemble music 2").contains("3E 01"));
    assert!(play(&folder, "game.sld", "disassemble music 2").contains("LD (tune),A"));
    // With bank 5 in place of bank 1, its first bytes are also the screen's.
    let alias = "poke $8002 $15; poke $4000 $3E 9 $32 6 $C0 $C9";
    for watch in ["$4006", "5:$C006"] {
        play(&folder, "game.sld", &format!("{alias}; watch {watch}; c; assert a == 9"));
    }
    assert!(folder.headless(&[], "peek 3:$C000").message(2).contains("bank 3, which a 48K lacks"));
    assert!(folder.headless(&["-m", "128"], "peek 3:$7FFF 2").message(2).contains("end of bank 3"));
}

#[test]
fn lines_of_source_map_through_includes_and_macros() {
    let folder = game();
    for map in ["game.sld", "game.lst"] {
        let printed = play(
            &folder,
            map,
            "break game.asm:8; c; assert pc == $800B; break clear.asm:1; c; assert pc == $801A; list",
        );
        assert!(
            printed.contains("game.asm:8  page_in 3") && printed.contains(">    2  @clear: xor a"),
            "{map}: {printed}"
        );
    }
    let printed =
        play(&folder, "game.sld", "break LIB.INC:4; c; assert pc == $8006; c; assert pc == $8010");
    assert!(printed.ends_with("game.asm:8  page_in 3\n  in lib.inc:4  out (c), a"), "{printed}");
    let printed = play(&folder, "game.sld", "break game.asm:22; c; assert bank == 3; backtrace");
    assert!(printed.starts_with("0xC002 (level+2)  LD (score),A  game.asm:22\n0x8012 (start.again)  called level  game.asm:9\n"), "{printed}");
    let refusal = |step| folder.headless(&["--labels", "game.sld"], step).message(2);
    assert!(
        refusal("break game.asm:30").contains("no code from line 30")
            && refusal("break x.asm:1").contains("no source map")
    );
}

#[test]
fn the_prompt_steps_by_lines_of_source_through_macros_and_calls() {
    let steps = "set iff1 0; line; line; line over; line; line out; line back; break done; breaks";
    let (results, reports) =
        debug(&game(), &["-m", "128", "--labels", "game.sld"], &format!("{LOAD}; {steps}"));
    let lines = reports.iter().filter_map(|row| row.strip_prefix("game.asm:")?.split(' ').next());
    assert_eq!(Vec::from_iter(lines), ["6", "6", "7", "15", "8", "17"]);
    // Stepping uses up none of the breakpoints' numbers.
    assert!(results[0].starts_with("1  break done"), "{results:?}");
}

#[test]
fn a_step_over_a_line_stops_at_a_break_and_with_no_source_is_one_instruction() {
    let folder = game();
    play(&folder, "game.sld", "until $8008; break game.asm:16; line over; assert pc == $C002");
    play(
        &folder,
        "game.map",
        "set iff1 0; line; assert pc == $8001; line over; assert pc == $8003; line back; assert pc == $8001",
    );
}

#[test]
fn where_prints_the_source_line_and_the_beam_with_the_rest() {
    let (results, reports) =
        debug(&game(), &["-m", "128", "--labels", "game.sld"], &format!("{LOAD}; where"));
    assert!(reports.is_empty(), "{reports:?}");
    assert_eq!(results[3], "game.asm:5  start:  di");
    assert!(results[4].starts_with("beam at line"), "{results:?}");
}

#[test]
fn coverage_has_each_line_that_makes_code() {
    let folder = game();
    play(&folder, "game.sld", "profile start; until level; profile lcov a.info");
    let info = String::from_utf8(folder.get("a.info")).unwrap();
    assert!(
        info.contains("SF:lib.inc\nDA:2,2\nDA:3,2\nDA:4,2\nLF:3\nLH:3\nend_of_record\n"),
        "{info}"
    );
    assert!(info.contains("DA:10,0\nDA:11,0\nDA:15,1\nDA:16,1\nDA:17,1\nDA:21,0\n"), "{info}");
}

#[test]
fn a_label_that_shares_a_name_is_warned_of_and_each_can_be_named() {
    let folder = Folder::with(
        "a.sym",
        "bank EQU 08000H\nerror EQU 08003H\nsprite! EQU 08006H\nloop#2 EQU 9\n",
    );
    let steps = "assert bank == 32768 and machine:bank == 0 and sprite!+loop#2 != 0; break error; break label:error; breaks";
    let (results, reports) = debug(&folder, &["--labels", "a.sym"], steps);
    assert_eq!(results, ["1  break error", "2  break label:error  (0x8003)"]);
    assert!(
        reports[0].contains("machine:bank") && reports[1].contains("label:error"),
        "{reports:?}"
    );
}

#[test]
fn a_large_map_is_read_and_a_damaged_or_unknown_one_is_refused() {
    let records = (0..100_000)
        .map(|it| format!("f{}.asm|{it}||0|{}|{}|T|\n", it % 50, it % 8, 49152 + it % 16384));
    let map = "|SLD.data.version|1\n".to_owned() + &String::from_iter(records);
    let folder = Folder::with("a.sld", &map);
    let (results, _) =
        debug(&folder, &["-m", "128", "--labels", "a.sld"], "break f7.asm:99957; breaks");
    assert_eq!(results, [format!("1  break f7.asm:99957  (5:0x{:X})", 49152 + 99957 % 16384)]);
    let cut = String::from_utf8(game().get("game.lst")[..900].to_vec()).unwrap();
    for (text, cause) in [
        (&map[..map.len() - 9], "line 100001 is damaged"),
        (&cut, "cut short"),
        ("hello", "CSPECTMAP"),
    ] {
        folder.put("a.sld", text);
        assert!(folder.headless(&["--labels", "a.sld"], "").message(2).contains(cause), "{cause}");
    }
}

#[test]
#[ignore = "needs sdcc, zxbasic and lcov"]
fn what_sdcc_and_boriels_compiler_make_can_be_debugged() {
    let c = "char lives;\nstatic void hit(void) {\n lives--;\n}\nvoid main(void) {\n lives = 3;\n hit();\n if (!lives)\n  lives = 9;\n}\n";
    let folder = Folder::with("m.c", c);
    tool(&folder, "sdcc -mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0x9000 --debug m.c");
    let steps = "profile start; break m.c:3; call main; backtrace; delete; finish; finish; peek lives; profile lcov c.info";
    let (results, reports) = debug(&folder, &["m.ihx", "--labels", "m.noi"], steps);
    assert!(
        results[1].contains("called hit  m.c:7") && results.last().unwrap() == "2",
        "{results:?}"
    );
    assert_eq!(reports[1], "m.c:3  lives--;");
    tool(&folder, "genhtml --quiet --output-directory html c.info");
    assert!(String::from_utf8(folder.get("c.info")).unwrap().contains("DA:9,0\n"));

    folder.put("b.bas", "DIM score AS UINTEGER = 2\nSUB bump(n AS UBYTE)\nscore = score + n\nEND SUB\nbump(5)\ndone:\nPRINT score\n");
    tool(&folder, "zxbc -M b.map -f tap -B -a b.bas");
    debug(
        &folder,
        &["b.tap", "--labels", "b.map"],
        "break bump; c; assert dpeek score == 2; until done; assert dpeek score == 7",
    );
}

#[test]
#[ignore = "needs pasmo"]
fn the_modern_tetris_has_a_source_map_that_leads_to_its_instructions() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tapes/tetris-modern/source-map");
    let folder = Folder::with("m.sld", std::process::Command::new(script).output().unwrap().stdout);
    let mut lines = include_str!("../../../tapes/tetris-modern/main.asm").lines();
    let line = lines.position(|text| text.trim() == "im 2").unwrap() + 1;
    let steps = format!("break main.asm:{line}; continue; assert dpeek pc == 0x5EED");
    let (_, reports) =
        debug(&folder, &["tetris-modern.tap", "-m", "48", "--labels", "m.sld"], &steps);
    assert!(reports[1].ends_with(&format!("main.asm:{line}  im 2")), "{reports:?}");
}
