//! The WD1793's commands that move the head, which the data sheet calls type I.

use super::codes::*;
use super::{SEARCH_TURNS, SETTLING_TIME, SHORTEST_COMMAND, Wd1793};
use crate::disk::drive::{Drive, TURN, milliseconds};
use crate::disk::track::Sector;

/// The time of one step at each step rate, for a chip with a 1 MHz clock.
const STEP_TIMES: [u64; 4] =
    [milliseconds(6), milliseconds(12), milliseconds(20), milliseconds(30)];

impl Wd1793 {
    pub(super) fn move_head(&mut self, drive: &mut Drive, now: u64) {
        let steps = match self.command & 0xF0 {
            RESTORE => {
                self.track = 0;
                self.data = 0;
                -i32::from(drive.cylinder)
            }
            SEEK => i32::from(self.data) - i32::from(std::mem::replace(&mut self.track, self.data)),
            kind => {
                let step = match kind & !UPDATES_TRACK {
                    STEP_IN => 1,
                    STEP_OUT => -1,
                    _ if self.steps_out => -1,
                    _ => 1,
                };
                if self.has_option(UPDATES_TRACK) {
                    self.track = self.track.wrapping_add_signed(step);
                }
                step.into()
            }
        };
        self.steps_out = steps < 0 || steps == 0 && self.steps_out;
        drive.step(steps);
        if steps < 0 && drive.cylinder == 0 {
            self.track = 0;
        }
        let step_time = STEP_TIMES[usize::from(self.command & STEP_RATE)];
        let arrival = now + SHORTEST_COMMAND + u64::from(steps.unsigned_abs()) * step_time;
        let is_here = |sector: &Sector| sector.id.cylinder == self.track && !sector.has_bad_id_crc;
        match self.has_option(VERIFIES).then(|| drive.find(arrival + SETTLING_TIME, is_here)) {
            None => self.finish(0, arrival),
            Some(Some((_, time))) => self.finish(0, time),
            Some(None) => self.finish(NOT_FOUND, arrival + SEARCH_TURNS * TURN),
        }
        if !self.has_option(LOADS_HEAD | VERIFIES) {
            self.head_lifts_at = now;
        }
    }
}
