//! Runs and steps the machine, forwards and backwards, and tells the editor when it stops.

use anyhow::{Result, ensure};
use serde_json::json;

use super::stack::Stopped;
use super::{Adapter, State, THREAD};
use crate::debug::{Address, Breakpoints, Goal, SourceLine, Target, source_view};
use crate::firmware::interpreter::{self, Event, Position};
use crate::hosts::system::console;
use crate::script::stop_in_words;
use crate::session::debugging::Stop;
use crate::session::{Opening, Session};

/// A step runs for this many frames at top speed, so that a short one is answered at once. A longer
/// one then goes on at the machine's own pace.
const HURRIED_FRAMES: u64 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Movement {
    Continue,
    In,
    Over,
    Out,
    Back,
    Reverse,
}

impl Movement {
    pub fn named(request: &str) -> Option<Self> {
        Some(match request {
            "continue" => Self::Continue,
            "stepIn" => Self::In,
            "next" => Self::Over,
            "stepOut" => Self::Out,
            "stepBack" => Self::Back,
            "reverseContinue" => Self::Reverse,
            _ => return None,
        })
    }
}

/// A run that is under way.
pub struct Motion {
    pub purpose: Purpose,
    /// The number of a point that has been set only to end this run.
    own_point: Option<u32>,
    /// The frame up to which it is hurried.
    hurried_until: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Continue,
    Entry,
    Pause,
    Step,
    InstructionStep,
    /// To step over each instruction of a line of source, the first of which is at this address.
    OverLine(SourceLine, Address),
    /// To give a step from the console the time that it takes.
    Console,
}

impl Adapter {
    pub(super) fn start_program(&mut self, stops_on_entry: bool, session: &mut Session) {
        if matches!(self.state, State::Stopped(_)) {
            self.tell_of_running();
        }
        session.debugger.observer.stopped_at = None;
        let has_machine_code = session.debugger.labels().source.addresses().next().is_some();
        let is_whole = matches!(
            session.last_opening(),
            Some(Opening::Snapshot | Opening::Recording | Opening::Music(_))
        );
        let (purpose, goal, target) = match stops_on_entry {
            false => (Purpose::Continue, Goal::Break, None),
            true if is_whole => (Purpose::Entry, Goal::Steps(0), None),
            true if has_machine_code && !self.sources.has_listing() => {
                (Purpose::Entry, Goal::Break, Some(Target::AnySource))
            }
            true => (Purpose::Entry, Goal::Break, Some(Target::Statement)),
        };
        self.run_to(goal, purpose, target, session);
    }

    pub(super) fn tell_of_running(&mut self) {
        self.client.event("continued", json!({ "threadId": THREAD, "allThreadsContinued": true }));
    }

    /// Sets off for a goal. Reaching `target` ends the run too.
    pub(super) fn run_to(
        &mut self,
        goal: Goal,
        purpose: Purpose,
        target: Option<Target>,
        session: &mut Session,
    ) {
        self.begin(purpose, session);
        let Session { debugger, emulator, .. } = session;
        if let State::Running(motion) = &mut self.state {
            motion.own_point =
                target.and_then(|it| debugger.add_breakpoint(it.into(), emulator.machine()).ok());
        }
        // Breaks are heeded in every run of ours, so none has been missed.
        debugger.missed_breaks.forget();
        debugger.resume(goal, emulator);
    }

    /// Starts a motion in place of any other.
    pub(super) fn begin(&mut self, purpose: Purpose, session: &mut Session) {
        let is_step =
            matches!(purpose, Purpose::Step | Purpose::InstructionStep | Purpose::OverLine(..));
        let hurried_until =
            if is_step { session.emulator.machine().frame() + HURRIED_FRAMES } else { 0 };
        self.change_state(
            State::Running(Motion { purpose, own_point: None, hurried_until }),
            session,
        );
    }

    fn change_state(&mut self, new: State, session: &mut Session) {
        if let State::Running(Motion { own_point: Some(number), .. }) =
            std::mem::replace(&mut self.state, new)
        {
            session.debugger.observer.breakpoints.remove(number);
        }
    }

