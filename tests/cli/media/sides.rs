//! Games of several parts and sides, and `.m3u` lists of them.

use crate::media::tapes::{code, ld_bytes_in_ram, starting};
use crate::support::{Folder, Outcome, TETRIS, block};

/// `LOAD "" CODE: PRINT PEEK VAL "40000"`
const LOAD_AND_PRINT: &[u8] = b"\xEF\"\"\xAF:\xF5\xBE\xB0\"40000\"";

/// A game that loads the byte with each of `flags` in turn, by a loader of its own, and prints it.
fn game_wanting(flags: &[u8]) -> Vec<u8> {
    // again: LD IX,40000; LD DE,1; LD A,(40001); SCF; CALL the loader; JR NC,again; LD A,(40000); LD C,A; LD B,0; RET
    let routine = [
        221, 33, 64, 156, 17, 1, 0, 58, 65, 156, 55, 205, 0x56, 0x95, 48, 240, 58, 64, 156, 79, 6,
        0, 201,
    ];
    let mut line = b"\xEF\"\"\xAF:\xEF\"\"\xAF".to_vec();
    for flag in flags {
        // POKE VAL "40001",VAL "flag": PRINT "got ";USR VAL "32768"
        line.extend(b":\xF4\xB0\"40001\",\xB0\"");
        line.extend(flag.to_string().bytes());
        line.extend(b"\":\xF5\"got \";\xC0\xB0\"32768\"");
    }
    [starting(&line), code(0x9556, &ld_bytes_in_ram()), code(32768, &routine)].concat()
}

fn play(folder: &Folder, file: &str, steps: &str) -> Outcome {
    folder.headless(&[file, "-m", "48"], steps)
}

#[test]
fn the_tape_is_wound_back_to_a_part_that_has_gone_by() {
    let tape = [game_wanting(&[202, 201]), block(201, &[11]), block(202, &[22])].concat();
    let outcome = play(&Folder::with("a.tap", tape), "a.tap", "wait-for got 22; wait-for got 11");
    assert_eq!(
        outcome.message(0),
        "spectris: wound the tape back to the part that the game wants\n"
    );
}

#[test]
fn the_side_that_has_the_part_is_put_in_and_no_neighbour_is() {
    let folder = Folder::with(
        "Game (Side 1).tap",
        [game_wanting(&[203, 201, 204]), block(201, &[11])].concat(),
    );
    folder.put("Game (Side 2).tap", block(202, &[22]));
    folder.put("Game (Side 3).tap", block(203, &[33]));
    folder.put("Game 2.tap", block(204, &[44]));
    let outcome = play(&folder, "Game (Side 1).tap", "wait-for got 33; wait-for got 11; wait 9s");
    let expected = [
        "spectris: put in Game (Side 3).tap, which has the part that the game wants",
        "spectris: put in Game (Side 1).tap, which has the part that the game wants",
        "spectris: the game is waiting for a tape",
    ];
    assert_eq!(Vec::from_iter(outcome.stderr.lines()), expected);
}

#[test]
fn a_load_that_takes_any_file_gets_the_next_side_but_never_the_same_tape_again() {
    let twice = [LOAD_AND_PRINT, b":", LOAD_AND_PRINT].concat();
    let folder = Folder::with("game-a.tap", [starting(&twice), code(40000, &[111])].concat());
    let outcome = play(&folder, "game-a.tap", "wait 9s; expect-not 0 OK");
    assert_eq!(outcome.message(0), "spectris: the game is waiting for a tape\n");
    folder.put("game-b.tap", code(40000, &[122]));
    assert!(play(&folder, "game-a.tap", "wait-for 122").message(0).contains("put in game-b.tap"));
}

