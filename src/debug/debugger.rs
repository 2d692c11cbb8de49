//! The debugger's state, and the observer that checks it as the machine runs.
//!
//! One [`Debugger`] follows a run on behalf of the breakpoints, the watchpoints, the current goal,
//! the profile, the stopwatch and the trace. It asks to be called only as often as those need.

use std::sync::Arc;

use super::breakpoints::{Breakpoints, Hit};
use super::goal::{Goal, Progress};
use super::labels::Labels;
use super::observer::{Move, Observer, Pace, Stops};
use super::profile::Profile;
use super::stopwatch::Stopwatch;
use super::view;
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::hardware::cpu::Followed;
use crate::hardware::machine::{Access, Machine, RomId, Watch};

/// Why the debugger stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Goal,
    Hit(Hit),
}

#[derive(Default)]
pub struct Debugger {
    pub labels: Arc<Labels>,
    pub breakpoints: Breakpoints,
    pub profile: Option<Profile>,
    /// The trace's lines that the caller has not yet taken. `None` while tracing is off.
    pub trace: Option<String>,
    stopwatch: Option<Stopwatch>,
    /// Whether to record, in `failure`, a BASIC program that ends with an error report.
    notes_failures: bool,
    /// The first BASIC error report since `note_failures` was called, until the caller takes it.
    pub failure: Option<String>,
    /// The machine's clock at the last stop. A breakpoint does not fire twice at the same moment,
    /// so that the run can continue from it.
    pub stopped_at: Option<u64>,
    progress: Option<Progress>,
    stop: Option<Stop>,
    /// The addresses at which the debugger must be called, or `None` if there are none.
    /// `find_stops` keeps them up to date.
    stops: Option<Arc<Stops>>,
    watch: Option<Arc<Watch>>,
}

impl Debugger {
    /// Makes a debugger for searching the rewind history. It has this debugger's labels, and no
    /// breakpoints but `breakpoints`.
    pub fn searching_for(&self, mut breakpoints: Breakpoints, machine: &Machine) -> Self {
        breakpoints.prepare_for_search();
        let mut searcher =
            Self { labels: Arc::clone(&self.labels), breakpoints, ..Self::default() };
        searcher.set_goal(Some(Goal::Break), machine);
        searcher.breakpoints.forget_samples();
        searcher
    }

    /// Sets the goal during a search of the rewind history. If `is_wanted`, the run stops as soon
    /// as the watched variables and lone conditions have been sampled again. Otherwise it goes on
    /// to the next hit.
    pub fn stop_at_next_sample(&mut self, is_wanted: bool, machine: &Machine) {
        let goal = match (is_wanted, self.breakpoints.has_statement_samples()) {
            (false, _) => Goal::Break,
            (true, true) => Goal::Statements(1),
            (true, false) => Goal::NextInstruction,
        };
        self.progress = Some(Progress::new(goal, machine));
    }

    pub fn stopwatch(&self) -> Option<&Stopwatch> {
        self.stopwatch.as_ref()
    }

    pub fn set_stopwatch(&mut self, stopwatch: Stopwatch, machine: &Machine) {
        self.stopwatch = Some(stopwatch);
        self.follow_changes(machine);
    }

    /// From now on, records in `failure` any BASIC report except "0 OK" and "9 STOP statement".
    pub fn note_failures(&mut self) {
        self.notes_failures = true;
        self.find_stops();
    }

    /// Starts a new profile. `statement` is the BASIC statement that is already running, if any.
    pub fn start_profile(&mut self, statement: Option<Position>, machine: &Machine) {
        self.profile = Some(Profile::new(statement, machine));
        self.find_stops();
    }

    /// Sets the goal of the next run, and works out which addresses and accesses it must check.
    /// With no goal nothing stops the run, not even a breakpoint.
    pub fn set_goal(&mut self, goal: Option<Goal>, machine: &Machine) {
        self.progress = goal.map(|goal| Progress::new(goal, machine));
        self.follow_changes(machine);
    }

