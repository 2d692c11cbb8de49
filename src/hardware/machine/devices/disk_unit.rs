//! The disk drives, and the controller through which the model works them: the +3's, or the Beta 128.

use super::beta::Beta;
use super::disk_activity::DiskActivity;
use crate::disk::{Drive, DriveLetter, Drives, Numbers, TICKS_PER_SECOND, Upd765};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiskUnit {
    pub drives: Drives,
    pub upd765: Upd765,
    pub beta: Beta,
    /// The time at which this frame started, in T-states on the disk unit's own clock. A snapshot
    /// saves this value, so that the disk resumes at the same angle of rotation.
    frame_start: u64,
    activity: DiskActivity,
}

impl DiskUnit {
    /// Converts `now`, a T-state within the frame, to the time on the disk controllers' clock, which
    /// runs at `TICKS_PER_SECOND`.
    pub fn ticks(&self, now: u32, clock_hz: u32) -> u64 {
        let t_states = self.frame_start + u64::from(now);
        let clock_hz = u64::from(clock_hz);
        t_states / clock_hz * TICKS_PER_SECOND + t_states % clock_hz * TICKS_PER_SECOND / clock_hz
    }

    /// Whether a program is moving data to or from the disk, or has only paused in doing so.
    pub fn is_in_use(&self) -> bool {
        self.activity.is_in_use()
    }

    /// Marks the drive as in use for long enough to let TR-DOS start up.
    pub fn expect_use(&mut self) {
        self.activity.note_tr_dos_start();
    }

    pub fn set_motor(&mut self, is_on: bool) {
        if is_on && !self.upd765.motor_is_on && self.drives.disks().next().is_some() {
            self.activity.note_motor_start();
            self.finish_change_of_disk();
        }
        self.upd765.motor_is_on = is_on;
    }

    /// Takes note of any command that either controller is executing.
    pub fn note_use(&mut self) {
        if self.upd765.is_moving_data() || self.beta.controller.is_moving_data() {
            self.activity.note_data();
            self.finish_change_of_disk();
        } else if self.beta.controller.is_seeking() {
            self.activity.note_seek();
        } else if self.upd765.is_executing() || self.beta.controller.is_busy() {
            self.activity.note_search();
        }
    }

    /// Stops a change of disk from showing on the write-protect bit. A program that has started to
    /// use the new disk must not be told that it is protected.
    fn finish_change_of_disk(&mut self) {
        self.drives.fitted().iter_mut().for_each(|drive| drive.change_frames_left = 0);
    }

    /// Renumbers the frame's time so that `now` becomes `new_time`, with no time passing for the
    /// disk.
    pub fn restart_at(&mut self, now: u32, new_time: u32) {
        self.frame_start = (self.frame_start + u64::from(now)).saturating_sub(new_time.into());
    }

    pub fn end_frame(&mut self, now: u32, clock_hz: u32) {
        let ticks = self.ticks(now, clock_hz);
        if self.upd765.is_executing() {
            self.upd765.catch_up(self.drives.fitted(), ticks);
        } else if self.beta.controller.is_busy() {
            self.beta.catch_up(self.drives.fitted(), ticks);
        }
        if self.upd765.is_seeking(ticks) {
            self.activity.note_seek();
        }
        self.note_use();
        self.activity.end_frame();
        for drive in self.drives.fitted() {
            drive.change_frames_left = drive.change_frames_left.saturating_sub(1);
        }
    }

    /// Resets the controllers. The disks stay in the drives.
    pub fn reset(&mut self) {
        self.upd765 = Upd765::default();
        self.beta = Beta::default();
        self.activity = DiskActivity::default();
        self.finish_change_of_disk();
    }

    /// Saves or restores all of the unit's state, except for the disks and drive B.
    pub fn save_or_restore(&mut self, numbers: &mut Numbers) {
        let Drive { cylinder, side, weak_reads, change_frames_left, .. } =
            &mut self.drives[DriveLetter::A];
        numbers.bytes([cylinder, side, weak_reads, &mut self.activity.frames_left]);
        numbers.time(&mut self.frame_start);
        self.upd765.save_or_restore(numbers);
        self.beta.save_or_restore(numbers);
        // Older snapshots end here, so the fields below must be right when they are zero.
        numbers.bytes([&mut self.activity.frames_added, change_frames_left]);
    }
}
