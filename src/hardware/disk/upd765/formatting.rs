//! The uPD765's Format command, which writes a whole track of empty sectors.

use super::codes::*;
use super::{Phase, Upd765};
use crate::disk::drive::{Drive, TURN, next_index};
use crate::disk::track::{Id, MAX_SECTORS, Sector, TRACK_LENGTH, Track};

impl Upd765 {
    /// Asks the CPU for the four bytes of each sector's ID.
    pub(super) fn start_format(&mut self, now: u64) {
        let [_, _, _, count, ..] = self.command;
        self.enter(Phase::Writing, vec![0; 4 * usize::from(count)], next_index(now));
    }

    pub(super) fn end_format(&mut self, drive: &mut Drive) {
        let [_, _, size, _, _, filler, ..] = self.command;
        let length = Id { size, ..Id::default() }.length();
        let data = vec![filler; length.min(TRACK_LENGTH)];
        let ids = self.buffer[..self.moved.min(self.buffer.len())].as_chunks().0;
        // Writing stops at the index hole, however many sectors were asked for.
        let fitting = ids.iter().take(TRACK_LENGTH.div_ceil(length).min(MAX_SECTORS));
        drive.format(Track(fitting.map(|&id| Sector::new(Id::from_bytes(id), &data)).collect()));
        self.status[0] |= bit_if(self.status[1] != 0, ABNORMAL_END);
        self.finish(self.start + TURN);
    }
}
