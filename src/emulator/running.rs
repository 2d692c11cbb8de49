//! Time passing: by a frame, to a moment, or by one step. All three give the same machine.

use std::sync::Arc;

use super::Emulator;
use crate::cpu::{AddressSet, Aftermath, FETCH};
use crate::machine::{Machine, Outputs};

/// R counts fetches in seven bits, so it is read at least this often when they matter.
const FETCHES_AT_A_TIME: u32 = 120;

/// Why running has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    FrameEnd,
    /// The clock has reached the moment that was given.
    Time,
}

impl Emulator {
    /// Runs to the end of the frame.
    pub fn run_frame(&mut self) {
        while self.run_until(u64::MAX) != Pause::FrameEnd {}
    }

    /// Runs until the clock reaches `moment`, or the frame ends.
    pub fn run_until(&mut self, moment: u64) -> Pause {
        let landmarks = Arc::clone(self.landmarks());
        while let Some(left @ 1..) = moment.checked_sub(self.machine().clock()) {
            self.start_frame();
            if !self.take_interrupt() {
                let stops = if self.is_idle { AddressSet::empty() } else { landmarks.stops() };
                let until =
                    self.machine().time().saturating_add(left.try_into().unwrap_or(u32::MAX));
                if self.run_instructions(stops, until) {
                    self.execute();
                }
            }
            if self.end_frame_if_over() {
                return Pause::FrameEnd;
            }
        }
        Pause::Time
    }

    fn start_frame(&mut self) {
        if !std::mem::replace(&mut self.state.is_in_frame, true) {
            self.is_idle = false;
            self.state.machine.start_frame(&mut self.outputs);
            self.state.keyboard.start_frame(&mut self.state.machine);
        }
    }

    fn take_interrupt(&mut self) -> bool {
        let (machine, outputs) = (&mut self.state.machine, &mut self.outputs);
        let is_unusual =
            machine.has_nmi_pending() || machine.cpu.interlude().aftermath == Aftermath::Iff2Read;
        let is_accepted = match &mut self.state.playback {
            Some(playback) => {
                std::mem::take(&mut playback.interrupt_is_due) && machine.force_interrupt(outputs)
            }
            None => machine.offer_interrupt(outputs),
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
        self.counted(|machine, outputs| machine.run(outputs, stops, until))
    }

    /// Executes the next instruction, after whatever a landmark there calls for.
    fn execute(&mut self) {
        match self.landmarks().at(self.machine()) {
            Some(landmark) => self.pass(landmark),
            None => self.counted(Machine::execute),
        }
    }

    /// Lets the CPU run, with its fetches and port reads counted for any recording.
    pub(super) fn counted<T>(&mut self, run: impl FnOnce(&mut Machine, &mut Outputs) -> T) -> T {
        let (machine, outputs) = (&mut self.state.machine, &mut self.outputs);
        let (playback, recorder) = (self.state.playback.as_mut(), self.recorder.as_mut());
        if playback.is_none() && recorder.is_none() {
            return run(machine, outputs);
        }
        let r = machine.cpu.r();
        outputs.refresh_skew = 0;
        outputs.answers = playback.as_ref().map(|playback| playback.answers.clone());
        outputs.port_reads = recorder.is_some().then(Vec::new);
        let result = run(machine, outputs);
        let fetches = machine.cpu.r().wrapping_sub(r).wrapping_sub(outputs.refresh_skew) & 0x7F;
        if let Some((playback, answers)) = playback.zip(outputs.answers.take()) {
            playback.fetches_left = playback.fetches_left.saturating_sub(fetches.into());
            playback.answers = answers;
        }
        if let Some((recorder, reads)) = recorder.zip(outputs.port_reads.take()) {
            recorder.fetches += u32::from(fetches);
            recorder.reads.extend(reads);
            if machine.memory_mut().take_was_poked() {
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
        self.state.machine.memory_mut().take_was_poked();
        self.add_to_history();
        true
    }
}
