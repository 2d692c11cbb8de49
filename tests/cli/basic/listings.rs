//! BASIC from text: opening it, `--run`, `list`, `check` and `convert`.

use std::path::Path;

use crate::media::files::zip;
use crate::support::{Folder, TETRIS, rows, saved, spectris};

const LISTING: &str = include_str!("../../../tapes/tetris.bas");

fn transcript(listing: impl AsRef<[u8]>, arguments: &[&str], steps: &str) -> String {
    Folder::with("a.bas", listing)
        .headless(&[&["a.bas", "--transcript"], arguments].concat(), steps)
        .quiet()
}

#[test]
fn the_bundled_tape_is_its_listing() {
    let folder = Folder::with("tetris.bas", LISTING);
    folder.run(&["convert", "tetris.bas", "a.tap"]).quiet();
    assert!(folder.get("a.tap") == TETRIS);
    assert_eq!(folder.run(&["list", "a.tap"]).quiet(), LISTING);
    folder
        .headless(
            &["tetris.bas"],
            "type RUN 30; wait-for Score: 17; wait-for Score: 32; save b.bas; save b.szx",
        )
        .quiet();
    assert_eq!(folder.get("b.bas"), LISTING.as_bytes());
    assert_eq!(folder.run(&["list", "b.szx"]).quiet(), LISTING);
}

#[test]
fn a_listing_starts_only_if_it_or_the_command_line_says_so() {
    let plain = "10 PRINT 1\n20 PRINT 2\n30 PRINT 3\n";
    let starting = format!("#autostart 20\n{plain}");
    for (listing, option, printed) in [
        (plain, "--no-sound", ""),
        (plain, "--run", "1\n2\n3\n"),
        (plain, "--run=30", "3\n"),
        (&starting, "--no-fastload", "2\n3\n"),
        (&starting, "--run", "2\n3\n"),
        (&starting, "--run=30", "3\n"),
    ] {
        assert_eq!(transcript(listing, &[option], "wait 50"), printed, "{option}");
    }
}

#[test]
fn run_starts_a_tape_or_a_snapshot_that_has_not_started_itself() {
    for way in crate::media::tapes::WAYS {
        spectris(&[&["tetris.tap", "--run=30"], way].concat(), "wait-for Score: 17");
    }
    let folder = Folder::with("a.bas", "#autostart 10\n10 PRINT 1");
    folder.run(&["convert", "a.bas", "a.tzx"]).quiet();
    assert_eq!(
        folder.headless(&["a.tzx", "-m", "48", "--run", "--transcript"], "wait 99").quiet(),
        "1\n"
    );
    folder.headless(&["tetris.tap"], "save a.szx").quiet();
    folder.headless(&["a.szx", "--run=30"], "wait-for Score: 0").quiet();
}

#[test]
fn a_listing_is_the_same_in_any_encoding_under_any_name() {
    let listing = "# Costs\r\n10 DEF FN a(x,y$)=x+LEN y$\r\n20 PRINT \"£\";FN a(.5,\"©▚\")\r\n";
    let marked = format!("\u{FEFF}{listing}");
    let utf_16 =
        |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for (name, bytes) in [
        ("A.BAS", listing.into()),
        ("a.txt", marked.clone().into()),
        ("a.tap", utf_16(u16::to_le_bytes)),
        ("a", utf_16(u16::to_be_bytes)),
        ("a.zip", zip(&[("notes.txt", b"Load it."), ("a.bas", listing.as_bytes())])),
    ] {
        let folder = Folder::with(name, bytes);
        assert_eq!(folder.headless(&[name, "--run", "--transcript"], "wait 50").quiet(), "£2.5\n");
        folder.run(&["check", name]).quiet();
    }
    let latin_1 = Folder::with("a.bas", b"10 CLS\n20 PRINT \"\xA3\"").headless(&["a.bas"], "");
    assert!(latin_1.message(2).contains("a.bas: line 2 is not valid UTF-8 text"));
}

#[test]
fn opening_a_listing_keeps_code_at_a_free_prompt_and_resets_a_busy_machine() {
    let folder = Folder::with("a.bas", "#autostart 1\n1 PRINT 100+PEEK 40000");
    folder
        .headless(
            &[],
            "type 5 STOP; type CLEAR 39999; poke 40000 7; open a.bas; wait-for 107; wait-for 0 OK",
        )
        .quiet();
    folder.headless(&[], "poke 40000 7; type PAUSE 0; open a.bas; wait-for 100").quiet();
    folder.put("big.bas", format!("#autostart 1\n1 PRINT 123\n2 REM {}", "x".repeat(41_000)));
    folder.headless(&[], "type CLEAR 30000; open big.bas; wait-for 123").quiet();
}

