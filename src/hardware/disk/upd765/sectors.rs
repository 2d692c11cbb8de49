//! The uPD765's commands that look for sectors: the reads, the writes, the scans and Read ID.

use super::codes::*;
use super::{Phase, Upd765};
use crate::disk::drive::{Drive, TURN, next_index};
use crate::disk::track::{ID_TO_DATA, Sector, Track};

impl Upd765 {
    /// Carries out Read ID, whose result is the next good ID to pass the head.
    pub(super) fn read_id(&mut self, drive: &Drive, now: u64) {
        match drive.find(now, |sector| !sector.has_bad_id_crc) {
            Some((sector_index, time)) => {
                self.command[at::CYLINDER..=at::SIZE]
                    .copy_from_slice(&drive.track().0[sector_index].id.bytes());
                self.finish(time);
            }
            None if drive.track().0.is_empty() => self.fail(NO_MARK, next_index(now) + TURN),
            None => self.fail(NO_SECTOR | CRC_ERROR, next_index(now) + TURN),
        }
    }

    /// Looks for the next sector from `now` on, and gets ready to move its data.
    pub(super) fn start_sector(&mut self, drive: &mut Drive, now: u64) {
        let wanted = self.wanted_id();
        let operation = self.operation();
        let takes_any = operation == READ_TRACK;
        let Some((sector_index, id_end)) =
            drive.find(now, |sector| takes_any || sector.id == wanted)
        else {
            return self.miss_sector(drive.track(), now);
        };
        let sector = drive.track().0[sector_index].clone();
        let start = id_end + ID_TO_DATA as u64;
        let length = match wanted.size {
            0 if !self.is_scan() => wanted.length().min(self.command[at::SHORT_LENGTH].into()),
            _ => wanted.length(),
        };
        self.sector_index = sector_index;
        self.is_last = false;
        if sector.has_bad_id_crc && !takes_any {
            return self.fail(CRC_ERROR, id_end);
        } else if matches!(operation, WRITE | WRITE_DELETED) {
            return self.enter(Phase::Writing, vec![0; length], start);
        } else if sector.data.is_empty() {
            self.status[2] |= NO_DATA_MARK;
            return self.fail(NO_MARK, start);
        }
        let has_other_mark = !takes_any && sector.is_deleted != (operation == READ_DELETED);
        self.status[2] |= bit_if(has_other_mark, OTHER_MARK);
        if has_other_mark && self.command[0] & SKIPS_OTHER_MARK != 0 {
            return self.enter(Phase::Reading, Vec::new(), start);
        }
        let is_bad = sector.has_bad_data_crc || wanted.size != sector.id.size;
        self.status[1] |= bit_if(is_bad || sector.has_bad_id_crc, CRC_ERROR)
            | bit_if(sector.id != wanted, NO_SECTOR);
        self.status[2] |= bit_if(is_bad, DATA_CRC_ERROR);
        // An error does not stop Read Track.
        self.is_last = !takes_any && (is_bad || has_other_mark);
        if self.is_scan() {
            self.enter(Phase::Writing, vec![0; length], start);
        } else {
            self.enter(Phase::Reading, drive.read(sector_index, length), start);
        }
    }

    /// Gives up on a sector once the index hole has passed twice.
    fn miss_sector(&mut self, track: &Track, now: u64) {
        let wanted = self.wanted_id();
        for Sector { id, .. } in &track.0 {
            if id.cylinder != wanted.cylinder {
                self.status[2] |= WRONG_CYLINDER | bit_if(id.cylinder == u8::MAX, BAD_CYLINDER);
            }
        }
        self.fail(if track.0.is_empty() { NO_MARK } else { NO_SECTOR }, next_index(now) + TURN);
    }

    fn is_scan(&self) -> bool {
        matches!(self.operation(), SCAN_EQUAL | SCAN_LOW | SCAN_HIGH)
    }

    /// Compares the CPU's bytes with the sector's. A byte of 0xFF on either side matches anything.
    fn scan(&mut self, drive: &mut Drive) {
        use std::cmp::Ordering::*;
        let is_there = self.sector_index < drive.track().0.len();
        let on_disk =
            if is_there { drive.read(self.sector_index, self.buffer.len()) } else { Vec::new() };
        let pairs =
            on_disk.iter().zip(&self.buffer).filter(|&(&one, &other)| one.max(other) < u8::MAX);
        let order = pairs.map(|(on_disk, given)| on_disk.cmp(given)).find(|order| order.is_ne());
        let is_met = matches!(
            (self.operation(), order),
            (_, None) | (SCAN_LOW, Some(Less)) | (SCAN_HIGH, Some(Greater))
        );
        self.is_last |= is_met || self.command[at::NUMBER] >= self.command[at::LAST_NUMBER];
        self.status[2] |=
            bit_if(order.is_none(), SCAN_WAS_EQUAL) | bit_if(self.is_last && !is_met, SCAN_FAILED);
    }

    /// Finishes a sector whose data has been moved, and then starts the next sector or ends the
    /// command.
    pub(super) fn end_sector(&mut self, drive: &mut Drive, now: u64) {
        match self.operation() {
            FORMAT => return self.end_format(drive),
            operation @ (WRITE | WRITE_DELETED) => {
                self.buffer.resize(self.wanted_id().length(), 0);
                drive.write(self.sector_index, &self.buffer, operation == WRITE_DELETED);
            }
            _ if self.is_scan() && self.phase == Phase::Writing => self.scan(drive),
            _ => {}
        }
        if self.is_last {
            // The data sheet does not say how a read ends at a sector with the other kind of data
            // mark. As in Fuse, the end is abnormal only if more sectors were asked for.
            let is_cut_short =
                !self.is_scan() && self.command[at::NUMBER] != self.command[at::LAST_NUMBER];
            self.status[0] |= bit_if(self.status[1] != 0 || is_cut_short, ABNORMAL_END);
            return self.finish(now);
        }
        self.sectors_done = self.sectors_done.wrapping_add(1);
        let count = if self.operation() == READ_TRACK {
            self.sectors_done
        } else {
            self.command[at::NUMBER]
        };
        if count != self.command[at::LAST_NUMBER] {
            let step = if self.is_scan() { self.command[at::SHORT_LENGTH].clamp(1, 2) } else { 1 };
            self.command[at::NUMBER] = self.command[at::NUMBER].wrapping_add(step);
            return self.start_sector(drive, now);
        }
        let is_multi_track = self.command[0] & MULTI_TRACK != 0 && self.operation() != READ_TRACK;
        if is_multi_track && self.status[0] & SECOND_HEAD == 0 {
            self.command[at::NUMBER] = 1;
            self.command[at::HEAD] ^= 1;
            self.status[0] |= SECOND_HEAD;
            drive.select_side(1);
            return self.start_sector(drive, now);
        }
        // The result has the last sector's ID, as in Fuse and the MiSTer core. The data sheet gives
        // the next cylinder's first sector only for a command that terminal count has ended.
        self.fail(END_OF_CYLINDER, now);
    }
}
