//! A display with the program on it.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Folder;

/// Far longer than anything takes, so that a busy machine does not fail a test.
const PATIENCE: Duration = Duration::from_secs(30);

/// A process that ends with its test.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // SIGTERM lets a server remove its socket.
        if let Ok(None) = self.0.try_wait() {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            let _ = self.0.wait();
        }
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Desk {
    pub folder: Folder,
    pub display: String,
    _window_manager: Process,
    pub server: Process,
}

impl Desk {
    pub fn new() -> Self {
        Self::with_settings(None)
    }

    /// A desk whose window manager takes no keys for itself, not even Alt+F4.
    pub fn without_shortcuts() -> Self {
        Self::with_settings(Some("<openbox_config xmlns=\"http://openbox.org/3.4/rc\"/>"))
    }

    fn with_settings(settings: Option<&str>) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1920x1200x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Process::start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, folder) = (format!(":{number}"), Folder::new());
        let mut openbox = Command::new("openbox");
        openbox
            .env("DISPLAY", &display)
            .env("HOME", folder.path(""))
            .args(["--startup", "touch ready"]);
        if let Some(settings) = settings {
            folder.put("rc.xml", settings);
            openbox.args(["--config-file", "rc.xml"]);
        }
        let window_manager = Process::start(
            openbox.current_dir(folder.path("")).stdout(Stdio::null()).stderr(Stdio::null()),
        );
        eventually("the window manager", || folder.path("ready").exists().then_some(()));
        Self { folder, display, _window_manager: window_manager, server }
    }

    /// Runs an X11 tool, and returns what it prints.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        let output =
            Command::new(program).args(arguments).env("DISPLAY", &self.display).output().unwrap();
        assert!(
            output.status.success(),
            "{program} {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    pub fn xdotool(&self, words: &str) -> String {
        String::from_utf8(self.tool("xdotool", &words.split(' ').collect::<Vec<_>>())).unwrap()
    }

    /// Puts text on the clipboard, for as long as the result is kept.
    pub fn copy(&self, text: &str) -> Process {
        self.folder.put("clipboard", text);
        let mut xclip = Command::new("xclip");
        xclip.args(["-quiet", "-selection", "clipboard"]).arg(self.folder.path("clipboard"));
        let owner = Process::start(xclip.env("DISPLAY", &self.display).stderr(Stdio::null()));
        eventually("the clipboard", || {
            let mut xclip = Command::new("xclip");
            xclip.args(["-o", "-selection", "clipboard"]).env("DISPLAY", &self.display);
            (xclip.output().unwrap().stdout == text.as_bytes()).then_some(())
        });
        owner
    }

    /// At xdotool's usual 12 ms a key.
    pub fn type_text(&self, text: &str) {
        self.tool("xdotool", &["type", "--delay", "12", &text.replace('\n', "\r")]);
    }

    /// The program, taking steps on standard input so that a test can look inside it.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.folder.command(arguments, "");
        command.args(["--script", "-", "--timeout", "30"]).env("DISPLAY", &self.display);
        command
    }

    pub fn open(&self, arguments: &[&str]) -> Spectris {
        self.start(self.command(arguments).arg("--no-sound"))
    }

    /// The number of the active window, or an empty string if there is none.
    pub fn active_window(&self) -> String {
        // A window that has closed may still be named as active, and the next may get its number.
        let mut xdotool = Command::new("xdotool");
        xdotool.args(["getactivewindow", "getwindowgeometry", "--shell"]);
        let output = xdotool.env("DISPLAY", &self.display).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        text.lines().find_map(|line| line.strip_prefix("WINDOW=")).unwrap_or("").to_owned()
    }

    pub fn start(&self, command: &mut Command) -> Spectris {
        let before = self.active_window();
        let mut spectris = Spectris::start(command, String::new());
        spectris.window = eventually("the window", || {
            Some(self.active_window()).filter(|now| !now.is_empty() && *now != before)
        });
        spectris
    }

    pub fn screenshot(&self, spectris: &Spectris) -> Screenshot {
        self.screenshot_of(&spectris.window)
    }

    pub fn screenshot_of(&self, window: &str) -> Screenshot {
        // xwd fails if the window changes size as it looks.
        let dump = eventually("a screenshot", || {
            let mut xwd = Command::new("xwd");
            xwd.args(["-silent", "-nobdrs", "-id", window]).env("DISPLAY", &self.display);
            Some(xwd.output().unwrap()).filter(|it| it.status.success()).map(|it| it.stdout)
        });
        let field =
            |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let (width, height) = (field(4), field(5));
        let pixels = dump[dump.len() - 4 * width * height..].as_chunks().0.iter();
        Screenshot {
            width,
            height,
            pixels: pixels.map(|&[blue, green, red, _]| [red, green, blue]).collect(),
        }
    }
}

pub struct Screenshot {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

pub struct Spectris {
    pub process: Process,
    output: Lines<BufReader<ChildStdout>>,
    pub window: String,
}

impl Spectris {
    pub fn start(command: &mut Command, window: String) -> Self {
        let mut process = Process::start(
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()),
        );
        let output = BufReader::new(process.0.stdout.take().unwrap()).lines();
        Self { process, output, window }
    }

    /// Runs steps separated by a semicolon and a space, and returns the lines that they print.
    #[track_caller]
    pub fn run(&mut self, steps: &str) -> Vec<String> {
        // A number of our own marks the end.
        let steps = format!("{}\nprint 1982\n", steps.replace("; ", "\n"));
        self.process.0.stdin.as_mut().unwrap().write_all(steps.as_bytes()).unwrap();
        let mut lines = Vec::new();
        while let Some(Ok(line)) = self.output.next() {
            if line == "1982 (0x7BE)" {
                return lines;
            }
            lines.push(line);
        }
        panic!("{:?}", self.ending());
    }

    /// Waits for the program to end, and returns its status and standard error.
    pub fn ending(&mut self) -> (Option<i32>, String) {
        let status = eventually("the program to end", || self.process.0.try_wait().unwrap());
        let mut stderr = String::new();
        self.process.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (status.code(), stderr)
    }
}
