//! Plays an RZX recording: it ends the frames, raises the interrupts, and answers the ports.

use std::sync::Arc;

use super::Emulator;
use crate::cpu::LastInstruction;
use crate::formats::rzx::{Frames, Part, Rzx};
use crate::machine::{RzxInput, Snapshot};

/// A frame of no more fetches than this, after an EI, is there to put the interrupt off.
const SHORT_FRAME: u16 = 2;
/// A frame that ends this early is only a second interrupt from the same pulse.
const RETRIGGER_TIME: u32 = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    rzx: Arc<Rzx>,
    next_part: usize,
    frames: Frames,
    /// Counted from 1.
    frame: u64,
    pub(super) fetches_left: u16,
    pub(super) answers: RzxInput,
    pub(super) interrupt_is_due: bool,
}

/// Why a recording is no longer playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    TakenOver,
    OutOfStep(String),
}

impl Playback {
    pub fn percent(&self) -> usize {
        (100 * self.frame / self.rzx.frames.max(1)) as usize
    }

    pub(super) fn frame_is_over(&self) -> bool {
        self.fetches_left == 0 || self.answers.taken > self.answers.bytes.len()
    }

    /// Moves on to the next frame that has any fetches. Returns whether there is one, and the last
    /// snapshot on the way.
    fn next_frame(&mut self) -> (bool, Option<Snapshot>) {
        let mut snapshot = None;
        let has_frame = loop {
            if let Some((fetches, reads)) = self.frames.next() {
                self.frame += 1;
                self.answers.bytes =
                    reads.map_or_else(|| Arc::clone(&self.answers.bytes), Arc::from);
                (self.fetches_left, self.answers.taken) = (fetches, 0);
                if fetches > 0 {
                    break true;
                }
                continue;
            }
            // Every part was unpacked once when the file was read.
            match self.rzx.parts.get(self.next_part) {
                Some(Part::Snapshot(stored)) => snapshot = stored.unpack().ok(),
                Some(Part::Frames(stored)) => self.frames = stored.unpack().unwrap_or_default(),
                None => break false,
            }
            self.next_part += 1;
        };
        (has_frame, snapshot)
    }
}

impl Emulator {
    pub fn playback(&self) -> Option<&Playback> {
        self.state.playback.as_ref()
    }

    /// How the last recording ended, unless something has been opened since.
    pub fn ending(&self) -> Option<&Ending> {
        self.state.ending.as_ref()
    }

    pub(super) fn start_playback(&mut self, rzx: Arc<Rzx>) {
        #[rustfmt::skip]
        let mut playback = Playback {
            rzx, next_part: 0, frames: Frames::default(), frame: 0, fetches_left: 0,
            answers: RzxInput::default(), interrupt_is_due: false,
        };
        let (has_frame, snapshot) = playback.next_frame();
        snapshot.into_iter().for_each(|snapshot| self.restore(&snapshot));
        self.carry_on(playback, has_frame);
    }

    pub(super) fn take_over(&mut self) {
        if self.state.playback.take().is_some() {
            self.state.ending = Some(Ending::TakenOver);
        }
    }

    fn carry_on(&mut self, playback: Playback, has_frame: bool) {
        self.state.playback = has_frame.then_some(playback);
        self.state.ending = (!has_frame).then_some(Ending::Finished);
    }

    /// To be called when the recording's frame is over. Returns whether the picture's is too.
    pub(super) fn end_played_frame(&mut self, mut playback: Playback) -> bool {
        let (taken, given) = (playback.answers.taken, playback.answers.bytes.len());
        if taken != given {
            let reads = if taken > given { "more".to_owned() } else { taken.to_string() };
            self.state.ending = Some(Ending::OutOfStep(format!(
                "the recording fell out of step at frame {} of {}: it has {given} port reads there, and the program made {reads}",
                playback.frame, playback.rzx.frames
            )));
            return false;
        }
        let (has_frame, snapshot) = playback.next_frame();
        let ends_picture = self.machine().time() >= RETRIGGER_TIME || !has_frame;
        if ends_picture {
            self.state.machine.end_frame(&mut self.outputs);
        }
        playback.interrupt_is_due = true;
        if let Some(mut snapshot) = snapshot {
            // Recorders differ. If the snapshot's PC and SP are the machine's own, it was taken
            // before this frame's interrupt, which is still to come. Otherwise it was taken after.
            let (ours, theirs) = (self.machine().cpu.registers(), &mut snapshot.registers);
            let is_at_our_halt = ours.halted && theirs.pc == ours.pc.wrapping_sub(1);
            playback.interrupt_is_due =
                theirs.sp == ours.sp && (theirs.pc == ours.pc || is_at_our_halt);
            if playback.interrupt_is_due {
                (theirs.pc, theirs.halted, snapshot.time) =
                    (ours.pc, ours.halted, self.machine().time());
            }
            self.restore(&snapshot);
        }
        if !has_frame && playback.interrupt_is_due {
            // The ULA takes over from here, so it has to raise the recording's last interrupt.
            self.state.machine.restart_at_interrupt();
        }
        let cpu = &mut self.state.machine.cpu;
        match cpu.latches().aftermath {
            LastInstruction::InterruptDeferred
                if has_frame && playback.fetches_left <= SHORT_FRAME => {}
            LastInstruction::Iff2Read if playback.rzx.has_ld_a_i_fault => {}
            LastInstruction::Ordinary | LastInstruction::FlagsSet => {}
            _ => cpu.forget_last_instruction(),
        }
        self.carry_on(playback, has_frame);
        ends_picture
    }
}
