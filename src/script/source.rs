//! The steps that are still to come: from `-e`, a file, standard input, or the debugger's prompt.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::debug_step::DebugStep;
use super::host::{Arrival, Host};
use super::line::{Line, parse_line, read_lines};
use super::step::Step;
use crate::debug::{Labels, Scope};
use crate::session::{Message, Reports};
use crate::store::files::Files;
use crate::text::diagnostics::InFile;

/// A script file whose steps have been checked. It is kept as text, and each step is parsed again
/// in its turn, because a parsed step takes many times the room.
#[derive(Clone)]
struct CheckedFile {
    name: Arc<str>,
    /// The file's steps, one on each line. Comments are replaced by empty lines, which keeps the
    /// line numbers right.
    text: Arc<str>,
    /// The number of bytes of `text` that have been consumed. `lines_taken` counts the lines in
    /// them.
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
            self.offset += text.len() + 1;
            self.lines_taken += 1;
            if !text.is_empty() {
                return Some(parse_line(text, Some((Arc::clone(&self.name), self.lines_taken))));
            }
        }
    }
}

/// The result of asking a script for its next step.
pub enum Next {
    Line(Box<Line>),
    PromptOpened,
    /// No step is ready yet, but standard input or the prompt may still supply one.
    NotYet,
    End,
    Quit,
}

/// One source of steps. A script runs its parts in order.
enum Part {
    Parsed(Line),
    File(CheckedFile),
    StandardInput {
        has_started: bool,
    },
    /// The debugger's prompt at a terminal. The string is the step to repeat if the user enters an
    /// empty line, and is empty if there is none.
    Typed(String),
}

