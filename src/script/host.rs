//! What a script needs from outside: somewhere for its output, and perhaps files and a terminal.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::line::Line;
use crate::debug::Labels;
use crate::session::{Message, Session};
use crate::store::files::Files;

/// The outcome of asking for a line of input, which may not have come yet.
pub enum Arrival<T> {
    Line(T),
    NotYet,
    End,
}

/// The outside world, as a script sees it. A host with no terminal, standard input or clock needs
/// only the first three methods.
pub trait Host {
    /// Prints a step's result, or text that the Spectrum has printed, on the host's output.
    fn print(&mut self, text: &str) -> io::Result<()>;
    fn log(&mut self, message: Message);
    fn files(&self) -> Result<Files>;

    /// The real time since some fixed moment.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    /// Whether a long search of the rewind history should continue. It is false once the user has
    /// pressed Ctrl+C.
    fn may_go_on(&self) -> bool {
        true
    }

    fn has_terminal(&self) -> bool {
        false
    }

    /// Makes Ctrl+C break into the debugger's prompt from now on, instead of ending the process.
    fn keep_ctrl_c_for_prompt(&mut self) {}

    /// Whether Ctrl+C has asked for the prompt since the last call.
    fn take_break_in(&mut self) -> bool {
        false
    }

    /// The next step on standard input.
    fn piped_line(&mut self) -> Arrival<Result<Line>> {
        Arrival::End
    }

    /// The next line that is typed at the debugger's prompt. The labels are offered as completions.
    fn typed_line(&mut self, _labels: &Arc<Labels>) -> Arrival<String> {
        Arrival::End
    }
}

/// A host that collects a script's output and messages in memory.
#[derive(Default)]
pub struct Collector {
    pub printed: String,
    pub messages: Vec<Message>,
    pub files: Option<Files>,
}

impl Host for Collector {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.printed += text;
        Ok(())
    }

    fn log(&mut self, message: Message) {
        self.messages.push(message);
    }

    fn files(&self) -> Result<Files> {
        self.files.context("this step needs a file, and this session has no access to files")
    }
}

/// Passes the session's pending messages to the host's log. If a transcript is being kept, also
/// prints the text that the Spectrum has printed since the last call.
pub fn flush(session: &mut Session, host: &mut dyn Host) -> Result<()> {
    session.reports().take_messages().into_iter().for_each(|message| host.log(message));
    match session.transcript().map(|transcript| transcript.take()) {
        Some(text) if !text.is_empty() => host.print(&text).context("standard output"),
        _ => Ok(()),
    }
}

/// Prints a step's result. It starts on a line of its own, whatever the Spectrum was printing.
pub fn print(text: &str, session: &mut Session, host: &mut dyn Host) -> Result<()> {
    if let Some(transcript) = session.transcript() {
        transcript.end_line();
    }
    flush(session, host)?;
    host.print(text).context("standard output")
}