#[test]
fn check_shows_each_mistake_in_each_file_with_a_caret() {
    let folder = Folder::with("a.bas", "10 CLS\n\n20\tPRINT \"£\" 1\n30 SCROLL\n");
    folder.put("good.bas", "10 CLS");
    let expected = "\
a.bas:3:14: expected `;`, `,` or `'` between items
20 PRINT \"£\" 1
             ^
a.bas:4:4: SCROLL is a ZX81 statement, which the Spectrum does not have
30 SCROLL
   ^
";
    let checked = folder.run(&["check", "a.bas", "good.bas"]);
    assert_eq!(
        (checked.status, checked.stdout.as_str(), checked.stderr.as_str()),
        (Some(1), expected, "")
    );
    for refused in [folder.headless(&["a.bas"], "text"), folder.run(&["convert", "a.bas", "a.tap"])]
    {
        assert_eq!(
            (refused.status, refused.stdout.as_str(), refused.stderr.as_str()),
            (Some(2), "", expected)
        );
    }
    let missing = folder.run(&["check", "gone.bas", "a.bas"]);
    assert!(missing.stdout == expected && missing.message(2).contains("gone.bas: no such file"));
    folder.put("a.bas", "10 PRINT \x1B[2J");
    assert!(!folder.run(&["check", "a.bas"]).stdout.contains('\x1B'));
}

#[test]
fn a_tape_comes_back_whole_from_its_listing() {
    // A REM of machine code, a line with a false number, and a variable.
    let lines = b"\0\0\x06\0\xEA\x3E\x0D\x0E\xC9\r\0\0\x0A\0\xF9\xC00\x0E\0\0\xD0\x5C\0\r";
    let tape = saved(0, [7, lines.len() as u16], &[&lines[..], b"a\0\0\x05\0\0"].concat());
    let folder = Folder::with("a.tap", &tape);
    for (from, to) in [("a.tap", "a.tzx"), ("a.tzx", "a.bas"), ("a.bas", "b.tap")] {
        folder.run(&["convert", from, to]).quiet();
    }
    assert_eq!(folder.get("b.tap"), tape);
    folder.headless(&["a.bas", "-m", "48"], "type PRINT a*111; wait-for 555").quiet();
}

#[test]
fn a_bas_file_from_a_disk_is_a_stored_program() {
    let mut file = b"PLUS3DOS\x1A\x01\0\x87\0\0\0\0\x07\0\x01\0\x07\0".to_vec();
    file.resize(128, 0);
    file.extend(b"\0\x01\x03\0\xF5\xA7\r");
    assert_eq!(transcript(&file, &[], "wait 20"), "3.1415927\n");
    assert_eq!(
        Folder::with("a.bas", file).run(&["list", "a.bas"]).quiet(),
        "#autostart 1\n1 PRINT PI\n"
    );
}

#[test]
fn list_names_each_of_several_programs_and_says_when_there_is_none() {
    let folder = Folder::with("a.tap", [TETRIS, &saved(0, [1, 6], b"\0\x01\x02\0\xFB\r")].concat());
    let expected = format!("#program tetris\n{LISTING}\n#program test\n#autostart 1\n1 CLS\n");
    assert_eq!(folder.run(&["list", "a.tap"]).quiet(), expected);
    folder.put("a.tap", saved(3, [40000, 0], &[1]));
    assert!(folder.run(&["list", "a.tap"]).message(2).contains("a.tap: it holds no BASIC program"));
    assert!(folder.headless(&[], "save a.bas").message(2).contains("no BASIC program in memory"));
}

/// The manual's example, as it stands there.
#[test]
fn the_manuals_ci_example_passes_and_fails_with_its_program() {
    let manual = include_str!("../../../docs/program-tests.md");
    let example = |name: &str| -> String {
        let after = manual.split_once(&format!("`{name}`:\n\n")).unwrap().1;
        after
            .lines()
            .map_while(|line| line.strip_prefix("    "))
            .flat_map(|line| [line, "\n"])
            .collect()
    };
    let folder = Folder::with("double.steps", example("double.steps"));
    let command = manual.lines().find(|line| line.contains("--script double.steps")).unwrap();
    let arguments: Vec<&str> = command.split_whitespace().skip(1).collect();
    for (listing, status) in
        [(example("double.bas"), 0), (example("double.bas").replace("2*", "3*"), 1)]
    {
        folder.put("double.bas", listing);
        assert_eq!(folder.run(&arguments).status, Some(status));
    }
}

