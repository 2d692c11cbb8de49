//! The interface between a running machine and whatever is watching it.
//!
//! Calling an observer at every instruction is slow. So the observer says how often it needs to be
//! called, and the machine runs at full speed in between.

use std::sync::Arc;

use crate::firmware::landmarks;
use crate::hardware::cpu::{AddressSet, Followed};
use crate::hardware::machine::{Access, Machine, RomId, Watch};

/// How often an observer needs to see the whole machine.
pub enum Pace {
    Never,
    At(Arc<Stops>),
    EveryStep,
}

/// The addresses at which an observer is to be called. `alone` has only those, and `with_landmarks`
/// adds the ROM addresses at which the emulator itself stops, so that a run need not build the
/// union each time.
pub struct Stops {
    pub alone: Box<AddressSet>,
    pub with_landmarks: Box<AddressSet>,
}

impl Stops {
    pub fn new(addresses: &[u16]) -> Arc<Self> {
        let own = addresses.iter().copied();
        let with_landmarks = AddressSet::of(own.clone().chain(landmarks::addresses()));
        Arc::new(Self { alone: AddressSet::of(own), with_landmarks })
    }
}

/// What the machine did between two calls to the observer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The CPU ran one instruction, or one pass of a repeating instruction such as LDIR.
    Instruction,
    Interrupt,
    /// The CPU was halted, and waited for an interrupt. Waiting until the end of the frame takes
    /// several such moves.
    Wait {
        has_ended_frame: bool,
    },
    /// The CPU ran any number of instructions. This never happens at `Pace::EveryStep`. If the
    /// observer's `is_following` is true, its `follow` was called for each instruction.
    Run,
}

impl Move {
    /// Whether `step` and `back` count this move as one step.
    pub fn is_step(self) -> bool {
        !matches!(self, Self::Run | Self::Wait { has_ended_frame: false })
    }
}

pub trait Observer {
    fn pace(&self) -> Pace;

    /// Whether the observer must be told of every instruction. If so, most instructions are passed
    /// to `follow`, which is much quicker than `Pace::EveryStep`, and each of the others is
    /// reported as a `Move::Instruction`.
    fn is_following(&self) -> bool {
        false
    }

    /// Called after each instruction of a `Move::Run`, with the ROM that was paged in. Returns
    /// whether to end the move.
    fn follow(&mut self, _instruction: &Followed, _rom: Option<RomId>) -> bool {
        false
    }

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

/// The observer that does nothing, for a run with no debugger.
impl Observer for () {
    fn pace(&self) -> Pace {
        Pace::Never
    }
}