    pub(super) fn pause(&mut self, session: &mut Session) -> Result<()> {
        ensure!(!matches!(self.state, State::Idle), "there is no program");
        self.runner.cancel_step(session);
        self.run_to(Goal::Steps(0), Purpose::Pause, None, session);
        Ok(())
    }

    pub(super) fn start_moving(
        &mut self,
        movement: Movement,
        is_by_instruction: bool,
        session: &mut Session,
    ) -> Result<()> {
        if movement == Movement::Continue && !matches!(self.state, State::Idle) {
            self.run_to(Goal::Break, Purpose::Continue, None, session);
            return Ok(());
        }
        let is_basic = self.state.stopped()?.is_in_basic(session) && !is_by_instruction;
        let (machine, labels) = (session.emulator.machine(), session.debugger.labels());
        let line =
            source_view::source_line(machine, labels).filter(|_| !is_basic && !is_by_instruction);
        let depth = interpreter::go_subs(machine.memory()).map_or(0, |waiting| waiting.len());
        let purpose =
            if is_basic || line.is_some() { Purpose::Step } else { Purpose::InstructionStep };
        let (goal, purpose, target) = match (movement, line) {
            (Movement::Back | Movement::Reverse, _) => {
                return self.go_back(movement, purpose, session);
            }
            // From a statement, a step goes into USR's code if that has source. From such code, it goes
            // through whatever has none, such as the ROM.
            (Movement::In, _) if purpose == Purpose::Step => {
                (Goal::Statements(1), purpose, Some(Target::AnySource))
            }
            (Movement::In, _) => (Goal::Steps(1), purpose, None),
            (Movement::Over, _) if is_basic => (Goal::StatementWithin(depth), purpose, None),
            (Movement::Over, Some(line)) => {
                (Goal::Over, Purpose::OverLine(line, source_view::here(machine)), None)
            }
            (Movement::Over, None) => (Goal::Over, purpose, None),
            (_, _) if is_basic => {
                (depth.checked_sub(1).map_or(Goal::Break, Goal::StatementWithin), purpose, None)
            }
            (_, _) => (Goal::Out, purpose, None),
        };
        self.run_to(goal, purpose, target, session);
        Ok(())
    }

    /// A step back undoes a step in. If there is nowhere to go back to, the machine stops where it is.
    fn go_back(
        &mut self,
        movement: Movement,
        purpose: Purpose,
        session: &mut Session,
    ) -> Result<()> {
        let (purpose, go_on) = (
            if movement == Movement::Reverse { Purpose::Step } else { purpose },
            console::is_undisturbed,
        );
        let Session { debugger, emulator, .. } = session;
        let (mut points, labels) = (Breakpoints::default(), debugger.labels().clone());
        if movement == Movement::Reverse {
            points = debugger.observer.breakpoints.clone();
        } else {
            points.add(Target::Statement.into(), emulator.machine(), &labels)?;
            if labels.source.addresses().next().is_some() {
                points.add(Target::AnySource.into(), emulator.machine(), &labels)?;
            }
        }
        let (has_moved, hit) = if purpose == Purpose::InstructionStep {
            (debugger.step_back(1, emulator, go_on) > 0, None)
        } else {
            let hit = Some(points)
                .filter(|it| !it.is_empty())
                .and_then(|it| debugger.search_back(it, emulator, go_on));
            (hit.is_some(), hit.filter(|_| movement == Movement::Reverse))
        };
        debugger.stop_in_past(hit, emulator.machine());
        self.begin(purpose, session);
        if !has_moved {
            let what = if movement == Movement::Reverse { "breakpoint" } else { "step" };
            self.client
                .say(format_args!("There is no earlier {what}, as far back as the past is kept."));
        }
        Ok(())
    }

