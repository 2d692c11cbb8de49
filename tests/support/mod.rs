//! Runs the program in a folder of its own.
#![allow(dead_code, reason = "each test program uses a part of this")]

pub mod manual;
pub mod peer;
pub mod terminal;
pub mod tmux;

use std::io::Cursor;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

pub const TETRIS: &[u8] = include_bytes!("../../tapes/tetris.tap");
pub const ROM: &[u8] = include_bytes!("../../roms/48.rom");

/// The program under test. `SPECTRIS` can give the full path of another build, such as the release build.
fn program() -> PathBuf {
    std::env::var_os("SPECTRIS").map_or(env!("CARGO_BIN_EXE_spectris").into(), PathBuf::from)
}

/// The factor, from `SPECTRIS_DEPTH`, by which a test of random play multiplies its length.
pub fn depth() -> usize {
    std::env::var("SPECTRIS_DEPTH").map_or(1, |depth| depth.parse().unwrap())
}

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.put(name, bytes);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn get(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `steps` are separated by a semicolon and a space.
    pub fn command(&self, arguments: &[&str], steps: &str) -> Command {
        let mut command = Command::new(program());
        command.current_dir(self.0.path()).env_remove("DISPLAY").args(arguments);
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_DATA_HOME", self.path("data"));
        command.env("XDG_CACHE_HOME", self.path("cache")).env_remove("WAYLAND_DISPLAY");
        command.env("APPDATA", self.path("data")).env("LOCALAPPDATA", self.path("cache"));
        command
            .args(steps.split("; ").filter(|step| !step.is_empty()).flat_map(|step| ["-e", step]));
        command
    }

    /// A headless run that takes its steps from standard input.
    pub fn listening(&self) -> Child {
        let mut command = self.command(&["--headless", "--script", "-"], "");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.command(arguments, "").output().unwrap().into()
    }

    pub fn headless(&self, arguments: &[&str], steps: &str) -> Outcome {
        self.command(arguments, steps).arg("--headless").output().unwrap().into()
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    /// Standard output, of a run that must have succeeded without a word.
    #[track_caller]
    pub fn quiet(self) -> String {
        assert!(
            self.status == Some(0) && self.stderr.is_empty(),
            "{:?}\n{}",
            self.status,
            self.stderr
        );
        self.stdout
    }

    /// The one line on standard error, of a run that must have ended with `status`.
    #[track_caller]
    pub fn message(self, status: i32) -> String {
        assert_eq!(
            (self.status, self.stderr.lines().count()),
            (Some(status), 1),
            "{}",
            self.stderr
        );
        self.stderr
    }
}

/// What a headless run prints.
#[track_caller]
pub fn spectris(arguments: &[&str], steps: &str) -> String {
    Folder::new().headless(arguments, steps).quiet()
}

/// Standard output, of a tool that must succeed.
#[track_caller]
pub fn tool(folder: &Folder, line: &str) -> String {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).current_dir(folder.path("")).output();
    let outcome: Outcome = output.unwrap_or_else(|error| panic!("{line}: {error}")).into();
    assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.stderr);
    outcome.stdout
}

/// The rows of `text` that are not blank.
pub fn rows(text: &str) -> Vec<&str> {
    text.lines().filter(|row| !row.is_empty()).collect()
}

/// Steps that enter a program, given one line to a line.
pub fn typing(program: &str) -> String {
    program.lines().map(|line| format!("type {}", line.trim())).collect::<Vec<_>>().join("; ")
}

/// A TAP block.
pub fn block(flag: u8, data: &[u8]) -> Vec<u8> {
    let parity = data.iter().fold(flag, |parity, byte| parity ^ byte);
    [&(data.len() as u16 + 2).to_le_bytes()[..], &[flag], data, &[parity]].concat()
}

/// A header and its data, as SAVE writes them.
pub fn saved(kind: u8, parameters: [u16; 2], data: &[u8]) -> Vec<u8> {
    let words = [data.len() as u16, parameters[0], parameters[1]].map(u16::to_le_bytes);
    [block(0x00, &[&[kind][..], b"test      ", words.as_flattened()].concat()), block(0xFF, data)]
        .concat()
}

/// The pixels of a picture of the screen and its border.
pub fn png_pixels(file: &[u8]) -> Vec<[u8; 3]> {
    sized_png_pixels(file, 320, 240)
}

pub fn sized_png_pixels(file: &[u8], width: u32, height: u32) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((info.width, info.height, info.color_type), (width, height, png::ColorType::Rgb));
    bytes.as_chunks().0.to_vec()
}

/// The times, in samples, at which a wave rises through zero after a clear trough.
pub fn rising_edges(samples: &[f32]) -> Vec<f64> {
    let mut was_low = false;
    let mut edges = Vec::new();
    for (index, pair) in samples.windows(2).enumerate() {
        was_low |= pair[0] < -0.05;
        if was_low && pair[0] <= 0.0 && pair[1] > 0.0 {
            edges.push(index as f64 + f64::from(pair[0] / (pair[0] - pair[1])));
            was_low = false;
        }
    }
    edges
}

pub fn pitch(edges: &[f64], sample_rate: f64) -> f64 {
    (edges.len() - 1) as f64 * sample_rate / (edges[edges.len() - 1] - edges[0])
}

/// Sends signals, such as `TERM HUP`, 2 ms apart. Only the first has to find the process.
pub fn signal(process: &Child, names: &str) {
    let kills = names.split(' ').map(|name| format!("kill -{name} {}", process.id()));
    let line = kills.collect::<Vec<_>>().join(" || exit 1; sleep 0.002; ") + "; true";
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

/// How long a WAV, GIF or RZX lasts, in fiftieths of a second. It must be valid to its end.
#[track_caller]
pub fn recorded_frames(folder: &Folder, name: &str) -> usize {
    let file = folder.get(name);
    if name.ends_with(".wav") {
        let mut reader = hound::WavReader::new(&file[..]).unwrap();
        reader.samples::<i16>().map(Result::unwrap).count() / 960
    } else if name.ends_with(".gif") {
        assert_eq!(file.last(), Some(&b';'));
        let frames = gif::Decoder::new(&file[..]).unwrap().into_iter();
        frames.map(|frame| usize::from(frame.unwrap().delay) / 2).sum()
    } else {
        let frame = folder.headless(&[name], "wait-for-end; print frame").quiet();
        frame.split_whitespace().next().unwrap().parse().unwrap()
    }
}
