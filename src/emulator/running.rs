//! Time passing: by a frame, to a moment, or by one step. All three give the same machine.

use std::sync::Arc;

use super::Emulator;
use crate::cpu::{AddressSet, FETCH, LastInstruction};
use crate::debug::{Move, Observer, Pace};
use crate::machine::{Machine, Outputs, PortLog, Probes};

/// R counts fetches in seven bits, so it is read at least this often when they matter.
const FETCHES_AT_A_TIME: u32 = 120;

/// Why running has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    FrameEnd,
    /// The clock has reached the moment that was given.
    Time,
    /// The observer has asked for it, perhaps just as the frame ended.
    Asked,
}

impl Emulator {
    /// Runs to the end of the frame.
    pub fn run_frame(&mut self) {
        while self.run_until(u64::MAX) != Pause::FrameEnd {}
    }

    /// Runs until the clock reaches `moment`, or the frame ends.
    pub fn run_until(&mut self, moment: u64) -> Pause {
        self.run_observed(moment, &mut ())
    }

    /// The same, or until the observer asks.
    pub fn run_observed(&mut self, moment: u64, observer: &mut impl Observer) -> Pause {
        self.watch = observer.watch();
        let pause = loop {
            self.redo_what_is_due();
            let until = moment.min(self.redo.next_clock());
            match self.run_undisturbed(until, observer) {
                Pause::Time if until < moment => {}
                pause => break pause,
            }
        };
        self.watch = None;
        if pause == Pause::Asked {
            self.redo_what_is_due();
        }
        pause
    }

    fn run_undisturbed(&mut self, moment: u64, observer: &mut impl Observer) -> Pause {
        let landmarks = Arc::clone(self.landmarks());
        while let Some(left @ 1..) = moment.checked_sub(self.machine().clock()) {
            self.start_frame();
            let start = self.machine().clock();
            let Some(mut moved) = self.make_move(left, landmarks.stops(), observer) else {
                return Pause::Asked;
            };
            let is_over = self.end_frame_if_over();
            if let Move::Wait { has_ended_frame } = &mut moved {
                *has_ended_frame = is_over;
            }
            let (machine, accesses) = (&self.state.machine, &mut self.outputs.accesses);
            let is_asked = observer.stops_after(machine, moved, machine.clock() - start, accesses);
            accesses.clear();
            if is_asked {
                return Pause::Asked;
            } else if is_over {
                return Pause::FrameEnd;
            }
        }
        Pause::Time
    }

    /// Nothing, if the observer has stopped it before an instruction.
    #[inline(always)]
    fn make_move(
        &mut self,
        t_states: u64,
        landmarks: &AddressSet,
        observer: &mut impl Observer,
    ) -> Option<Move> {
        if self.take_interrupt() {
            return Some(Move::Interrupt);
        }
        let until = self.machine().time().saturating_add(t_states.try_into().unwrap_or(u32::MAX));
        let stops = match observer.pace() {
            Pace::EveryStep if self.machine().cpu.is_halted() => {
                self.run_instructions(AddressSet::empty(), until);
                return Some(Move::Wait { has_ended_frame: false });
            }
            Pace::EveryStep => None,
            Pace::Never => Some(if self.is_idle { AddressSet::empty() } else { landmarks }),
            Pace::At { alone, with_landmarks } => {
                Some(if self.is_idle { alone } else { with_landmarks })
            }
        };
        if stops.is_some_and(|stops| !self.run_instructions(stops, until)) {
            return Some(Move::Run);
        }
        let moved = if stops.is_some() { Move::Run } else { Move::Instruction };
        (!observer.stops_before(self.machine())).then(|| self.execute()).map(|()| moved)
    }

    pub(super) fn start_frame(&mut self) {
        if !std::mem::replace(&mut self.state.is_in_frame, true) {
            self.is_idle = false;
            self.state.machine.start_frame(&mut self.outputs);
            self.state.keyboard.start_frame(&mut self.state.machine);
        }
    }

    fn take_interrupt(&mut self) -> bool {
        let (machine, outputs) = (&mut self.state.machine, &mut self.outputs);
        let is_unusual = machine.has_nmi_pending()
            || machine.cpu.latches().aftermath == LastInstruction::Iff2Read;
        let is_accepted = match &mut self.state.playback {
            Some(playback) => {
                std::mem::take(&mut playback.interrupt_is_due)
                    && machine.force_interrupt(outputs, self.watch.as_deref())
            }
            None => machine.offer_interrupt(outputs, self.watch.as_deref()),
        };
        if let Some(recorder) = &mut self.recorder {
            // Players differ over what an interrupt does to LD A,I.
            if is_accepted && is_unusual {
                recorder.break_off();
            }
            recorder.follow(machine, is_accepted);
        }
        is_accepted
    }

    /// Returns true if it has come to one of `stops`.
    fn run_instructions(&mut self, stops: &AddressSet, mut until: u32) -> bool {
        let machine = self.machine();
        let fetches = match &self.state.playback {
            Some(playback) => Some(FETCHES_AT_A_TIME.min(playback.fetches_left.into())),
            None => {
                until = until.min(machine.model().frame_length());
                self.recorder.is_some().then_some(FETCHES_AT_A_TIME)
            }
        };
        until = fetches.map_or(until, |fetches| until.min(machine.time() + FETCH * fetches));
        self.counted(|machine, outputs, probes| machine.run(outputs, probes, stops, until))
    }

    /// Executes the next instruction, after whatever a landmark there calls for.
    fn execute(&mut self) {
        match self.landmarks().at(self.machine()) {
            Some(landmark) => self.pass(landmark),
            None => self.counted(Machine::execute),
        }
    }

    /// Lets the CPU run, with its fetches and port reads counted for any recording.
    pub(super) fn counted<T>(
        &mut self,
        run: impl FnOnce(&mut Machine, &mut Outputs, Probes) -> T,
    ) -> T {
        let (machine, outputs) = (&mut self.state.machine, &mut self.outputs);
        let (mut playback, recorder) = (self.state.playback.as_mut(), self.recorder.as_mut());
        let (r, mut log) = (machine.cpu.r(), PortLog::default());
        outputs.refresh_skew = 0;
        let probes = Probes {
            watch: self.watch.as_deref(),
            rzx_input: playback.as_mut().map(|playback| &mut playback.answers),
            port_log: recorder.is_some().then_some(&mut log),
        };
        let result = run(machine, outputs, probes);
        let fetches = machine.cpu.r().wrapping_sub(r).wrapping_sub(outputs.refresh_skew) & 0x7F;
        if let Some(playback) = playback {
            playback.fetches_left = playback.fetches_left.saturating_sub(fetches.into());
        }
        if let Some(recorder) = recorder {
            recorder.fetches += u32::from(fetches);
            recorder.reads.extend(log.reads);
            if log.has_paged_by_reading {
                recorder.break_off();
            }
        }
        result
    }

    fn end_frame_if_over(&mut self) -> bool {
        let state = &mut self.state;
        if let Some(playback) = state.playback.take_if(|playback| playback.frame_is_over()) {
            if !self.end_played_frame(playback) {
                return false;
            }
        } else if state.playback.is_none() && state.machine.frame_is_over() {
            state.machine.end_frame(&mut self.outputs);
            state.loading.end_frame(&mut state.machine, &mut self.outputs);
        } else {
            return false;
        }
        self.state.is_in_frame = false;
        self.add_to_history();
        true
    }
}
