//! A terminal of 80x24 whose screen can be read: tmux, with a shell in it and no display.

use std::process::Command;
use std::time::{Duration, Instant};

use super::Folder;

pub struct Tmux(pub Folder);

impl Tmux {
    pub fn with_shell(folder: Folder) -> Self {
        let tmux = Self(folder);
        tmux.run(&["new-session", "-d", "-x", "80", "-y", "24", "bash --norc"]);
        tmux.run(&["set", "status", "off", ";", "set", "-s", "escape-time", "0"]);
        tmux
    }

    fn command(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"]).current_dir(self.0.path(""));
        tmux.env_remove("DISPLAY").env("PROGRAM", env!("CARGO_BIN_EXE_spectris"));
        tmux.envs(
            ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]
                .map(|name| (name, self.0.path(""))),
        );
        tmux
    }

    pub fn run(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Presses keys, by tmux's names.
    pub fn press(&self, keys: &str) {
        self.run(&[&["send-keys"][..], &Vec::from_iter(keys.split(' '))].concat());
    }

    pub fn enter(&self, line: &str) {
        self.run(&["send-keys", "-l", &format!("{line}\r")]);
    }

    #[track_caller]
    pub fn until(&self, what: &str, is_so: impl Fn(&str) -> bool) -> String {
        let start = Instant::now();
        loop {
            let screen = self.run(&["capture-pane", "-p"]);
            if is_so(&screen) {
                return screen;
            }
            assert!(start.elapsed() < Duration::from_secs(40), "no {what} in\n{screen}");
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        self.until(text, |screen| screen.contains(text))
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}
