//! Playing in a terminal: tmux, with a shell in it and no display.

use std::process::Command;

use crate::support::tmux::Tmux;
use crate::support::{Folder, TETRIS};

const SHELL_PROMPT: &str = "shell>";

impl Tmux {
    /// Starts a shell in 80x24, notes the terminal's settings, and runs the program.
    fn playing(folder: Folder, arguments: &str) -> Self {
        let tmux = Self::with_shell(folder);
        tmux.enter(&format!("PS1='{SHELL_PROMPT}'; stty -g > before; clear; echo kept"));
        tmux.wait_for(&format!("kept\n{SHELL_PROMPT}"));
        tmux.enter(&format!("$PROGRAM --no-sound {arguments}"));
        tmux
    }

    fn signal(&self, name: &str) {
        let shell = self.run(&["display", "-p", "#{pane_pid}"]);
        let children =
            std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", shell.trim()));
        let line = format!("kill -{name} {}", children.unwrap());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    /// Checks that the shell has the terminal as it was, with nothing typed, and returns the status.
    #[track_caller]
    fn status_at_shell(&self) -> String {
        let screen = self.until("shell", |screen| screen.trim_end().ends_with(SHELL_PROMPT));
        assert!(screen.starts_with("kept\n"), "{screen}");
        let modes = "#{alternate_on} #{cursor_flag} #{wrap_flag}";
        assert_eq!(self.run(&["display", "-p", modes]), "0 1 1\n");
        self.enter("s=$?; stty -g > after; echo \"status $s.\"");
        let screen = self.until("status", |screen| screen.contains("\nstatus "));
        assert_eq!(self.0.get("before"), self.0.get("after"));
        screen.rsplit("status ").next().unwrap().split('.').next().unwrap().to_owned()
    }
}

#[test]
#[ignore = "needs tmux"]
fn with_no_display_the_first_command_plays_tetris_to_a_score() {
    let tmux = Tmux::playing(Folder::new(), "tetris.tap");
    assert!(tmux.wait_for("0 OK, 0:1").contains("Type RUN 30"));
    tmux.enter("run 30");
    tmux.wait_for("Score: 0");
    tmux.press("o o s Space");
    // A piece that falls by itself scores 17.
    let score =
        |screen: &str| screen.strip_prefix("Score: ")?.split(' ').next()?.parse::<u32>().ok();
    let screen = tmux.until("a score", |screen| score(screen) > Some(0));
    assert!(score(&screen) > Some(25) && !screen.contains('L'), "{screen}");
    assert!(screen.contains("Ctrl+C exits"));
    tmux.press("C-g");
    tmux.wait_for("Type to search");
    tmux.enter("exit");
    assert_eq!(tmux.status_at_shell(), "0");
}

#[test]
#[ignore = "needs tmux"]
fn however_it_ends_the_terminal_is_as_it_was_and_typed_work_is_kept() {
    for ending in ["C-c", "TERM", "QUIT", "hang-up"] {
        let tmux = Tmux::playing(Folder::new(), "--terminal");
        tmux.wait_for("1982");
        tmux.enter("10 print \"Keep £\"");
        tmux.wait_for("10>PRINT \"Keep £\"");
        match ending {
            "C-c" => tmux.press(ending),
            "hang-up" => _ = tmux.run(&["respawn-pane", "-k", "sleep 60"]),
            signal => tmux.signal(signal),
        }
        if ending != "hang-up" {
            assert_eq!(tmux.status_at_shell(), "130", "{ending}");
        }
        tmux.until("a copy", |_| tmux.0.path("spectris/unsaved/spectris.bas").exists());
    }
}

#[test]
#[ignore = "needs tmux"]
fn it_can_be_suspended_and_resized_and_takes_a_paste() {
    let tmux = Tmux::playing(Folder::new(), "--terminal=text");
    tmux.wait_for("1982");
    tmux.press("C-z");
    tmux.status_at_shell();
    tmux.enter("fg");
    tmux.wait_for("1982");
    tmux.run(&["resize-window", "-x", "30", "-y", "10"]);
    tmux.wait_for("too small");
    tmux.run(&["resize-window", "-x", "100", "-y", "30"]);
    tmux.wait_for("1982");
    tmux.run(&["set-buffer", "10 LET a=6\n20 PRINT a*7000\n", ";", "paste-buffer", "-p"]);
    tmux.wait_for("Pasted the listing");
    tmux.enter("run");
    tmux.wait_for("42000");
}

#[test]
#[ignore = "needs tmux"]
fn a_files_name_stays_text() {
    let folder = Folder::with("a\u{1b}]2;owned\u{7}\u{9b}2J.tap", TETRIS);
    let tmux = Tmux::playing(folder, "--terminal");
    tmux.wait_for("1982");
    tmux.press("F3");
    tmux.wait_for(r"a\u{1b}]2;owned");
    tmux.enter("owned");
    tmux.wait_for("0 OK, 0:1");
    assert!(!tmux.run(&["display", "-p", "#{pane_title}"]).contains("owned"));
}

#[test]
#[ignore = "needs tmux"]
fn the_debuggers_prompt_and_the_picture_take_turns() {
    let tmux = Tmux::playing(Folder::new(), "tetris.tap --terminal --debug");
    tmux.wait_for("(spectris)");
    tmux.enter("continue");
    assert!(!tmux.wait_for("Ctrl+C debugs").contains("(spectris)"));
    tmux.press("C-c");
    tmux.until("a second prompt", |screen| screen.matches("(spectris)").count() == 2);
    tmux.enter("print 6*7");
    tmux.wait_for("(spectris) print 6*7\n42");
    tmux.enter("quit");
    assert_eq!(tmux.status_at_shell(), "0");
}
