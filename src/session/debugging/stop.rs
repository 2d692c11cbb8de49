//! Stopping the machine, and saying why it has stopped.

use std::fmt;

use super::Controller;
use crate::debug::{Expression, Hit, Value};
use crate::firmware::interpreter;
use crate::hardware::machine::{Access, Machine};

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub reason: StopReason,
    pub focus: Focus,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StopReason {
    /// The user asked for the machine to stop where it was.
    Pause,
    /// The program is about to start.
    Entry,
    /// A step has gone as far as it was meant to.
    Step,
    /// The breakpoint with this number was hit.
    Breakpoint(u32),
    /// The watchpoint with this number saw an access to memory or to a port.
    Access(u32, Access),
    /// The watchpoint with this number saw a change in a BASIC variable.
    Variable(u32, Change),
}

/// The level at which the user is following the program. A BASIC program is also the ROM's machine
/// code, so one stop can be shown either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// Show BASIC statements if BASIC is running, and otherwise machine code.
    Source,
    /// Show machine code, even in the ROM while it is running BASIC.
    Instruction,
}

/// A change in a watched BASIC variable. A value is `None` if the variable did not exist.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// The statement that has just run changed `variable` from `old` to `new`.
    Made { variable: Expression, old: Option<Value>, new: Option<Value> },
    /// The machine has gone back to just before the statement that makes the change.
    Coming { variable: Expression, old: Option<Value> },
}

/// The direction in which the machine was going when it found a hit.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forwards,
    Backwards,
}

impl StopReason {
    /// The number of the breakpoint or the watchpoint that caused the stop, if one did.
    pub fn breakpoint(&self) -> Option<u32> {
        match *self {
            Self::Breakpoint(number) | Self::Access(number, _) | Self::Variable(number, _) => {
                Some(number)
            }
            Self::Pause | Self::Entry | Self::Step => None,
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shown = |value: &Option<Value>| match value {
            Some(value) => value.to_string(),
            None => "not set".to_owned(),
        };
        match self {
            Self::Coming { variable, old } => {
                write!(formatter, "{variable} is {}, and this changes it", shown(old))
            }
            Self::Made { variable, old: Some(old), new } if old.to_string() != shown(new) => {
                write!(formatter, "{variable} has changed from {old} to {}", shown(new))
            }
            Self::Made { variable, new, .. } => {
                write!(formatter, "{variable} is now {}", shown(new))
            }
        }
    }
}

impl Controller {
    /// Whether the machine has stopped since `take_stop` was last called.
    pub fn has_stop(&self) -> bool {
        self.stop.is_some()
    }

    /// The stop that `take_stop` would return.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// Takes the last stop, if the machine has stopped since the last call.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// Stops the machine where it is, because the user has asked.
    pub(in crate::session) fn pause(&mut self, machine: &Machine) {
        self.stop_here(StopReason::Pause, Focus::Source, machine);
    }

    /// Stops the machine where it is, as if a step had ended there.
    pub(in crate::session) fn end_step(&mut self, machine: &Machine) {
        self.stop_here(StopReason::Step, Focus::Source, machine);
    }

    /// Abandons any run in progress without reporting a stop, and forgets any missed breakpoint
    /// hits.
    pub(in crate::session) fn cancel(&mut self, machine: &Machine) {
        self.missed_hits.forget();
        self.set_run(None, machine);
    }

    pub(super) fn stop_here(&mut self, reason: StopReason, focus: Focus, machine: &Machine) {
        // A watchpoint stops after its instruction, so a breakpoint on the next one must still fire.
        if let StopReason::Access(..) = reason {
            self.watchpoint_stopped_at = Some(machine.clock());
        } else {
            self.observer.stopped_at = Some(machine.clock());
        }
        self.stop = Some(Stop { reason, focus });
        self.set_run(None, machine);
    }

    pub(super) fn stop_at_hit(&mut self, hit: Hit, direction: Direction, machine: &Machine) {
        let Hit { number, access } = hit;
        let reason = if let Some(access) = access {
            StopReason::Access(number, access)
        } else if let Some((variable, sampled)) = self.breakpoints().watched_variable(number) {
            let now = self.scope(machine).of_basic().value_of_variable(variable);
            let variable = variable.clone();
            let change = match direction {
                Direction::Forwards => Change::Made { variable, old: sampled.cloned(), new: now },
                Direction::Backwards => Change::Coming { variable, old: now },
            };
            StopReason::Variable(number, change)
        } else {
            StopReason::Breakpoint(number)
        };
        let is_at_statement = interpreter::event(machine).is_some();
        let focus = if is_at_statement { Focus::Source } else { Focus::Instruction };
        self.stop_here(reason, focus, machine);
    }
}
