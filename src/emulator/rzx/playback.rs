//! An RZX recording that is playing. It ends the frames, raises the interrupts and answers the
//! ports.

use std::sync::Arc;

use crate::emulator::core::Core;
use crate::formats::rzx::{Frames, Part, Rzx};
use crate::hardware::cpu::LastInstruction;
use crate::hardware::machine::{RzxInput, Snapshot};

/// An RZX frame that follows an EI and has at most this many fetches was recorded only to delay the
/// interrupt.
const SHORT_FRAME: u16 = 2;
/// An RZX frame that ends before this T-state does not end the television frame. It comes from a
/// program that enabled interrupts again while the ULA's interrupt signal was still active.
const RETRIGGER_TIME: u32 = 64;

#[derive(Clone, Default)]
pub struct Playback {
    rzx: Arc<Rzx>,
    /// The index of the recording's next snapshot or run of frames.
    next_part: usize,
    /// The remaining frames of the run of frames that is playing.
    frames: Frames,
    /// The number of the frame that is playing, from 1.
    frame: u64,
    fetches_left: u16,
    input: RzxInput,
    interrupt_is_due: bool,
    is_finished: bool,
}

impl Playback {
    /// Restores the recording's first snapshot, and makes its first frame ready.
    pub(super) fn start(rzx: Arc<Rzx>, core: &mut Core) -> Self {
        let mut playback = Self { rzx, ..Self::default() };
        if let Some(snapshot) = playback.read_next_frame() {
            core.restore(&snapshot);
        }
        playback
    }

    pub fn percent(&self) -> usize {
        (100 * self.frame / self.rzx.frames.max(1)) as usize
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(super) fn input(&mut self) -> &mut RzxInput {
        &mut self.input
    }

    pub(super) fn fetches_left(&self) -> u16 {
        self.fetches_left
    }

    pub(super) fn count_fetches(&mut self, fetches: u8) {
        self.fetches_left = self.fetches_left.saturating_sub(fetches.into());
    }

    /// Returns true once for each interrupt that the recording raises.
    pub(super) fn take_interrupt(&mut self) -> bool {
        std::mem::take(&mut self.interrupt_is_due)
    }

    /// Whether the frame's fetches are used up, or the program has made more port reads than the
    /// frame recorded.
    pub(super) fn frame_is_over(&self) -> bool {
        self.fetches_left == 0 || self.input.taken > self.input.bytes.len()
    }

    /// Returns an error message if the program's number of port reads in this frame differs from
    /// the recording's.
    pub(super) fn port_read_mismatch(&self) -> Option<String> {
        let taken = self.input.taken;
        let given = self.input.bytes.len();
        (taken != given).then(|| {
            let reads = if taken > given { "more".to_owned() } else { taken.to_string() };
            format!(
                "the recording fell out of step at frame {} of {}: it has {given} port reads there, and the program made {reads}",
                self.frame, self.rzx.frames
            )
        })
    }

    /// Moves from a finished RZX frame to the next. Returns whether the television frame has also
    /// ended.
    pub(super) fn start_next_frame(&mut self, core: &mut Core) -> bool {
        let snapshot = self.read_next_frame();
        let ends_picture = core.machine().time() >= RETRIGGER_TIME || self.is_finished;
        if ends_picture {
            core.end_recorded_frame();
        }
        self.interrupt_is_due = true;
        if let Some(mut snapshot) = snapshot {
            // Emulators differ in when they take a snapshot within a recording. If the snapshot's
            // PC and SP match the machine's, it was taken before this frame's interrupt, which is
            // still due. Otherwise it was taken after the interrupt.
            let ours = core.machine().cpu.registers();
            let theirs = &mut snapshot.registers;
            let is_at_our_halt = ours.halted && theirs.pc == ours.pc.wrapping_sub(1);
            self.interrupt_is_due =
                theirs.sp == ours.sp && (theirs.pc == ours.pc || is_at_our_halt);
            if self.interrupt_is_due {
                theirs.pc = ours.pc;
                theirs.halted = ours.halted;
                snapshot.time = core.machine().time();
            }
            core.restore(&snapshot);
        }
        let (machine, _) = core.hardware();
        if self.is_finished && self.interrupt_is_due {
            // Playback is over, so the ULA has to raise the recording's last interrupt.
            machine.restart_at_interrupt();
        }
        // The recording has an interrupt here. Forget any effect of the last instruction on it (an
        // EI or a prefix blocks it, and it corrupts the flags of LD A,I), unless the emulator that
        // made the recording had the same effect.
        let is_kept = match machine.cpu.latches().last_instruction {
            LastInstruction::Ordinary | LastInstruction::FlagsSet => true,
            LastInstruction::InterruptDeferred => {
                !self.is_finished && self.fetches_left <= SHORT_FRAME
            }
            LastInstruction::Iff2Read => self.rzx.has_ld_a_i_fault,
            LastInstruction::Prefix { .. } => false,
        };
        if !is_kept {
            machine.cpu.forget_last_instruction();
        }
        ends_picture
    }

    /// Reads up to the next frame that has any fetches, or else to the end of the recording.
    /// Returns the last snapshot that it passed, if any.
    fn read_next_frame(&mut self) -> Option<Snapshot> {
        let mut snapshot = None;
        while !self.is_finished {
            if let Some((fetches, reads)) = self.frames.next() {
                self.frame += 1;
                if let Some(reads) = reads {
                    self.input.bytes = reads.into();
                }
                self.fetches_left = fetches;
                self.input.taken = 0;
                if fetches > 0 {
                    break;
                }
                continue;
            }
            // Unpacking cannot fail, because every part was unpacked once when the file was read.
            match self.rzx.parts.get(self.next_part) {
                Some(Part::Snapshot(stored)) => snapshot = stored.unpack().ok(),
                Some(Part::Frames(stored)) => self.frames = stored.unpack().unwrap_or_default(),
                None => self.is_finished = true,
            }
            self.next_part += 1;
        }
        snapshot
    }
}
