//! The uPD765's Format command, which writes a whole track of empty sectors.
//!
//! The command gives the size and number of the sectors, the gap after each, and the byte to fill
//! them with. The chip starts at the index hole, and asks the CPU for each sector's ID when it comes
//! to write that ID. A program therefore has the time of a whole sector to work out the next one.

use super::codes::*;
use super::{Phase, Upd765};
use crate::disk::drive::{Drive, next_index};
use crate::disk::track::{FIRST_ID, Id, MAX_SECTORS, SECTOR_OVERHEAD, Sector, TRACK_LENGTH, Track};

/// The number of bytes that the CPU gives for each ID.
const ID_BYTES: usize = 4;

impl Upd765 {
    pub(super) fn start_format(&mut self, now: u64) {
        let [_, _, _, count, ..] = self.command;
        // No more than a track's worth of data is written, however many sectors were asked for.
        let count = TRACK_LENGTH.div_ceil(self.formatted_length()).min(count.into());
        self.enter(Phase::Writing, vec![0; ID_BYTES * count], next_index(now));
    }

    /// How far after the index hole the byte at `index` in the list of IDs is written.
    pub(super) fn place_of_id_byte(&self, index: usize) -> usize {
        let [_, _, _, _, gap, ..] = self.command;
        let pitch = SECTOR_OVERHEAD + self.formatted_length() + usize::from(gap);
        FIRST_ID + index / ID_BYTES * pitch + index % ID_BYTES
    }

    /// Writes the sectors whose IDs the CPU has given, and ends the command at the next index hole.
    pub(super) fn end_format(&mut self, drive: &mut Drive) {
        let [_, _, _, _, _, filler, ..] = self.command;
        let length = self.formatted_length();
        let sector = |&id: &[u8; ID_BYTES]| {
            let id = Id::from_bytes(id);
            let data = vec![filler; length.min(id.length()).min(TRACK_LENGTH)];
            // If the ID states another size, a read looks for the CRC in the wrong place.
            Sector { has_bad_data_crc: id.length() != length, ..Sector::new(id, &data) }
        };
        let given = self.moved.min(self.buffer.len());
        let ids = self.buffer[..given].as_chunks().0;
        drive.format(Track(ids.iter().take(MAX_SECTORS).map(sector).collect()));
        self.status[0] |= bit_if(self.status[1] != 0, ABNORMAL_END);
        self.finish(next_index(self.time_of_byte(given.saturating_sub(1))));
    }

    /// The number of data bytes that are written for each sector, whatever its ID says.
    fn formatted_length(&self) -> usize {
        let [_, _, size, ..] = self.command;
        Id { size, ..Id::default() }.length()
    }
}
