//! The debugger's controller. It decides how far each step goes, forwards or backwards.
//!
//! `debug::Debugger` only watches a run. The [`Controller`] chooses which runs to make, and gives
//! its results as values: a [`Stop`] with its reason, the [`Frame`]s of the stack, and the
//! [`Evaluation`] of an expression. The prompt and the debug adapter only translate to and from these.
//!
//! Going forwards takes time. [`Controller::resume`] starts a run, the client runs the session's
//! frames as usual, and [`Controller::take_stop`] tells it when the run has ended. Going backwards
//! is finished by the time that the method returns.

mod backwards;
mod forwards;
mod handle;
mod missed_hits;
mod stack;
mod stop;
mod values;

use std::sync::Arc;

use anyhow::Result;

use forwards::Run;
pub use forwards::{Motion, StepUnit};
pub use missed_hits::Activity;
use missed_hits::MissedHits;
pub use stack::{Frame, Stack, go_subs};
pub use stop::{Focus, Stop, StopReason};
pub use values::Evaluation;

use crate::debug::{
    Breakpoint, Breakpoints, Debugger, Labels, MemorySearch, Profile, Scope, Stopwatch,
};
use crate::emulator::Emulator;
use crate::firmware::interpreter::Position;
use crate::hardware::machine::Machine;

#[derive(Default)]
pub struct Controller {
    observer: Debugger,
    missed_hits: MissedHits,
    /// The run that is in progress. While there is none, breakpoints do not stop the machine.
    run: Option<Run>,
    /// Why the machine last stopped, or `None` once `take_stop` has returned that.
    stop: Option<Stop>,
    /// The machine's clock at the last stop that a watchpoint on memory or a port caused.
    watchpoint_stopped_at: Option<u64>,
    search: Option<MemorySearch>,
}

impl Controller {
    pub fn labels(&self) -> &Arc<Labels> {
        &self.observer.labels
    }

    /// Replaces the labels. A breakpoint that was set by name moves with its label, and those that the
    /// source's comments ask for are set afresh.
    pub(in crate::session) fn set_labels(&mut self, labels: Labels, machine: &Machine) {
        self.observer.breakpoints.resolve_again(machine, &labels);
        self.observer.breakpoints.follow_comments(machine, &labels);
        self.observer.labels = Arc::new(labels);
        self.set_run(self.run, machine);
    }

    /// The names that an expression can use. A label or a register wins over a BASIC variable.
    pub fn scope<'a>(&'a self, machine: &'a Machine) -> Scope<'a> {
        Scope::new(machine, self.labels()).with_stopwatch(self.stopwatch())
    }

    /// The names that the condition of `assert` or `wait-until` can use. A BASIC variable takes
    /// precedence over a register of the same name, unless the debugger has just stopped in machine
    /// code.
    pub fn scope_for_tests<'a>(&'a self, machine: &'a Machine) -> Scope<'a> {
        let now = Some(machine.clock());
        if self.observer.stopped_at == now || self.watchpoint_stopped_at == now {
            self.scope(machine).where_stopped()
        } else {
            self.scope(machine).preferring_basic(true)
        }
    }

    /// All the breakpoints and watchpoints that are set.
    pub fn breakpoints(&self) -> &Breakpoints {
        &self.observer.breakpoints
    }

    /// Sets a breakpoint or a watchpoint, and returns its number.
    pub(in crate::session) fn add_breakpoint(
        &mut self,
        breakpoint: Breakpoint,
        machine: &Machine,
    ) -> Result<u32> {
        let number = self.observer.breakpoints.add(breakpoint, machine, &self.observer.labels)?;
        self.missed_hits.note_breakpoint(number, machine.clock());
        self.follow_changes(machine);
        Ok(number)
    }

    pub(in crate::session) fn remove_breakpoint(&mut self, number: u32, machine: &Machine) {
        self.observer.breakpoints.remove(number);
        self.follow_changes(machine);
    }

    pub(in crate::session) fn clear_breakpoints(&mut self, machine: &Machine) {
        self.observer.breakpoints.clear();
        self.follow_changes(machine);
    }

    /// Brings any run in progress up to date with the breakpoints and the machine. After this, a
    /// change that the user has just made to a watched variable does not count as a hit.
    pub(in crate::session) fn follow_changes(&mut self, machine: &Machine) {
        if self.run.is_some() {
            self.observer.follow_changes(machine);
        }
    }

    /// Takes the messages of logpoints, and warnings about breakpoints, from since the last call.
    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.observer.breakpoints.log)
    }

    /// Records why the coming frames are being run, which decides whether `continue` searches them
    /// for missed breakpoints.
    pub fn set_activity(&mut self, activity: Activity) {
        self.missed_hits.set_activity(activity);
    }

    /// Notes that the machine has been reset, rewound or given a file, so that its present state
    /// does not follow from the last frame that was run.
    pub(super) fn note_interruption(&mut self) {
        self.missed_hits.forget();
    }

    /// Starts watching for a BASIC program that stops with an error report, for `take_failure`.
    pub fn note_failures(&mut self) {
        self.observer.note_failures();
    }

    /// Takes the report of the first BASIC error since the last call. See `note_failures`.
    pub fn take_failure(&mut self) -> Option<String> {
        self.observer.failure.take()
    }

    pub fn stopwatch(&self) -> Option<&Stopwatch> {
        self.observer.stopwatch()
    }

    pub(in crate::session) fn set_stopwatch(&mut self, stopwatch: Stopwatch, machine: &Machine) {
        self.observer.set_stopwatch(stopwatch, machine);
    }

    /// The search of memory that is in progress, if one is.
    pub fn search(&self) -> Option<&MemorySearch> {
        self.search.as_ref()
    }

    pub fn set_search(&mut self, search: MemorySearch) {
        self.search = Some(search);
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.observer.profile.as_ref()
    }

    /// Starts a new profile, in place of any other.
    pub(in crate::session) fn start_profile(&mut self, emulator: &Emulator) {
        let machine = emulator.machine();
        let statement = emulator.is_in_program().then(|| Position::of(machine.memory()));
        self.observer.start_profile(statement, machine);
    }

    /// Stops the profiler, if there is a profile. Its results can still be read.
    pub fn stop_profile(&mut self) {
        if let Some(profile) = &mut self.observer.profile {
            profile.is_running = false;
        }
    }

    /// Starts or stops tracing each instruction. Lines that have not been taken are dropped.
    pub fn set_tracing(&mut self, is_on: bool) {
        self.observer.trace = is_on.then(String::new);
    }

    /// Takes the lines that have been traced since the last call.
    pub fn take_trace(&mut self) -> String {
        self.observer.trace.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
