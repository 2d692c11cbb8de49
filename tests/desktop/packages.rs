//! The Debian package, as an ordinary user meets it. `.ci/test-packages` runs this as root, since it
//! installs the package and removes it again.

use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::desk::{Desk, eventually};
use crate::support::TETRIS;

/// The user and the group that Debian calls `nobody` and `nogroup`.
const NOBODY: u32 = 65534;

/// The package, while it is installed.
struct Installed;

impl Installed {
    /// Installs the package with the command that the player's guide gives.
    fn new() -> Self {
        let packages = std::env::var("SPECTRIS_PACKAGES").expect("run this with .ci/test-packages");
        assert!(!Path::new("/usr/bin/spectris").exists(), "this test would remove your spectris");
        let line =
            include_str!("../../docs/playing.md").lines().find_map(|it| it.strip_prefix("sudo "));
        let mut shell = Command::new("sh");
        assert!(
            shell.args(["-c", line.unwrap()]).current_dir(packages).status().unwrap().success()
        );
        Self
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        let _ = Command::new("dpkg").args(["--purge", "spectris"]).status();
    }
}

/// A command of a user who has an empty home folder, and none of the tester's environment.
fn as_user(desk: &Desk, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec {line}")]).uid(NOBODY).gid(NOBODY).env_clear();
    command.env("HOME", desk.folder.path("home")).env("DISPLAY", &desk.display);
    command.env("PATH", "/usr/bin:/bin").current_dir(desk.folder.path("home"));
    command
}

fn printed(desk: &Desk, line: &str) -> String {
    let output = as_user(desk, line).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn quick_saves(desk: &Desk) -> Vec<PathBuf> {
    let entries = |folder: PathBuf| {
        std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path())
    };
    let files = entries(desk.folder.path("home/.local/share/spectris/games")).flat_map(entries);
    files.filter(|path| path.to_string_lossy().contains("_quick")).collect()
}

#[test]
#[ignore = "needs the Debian package, root, Xvfb, Openbox and xdotool"]
fn a_user_plays_opens_a_tape_from_the_desktop_and_keeps_the_saves_after_removal() {
    let desk = Desk::new();
    std::fs::create_dir(desk.folder.path("home")).unwrap();
    for folder in ["", "home"] {
        chown(desk.folder.path(folder), Some(NOBODY), Some(NOBODY)).unwrap();
    }
    let installed = Installed::new();
    assert_eq!(
        printed(&desk, "spectris --version"),
        format!("spectris {}\n", env!("CARGO_PKG_VERSION"))
    );

    let mut spectris = desk.start(&mut as_user(&desk, "spectris tetris.tap --script -"));
    spectris.run("wait-for 0 OK, 0:1");
    desk.type_text("RUN 30\n");
    spectris.run("wait-for Score: 0; wait 1s");
    desk.xdotool("key o o s space");
    spectris.run("wait-for Score: 29");
    desk.xdotool("key shift+F2");
    let save = eventually("the quick save", || quick_saves(&desk).pop());
    desk.xdotool("key F10");
    assert_eq!(spectris.ending().0, Some(0));
    let saved = std::fs::read(&save).unwrap();

    desk.folder.put("home/My game.tap", TETRIS);
    let choices = printed(&desk, "gio mime application/x-spectrum-tap");
    assert!(choices.contains("spectris.desktop"), "{choices}");
    // Another emulator may be installed too, so choose as a file manager's "Open with" would.
    printed(&desk, "gio mime application/x-spectrum-tap spectris.desktop");
    printed(&desk, "gio open 'My game.tap' >/dev/null 2>&1");
    eventually("the tape's window", || {
        let output = as_user(&desk, "xdotool getactivewindow getwindowname").output().unwrap();
        (output.stdout == b"My game.tap - spectris\n").then_some(())
    });
    desk.xdotool("key F10");

    drop(installed);
    for path in ["bin/spectris", "share/applications/spectris.desktop", "share/doc/spectris"] {
        assert!(!Path::new("/usr").join(path).exists(), "{path}");
    }
    assert!(std::fs::read(&save).unwrap() == saved);
    desk.folder.headless(&[save.to_str().unwrap()], "expect Score: 29").quiet();
}
