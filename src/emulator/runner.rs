//! Makes time pass for the core and its RZX driver.
//!
//! Time passes in moves. A move is an interrupt, or a run of instructions up to the next address at
//! which the core or an observer wants to stop. The state that results is the same however time is
//! cut up: by frames, up to a given clock, or one instruction at a time.

use super::core::{Command, Core};
use super::rzx::RzxDriver;
use crate::cpu::AddressSet;
use crate::debug::{Move, Observer, Pace};
use crate::machine::{Machine, Watch};

/// Why running has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    FrameEnd,
    /// The clock has reached the time that was given.
    Time,
    /// The observer has asked to stop. The frame may have ended as well.
    Asked,
}

/// The present: everything that runs, with no memory of the past.
pub struct Runner {
    pub core: Core,
    pub rzx: RzxDriver,
}

impl Runner {
    pub fn new(core: Core) -> Self {
        Self { core, rzx: RzxDriver::default() }
    }

    /// Makes a copy that has empty outputs, and records nothing.
    pub fn fork(&self) -> Self {
        Self { core: self.core.fork(), rzx: RzxDriver::with_player(self.rzx.player().clone()) }
    }

    pub fn perform(&mut self, command: Command) {
        self.rzx.follow_command(&command, &mut self.core);
        self.core.perform(command);
        self.rzx.follow_outside_change(&mut self.core);
    }

    /// Runs until the frame ends, the machine's clock reaches `clock`, or the observer asks to
    /// stop.
    pub fn run(&mut self, clock: u64, observer: &mut impl Observer) -> RunEnd {
        let (landmarks, watch) = (self.core.landmarks(), observer.watch());
        while let Some(left @ 1..) = clock.checked_sub(self.core.machine().clock()) {
            self.core.start_frame();
            let start = self.core.machine().clock();
            let Some(mut moved) =
                self.make_move(left, landmarks.stops(), watch.as_deref(), observer)
            else {
                return RunEnd::Asked;
            };
            let is_over = self.rzx.end_frame_if_over(&mut self.core);
            if let Move::Wait { has_ended_frame } = &mut moved {
                *has_ended_frame = is_over;
            }
            let (machine, outputs) = self.core.hardware();
            let t_states = machine.clock() - start;
            let is_asked = observer.stops_after(machine, moved, t_states, &outputs.accesses);
            outputs.accesses.clear();
            if is_asked {
                return RunEnd::Asked;
            } else if is_over {
                return RunEnd::FrameEnd;
            }
        }
        RunEnd::Time
    }

    /// Makes one move, which starts no instruction after `t_states` have passed. Returns `None` if
    /// the observer stopped it before an instruction.
    #[inline(always)]
    fn make_move(
        &mut self,
        t_states: u64,
        landmarks: &AddressSet,
        watch: Option<&Watch>,
        observer: &mut impl Observer,
    ) -> Option<Move> {
        if self.rzx.take_interrupt(&mut self.core, watch) {
            return Some(Move::Interrupt);
        }
        let (machine, is_idle) = (self.core.machine(), self.core.is_idle());
        let until = machine.time().saturating_add(t_states.try_into().unwrap_or(u32::MAX));
        let stops = match observer.pace() {
            Pace::EveryStep if machine.cpu.is_halted() => {
                self.run_instructions(AddressSet::empty(), until, watch);
                return Some(Move::Wait { has_ended_frame: false });
            }
            Pace::EveryStep => None,
            Pace::Never => Some(if is_idle { AddressSet::empty() } else { landmarks }),
            Pace::At { alone, with_landmarks } => {
                Some(if is_idle { alone } else { with_landmarks })
            }
        };
        if stops.is_some_and(|stops| !self.run_instructions(stops, until, watch)) {
            return Some(Move::Run);
        }
        let moved = if stops.is_some() { Move::Run } else { Move::Instruction };
        if observer.stops_before(self.core.machine()) {
            return None;
        }
        self.execute(watch);
        Some(moved)
    }

    /// Runs up to the time `until` in the frame. Returns true if it came to one of `stops` first.
    fn run_instructions(&mut self, stops: &AddressSet, until: u32, watch: Option<&Watch>) -> bool {
        let until = until.min(self.rzx.time_limit(self.core.machine()));
        self.rzx.run_cpu(&mut self.core, watch, |machine, outputs, probes| {
            machine.run(outputs, probes, stops, until)
        })
    }

    /// Executes the next instruction, after doing whatever a landmark there calls for.
    fn execute(&mut self, watch: Option<&Watch>) {
        // A recording must play exactly as it was made, so it gets no help.
        let may_help = self.rzx.playback().is_none();
        let true_keys = self.core.visit_landmark(may_help, watch);
        self.rzx.follow_outside_change(&mut self.core);
        self.rzx.run_cpu(&mut self.core, watch, Machine::execute);
        if let Some(keys) = true_keys {
            self.core.hardware().0.set_keys(keys);
        }
    }
}
