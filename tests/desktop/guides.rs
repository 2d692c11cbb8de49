//! The commands in the player's and the programmer's guides that open a window.

use std::path::Path;
use std::process::Command;

use crate::desk::{Desk, eventually};
use crate::support::manual::walk_through;
use crate::support::{Folder, TETRIS};

/// Runs each command of a guide's `sh` blocks in a folder, and closes its window. Returns the windows' titles.
fn titles_from(guide: &str, folder: &Folder) -> Vec<String> {
    let desk = Desk::new();
    let blocks = guide.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    // `packages` runs the command that installs.
    let commands = blocks.flat_map(str::lines).filter(|line| !line.starts_with("sudo "));
    let title_of = |line: &str| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("exec {line}")]).current_dir(folder.path("")).env_clear();
        shell.env("PATH", Path::new(env!("CARGO_BIN_EXE_spectris")).parent().unwrap());
        let mut spectris =
            desk.start(shell.env("HOME", folder.path("")).env("DISPLAY", &desk.display));
        let title = eventually("a picture", || {
            let shot = desk.screenshot(&spectris);
            let is_drawn = shot.pixels.iter().any(|&pixel| pixel != shot.pixels[0]);
            is_drawn.then(|| desk.xdotool(&format!("getwindowname {}", spectris.window)))
        });
        desk.xdotool("key F10");
        let (status, errors) = spectris.ending();
        assert_eq!(status, Some(0), "{line}: {errors}");
        title.trim().to_owned()
    };
    commands.map(title_of).collect()
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_players_guide_opens_both_tetrises_and_a_folder() {
    let home = Folder::new();
    std::fs::create_dir(home.path("Downloads")).unwrap();
    home.put("Downloads/game.tap", TETRIS);
    let titles = titles_from(include_str!("../../docs/playing.md"), &home);
    assert_eq!(titles, ["tetris.tap - spectris", "spectris", "tetris-modern.tap - spectris"]);
    assert!(home.get(".local/share/spectris/library.txt").ends_with(b"Downloads\n"));
}

#[test]
#[ignore = "needs pasmo, Xvfb, Openbox and xdotool"]
fn the_programmers_guide_runs_both_of_its_programs() {
    let guide = include_str!("../../docs/programming.md");
    let titles = titles_from(guide, &walk_through(guide, 5));
    assert_eq!(titles, ["countdown.bas - spectris", "rocket.bas - spectris"]);
}
