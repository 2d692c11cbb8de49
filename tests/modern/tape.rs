//! The tape matches its source, and needs nothing that only spectris has.

use std::process::Command;

use crate::game::{Game, LABELS};
use crate::support::{Folder, Outcome, tool};

const TAPE: &[u8] = include_bytes!("../../tapes/tetris-modern.tap");

#[test]
#[ignore = "needs pasmo"]
fn it_is_what_its_source_makes() {
    let folder = Folder::new();
    let mut build = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tapes/tetris-modern/build"));
    build.arg(folder.path("")).env("SPECTRIS", env!("CARGO_BIN_EXE_spectris"));
    Outcome::from(build.output().unwrap()).quiet();
    assert!(folder.get("tetris-modern.tap") == TAPE);
    assert!(folder.get("tetris-modern.sym") == std::fs::read(LABELS).unwrap());
}

#[test]
#[ignore = "needs SkoolKit; see docs/testing.md"]
fn skoolkit_loads_it_and_plays_the_same_opening() {
    let mut game = Game::at_title("48");
    let [title, done, luck] = ["at_title", "frame_done", "luck"].map(|label| game.value(label));
    // The keys that are down in each frame. The countdown comes after the first.
    let moves =
        "o . o . s . space . . p . p . p . space . . x . q . l l l l space . . o . space . .";
    let opening = format!("1 {}{moves}", ". ".repeat(132));
    game.poke("luck", &1982u16.to_le_bytes());
    for key in opening.split(' ') {
        if key != "." {
            game.send(&format!("hold {key}; release {key}"));
        }
        game.frames(1);
    }
    game.send("save ours.scr");
    assert!(game.score(0) > 100 && game.screen().contains("HOLD"));

    let folder = &game.folder;
    folder.put("a.tap", TAPE);
    folder.put("play.py", include_str!("play_in_skoolkit.py"));
    tool(folder, &format!("tap2sna.py --start {title} a.tap title.z80"));
    let skoolkit = tool(folder, "which tap2sna.py");
    let python = std::fs::read_to_string(skoolkit.trim()).unwrap();
    let python = python.lines().next().unwrap().trim_start_matches("#!");
    tool(folder, &format!("{python} play.py title.z80 {done} {luck} theirs.scr {opening}"));
    assert!(folder.get("theirs.scr") == folder.get("ours.scr"));
}
