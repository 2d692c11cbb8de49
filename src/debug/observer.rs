//! What a run tells whoever is looking on.

use std::sync::Arc;

use crate::cpu::AddressSet;
use crate::machine::{Access, Machine, Watch};

/// How often the observer has to be asked.
pub enum Pace<'a> {
    Never,
    /// At its own addresses, which are given alone and together with every ROM landmark.
    At {
        alone: &'a AddressSet,
        with_landmarks: &'a AddressSet,
    },
    EveryStep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// One, or one pass of one that repeats.
    Instruction,
    Interrupt,
    /// A halted CPU has waited. It takes several such moves to reach the end of the frame.
    Wait {
        has_ended_frame: bool,
    },
    /// Any number of instructions. It does not come at `Pace::EveryStep`.
    Run,
}

impl Move {
    /// Whether `step` and `back` count it.
    pub fn is_step(self) -> bool {
        self != Self::Wait { has_ended_frame: false }
    }
}

pub trait Observer {
    fn pace(&self) -> Pace<'_>;

    fn watch(&self) -> Option<Arc<Watch>> {
        None
    }

    /// The next instruction is about to run: no interrupt comes first.
    fn stops_before(&mut self, _machine: &Machine) -> bool {
        false
    }

    fn stops_after(&mut self, _: &Machine, _: Move, _t_states: u64, _: &[Access]) -> bool {
        false
    }
}

/// Nobody is looking.
impl Observer for () {
    fn pace(&self) -> Pace<'_> {
        Pace::Never
    }
}
