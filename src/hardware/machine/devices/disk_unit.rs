//! The disk drive, and the controller through which the model works it: the +3's, or the Beta 128.

use super::beta::Beta;
use crate::disk::{Drive, Numbers, TICKS_PER_SECOND, Upd765};

/// How many frames the drive still counts as in use after a disk command (`AFTER_COMMAND`), and after
/// a program has only started the motor (`AFTER_MOTOR_START`). The longer time covers the wait for
/// the disk to come up to speed.
const AFTER_COMMAND: u8 = 25;
const AFTER_MOTOR_START: u8 = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiskUnit {
    pub drive: Drive,
    pub upd765: Upd765,
    pub beta: Beta,
    /// The time at which this frame started, in T-states on the disk unit's own clock. A snapshot
    /// saves this value, so that the disk resumes at the same angle of rotation.
    frame_start: u64,
    frames_in_use: u8,
}

impl DiskUnit {
    /// Converts `now`, a T-state within the frame, to the time on the disk controllers' clock, which
    /// runs at `TICKS_PER_SECOND`.
    pub fn ticks(&self, now: u32, clock_hz: u32) -> u64 {
        let t_states = self.frame_start + u64::from(now);
        let clock_hz = u64::from(clock_hz);
        t_states / clock_hz * TICKS_PER_SECOND + t_states % clock_hz * TICKS_PER_SECOND / clock_hz
    }

    /// Whether a program is using the drive, or has only paused between two commands.
    pub fn is_in_use(&self) -> bool {
        self.frames_in_use > 0
    }

    /// Marks the drive as in use for long enough to let its motor come up to speed.
    pub fn expect_use(&mut self) {
        self.frames_in_use = AFTER_MOTOR_START;
    }

    pub fn set_motor(&mut self, is_on: bool) {
        if is_on && !self.upd765.motor_is_on && self.drive.disk.is_some() {
            self.expect_use();
        }
        self.upd765.motor_is_on = is_on;
    }

    /// Marks the drive as in use if either controller is executing a command.
    pub fn note_use(&mut self) {
        if self.upd765.is_executing() || self.beta.controller.is_busy() {
            self.frames_in_use = AFTER_COMMAND;
        }
    }

    /// Renumbers the frame's time so that `now` becomes `new_time`, with no time passing for the
    /// disk.
    pub fn restart_at(&mut self, now: u32, new_time: u32) {
        self.frame_start = (self.frame_start + u64::from(now)).saturating_sub(new_time.into());
    }

    pub fn end_frame(&mut self, now: u32, clock_hz: u32) {
        self.frames_in_use = self.frames_in_use.saturating_sub(1);
        let ticks = self.ticks(now, clock_hz);
        if self.upd765.is_executing() {
            self.upd765.catch_up(&mut self.drive, ticks);
        } else if self.beta.controller.is_busy() {
            self.beta.catch_up(&mut self.drive, ticks);
        }
        self.note_use();
    }

    /// Resets the controllers. The disk stays in the drive.
    pub fn reset(&mut self) {
        self.upd765 = Upd765::default();
        self.beta = Beta::default();
        self.frames_in_use = 0;
    }

    /// Saves or restores all of the unit's state, except for the disk itself.
    pub fn save_or_restore(&mut self, numbers: &mut Numbers) {
        let Drive { cylinder, side, weak_reads, .. } = &mut self.drive;
        numbers.bytes([cylinder, side, weak_reads, &mut self.frames_in_use]);
        numbers.time(&mut self.frame_start);
        self.upd765.save_or_restore(numbers);
        self.beta.save_or_restore(numbers);
    }
}
