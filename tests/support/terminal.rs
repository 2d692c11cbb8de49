//! The program on a real terminal, by way of util-linux's `script`.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::Folder;

pub struct Terminal {
    child: Child,
    arriving: Receiver<u8>,
}

impl Terminal {
    /// Afterwards the terminal shows the exit status and its own settings.
    pub fn open(folder: &Folder, arguments: &str, display: &str) -> Self {
        let line =
            format!("trap : INT; stty cols 200; \"$PROGRAM\" {arguments}; echo status $?; stty -a");
        let mut script = Command::new("script");
        script.args(["-qec", &line, "/dev/null"]).current_dir(folder.path(""));
        script.envs([("PROGRAM", env!("CARGO_BIN_EXE_spectris")), ("DISPLAY", display)]);
        script.envs([("TERM", "xterm"), ("SHELL", "/bin/sh")]);
        script.envs(
            ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]
                .map(|name| (name, folder.path("home"))),
        );
        let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, arriving)) = (child.stdout.take().unwrap(), mpsc::channel());
        let bytes = std::io::BufReader::new(output).bytes().map_while(Result::ok);
        std::thread::spawn(move || bytes.for_each(|byte| _ = sender.send(byte)));
        Self { child, arriving }
    }

    pub fn send(&mut self, keys: &str) {
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    /// Returns all that was shown, up to and with `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            let next = self.arriving.recv_timeout(Duration::from_secs(30));
            shown.push(
                next.unwrap_or_else(|_| {
                    panic!("no {text} in {:?}", String::from_utf8_lossy(&shown))
                }),
            );
        }
        String::from_utf8_lossy(&shown).into_owned()
    }

    /// Types keys and Enter at the prompt. Returns what is shown before the next one.
    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.send(&format!("{keys}\r"));
        self.wait_for("\n");
        self.wait_for("(spectris) ")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
