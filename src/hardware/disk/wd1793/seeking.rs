//! The WD1793's commands that move the head, which the data sheet calls type I.

use super::codes::*;
use super::{SETTLING_TIME, SHORTEST_COMMAND, Wd1793, end_of_search};
use crate::disk::drive::{Drive, milliseconds};
use crate::disk::track::Sector;

/// The time of one step at each step rate, for a chip with a 1 MHz clock.
const STEP_TIMES: [u64; 4] =
    [milliseconds(6), milliseconds(12), milliseconds(20), milliseconds(30)];

impl Wd1793 {
    /// Starts a command that moves the head. The head and the track register change at once, and
    /// only the end of the command waits for the steps.
    pub(super) fn move_head(&mut self, drive: &mut Drive, now: u64) {
        let mut steps = self.plan_steps();
        // The chip stops, and clears the track register, when it is about to step out from track 0.
        if -steps > i32::from(drive.cylinder) {
            steps = -i32::from(drive.cylinder);
            self.track = 0;
        }
        drive.step(steps);
        let step_time = STEP_TIMES[usize::from(self.command & STEP_RATE)];
        let arrival = now + SHORTEST_COMMAND + u64::from(steps.unsigned_abs()) * step_time;
        if self.has_option(VERIFIES) {
            self.verify_track(drive, arrival + SETTLING_TIME);
        } else {
            self.finish(0, arrival);
        }
        if !self.has_option(LOADS_HEAD | VERIFIES) {
            self.head_lifts_at = now;
        }
    }

    /// Sets the direction and the track register as the command says. Returns the number of steps
    /// towards the centre of the disk, which is negative for steps away from it.
    fn plan_steps(&mut self) -> i32 {
        let kind = self.command & 0xF0;
        if kind == RESTORE {
            // Restore is a Seek from track 255 to track 0.
            self.track = u8::MAX;
            self.data = 0;
        }
        if kind == RESTORE || kind == SEEK {
            let steps = i32::from(self.data) - i32::from(self.track);
            self.track = self.data;
            if steps != 0 {
                self.steps_out = steps < 0;
            }
            return steps;
        }
        match kind & !UPDATES_TRACK {
            STEP_IN => self.steps_out = false,
            STEP_OUT => self.steps_out = true,
            _ => {}
        }
        let step = if self.steps_out { -1 } else { 1 };
        if self.has_option(UPDATES_TRACK) {
            self.track = self.track.wrapping_add_signed(step);
        }
        step.into()
    }

    /// Ends the command at the first good ID after `now` that agrees with the track register.
    fn verify_track(&mut self, drive: &Drive, now: u64) {
        let track = self.track;
        let agrees = |sector: &Sector| sector.id.cylinder == track;
        match drive.find(now, |sector| agrees(sector) && !sector.has_bad_id_crc) {
            Some((_, time)) => self.finish(0, time),
            None if drive.track().0.iter().any(agrees) => {
                self.finish(NOT_FOUND | CRC_ERROR, end_of_search(now))
            }
            None => self.finish(NOT_FOUND, end_of_search(now)),
        }
    }
}