#[test]
fn machine_code_that_takes_any_file_is_not_given_the_games_own_loader() {
    // Loads a header to 40000, and then as many bytes as it says to 41000:
    // again: LD IX,40000; LD DE,17; XOR A; SCF; CALL LD-BYTES; JR NC,again
    // LD IX,41000; LD DE,(40011); LD A,255; SCF; JP LD-BYTES
    let routine = [
        221, 33, 64, 156, 17, 17, 0, 175, 55, 205, 0x56, 5, 48, 242, 221, 33, 40, 160, 237, 91, 75,
        156, 62, 255, 55, 195, 0x56, 5,
    ];
    let tape = [starting(super::tapes::LOAD_CODE_AND_CALL), code(32768, &routine)].concat();
    let outcome = play(&Folder::with("a.tap", tape), "a.tap", "wait 9s; assert [41001] == 0");
    assert_eq!(outcome.message(0), "spectris: the game is waiting for a tape\n");
}

#[test]
fn with_no_auto_load_the_deck_is_left_to_the_user() {
    let tape = [game_wanting(&[202, 201]), block(201, &[11]), block(202, &[22])].concat();
    let steps = "type LOAD \"\"; wait-for got 22; wait 9s; expect-not got 11; tape block 7; wait-for got 11";
    let outcome =
        Folder::with("a.tap", tape).headless(&["a.tap", "-m", "48", "--no-auto-load"], steps);
    assert_eq!(outcome.message(0), "spectris: the game is waiting for a tape\n");
}

#[test]
fn a_script_is_told_that_there_is_no_tape_and_is_given_none_of_the_players() {
    let folder = Folder::with("tetris.tap", TETRIS);
    let message = |steps| folder.headless(&[], steps).message(0);
    assert!(message("type LOAD \"\"; wait 3s").contains("there is no tape in the deck"));
    assert!(message("type LOAD \"tetris\"; wait 3s").contains("no tape with \"tetris\" on it"));
}

#[test]
fn a_list_gives_the_sides_however_it_was_saved() {
    let folder = Folder::with("start.tap", starting(LOAD_AND_PRINT));
    std::fs::create_dir(folder.path("More")).unwrap();
    folder.put("More/levels.tap", code(40000, &[122]));
    let in_utf_16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (name, list) in [
        ("game.m3u", b"start.tap\nMore/levels.tap".to_vec()),
        (
            "GAME.M3U",
            b"\xEF\xBB\xBF#EXTM3U\r\n\r\n START.TAP \r\n#EXTINF:0,B\r\n.\\more\\Levels.tap|B\r\n"
                .to_vec(),
        ),
        ("game.txt", in_utf_16("\u{FEFF}#EXTM3U\rstart.tap\rMore/levels.tap\r")),
    ] {
        folder.put(name, list);
        // A file system that ignores case finds the file under the list's spelling.
        let message = play(&folder, name, "wait-for 122").message(0);
        assert!(message.to_lowercase().contains("put in levels.tap"), "{message}");
    }
}

#[test]
fn a_list_cannot_name_a_file_outside_its_folder_or_a_hidden_one() {
    let folder = Folder::with("outside.tap", TETRIS);
    std::fs::create_dir_all(folder.path("game/.hidden")).unwrap();
    folder.put("game/.hidden/a.tap", TETRIS);
    let absolute = folder.path("outside.tap").display().to_string();
    let mut cases = vec![
        ("../outside.tap", "not in or below"),
        (&absolute, "not in or below"),
        (".hidden/a.tap", "is hidden"),
        ("file:///a.tap", "is a URL"),
        ("missing.tap", "does not exist"),
        ("# nothing", "names no tape"),
        ("list.m3u", "not a tape"),
    ];
    #[cfg(unix)]
    for (link, target, reason) in
        [("up.tap", "../outside.tap", "not in or below"), ("in.tap", ".hidden/a.tap", "hidden")]
    {
        std::os::unix::fs::symlink(target, folder.path("game").join(link)).unwrap();
        cases.push((link, reason));
    }
    for (line, reason) in cases {
        folder.put("game/list.m3u", line);
        let message = folder.headless(&["game/list.m3u"], "").message(2);
        assert!(message.contains("list.m3u") && message.contains(reason), "{message}");
    }
}
