//! The debug console, which takes any script step, or an expression.

use std::collections::VecDeque;

use anyhow::Result;
use serde_json::{Value, json, to_value};

use super::client::Request;
use super::moving::Running;
use super::protocol::CompletionsArguments;
use super::sources::Sources;
use super::{Adapter, State};
use crate::script::{help, parse_line};
use crate::session::Session;

#[derive(Default)]
pub struct Console {
    queue: VecDeque<Request>,
    /// The debug console's request whose script step is still running. It is answered when the step
    /// ends or the machine stops.
    awaited: Option<Request>,
}

impl Console {
    pub fn queue(&mut self, request: Request) {
        self.queue.push_back(request);
    }
}

/// The body of the response to a step that has printed `text`.
fn answer(text: &str) -> Value {
    json!({ "result": text.trim_end(), "variablesReference": 0 })
}

impl Adapter {
    /// Whether the machine is idle at BASIC's prompt, so that there is no need to run it at top speed.
    pub fn is_only_waiting(&self, session: &Session) -> bool {
        self.console.awaited.is_none()
            && session.emulator().wants_line()
            && !session.emulator().is_starting()
    }

    /// Finishes the script step that is running, or starts the next one that was typed in the debug
    /// console. Returns whether the machine may have stopped or started as a result.
    pub(super) fn work_on_console(&mut self, session: &mut Session) -> bool {
        let was_awaited = self.console.awaited.is_some();
        self.follow_console_step(false, session);
        if self.console.awaited.is_some() {
            return false;
        } else if was_awaited && matches!(self.state, State::Running(Running::ForConsole)) {
            session.debugging().end_step();
            return true;
        }
        let Some(request) = self.console.queue.pop_front() else { return false };
        let text = request.arguments["expression"].as_str().unwrap_or_default().trim();
        let is_in_basic = self.state.is_in_basic(session);
        if parse_line(text, None).is_err()
            && let Ok(value) = self.variables.evaluate(text, is_in_basic, session)
        {
            self.client.respond(&request, to_value(value).map_err(Into::into));
        } else {
            self.run_step(text.to_owned(), request, session);
        }
        true
    }

    fn run_step(&mut self, text: String, request: Request, session: &mut Session) {
        let old_goal = session.debugger().goal();
        let old_clock = session.emulator().machine().clock();
        self.client.captured_output = Some(String::new());
        let begun = self.runner.begin_step(&text, session, &mut self.client);
        let printed = self.client.captured_output.take().unwrap_or_default();
        let takes_time = matches!(begun, Ok(true)) && !matches!(self.state, State::Idle);
        if takes_time {
            self.console.awaited = Some(request);
        } else {
            self.client.respond(&request, begun.map(|_| answer(&printed)));
        }
        for removed in self.breakpoints.forget_deleted(session) {
            self.client.event("breakpoint", removed);
        }
        session.debugging().follow_changes();
        let has_moved = session.debugger().goal() != old_goal
            || session.emulator().machine().clock() != old_clock;
        let was_stopped = matches!(self.state, State::Stopped(_));
        if self.runner.script.take_quit() {
            return self.end_program(session);
        } else if takes_time && was_stopped {
            session.debugging().continue_to_breakpoint();
            self.state = State::Running(Running::ForConsole);
        } else if session.debugger().has_stop() || has_moved && session.debugger().goal().is_some()
        {
            self.await_step(session);
        } else {
            // The step may have changed memory or a register.
            return self.client.event("invalidated", json!({ "areas": ["variables"] }));
        }
        if was_stopped {
            self.announce_running();
        }
    }

    /// Sends the machine's printed output to the editor, and answers the debug console's request if
    /// its script step has ended. With `has_stopped`, an unfinished step is answered too, and the
    /// step continues when the machine resumes.
    pub(super) fn follow_console_step(&mut self, has_stopped: bool, session: &mut Session) {
        match self.runner.is_busy(session, &mut self.client) {
            Ok(true) if !has_stopped => {}
            outcome => self.finish_console_step(outcome.map(drop)),
        }
    }

    pub(super) fn finish_console_step(&mut self, outcome: Result<()>) {
        match (self.console.awaited.take(), outcome) {
            (Some(request), outcome) => self.client.respond(&request, outcome.map(|()| answer(""))),
            (None, Err(error)) => self.client.show_error(&error),
            (None, Ok(())) => {}
        }
    }
}

/// The words that could complete what has been typed in the console.
pub fn completions(
    wanted: CompletionsArguments,
    sources: &Sources,
    session: &Session,
) -> Vec<Value> {
    let count = wanted.column.saturating_sub(sources.first_column()).max(0) as usize;
    let typed = String::from_utf16_lossy(&Vec::from_iter(wanted.text.encode_utf16().take(count)));
    let (before, word) = typed.rsplit_once(' ').unwrap_or(("", &typed));
    let words =
        help::next_words(before, session.debugger().labels()).unwrap_or_default().into_iter();
    let item = |label: String| json!({ "label": label, "length": word.encode_utf16().count() });
    words.filter(|it| it.starts_with(word)).map(item).collect()
}
