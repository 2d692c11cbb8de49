//! Passes the editor's steps to the debugger's controller, and its stops back to the editor.

use anyhow::{Result, ensure};
use serde_json::json;

use super::stack::Stopped;
use super::{Adapter, State, THREAD};
use crate::debug::view;
use crate::firmware::interpreter::{self, Event};
use crate::hosts::system::console;
use crate::session::Session;
use crate::session::debugging::{Motion, StepUnit, Stop, StopReason};

/// The number of frames for which a debugger step runs at top speed, so that a short step is
/// answered at once. A longer step then continues at normal speed.
const HURRIED_FRAMES: u64 = 10;

/// Why the machine is running.
#[derive(Clone, Copy, PartialEq)]
pub enum Running {
    Freely,
    /// The machine is running for a debugger step. It runs at top speed until frame `hurried_until`.
    ForStep {
        hurried_until: u64,
    },
    /// The machine is running for a script step from the debug console, and stops again when that
    /// step ends.
    ForConsole,
}

impl Adapter {
    pub(super) fn start_program(&mut self, stops_on_entry: bool, session: &mut Session) {
        if matches!(self.state, State::Stopped(_)) {
            self.announce_running();
        }
        if stops_on_entry {
            session.run_to_entry();
        } else {
            session.debugging().start_program();
        }
        self.state = State::Running(Running::Freely);
    }

    /// Sends the `continued` event, which tells the editor that the machine has resumed without a
    /// request to do so.
    pub(super) fn announce_running(&mut self) {
        self.client.event("continued", json!({ "threadId": THREAD, "allThreadsContinued": true }));
    }

    /// Enters the state `Running::ForStep`, after the debugger has been asked to step.
    pub(super) fn await_step(&mut self, session: &Session) {
        let hurried_until = session.emulator().machine().frame() + HURRIED_FRAMES;
        self.state = State::Running(Running::ForStep { hurried_until });
    }

    pub(super) fn pause(&mut self, session: &mut Session) -> Result<()> {
        ensure!(!matches!(self.state, State::Idle), "there is no program; launch one first");
        self.runner.cancel_step(session);
        session.debugging().pause();
        self.state = State::Running(Running::Freely);
        Ok(())
    }

    pub(super) fn resume(&mut self, session: &mut Session) -> Result<()> {
        ensure!(!matches!(self.state, State::Idle), "there is no program; launch one first");
        session.debugging().continue_to_breakpoint();
        self.state = State::Running(Running::Freely);
        Ok(())
    }

    pub(super) fn step(&mut self, motion: Motion, session: &mut Session) -> Result<()> {
        self.state.stopped()?;
        session.debugging().resume(motion)?;
        self.await_step(session);
        Ok(())
    }

    /// Handles `stepBack`. If the rewind history has no earlier step, the machine stops again where
    /// it is.
    pub(super) fn step_back(&mut self, unit: StepUnit, session: &mut Session) -> Result<()> {
        self.state.stopped()?;
        let undone = session.debugging().step_back(unit, 1, console::is_undisturbed);
        if undone == 0 {
            self.client.say("There is no earlier step in the rewind history.");
        }
        self.await_step(session);
        Ok(())
    }

    /// Handles `reverseContinue`. If the rewind history has no earlier breakpoint hit, the machine
    /// stops again where it is.
    pub(super) fn reverse_continue(&mut self, session: &mut Session) -> Result<()> {
        self.state.stopped()?;
        if !session.debugging().reverse_continue(console::is_undisturbed) {
            session.debugging().end_step();
            self.client.say("There is no earlier breakpoint in the rewind history.");
        }
        self.await_step(session);
        Ok(())
    }

    /// Tells the editor if the machine has stopped. Also runs the first frames of a debugger step
    /// at top speed.
    pub(super) fn follow_run(&mut self, session: &mut Session) {
        if let State::Stopped(stopped) = &self.state
            && !stopped.is_current(session)
        {
            // The machine has changed while stopped, as when the player rewinds or opens a file.
            // Pause again, so that the editor is told the new position.
            session.debugging().pause();
            self.state = State::Running(Running::Freely);
        }
        let State::Running(running) = self.state else { return };
        loop {
            for line in session.debugging().take_log() {
                self.client.say(line);
            }
            if let Some(stop) = session.debugging().take_stop() {
                return self.announce_stop(stop, session);
            }
            let Running::ForStep { hurried_until } = running else { return };
            if session.emulator().machine().frame() >= hurried_until || session.is_running_trials()
            {
                return;
            }
            let before = session.emulator().machine().clock();
            let ran = session.run_frame();
            session.reports().tolerate(ran);
            if session.emulator().machine().clock() < before {
                return;
            }
        }
    }

    fn announce_stop(&mut self, stop: Stop, session: &mut Session) {
        self.follow_console_step(true, session);
        let machine = session.emulator().machine();
        let report = (interpreter::event(machine) == Some(Event::Report))
            .then(|| interpreter::report(machine.memory()));
        let (reason, description) = match &stop.reason {
            StopReason::Pause => ("pause", report.clone()),
            StopReason::Entry => ("entry", report.clone()),
            StopReason::Step => ("step", report.clone()),
            StopReason::Breakpoint(_) => ("breakpoint", report.clone()),
            StopReason::Access(_, access) => {
                let access = view::access(*access, machine.memory(), session.debugger().labels());
                ("breakpoint", Some(access))
            }
            StopReason::Variable(_, change) => ("breakpoint", Some(change.to_string())),
        };
        let mut event = json!({ "reason": reason, "threadId": THREAD, "allThreadsStopped": true });
        if let Some(text) = description {
            self.client.say(&text);
            event["description"] = text.clone().into();
            event["text"] = text.into();
        }
        // Only the editor's own breakpoints have ids to report. One that was set in the debug
        // console has none.
        if let Some(number) = stop.reason.breakpoint()
            && let Some((id, reason)) = self.breakpoints.id_and_reason(number)
        {
            event["reason"] = reason.into();
            event["hitBreakpointIds"] = json!([id]);
        }
        self.state = State::Stopped(Stopped::new(stop.focus, report, session));
        self.client.event("stopped", event);
    }
}
