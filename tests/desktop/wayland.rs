//! The window on a Wayland desktop: Weston, with XWayland. Weston itself runs in a window under Xvfb, from
//! where it gets xdotool's keys.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::desk::{Desk, Process, Screenshot, Spectris, eventually};

const PAPER: [u8; 3] = [0xD7; 3];

struct Wayland {
    _compositor: Process,
    /// Weston's window on the desk, and the display that its XWayland serves.
    window: String,
    display: String,
    desk: Desk,
}

impl Wayland {
    /// A display of 1920x1080 pixels, at a scale of 1 or 2.
    fn new(scale: usize) -> Self {
        let desk = Desk::without_shortcuts();
        std::fs::set_permissions(desk.folder.path(""), PermissionsExt::from_mode(0o700)).unwrap();
        let mut weston = Command::new("weston");
        weston.args(["--backend=x11-backend.so", "--use-pixman", "--xwayland", "--no-config"]);
        weston.args(["--socket=wayland", "--log=weston.log", &format!("--scale={scale}")]);
        weston.args([format!("--width={}", 1920 / scale), format!("--height={}", 1080 / scale)]);
        weston.env("DISPLAY", &desk.display).env("XDG_RUNTIME_DIR", desk.folder.path(""));
        let compositor =
            Process::start(weston.current_dir(desk.folder.path("")).stderr(Stdio::null()));
        let display = eventually("XWayland", || {
            let log = std::fs::read_to_string(desk.folder.path("weston.log")).ok()?;
            Some(log.split_once("listening on display ")?.1.split_once('\n')?.0.to_owned())
        });
        let window =
            eventually("Weston", || Some(desk.active_window()).filter(|it| !it.is_empty()));
        Self { _compositor: compositor, window, display, desk }
    }

    fn join(&self, command: &mut Command) {
        command.env("DISPLAY", &self.display).env("WAYLAND_DISPLAY", "wayland");
        command.env("XDG_RUNTIME_DIR", self.desk.folder.path(""));
    }

    fn open(&self, arguments: &[&str]) -> Spectris {
        let mut command = self.desk.command(arguments);
        self.join(command.arg("--no-sound"));
        let spectris = Spectris::start(&mut command, self.window.clone());
        self.showing("the picture", |shot| {
            shot.pixels.iter().filter(|&&it| it == PAPER).count() > 400_000
        });
        spectris
    }

    /// Starts a program that speaks Wayland, and not X11.
    fn client(&self, program: &str, arguments: &[&str]) -> Process {
        let mut command = Command::new(program);
        self.join(command.args(arguments).stderr(Stdio::null()));
        Process::start(&mut command)
    }

    fn showing(&self, what: &str, is_shown: impl Fn(&Screenshot) -> bool) {
        eventually(what, || is_shown(&self.desk.screenshot_of(&self.window)).then_some(()));
    }
}

#[test]
#[ignore = "needs Weston, XWayland, Xvfb, Openbox and xdotool"]
fn tetris_is_played_in_the_window_and_in_full_screen() {
    let wayland = Wayland::new(1);
    let mut spectris = wayland.open(&["tetris.tap"]);
    spectris.run("wait-for 0 OK, 0:1; wait 25");
    wayland.desk.type_text("RUN 30\n");
    spectris.run("wait-for Score: 0; wait 1s");
    wayland.desk.xdotool("key o o s space");
    spectris.run("wait-for Score: 29");
    let fills_the_display = |shot: &Screenshot| shot.pixels[shot.pixels.len() - 1] == PAPER;
    wayland.desk.xdotool("key F11");
    wayland.showing("full screen", fills_the_display);
    wayland.desk.xdotool("key F11");
    wayland.showing("the desktop", |shot| !fills_the_display(shot));
}

#[test]
#[ignore = "needs Weston, XWayland, wl-clipboard, Xvfb, Openbox and xdotool"]
fn text_from_a_wayland_program_is_pasted_and_a_held_key_comes_up_when_one_takes_the_focus() {
    let wayland = Wayland::new(1);
    let mut spectris = wayland.open(&[]);
    let listing =
        "10 IF IN 65022=191 THEN GO TO 10\n20 PRINT \"£ down\"\n30 IF IN 65022=190 THEN GO TO 30\n";
    let _clipboard = wayland.client("wl-copy", &["--foreground", listing]);
    eventually("the pasted program", || {
        wayland.desk.xdotool("key shift+Insert");
        // A line's number is in its first two bytes.
        (spectris.run("wait 25; peek PROG; peek dpeek(PROG)+1")[1] == "10").then_some(())
    });
    spectris.run("type RUN");
    wayland.desk.xdotool("keydown a");
    // This is long enough for the key to start repeating.
    assert_eq!(spectris.run("wait-for £ down; wait 2s; text")[23], "");
    let _other = wayland.client("weston-terminal", &[]);
    spectris.run("wait-for 0 OK, 30");
}

#[test]
#[ignore = "needs Weston, XWayland, Xvfb, Openbox and xdotool"]
fn the_window_fits_a_display_that_is_scaled_by_two() {
    let wayland = Wayland::new(2);
    let _spectris = wayland.open(&["tetris.tap"]);
    let mut xdotool = Command::new("xdotool");
    wayland.join(xdotool.args(["search", "--class", "spectris", "getwindowgeometry", "--shell"]));
    let geometry = String::from_utf8(xdotool.output().unwrap().stdout).unwrap();
    let height =
        geometry.lines().find_map(|line| line.strip_prefix("HEIGHT=")?.parse::<usize>().ok());
    // The screen is 540 high. Twice the paper, with half of its border and the hint, takes 472.
    assert!(height.is_some_and(|it| (472..500).contains(&it)), "{geometry}");
}

#[test]
fn a_wayland_desktop_with_no_xwayland_is_named_as_the_cause() {
    let folder = crate::support::Folder::new();
    let output = folder.command(&[], "").env("WAYLAND_DISPLAY", "none").output().unwrap();
    assert!(crate::support::Outcome::from(output).message(2).contains("needs XWayland"));
}
