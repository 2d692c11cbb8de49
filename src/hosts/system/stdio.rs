//! A script's host in a real process: standard input and output, the terminal, and the disk.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::prompt::{self, Prompt, Vocabulary};
use super::{DISK, console};
use crate::debug::Labels;
use crate::script::{self, Arrival, Host, Line, help};
use crate::session::Message;
use crate::store::files::Files;

pub struct Stdio {
    /// How long to wait for a line of input before returning `Arrival::NotYet`.
    timeout: Duration,
    started: Instant,
    piped_lines: Option<Receiver<Result<Line>>>,
    prompt: Option<Prompt>,
}

impl Stdio {
    pub fn new(timeout: Duration) -> Self {
        Self { timeout, started: Instant::now(), piped_lines: None, prompt: None }
    }
}

impl Host for Stdio {
    fn print(&mut self, text: &str) -> io::Result<()> {
        console::print(text)
    }

    fn log(&mut self, message: Message) {
        console::line(message);
    }

    fn files(&self) -> Result<Files> {
        Ok(DISK)
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn may_go_on(&self) -> bool {
        console::is_undisturbed()
    }

    fn has_terminal(&self) -> bool {
        prompt::is_there()
    }

    fn keep_ctrl_c_for_prompt(&mut self) {
        console::keep_ctrl_c_for_prompt();
    }

    fn take_break_in(&mut self) -> bool {
        console::take_break_in()
    }

    fn piped_line(&mut self) -> Arrival<Result<Line>> {
        let lines = self.piped_lines.get_or_insert_with(listen_to_standard_input);
        arrival(lines.recv_timeout(self.timeout))
    }

    fn typed_line(&mut self, labels: &Arc<Labels>) -> Arrival<String> {
        if console::is_holding_output() {
            return Arrival::NotYet;
        }
        let labels = Arc::clone(labels);
        let words = || Box::new(move |text: &str| help::next_words(text, &labels)) as Vocabulary;
        arrival(self.prompt.get_or_insert_with(Prompt::open).line(words, self.timeout))
    }
}

fn arrival<T>(received: Result<T, RecvTimeoutError>) -> Arrival<T> {
    match received {
        Ok(line) => Arrival::Line(line),
        Err(RecvTimeoutError::Timeout) => Arrival::NotYet,
        Err(RecvTimeoutError::Disconnected) => Arrival::End,
    }
}

/// Reads lines of standard input on another thread, so that the window stays responsive while no
/// input arrives.
fn listen_to_standard_input() -> Receiver<Result<Line>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        let send = |line| sender.send(line).ok().context("the script has ended");
        if let Err(error) = script::read_lines(&"standard input".into(), io::stdin(), send) {
            let _ = send(Err(error));
        }
    });
    receiver
}
