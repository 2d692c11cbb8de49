//! The Windows program under Wine. `.ci/windows` unpacks its zip, and runs these.

use std::path::PathBuf;
use std::process::Command;

use crate::desk::{Desk, Spectris, eventually};
use crate::menu::clicks_are_never_lost;

/// A desk whose Wine server ends with it, since that server remembers its display.
struct Windows(Desk);

fn packaged(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("SPECTRIS_WINDOWS").expect("run this with .ci/windows")).join(name)
}

impl Windows {
    fn command(&self, program: &str) -> Command {
        let wine = |program| {
            let mut wine = Command::new("wine");
            wine.current_dir(self.0.folder.path("")).env("DISPLAY", &self.0.display);
            // Without the overrides it offers to download .NET and a browser.
            wine.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree=;mshtml=");
            wine.arg(packaged(program));
            wine
        };
        // The first run sets Wine up, and shows a window of its own.
        assert!(wine("spectris.exe").arg("--version").output().unwrap().status.success());
        wine(program)
    }

    fn open(&self, arguments: &[&str]) -> Spectris {
        let mut command = self.command("spectris.exe");
        command.args(arguments).args(["--no-sound", "--script", "-", "--timeout", "60"]);
        let mut spectris = self.0.start(&mut command);
        spectris.run("wait 25");
        spectris
    }
}

impl Drop for Windows {
    fn drop(&mut self) {
        for option in ["--kill", "--wait"] {
            let _ = Command::new("wineserver").arg(option).status();
        }
    }
}

#[test]
#[ignore = "needs the Windows program, Wine, Xvfb, Openbox and xdotool"]
fn the_1982_keys_load_tetris_and_alt_f4_ends_it() {
    let windows = Windows(Desk::without_shortcuts());
    let (desk, mut spectris) = (&windows.0, windows.open(&["tetris.tap", "--no-auto-load"]));
    desk.xdotool("key j alt+p alt+p Return");
    spectris.run("wait-for 0 OK, 0:1");
    desk.xdotool("key r 3 0 Return");
    spectris.run("wait-for Score: 0");
    desk.xdotool("key alt+F4");
    assert_eq!(spectris.ending().0, Some(0));
}

#[test]
#[ignore = "needs the Windows program, Wine, Xvfb, Openbox and xdotool"]
fn tetris_is_played_in_the_window_and_in_full_screen() {
    let windows = Windows(Desk::without_shortcuts());
    let (desk, mut spectris) = (&windows.0, windows.open(&["tetris.tap"]));
    spectris.run("wait-for 0 OK, 0:1");
    desk.type_text("RUN 30\n");
    spectris.run("wait-for Score: 0; wait 1s");
    desk.xdotool("key o o s space");
    spectris.run("wait-for Score: 29");
    desk.xdotool("key F11");
    eventually("only the game", || {
        let shot = desk.screenshot(&spectris);
        let corners = [shot.pixels[0], shot.pixels[shot.pixels.len() - 1]];
        ((shot.width, shot.height, corners) == (1920, 1200, [[0xD7; 3]; 2])).then_some(())
    });
    desk.xdotool("key F11");
    eventually("the window", || (desk.screenshot(&spectris).height == 760).then_some(()));
}

#[test]
#[ignore = "needs the Windows program, Wine, Xvfb, Openbox and xdotool"]
fn no_click_is_lost() {
    let windows = Windows(Desk::without_shortcuts());
    clicks_are_never_lost(&windows.0, &mut windows.open(&[]));
}

#[test]
#[ignore = "needs the Windows program, Wine, Xvfb, Openbox and xdotool"]
fn the_launcher_opens_only_the_games_window_and_shows_an_error_in_a_box() {
    const LAUNCHER: &str = "Play spectris.exe";
    // The header's subsystem is 2 for a program with no console, and 3 for one with a console.
    let subsystem = |name| {
        let file = std::fs::read(packaged(name)).unwrap();
        file[usize::from(u16::from_le_bytes([file[0x3C], file[0x3D]])) + 0x5C]
    };
    assert_eq!([LAUNCHER, "spectris.exe"].map(subsystem), [2, 3]);

    let windows = Windows(Desk::without_shortcuts());
    let desk = &windows.0;
    let showing_only = |title: &str| {
        eventually(title, || {
            // The search fails until there is a window, and if one closes while it is being read.
            let mut xdotool = Command::new("xdotool");
            xdotool.args(["search", "--onlyvisible", "--class", "\\.exe", "getwindowname", "%@"]);
            let titles = xdotool.env("DISPLAY", &desk.display).output().unwrap().stdout;
            (titles.trim_ascii() == title.as_bytes()).then_some(())
        })
    };
    desk.folder.put("my game.tap", crate::support::TETRIS);
    let mut launcher = desk.start(windows.command(LAUNCHER).args(["my game.tap", "--no-sound"]));
    showing_only("my game.tap - spectris");
    desk.xdotool("key alt+F4");
    assert_eq!(launcher.ending().0, Some(0));

    let mut launcher = desk.start(windows.command(LAUNCHER).arg("missing.tap"));
    showing_only("spectris");
    desk.xdotool("key Return");
    assert_eq!(launcher.ending().0, Some(1));
}
