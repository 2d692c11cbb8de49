//! Makes time pass for the core and its RZX driver.
//!
//! Time passes in moves. A move is an interrupt, or a run of instructions up to the next address at
//! which the core or an observer wants to stop. The state that results is the same however time is
//! cut up: by frames, up to a given clock, or one instruction at a time.

use super::core::{Command, Core};
use super::rzx::RzxDriver;
use crate::debug::{Move, Observer, Pace};
use crate::firmware::landmarks::Landmarks;
use crate::hardware::cpu::{AddressSet, Followed};
use crate::hardware::machine::{Follower, Machine, Memory, Probes, Watch};

/// Why running has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    FrameEnd,
    /// The machine's clock has reached the T-state count at which the caller asked to stop.
    Time,
    /// The observer has asked to stop. The frame may have ended as well.
    Asked,
}

/// The core and its RZX driver: everything that runs, without any history.
pub struct Runner {
    pub core: Core,
    pub rzx: RzxDriver,
}

impl Runner {
    pub fn new(core: Core) -> Self {
        Self { core, rzx: RzxDriver::default() }
    }

    /// Makes a copy of the runner that has empty outputs, and makes no RZX recording.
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
        let landmarks = self.core.landmarks();
        let watch = observer.watch();
        while let Some(left @ 1..) = clock.checked_sub(self.core.machine().clock()) {
            self.core.start_frame();
            let start = self.core.machine().clock();
            let Some(mut moved) = self.make_move(left, &landmarks, watch.as_deref(), observer)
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

    /// Makes one move: an interrupt, or a run of instructions. No instruction starts after
    /// `t_states` have passed. Returns `None` if the observer stopped the move before an
    /// instruction.
    #[inline(always)]
    fn make_move(
        &mut self,
        t_states: u64,
        landmarks: &Landmarks,
        watch: Option<&Watch>,
        observer: &mut impl Observer,
    ) -> Option<Move> {
        if self.rzx.take_interrupt(&mut self.core, watch) {
            return Some(Move::Interrupt);
        }
        let machine = self.core.machine();
        let is_following = observer.is_following();
        let start = machine.time();
        let is_halted = machine.cpu.is_halted();
        let until = start.saturating_add(t_states.try_into().unwrap_or(u32::MAX));
        let pace = observer.pace();
        let sees_every_step = is_following || matches!(pace, Pace::EveryStep);
        if is_halted || !matches!(pace, Pace::EveryStep) {
            let mut follow = |instruction: &Followed, rom| observer.follow(instruction, rom);
            let follower = is_following.then_some(&mut follow as Follower);
            let is_at_stop = self.run_instructions(&pace, landmarks, until, watch, follower);
            if sees_every_step && is_halted {
                return Some(Move::Wait { has_ended_frame: false });
            } else if !is_at_stop || is_following && self.core.machine().time() != start {
                return Some(Move::Run);
            }
        }
        if observer.stops_before(self.core.machine()) {
            return None;
        }
        self.execute(watch);
        Some(if sees_every_step { Move::Instruction } else { Move::Run })
    }

    /// Runs instructions up to T-state `until` of the frame. Returns true if the CPU first reached
    /// an address at which the core or the observer wants to stop.
    fn run_instructions(
        &mut self,
        pace: &Pace,
        landmarks: &Landmarks,
        until: u32,
        watch: Option<&Watch>,
        follower: Option<Follower>,
    ) -> bool {
        let until = until.min(self.rzx.time_limit(self.core.machine()));
        let (observed, stops) = match pace {
            Pace::At(stops) => (&*stops.alone, &*stops.with_landmarks),
            Pace::Never | Pace::EveryStep => (AddressSet::empty(), landmarks.stops()),
        };
        let interest = self.core.interest();
        let filter = |pc: u16, sp: u16, memory: &Memory| {
            observed.contains(pc)
                || landmarks
                    .at_address(pc, memory)
                    .is_some_and(|it| interest.includes(it, sp, memory))
        };
        self.rzx.run_cpu(&mut self.core, watch, |machine, outputs, probes| {
            let probes = Probes { stop_filter: Some(&filter), ..probes };
            machine.run(outputs, probes, stops, until, follower)
        })
    }

    /// Executes the next instruction, after doing whatever a landmark there calls for.
    fn execute(&mut self, watch: Option<&Watch>) {
        // An RZX recording must play exactly as it was made, so traps and key assist are off during
        // playback.
        let may_help = self.rzx.playback().is_none();
        let true_keys = self.core.visit_landmark(may_help, watch);
        self.rzx.follow_outside_change(&mut self.core);
        self.rzx.run_cpu(&mut self.core, watch, Machine::execute);
        if let Some(keys) = true_keys {
            self.core.hardware().0.set_keys(keys);
        }
    }
}
