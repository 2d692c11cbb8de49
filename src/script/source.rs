//! Where steps come from: `-e`, a file, standard input as it arrives, or the prompt.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::debugging::DebugStep;
use super::step::Step;
use super::{help, parse};
use crate::debug::{Labels, Scope};
use crate::terminal::{self, Terminal, Vocabulary};
use crate::{console, files};

/// In bytes: room for a `poke` of all memory.
const LINE_LIMIT: u64 = 1 << 20;
/// Characters of a step that a message repeats.
const QUOTED_LENGTH: usize = 60;

/// A step, and how to refer to it in a message.
pub struct Line {
    pub step: Step,
    pub label: Label,
}

pub struct Label {
    /// The script's name and the line's number, unless the step was typed or given with `-e`.
    place: Option<(Arc<str>, usize)>,
    text: String,
}

impl Label {
    /// Says which step an error came from. One that names the file to be written gets only the
    /// step's place, since its text would name that file again.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match &self.place {
            _ if !error.is::<files::Unwritten>() => error.context(self.to_string()),
            Some((name, number)) => error.context(format!("{name}:{number}")),
            None => error,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some((name, number)) = &self.place {
            write!(formatter, "{name}:{number}: ")?;
        }
        let start: String = self.text.chars().take(QUOTED_LENGTH).collect();
        write!(formatter, "`{start}{}`", if start == self.text { "" } else { "..." })
    }
}

/// A script file whose steps have been checked. It is kept as text, and each step is parsed again
/// in its turn, because a parsed step takes many times the room.
#[derive(Clone)]
struct CheckedFile {
    name: Arc<str>,
    /// A step on each line, or nothing where the file has a comment.
    text: Arc<str>,
    /// The bytes and the lines of `text` that have had their turn.
    offset: usize,
    lines_taken: usize,
    needs_history: bool,
    concerns_labels: bool,
}

impl Iterator for CheckedFile {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (text, _) = self.text[self.offset..].split_once('\n')?;
            (self.offset, self.lines_taken) = (self.offset + text.len() + 1, self.lines_taken + 1);
            if !text.is_empty() {
                return Some(parse_line(text, Some((Arc::clone(&self.name), self.lines_taken))));
            }
        }
    }
}

pub enum Next {
    Line(Line),
    PromptOpened,
    /// Standard input has more to come.
    NotYet,
    End,
    Quit,
}

enum Part {
    Parsed(Line),
    File(CheckedFile),
    StandardInput,
    Arriving(Receiver<Result<Line>>),
    /// With the step that an empty line repeats.
    Typed(Terminal, String),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Ending {
    #[default]
    Plain,
    PromptToCome,
    /// The last part, if there is one left, is the prompt's.
    Prompt,
    Quit,
}

#[derive(Default)]
pub struct Script {
    parts: VecDeque<Part>,
    ending: Ending,
}

impl Script {
    pub fn add_step(&mut self, text: &str) -> Result<()> {
        self.parts.push_back(Part::Parsed(parse_line(text, None)?));
        Ok(())
    }

