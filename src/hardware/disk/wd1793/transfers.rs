//! The WD1793's commands that move data, which the data sheet calls types II and III.

use super::codes::*;
use super::formatting::{WRITE_CRC, formatted_track, partly_formatted_track};
use super::{Phase, SETTLING_TIME, SHORTEST_COMMAND, Wd1793, end_of_search};
use crate::disk::drive::{Drive, next_index};
use crate::disk::track::{ID_LENGTH, ID_TO_DATA, Sector, TRACK_LENGTH};

impl Wd1793 {
    pub(super) fn start_transfer(&mut self, drive: &mut Drive, now: u64) {
        let settled = now + if self.has_option(SETTLES) { SETTLING_TIME } else { 0 };
        match self.operation() {
            _ if drive.disk.is_none() => self.finish(0, now + SHORTEST_COMMAND),
            WRITE_SECTOR | WRITE_TRACK if drive.is_write_protected() => {
                self.finish(PROTECTED, settled + SHORTEST_COMMAND)
            }
            READ_TRACK => {
                self.enter(Phase::Reading, drive.track().raw_bytes(), next_index(settled))
            }
            WRITE_TRACK => self.enter(
                Phase::Writing,
                vec![0; TRACK_LENGTH],
                next_index(settled + ID_TO_DATA as u64),
            ),
            READ_ADDRESS => match drive.find(settled, |_| true) {
                Some((sector_index, end)) => {
                    let sector = &drive.track().0[sector_index];
                    self.faults |= if sector.has_bad_id_crc { CRC_ERROR } else { 0 };
                    self.enter(Phase::Reading, sector.id_field(), end + 1 - ID_LENGTH as u64);
                }
                None => self.finish(NOT_FOUND, end_of_search(settled)),
            },
            _ => self.start_sector(drive, settled),
        }
    }

    fn start_sector(&mut self, drive: &mut Drive, now: u64) {
        let is_writing = self.operation() == WRITE_SECTOR;
        let has_id = |sector: &Sector| {
            (sector.id.cylinder, sector.id.number) == (self.track, self.sector)
                && (!self.has_option(CHECKS_SIDE)
                    || (sector.id.head & 1 != 0) == self.has_option(SECOND_SIDE))
        };
        let is_usable =
            |sector: &Sector| !sector.has_bad_id_crc && (is_writing || !sector.data.is_empty());
        let Some((sector_index, id_end)) =
            drive.find(now, |sector| has_id(sector) && is_usable(sector))
        else {
            let has_bad_id =
                drive.track().0.iter().any(|sector| has_id(sector) && sector.has_bad_id_crc);
            return self
                .finish(NOT_FOUND | if has_bad_id { CRC_ERROR } else { 0 }, end_of_search(now));
        };
        let sector = &drive.track().0[sector_index];
        let start = id_end + ID_TO_DATA as u64;
        let length = sector.id.length_for_wd1793();
        self.sector_index = sector_index;
        if is_writing {
            return self.enter(Phase::Writing, vec![0; length], start);
        }
        self.faults = self.faults & !WAS_DELETED | if sector.is_deleted { WAS_DELETED } else { 0 };
        self.faults |=
            if sector.has_bad_data_crc || sector.reading(0).len() < length { CRC_ERROR } else { 0 };
        self.enter(Phase::Reading, drive.read(sector_index, length), start);
    }

    /// Moves one byte between the data register and the disk.
    pub(super) fn pass_byte(&mut self) {
        let is_lost = self.wants_byte_moved;
        self.faults |= if is_lost { LOST_DATA } else { 0 };
        match self.phase {
            // Nothing is written unless the first byte comes in time.
            Phase::Writing if is_lost && self.passed == 0 => return self.finish(0, self.start),
            Phase::Writing => self.buffer[self.passed] = if is_lost { 0 } else { self.data },
            _ => self.data = self.buffer[self.passed],
        }
        if self.operation() == WRITE_TRACK && self.buffer[self.passed] == WRITE_CRC {
            // This byte writes two, so the next is due later, and the track has room for one fewer.
            self.start += 1;
            self.buffer.truncate((self.buffer.len() - 1).max(self.passed + 1));
        }
        self.passed += 1;
        self.wants_byte_moved = self.phase == Phase::Reading || self.passed < self.buffer.len();
    }

    /// Leaves on the disk what has been written so far, if a write is being stopped part of the way.
    pub(super) fn break_off_write(&mut self, drive: &mut Drive) {
        let written = &self.buffer[..self.passed.min(self.buffer.len())];
        if self.phase != Phase::Writing || written.is_empty() {
            return;
        }
        let is_deleted = self.has_option(WRITES_DELETED);
        if self.operation() == WRITE_TRACK {
            drive.format(partly_formatted_track(written, drive.track()));
        } else if written.len() == self.buffer.len() {
            drive.write(self.sector_index, written, is_deleted);
        } else {
            drive.write_start(self.sector_index, written, is_deleted);
        }
    }

    /// Finishes the sector, ID or track that has passed the head, and then starts the next sector or
    /// ends the command.
    pub(super) fn end_field(&mut self, drive: &mut Drive, now: u64) {
        match self.operation() {
            WRITE_SECTOR => {
                drive.write(self.sector_index, &self.buffer, self.has_option(WRITES_DELETED))
            }
            WRITE_TRACK => drive.format(formatted_track(&self.buffer)),
            READ_ADDRESS => self.sector = self.buffer.first().copied().unwrap_or(0),
            _ => {}
        }
        let has_next_sector = self.command < READ_ADDRESS
            && self.has_option(MULTIPLE)
            && self.faults & CRC_ERROR == 0;
        if has_next_sector {
            self.sector = self.sector.wrapping_add(1);
            self.start_sector(drive, now);
        } else {
            self.finish(0, now);
        }
    }
}