    /// Works out again which addresses and accesses must be checked. Call it if the breakpoints
    /// change during a run.
    pub fn follow_changes(&mut self, machine: &Machine) {
        self.watch = self
            .checks_breakpoints()
            .then(|| self.breakpoints.watch(machine))
            .flatten()
            .map(Arc::new);
        if let Some(profile) = self.running_profile() {
            profile.resume(machine);
        }
        if self.checks_breakpoints() {
            self.breakpoints.start_sampling(machine, &self.labels);
        }
        self.find_stops();
    }

    fn find_stops(&mut self) {
        let mut addresses = if self.checks_breakpoints() {
            self.breakpoints.addresses(&self.labels)
        } else {
            Vec::new()
        };
        addresses.extend(self.stopwatch.iter().flat_map(Stopwatch::addresses));
        addresses.extend(
            self.progress.iter().flat_map(|progress| progress.goal.addresses(&self.labels)),
        );
        if self.notes_failures || self.is_profiling() {
            addresses.extend(interpreter::addresses());
        }
        self.stops = (!addresses.is_empty()).then(|| Stops::new(&addresses));
    }

    /// Returns the reason for the last stop, and clears it.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    fn checks_breakpoints(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.goal.checks_breakpoints())
    }

    fn is_profiling(&self) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.is_running)
    }

    fn running_profile(&mut self) -> Option<&mut Profile> {
        self.profile.as_mut().filter(|profile| profile.is_running)
    }
}

impl Observer for Debugger {
    fn pace(&self) -> Pace {
        match &self.stops {
            _ if self.trace.is_some() => Pace::EveryStep,
            _ if self.checks_breakpoints() && self.breakpoints.needs_every_step() => {
                Pace::EveryStep
            }
            Some(stops) => Pace::At(Arc::clone(stops)),
            None => Pace::Never,
        }
    }

    fn is_following(&self) -> bool {
        self.is_profiling() || self.progress.as_ref().is_some_and(Progress::needs_every_step)
    }

    #[inline(always)]
    fn follow(&mut self, instruction: &Followed, rom: Option<RomId>) -> bool {
        if let Some(profile) = self.running_profile() {
            profile.follow(instruction, rom);
        }
        self.progress.as_mut().is_some_and(|progress| progress.follow(instruction))
    }

    fn watch(&self) -> Option<Arc<Watch>> {
        self.watch.clone()
    }

    fn stops_before(&mut self, machine: &Machine) -> bool {
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.visit(machine);
        }
        let is_new = self.stopped_at != Some(machine.clock());
        if self.notes_failures
            && is_new
            && interpreter::event(machine) == Some(Event::Report)
            && sysvars::report_is_failure(machine.memory())
        {
            let report = view::next(machine, &self.labels, true);
            let line = Position::of(machine.memory()).line;
            self.failure.get_or_insert(view::with_place(report, line, &self.labels));
        }
        let hit = (is_new && self.checks_breakpoints())
            .then(|| self.breakpoints.hit_before_instruction(machine, &self.labels));
        let is_at_goal = self
            .progress
            .as_mut()
            .is_some_and(|it| it.is_reached_before(machine, &self.labels, is_new));
        self.stop = hit.flatten().map(Stop::Hit).or(is_at_goal.then_some(Stop::Goal));
        if self.stop.is_some() {
            self.stopped_at = Some(machine.clock());
            return true;
        }
        if let Some(profile) = self.running_profile() {
            profile.start_instruction(machine);
        }
        if let Some(trace) = &mut self.trace {
            view::add_trace_line(machine, &self.labels, trace);
        }
        false
    }

    fn stops_after(
        &mut self,
        machine: &Machine,
        moved: Move,
        t_states: u64,
        accesses: &[Access],
    ) -> bool {
        if let Some(profile) = self.running_profile() {
            profile.charge(machine, moved, t_states);
        }
        let is_at_goal =
            self.progress.as_mut().is_some_and(|it| it.is_reached_after(machine, moved));
        if is_at_goal {
            self.stopped_at = Some(machine.clock());
        }
        let hit = accesses
            .iter()
            .find_map(|&access| self.breakpoints.hit_by_access(access, machine, &self.labels));
        self.stop = hit.map(Stop::Hit).or(is_at_goal.then_some(Stop::Goal));
        self.stop.is_some()
    }
}