fn reference(name: &str) -> Vec<u8> {
    let folder = std::env::var("SPECTRIS_LISTINGS").expect("SPECTRIS_LISTINGS must name a folder");
    std::fs::read(Path::new(&folder).join(name)).unwrap()
}

#[test]
#[ignore = "needs the reference listings; see docs/testing.md"]
fn both_tetrises_run_from_their_published_text() {
    assert_eq!(reference("tetris.bas"), LISTING.as_bytes());
    let folder = Folder::with("a.bas", reference("tetris-mono.bas"));
    let screen = folder.headless(&["a.bas", "--run=30"], "wait 25s; text").quiet();
    assert_eq!(screen.lines().nth(20), Some("#     ###      #"));
}

#[test]
#[ignore = "needs the reference listings; see docs/testing.md"]
fn the_cube_game_runs_from_its_published_text_through_all_its_commands() {
    let folder = Folder::with("a.bas", reference("cube.bas"));
    let faces = ["LLL", "FFF", "RRR", "KKK", "BBB"].into_iter().flat_map(|row| [row; 3]);
    let start: Vec<&str> = ["123", "456", "789"].into_iter().chain(faces).chain(["2"]).collect();
    let play = |answers: &str| -> Vec<String> {
        let steps: Vec<String> = start
            .iter()
            .copied()
            .chain(answers.split(' '))
            .map(|line| format!("type {line}"))
            .collect();
        let screen =
            folder.headless(&["a.bas", "--run"], &(steps.join("; ") + "; wait 20s; text")).quiet();
        rows(&screen).iter().map(|row| row.trim().to_owned()).collect()
    };
    let cube = |answers: &str| play(answers)[..9].join("/");
    assert_eq!(
        cube("X 1"),
        "369/258/147/KKK LLL FFF RRR/LLL FFF RRR KKK/LLL FFF RRR KKK/BBB/BBB/BBB"
    );
    assert_eq!(
        cube("X 1 Y 4"),
        "LLL/FFF/FFF/KLL BBB RRF 741/KLL BBB RRF 852/KLL BBB RRF 963/KKK/KKK/RRR"
    );
    assert_eq!(
        play("X 1 Y 4 L"),
        ["MOVE 1          X1", "MOVE 2          Y4", "9 STOP statement, 858:1"]
    );

    // A turn and its opposite change nothing, on any axis and layer.
    let solved = "123/456/789/LLL FFF RRR KKK/LLL FFF RRR KKK/LLL FFF RRR KKK/BBB/BBB/BBB";
    for axis in ["X", "Y", "Z"] {
        let turns: Vec<String> =
            (1..=4).map(|layer| format!("{axis} {layer} {axis} -{layer}")).collect();
        assert_eq!(cube(&turns.join(" ")), solved);
        assert_ne!(cube(&format!("{axis} 2")), solved);
    }
    assert_eq!(cube("X 0"), solved);
    assert_eq!(cube("X 1 R CONTINUE"), solved);
    assert_eq!(cube("X 1 I CONTINUE Y 2 R CONTINUE"), cube("X 1"));
    assert!(
        play("D 1").contains(&"/123/:".to_owned()) && play("D 3")[0].contains(".-----123-----.")
    );
    assert_eq!(play("S").last().unwrap(), "9 STOP statement, 300:2");
}

#[test]
fn a_listing_that_uses_the_ram_disk_gets_a_128k() {
    let listing = "10 POKE 40000,7: SAVE !\"n\" CODE 40000,1: POKE 40000,0\n\
                   20 LOAD !\"n\" CODE: PRINT \"got \";PEEK 40000: ERASE !\"n\"\n";
    let folder = Folder::with("a.bas", listing);
    folder.run(&["convert", "a.bas", "a.tap"]).quiet();
    for name in ["a.bas", "a.tap"] {
        let outcome = folder.headless(&[name, "--run"], "wait-for got 7; wait-for 0 OK");
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
    }
    assert!(folder.run(&["list", "a.tap"]).quiet().contains("20 LOAD !\"n\""));
}
