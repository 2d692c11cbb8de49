//! The interface between a running machine and whatever is watching it.
//!
//! Calling an observer at every instruction is slow. So the observer says how often it needs to be
//! called, and the machine runs at full speed in between.

use std::sync::Arc;

use crate::cpu::AddressSet;
use crate::machine::{Access, Machine, Watch};

/// How often an observer needs to be called.
pub enum Pace<'a> {
    Never,
    /// When PC reaches one of a set of addresses. The set is given twice, alone and joined with the
    /// ROM's landmarks, so that a run need not build the union each time.
    At {
        alone: &'a AddressSet,
        with_landmarks: &'a AddressSet,
    },
    EveryStep,
}

/// What the machine did between two calls to the observer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// It ran one instruction, or one pass of a repeating instruction such as LDIR.
    Instruction,
    Interrupt,
    /// The CPU was halted, and waited. Reaching the end of the frame takes several such moves.
    Wait {
        has_ended_frame: bool,
    },
    /// It ran any number of instructions. This never happens at `Pace::EveryStep`.
    Run,
}

impl Move {
    /// Whether `step` and `back` count this move as one step.
    pub fn is_step(self) -> bool {
        self != Self::Wait { has_ended_frame: false }
    }
}

pub trait Observer {
    fn pace(&self) -> Pace<'_>;

    /// The memory and port accesses that are to be reported to `stops_after`.
    fn watch(&self) -> Option<Arc<Watch>> {
        None
    }

    /// Called just before an instruction runs, once it is known that no interrupt comes first.
    /// Returns whether to stop the run.
    fn stops_before(&mut self, _machine: &Machine) -> bool {
        false
    }

    /// Called after a move, with the time that it took and the watched accesses that it made.
    /// Returns whether to stop the run.
    fn stops_after(&mut self, _: &Machine, _: Move, _t_states: u64, _: &[Access]) -> bool {
        false
    }
}

/// The observer for a run that nobody is watching.
impl Observer for () {
    fn pace(&self) -> Pace<'_> {
        Pace::Never
    }
}