    /// Deals with any stop, and hurries a step that has only just begun.
    pub(super) fn follow_motion(&mut self, session: &mut Session) {
        loop {
            if let State::Stopped(stopped) = &self.state
                && !stopped.is_current(session)
            {
                // The player has rewound the machine, or opened a file.
                self.run_to(Goal::Steps(0), Purpose::Pause, None, session);
            }
            let State::Running(motion) = &self.state else { return };
            let logged = std::mem::take(&mut session.debugger.observer.breakpoints.log);
            logged.into_iter().for_each(|line| self.client.say(line));
            match session.debugger.take_stop() {
                Some(stop) => match motion.goal_after(stop, session) {
                    Some(goal) => session.debugger.resume(goal, &mut session.emulator),
                    None => {
                        let (purpose, own_point) = (motion.purpose, motion.own_point);
                        let hit = stop.hit.filter(|hit| Some(hit.number) != own_point);
                        return self.tell_of_stop(Stop { hit, ..stop }, purpose, session);
                    }
                },
                None if session.emulator.machine().frame() < motion.hurried_until
                    && !session.is_choosing() =>
                {
                    let before = session.emulator.machine().clock();
                    let ran = session.run_frame();
                    session.reports.tolerate(ran);
                    if session.emulator.machine().clock() < before {
                        return;
                    }
                }
                None => return,
            }
        }
    }

    fn tell_of_stop(&mut self, stop: Stop, purpose: Purpose, session: &mut Session) {
        self.follow_console_step(true, session);
        let machine = session.emulator.machine();
        let report = (interpreter::event(machine) == Some(Event::Report))
            .then(|| interpreter::report(machine.memory()));
        let known = stop.hit.and_then(|hit| self.breakpoints.that_set(hit.number));
        let reason = match (known, purpose) {
            (Some((_, reason)), _) => reason,
            _ if stop.hit.is_some() => "breakpoint",
            (_, Purpose::Entry) => "entry",
            (_, Purpose::Pause) => "pause",
            _ => "step",
        };
        let points = &session.debugger.observer.breakpoints;
        let is_watch = stop.hit.is_some_and(|hit| {
            hit.access.is_some() || points.watched_variable(hit.number).is_some()
        });
        let change = is_watch.then(|| stop_in_words(stop, session).swap_remove(0));
        let change = change
            .map(|line| line.split_once(": ").map_or(line.clone(), |(_, what)| what.to_owned()));
        let mut event = json!({ "reason": reason, "threadId": THREAD, "allThreadsStopped": true });
        if let Some(text) = change.or(report.clone()) {
            self.client.say(&text);
            (event["description"], event["text"]) = (text.clone().into(), text.into());
        }
        if let Some((id, _)) = known {
            event["hitBreakpointIds"] = json!([id]);
        }
        let is_at_instruction = purpose == Purpose::InstructionStep
            || stop.hit.is_some() && interpreter::event(machine).is_none();
        let stopped = Stopped::new(is_at_instruction, report, session);
        self.change_state(State::Stopped(stopped), session);
        self.client.event("stopped", event);
    }
}

impl Motion {
    /// The goal to go on to, if a stop is not one to tell the editor of.
    fn goal_after(&self, stop: Stop, session: &Session) -> Option<Goal> {
        let (emulator, labels) = (&session.emulator, session.debugger.labels());
        let machine = emulator.machine();
        let goes_on = match (stop.hit, self.purpose) {
            // The ROM tests every byte of RAM as it starts, and LOAD and RUN are statements too.
            (Some(hit), _) if hit.access.is_some() => {
                emulator.is_booting() && !stop.is_before_change
            }
            (Some(hit), Purpose::Entry) if Some(hit.number) == self.own_point => {
                interpreter::event(machine).is_some()
                    && !Position::of(machine.memory()).is_in_program()
            }
            // A line of C has a place only for its first instruction.
            (None, Purpose::OverLine(line, start)) => {
                match (source_view::here(machine), source_view::source_line(machine, labels)) {
                    (here, Some(now)) => now == line && here != start,
                    (here, None) => here.bank.is_some() && machine.frame() < self.hurried_until,
                }
            }
            _ => false,
        };
        stop.goal.filter(|_| goes_on)
    }
}