    /// `-` is standard input.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        if path == Path::new("-") {
            self.parts.push_back(Part::StandardInput);
            return Ok(());
        }
        let bytes = files::read(path)?;
        let name: Arc<str> = path.display().to_string().into();
        let (mut text, mut count) = (String::new(), 0);
        let (mut needs_history, mut concerns_labels) = (false, false);
        read_lines(&name, bytes.as_slice(), |line| {
            let Line { step, label } = line?;
            needs_history |= step.needs_history();
            concerns_labels |= !step.addresses().is_empty() || reads_labels(&step);
            let number = label.place.map_or(count + 1, |(_, number)| number);
            text.extend(std::iter::repeat_n('\n', number - count - 1));
            text.extend([&label.text, "\n"]);
            count = number;
            Ok(())
        })?;
        if text.is_empty() {
            console::warn(format_args!("{name}: the script has no steps"));
        }
        let (text, offset, lines_taken) = (text.into(), 0, 0);
        let file = CheckedFile { name, text, offset, lines_taken, needs_history, concerns_labels };
        self.parts.push_back(Part::File(file));
        Ok(())
    }

    /// It comes after all the other steps, and its end is the program's.
    pub fn add_prompt(&mut self) {
        console::keep_ctrl_c_for_prompt();
        self.ending = Ending::PromptToCome;
    }

    pub(super) fn has_prompt(&self) -> bool {
        matches!(self.ending, Ending::PromptToCome | Ending::Prompt)
    }

    pub(super) fn is_at_prompt(&self) -> bool {
        self.ending == Ending::Prompt
    }

    /// Whether a person is at the prompt.
    pub(super) fn is_typed(&self) -> bool {
        matches!(self.parts.front(), Some(Part::Typed(..)))
    }

    pub(super) fn skip_to_prompt(&mut self) {
        if !self.is_at_prompt() {
            // Standard input can have only one reader, which the prompt takes over.
            self.parts.retain(|part| matches!(part, Part::Arriving(_)));
            self.parts.truncate(1);
            if !self.parts.is_empty() {
                self.ending = Ending::Prompt;
            }
        }
    }

    pub(super) fn quit(&mut self) {
        (self.parts, self.ending) = (VecDeque::new(), Ending::Quit);
    }

    /// Steps that have yet to arrive might.
    pub fn might_go_back(&self) -> bool {
        let might = |part: &Part| match part {
            Part::Parsed(line) => line.step.needs_history(),
            Part::File(file) => file.needs_history,
            Part::StandardInput | Part::Arriving(_) | Part::Typed(..) => true,
        };
        self.has_prompt() || self.parts.iter().any(might)
    }

    /// Finds a mistyped label before any step has run, unless more labels are to be read first.
    pub(super) fn check_names(&self, scope: &Scope) -> Result<()> {
        let can_go_on_after = |Line { step, label }: &Line| -> Result<bool> {
            let mut addresses = step.addresses().iter();
            addresses.try_for_each(|it| scope.check(it)).map_err(|error| label.explain(error))?;
            Ok(!reads_labels(step))
        };
        for part in &self.parts {
            match part {
                Part::Parsed(line) if can_go_on_after(line)? => {}
                Part::File(file) if !file.concerns_labels => {}
                Part::File(file) => {
                    for line in file.clone() {
                        if !can_go_on_after(&line?)? {
                            return Ok(());
                        }
                    }
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Waits up to `patience` for a line of standard input.
    pub(super) fn next(&mut self, labels: &Arc<Labels>, patience: Duration) -> Result<Next> {
        loop {
            let arrived = match self.parts.front_mut() {
                None => return Ok(self.end()),
                Some(part @ Part::StandardInput) => {
                    *part = Part::Arriving(listen_to_standard_input());
                    continue;
                }
                Some(Part::Arriving(receiver)) => receiver.recv_timeout(patience),
                Some(Part::Typed(terminal, repeated)) => {
                    let labels = Arc::clone(labels);
                    let words = || {
                        Box::new(move |text: &str| help::next_words(text, &labels)) as Vocabulary
                    };
                    match terminal.line(words, patience).map(|text| typed_line(&text, repeated)) {
                        Ok(None) => continue,
                        Ok(Some(line)) => Ok(line),
                        Err(error) => Err(error),
                    }
                }
                Some(Part::File(file)) => file.next().ok_or(RecvTimeoutError::Disconnected),
                Some(Part::Parsed(_)) => Err(RecvTimeoutError::Disconnected),
            };
            match arrived {
                Ok(line) => return line.map(Next::Line),
                Err(RecvTimeoutError::Timeout) => return Ok(Next::NotYet),
                Err(RecvTimeoutError::Disconnected) => {
                    if let Some(Part::Parsed(line)) = self.parts.pop_front() {
                        return Ok(Next::Line(line));
                    }
                }
            }
        }
    }

    fn end(&mut self) -> Next {
        match self.ending {
            Ending::Plain => return Next::End,
            Ending::Prompt | Ending::Quit => return Next::Quit,
            Ending::PromptToCome if terminal::is_there() => {
                console::line(
                    "Stopped. `help` lists the steps, `continue` runs, and Ctrl+C stops again.",
                );
                self.parts.push_back(Part::Typed(Terminal::open(), String::new()));
            }
            Ending::PromptToCome => self.parts.push_back(Part::StandardInput),
        }
        self.ending = Ending::Prompt;
        Next::PromptOpened
    }
}

fn typed_line(text: &str, repeated: &mut String) -> Option<Result<Line>> {
    let text = if text.trim().is_empty() { repeated.clone() } else { text.trim().to_owned() };
    let line = (!text.is_empty() && !text.starts_with('#')).then(|| parse_line(&text, None))?;
    let moves =
        matches!(line, Ok(Line { step: Step::Debug(DebugStep::Run(_) | DebugStep::Back(_)), .. }));
    *repeated = if moves { text } else { String::new() };
    Some(line)
}

/// On a thread of its own, so that a window stays alive while nobody types.
fn listen_to_standard_input() -> Receiver<Result<Line>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        let send = |line| sender.send(line).ok().context("the script has ended");
        if let Err(error) = read_lines(&"standard input".into(), io::stdin(), send) {
            let _ = send(Err(error));
        }
    });
    receiver
}

fn read_lines(
    name: &Arc<str>,
    bytes: impl Read,
    mut take: impl FnMut(Result<Line>) -> Result<()>,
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
                take(parse_line(line.trim_end(), Some((Arc::clone(name), number))))?;
            }
        }
    }
}

fn parse_line(text: &str, place: Option<(Arc<str>, usize)>) -> Result<Line> {
    let label = Label { place, text: text.to_owned() };
    let step = parse::step(text).map_err(|error| label.explain(error))?;
    Ok(Line { step, label })
}

fn reads_labels(step: &Step) -> bool {
    matches!(step, Step::Debug(DebugStep::Labels(_)))
}