/// What happens when all the parts of a script have run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Ending {
    #[default]
    Plain,
    PromptToCome,
    /// The debugger's prompt is open. Any part that remains in the script supplies the prompt's
    /// input.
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

    /// Adds the steps in a file, once they have all been checked. `-` stands for standard input.
    pub fn add_file(&mut self, files: Files, path: &Path, reports: &mut Reports) -> Result<()> {
        if path == Path::new("-") {
            self.parts.push_back(Part::StandardInput { has_started: false });
            return Ok(());
        }
        let bytes = files.read(path)?;
        let name: Arc<str> = path.display().to_string().into();
        let mut text = String::new();
        let mut count = 0;
        let mut needs_history = false;
        let mut concerns_labels = false;
        read_lines(&name, bytes.as_slice(), |line| {
            let Line { step, label } = line?;
            needs_history |= step.needs_history();
            concerns_labels |= !step.addresses().is_empty() || reads_labels(&step);
            let number = label.location.map_or(count + 1, |(_, number)| number);
            text.extend(std::iter::repeat_n('\n', number - count - 1));
            text.extend([&label.text, "\n"]);
            count = number;
            Ok(())
        })?;
        if text.is_empty() {
            reports.warn(InFile::new(path).says("the script has no steps"));
        }
        let text = text.into();
        let offset = 0;
        let lines_taken = 0;
        let file = CheckedFile { name, text, offset, lines_taken, needs_history, concerns_labels };
        self.parts.push_back(Part::File(file));
        Ok(())
    }

    /// Makes the debugger's prompt open after all the other steps have run. Leaving the prompt then
    /// ends the process.
    pub fn add_prompt(&mut self, host: &mut dyn Host) {
        host.keep_ctrl_c_for_prompt();
        self.ending = Ending::PromptToCome;
    }

    pub(super) fn has_prompt(&self) -> bool {
        matches!(self.ending, Ending::PromptToCome | Ending::Prompt)
    }

    pub(super) fn is_at_prompt(&self) -> bool {
        self.ending == Ending::Prompt
    }

    /// Whether the steps are now being typed at a terminal's prompt, and not read from a pipe or a
    /// file.
    pub(super) fn is_typed(&self) -> bool {
        matches!(self.parts.front(), Some(Part::Typed(_)))
    }

    /// Drops the steps that come before the prompt.
    pub(super) fn skip_to_prompt(&mut self) {
        if !self.is_at_prompt() {
            // If steps are already being read from standard input, keep that part as the prompt's
            // input, because standard input can have only one reader.
            self.parts.retain(|part| matches!(part, Part::StandardInput { has_started: true }));
            self.parts.truncate(1);
            if !self.parts.is_empty() {
                self.ending = Ending::Prompt;
            }
        }
    }

    pub(super) fn quit(&mut self) {
        self.parts = VecDeque::new();
        self.ending = Ending::Quit;
    }

    /// Whether a `quit` step has run since the last call.
    pub fn take_quit(&mut self) -> bool {
        std::mem::take(&mut self.ending) == Ending::Quit
    }

    /// Whether any remaining step might need the rewind history. This is always true if steps can
    /// still come from standard input or the prompt.
    pub fn might_go_back(&self) -> bool {
        let might = |part: &Part| match part {
            Part::Parsed(line) => line.step.needs_history(),
            Part::File(file) => file.needs_history,
            Part::StandardInput { .. } | Part::Typed(_) => true,
        };
        self.has_prompt() || self.parts.iter().any(might)
    }

    /// Reports a mistyped label before any step has run. It checks only up to the first `labels`
    /// step, since that may define more.
    pub(super) fn check_names(&self, scope: &Scope) -> Result<()> {
        let check_line = |Line { step, label }: &Line| -> Result<bool> {
            let mut addresses = step.addresses().iter();
            addresses.try_for_each(|it| scope.check(it)).map_err(|error| label.explain(error))?;
            Ok(!reads_labels(step))
        };
        for part in &self.parts {
            match part {
                Part::Parsed(line) if check_line(line)? => {}
                Part::File(file) if !file.concerns_labels => {}
                Part::File(file) => {
                    for line in file.clone() {
                        if !check_line(&line?)? {
                            return Ok(());
                        }
                    }
                }
                _ => break,
            }
        }
        Ok(())
    }

    pub(super) fn next(&mut self, labels: &Arc<Labels>, host: &mut dyn Host) -> Result<Next> {
        loop {
            let arrival = match self.parts.front_mut() {
                None => return Ok(self.end(host)),
                Some(Part::StandardInput { has_started }) => {
                    *has_started = true;
                    host.piped_line()
                }
                Some(Part::Typed(repeated)) => match host.typed_line(labels) {
                    Arrival::Line(text) => match typed_line(&text, repeated) {
                        Some(line) => Arrival::Line(line),
                        None => continue,
                    },
                    Arrival::NotYet => Arrival::NotYet,
                    Arrival::End => Arrival::End,
                },
                Some(Part::File(file)) => file.next().map_or(Arrival::End, Arrival::Line),
                Some(Part::Parsed(_)) => Arrival::End,
            };
            match arrival {
                Arrival::Line(line) => return line.map(|line| Next::Line(Box::new(line))),
                Arrival::NotYet => return Ok(Next::NotYet),
                Arrival::End => {
                    if let Some(Part::Parsed(line)) = self.parts.pop_front() {
                        return Ok(Next::Line(Box::new(line)));
                    }
                }
            }
        }
    }

    fn end(&mut self, host: &mut dyn Host) -> Next {
        match self.ending {
            Ending::Plain => return Next::End,
            Ending::Prompt | Ending::Quit => return Next::Quit,
            Ending::PromptToCome if host.has_terminal() => {
                let welcome =
                    "Stopped. `help` lists the steps, `continue` runs, and Ctrl+C stops again.";
                host.log(Message::Plain(welcome.to_owned()));
                self.parts.push_back(Part::Typed(String::new()));
            }
            Ending::PromptToCome => {
                self.parts.push_back(Part::StandardInput { has_started: false })
            }
        }
        self.ending = Ending::Prompt;
        Next::PromptOpened
    }
}

/// Parses a line typed at the prompt. An empty line repeats the step in `repeated`, which is set to
/// the last step if that ran the machine forwards or backwards. Returns `None` for a comment, or if
/// there is nothing to repeat.
fn typed_line(text: &str, repeated: &mut String) -> Option<Result<Line>> {
    let text = if text.trim().is_empty() { repeated.clone() } else { text.trim().to_owned() };
    let line = (!text.is_empty() && !text.starts_with('#')).then(|| parse_line(&text, None))?;
    let moves = matches!(&line, Ok(Line { step: Step::Debug(step), .. }) if step.repeats());
    *repeated = if moves { text } else { String::new() };
    Some(line)
}

fn reads_labels(step: &Step) -> bool {
    matches!(step, Step::Debug(DebugStep::Labels(_)))
}
