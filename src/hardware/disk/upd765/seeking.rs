//! The uPD765's commands that move the head: Seek and Recalibrate.
//!
//! Neither command has a result. The CPU learns that one has ended by asking with Sense Interrupt.

use super::codes::*;
use super::{Phase, Upd765};
use crate::disk::drive::{Drive, milliseconds};

const MAX_RECALIBRATING_STEPS: u8 = 77;

impl Upd765 {
    /// Whether any drive's head is still on its way to a cylinder.
    pub fn is_seeking(&self, now: u64) -> bool {
        self.seek_ends.iter().any(|&end| now < end)
    }

    /// Starts Seek or Recalibrate. The head moves at once, and only the report of its arrival waits.
    pub(super) fn seek(&mut self, drive: &mut Drive, is_ready: bool, now: u64) {
        let unit = usize::from(self.command[at::UNIT] & UNIT_BITS);
        let mut status = self.status[0] | SEEK_END;
        let (target, steps) = match self.operation() {
            _ if !is_ready => (self.cylinders[unit], 0),
            SEEK => (
                self.command[at::CYLINDER],
                i32::from(self.command[at::CYLINDER]) - i32::from(self.cylinders[unit]),
            ),
            _ => (0, -i32::from(drive.cylinder.min(MAX_RECALIBRATING_STEPS))),
        };
        drive.step(steps);
        if !is_ready {
            status |= ABNORMAL_END | NOT_READY;
        } else if self.operation() == RECALIBRATE && drive.cylinder > 0 {
            status |= ABNORMAL_END | EQUIPMENT_CHECK;
        }
        let step_time = milliseconds(2 * (16 - u64::from(self.step_rate % 16)));
        self.seek_ends[unit] = now + u64::from(steps.unsigned_abs()) * step_time;
        self.cylinders[unit] = target;
        self.seek_status[unit] = status;
    }

    /// Carries out Sense Interrupt, which reports one seek that has ended, or else is invalid.
    pub(super) fn report_seek(&mut self, now: u64) {
        let ended = (0..4).find(|&unit| self.seek_status[unit] != 0 && now >= self.seek_ends[unit]);
        let result = match ended {
            Some(unit) => vec![std::mem::take(&mut self.seek_status[unit]), self.cylinders[unit]],
            None => vec![INVALID],
        };
        self.enter(Phase::Result, result, now);
    }
}
