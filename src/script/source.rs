//! Where steps come from: `-e`, a file, or standard input as it arrives.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::parse;
use super::step::Step;
use crate::{console, files};

/// In bytes: room for a `poke` of all memory.
const LINE_LIMIT: u64 = 1 << 20;
/// Characters of a step that a message repeats.
const QUOTED_LENGTH: usize = 60;

/// A step, and how to refer to it in a message.
pub struct Line {
    pub step: Step,
    pub label: String,
}

pub enum Next {
    Line(Line),
    /// Standard input has more to come.
    NotYet,
    End,
}

enum Part {
    Parsed(Line),
    StandardInput,
    Arriving(Receiver<Result<Line>>),
}

#[derive(Default)]
pub struct Script {
    parts: VecDeque<Part>,
}

impl Script {
    pub fn add_step(&mut self, text: &str) -> Result<()> {
        self.parts.push_back(Part::Parsed(parse_line(text, "")?));
        Ok(())
    }

    /// `-` is standard input.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        if path == Path::new("-") {
            self.parts.push_back(Part::StandardInput);
            return Ok(());
        }
        let bytes = files::read(path)?;
        let earlier = self.parts.len();
        read_lines(&path.display().to_string(), bytes.as_slice(), |line| {
            self.parts.push_back(Part::Parsed(line));
            Ok(())
        })?;
        if self.parts.len() == earlier {
            console::warn(format_args!("{}: the script has no steps", path.display()));
        }
        Ok(())
    }

    /// Steps that have yet to arrive might.
    pub fn might_rewind(&self) -> bool {
        self.parts.iter().any(
            |part| !matches!(part, Part::Parsed(line) if !matches!(line.step, Step::Rewind(_))),
        )
    }

    /// Waits up to `patience` for a line of standard input.
    pub(super) fn next(&mut self, patience: Duration) -> Result<Next> {
        loop {
            let receiver = match self.parts.pop_front() {
                None => return Ok(Next::End),
                Some(Part::Parsed(line)) => return Ok(Next::Line(line)),
                Some(Part::StandardInput) => listen_to_standard_input(),
                Some(Part::Arriving(receiver)) => receiver,
            };
            let next = match receiver.recv_timeout(patience) {
                Ok(line) => Next::Line(line?),
                Err(RecvTimeoutError::Timeout) => Next::NotYet,
                Err(RecvTimeoutError::Disconnected) => continue,
            };
            self.parts.push_front(Part::Arriving(receiver));
            return Ok(next);
        }
    }
}

/// On a thread of its own, so that a window stays alive while nobody types.
fn listen_to_standard_input() -> Receiver<Result<Line>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        let send = |line| sender.send(line).ok().context("the script has ended");
        if let Err(error) = read_lines("standard input", io::stdin(), |line| send(Ok(line))) {
            let _ = send(Err(error));
        }
    });
    receiver
}

fn read_lines(
    name: &str,
    bytes: impl Read,
    mut take: impl FnMut(Line) -> Result<()>,
) -> Result<()> {
    let mut reader = files::text(bytes);
    let mut number = 0;
    loop {
        let mut text = String::new();
        let length = match reader.by_ref().take(LINE_LIMIT + 1).read_line(&mut text) {
            Ok(0) => return Ok(()),
            Ok(length) => length as u64,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                bail!("{name}:{}: this is not UTF-8 text", number + 1)
            }
            Err(error) => bail!("{name}: {error}"),
        };
        ensure!(length <= LINE_LIMIT, "{name}:{}: the line is longer than 1 MiB", number + 1);
        for line in text.trim_end_matches(['\r', '\n']).split('\r').map(str::trim) {
            number += 1;
            if !line.is_empty() && !line.starts_with('#') {
                // In a file, spaces around an argument are only layout.
                let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
                let line = format!("{word} {}", rest.trim_start());
                take(parse_line(line.trim_end(), &format!("{name}:{number}: "))?)?;
            }
        }
    }
}

fn parse_line(text: &str, place: &str) -> Result<Line> {
    let start: String = text.chars().take(QUOTED_LENGTH).collect();
    let label = format!("{place}`{start}{}`", if start == text { "" } else { "..." });
    let step = parse::step(text).with_context(|| label.clone())?;
    Ok(Line { step, label })
}
