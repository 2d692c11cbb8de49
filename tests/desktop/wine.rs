//! The Windows program under Wine. `.ci/windows` builds it, and runs these.

use std::process::Command;

use crate::desk::{Desk, Spectris, eventually};
use crate::menu::clicks_are_never_lost;

/// A desk whose Wine server ends with it, since that server remembers its display.
struct Windows(Desk);

impl Windows {
    fn open(&self, arguments: &[&str]) -> Spectris {
        let program = std::env::var("SPECTRIS_WINDOWS").expect("run this with .ci/windows");
        let wine = || {
            let mut wine = Command::new("wine");
            wine.current_dir(self.0.folder.path("")).env("DISPLAY", &self.0.display);
            // Without the overrides it offers to download .NET and a browser.
            wine.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree=;mshtml=");
            wine
        };
        // The first run sets Wine up, and shows a window of its own.
        assert!(wine().args([&program, "--version"]).output().unwrap().status.success());
        let options = ["--no-sound", "--script", "-", "--timeout", "60"];
        let mut command = wine();
        command.arg(program).args(arguments).args(options);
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
