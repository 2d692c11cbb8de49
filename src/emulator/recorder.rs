//! Makes an RZX recording that any emulator can play.
//!
//! A player raises an interrupt at the end of each frame, so a frame ends only where one was
//! accepted, or could not have been. Whatever port reads cannot explain breaks the recording off.
//! It goes on from a snapshot taken with interrupts disabled, which all players treat alike.

use super::Emulator;
use crate::formats::rzx::Piece;
use crate::machine::{Machine, Snapshot};

/// Two frames more would be more than a frame of the file can count.
const MOST_FETCHES: u32 = 30_000;

#[derive(Default)]
pub struct Recorder {
    pieces: Vec<Piece>,
    pub(super) fetches: u32,
    pub(super) reads: Vec<u8>,
    has_snapshot: bool,
    /// The frame in which an interrupt was last offered.
    last_offer: Option<u64>,
}

impl Recorder {
    fn end_frame(&mut self) {
        let (fetches, reads) = (std::mem::take(&mut self.fetches), std::mem::take(&mut self.reads));
        if self.has_snapshot && fetches > 0 {
            self.pieces
                .push(Piece::Frame { fetches: fetches.try_into().unwrap_or(u16::MAX), reads });
        }
    }

    pub(super) fn break_off(&mut self) {
        self.end_frame();
        self.has_snapshot = false;
    }

    fn start_again(&mut self, machine: &Machine) {
        self.end_frame();
        if !std::mem::replace(&mut self.has_snapshot, true) {
            self.pieces
                .push(Piece::Snapshot(Box::new(Snapshot { deck: None, ..machine.snapshot() })));
        }
    }

    /// To be called whenever an interrupt has been offered.
    pub(super) fn follow(&mut self, machine: &Machine, was_accepted: bool) {
        let is_new_frame = self.last_offer.replace(machine.frame()) != Some(machine.frame());
        if was_accepted || is_new_frame && !machine.cpu.interrupts_are_enabled() {
            self.start_again(machine);
        } else if is_new_frame && self.fetches > MOST_FETCHES {
            self.break_off();
        }
    }
}

impl Emulator {
    pub fn start_recording(&mut self) {
        self.recorder = Some(Recorder::default());
    }

    /// What has been recorded since the last call.
    pub fn take_recorded(&mut self) -> Vec<Piece> {
        self.recorder
            .as_mut()
            .map(|recorder| std::mem::take(&mut recorder.pieces))
            .unwrap_or_default()
    }

    /// Returns the last of it.
    pub fn stop_recording(&mut self) -> Vec<Piece> {
        let Some(mut recorder) = self.recorder.take() else { return Vec::new() };
        recorder.start_again(self.machine());
        recorder.pieces
    }

    pub(super) fn break_off_recording(&mut self) {
        self.recorder.iter_mut().for_each(Recorder::break_off);
    }
}
