//! The NEC uPD765A, the disk controller of the Spectrum +3.
//!
//! The CPU writes a command of up to nine bytes to the data register. It then moves each byte of
//! data as the disk brings it round, and finally reads a result of up to seven bytes. The main
//! status register says which of those three phases is under way, and whether a byte can move now.
//!
//! The +3 connects neither the chip's interrupt nor its "terminal count", the line that ends a
//! transfer in good order. So even a good read ends with the error "end of cylinder", after the
//! last sector that was asked for. Programs expect that error.

use super::drive::{Drive, TURN, milliseconds, next_index};
use super::saved_state::Numbers;
use super::track::{CRC_LENGTH, ID_TO_DATA, Id, MAX_SECTORS, Sector, TRACK_LENGTH, Track};

// The commands, which are in the low five bits of the first byte.
const COMMAND_BITS: u8 = 0x1F;
const READ_TRACK: u8 = 0x02;
const SPECIFY: u8 = 0x03;
const SENSE_DRIVE: u8 = 0x04;
const WRITE: u8 = 0x05;
const READ: u8 = 0x06;
const RECALIBRATE: u8 = 0x07;
const SENSE_INTERRUPT: u8 = 0x08;
const WRITE_DELETED: u8 = 0x09;
const READ_ID: u8 = 0x0A;
const READ_DELETED: u8 = 0x0C;
const FORMAT: u8 = 0x0D;
const SEEK: u8 = 0x0F;
const SCAN_EQUAL: u8 = 0x11;
const SCAN_LOW: u8 = 0x19;
const SCAN_HIGH: u8 = 0x1D;
// The options in the first byte.
const SKIPS_OTHER_MARK: u8 = 0x20;
const MULTI_TRACK: u8 = 0x80;
// The second byte of most commands, which is also the low bits of status 0 and status 3.
const UNIT_BITS: u8 = 0x03;
const SECOND_HEAD: u8 = 0x04;

/// The offsets of the bytes in a command that moves sectors.
mod at {
    pub const UNIT: usize = 1;
    pub const CYLINDER: usize = 2;
    pub const HEAD: usize = 3;
    pub const NUMBER: usize = 4;
    pub const SIZE: usize = 5;
    pub const LAST_NUMBER: usize = 6;
    /// The bytes to move from a sector of size 0. For a scan, the step from one number to the next.
    pub const SHORT_LENGTH: usize = 8;
}

// The main status register. Its low four bits are set for the units that are seeking.
const REQUEST: u8 = 0x80;
const TO_CPU: u8 = 0x40;
const EXECUTING: u8 = 0x20;
const BUSY: u8 = 0x10;
// Status 0.
const INVALID: u8 = 0x80;
const ABNORMAL_END: u8 = 0x40;
const SEEK_END: u8 = 0x20;
const EQUIPMENT_CHECK: u8 = 0x10;
const NOT_READY: u8 = 0x08;
// Status 1.
const END_OF_CYLINDER: u8 = 0x80;
const CRC_ERROR: u8 = 0x20;
const OVERRUN: u8 = 0x10;
const NO_SECTOR: u8 = 0x04;
const NOT_WRITABLE: u8 = 0x02;
const NO_MARK: u8 = 0x01;
// Status 2.
const OTHER_MARK: u8 = 0x40;
const DATA_CRC_ERROR: u8 = 0x20;
const WRONG_CYLINDER: u8 = 0x10;
const SCAN_WAS_EQUAL: u8 = 0x08;
const SCAN_FAILED: u8 = 0x04;
const BAD_CYLINDER: u8 = 0x02;
const NO_DATA_MARK: u8 = 0x01;
// Status 3, which is the drive's own signals.
const PROTECTED: u8 = 0x40;
const READY: u8 = 0x20;
const AT_CYLINDER_0: u8 = 0x10;
const TWO_SIDED: u8 = 0x08;

const MAX_RECALIBRATING_STEPS: u8 = 77;
/// The ticks within which the CPU must move a byte, or cause an overrun. A real chip allows just
/// under one; we allow for the rounding of T-states to ticks.
const OVERRUN_TICKS: u64 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Command,
    Reading,
    Writing,
    /// The result is in the buffer, but the disk has yet to turn to where the command ends.
    Ending,
    Result,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Upd765 {
    pub motor_is_on: bool,
    phase: Phase,
    /// The command. Its ID is moved on from one sector to the next.
    command: [u8; 9],
    status: [u8; 3],
    /// The bytes that are being moved in this phase, and how many have been.
    buffer: Vec<u8>,
    moved: usize,
    /// The time at which the buffer's first byte is due.
    start: u64,
    /// The index on the track of the sector that is being moved, and the count of sectors moved
    /// before it.
    sector_index: usize,
    sectors_done: u8,
    /// Whether the command has to end with this sector.
    is_last: bool,
    step_rate: u8,
    /// For each unit: the cylinder at which the chip believes it is, the status 0 of a seek that
    /// has not been reported, and the time at which that seek ends.
    cylinders: [u8; 4],
    seek_status: [u8; 4],
    seek_ends: [u64; 4],
}

fn command_length(first_byte: u8) -> usize {
    match first_byte & COMMAND_BITS {
        READ_TRACK | READ | READ_DELETED | WRITE | WRITE_DELETED => 9,
        SCAN_EQUAL | SCAN_LOW | SCAN_HIGH => 9,
        FORMAT => 6,
        SPECIFY | SEEK => 3,
        SENSE_DRIVE | RECALIBRATE | READ_ID => 2,
        _ => 1,
    }
}

fn bit_if(condition: bool, bit: u8) -> u8 {
    if condition { bit } else { 0 }
}

// The two registers.
impl Upd765 {
    pub fn main_status(&mut self, drive: &mut Drive, now: u64) -> u8 {
        self.catch_up(drive, now);
        let seeking = (0..4).map(|unit| bit_if(self.seek_status[unit] != 0, 1 << unit)).sum::<u8>();
        let request = bit_if(self.has_byte_due(now), REQUEST);
        seeking
            | match self.phase {
                Phase::Command => REQUEST | bit_if(self.moved > 0, BUSY),
                Phase::Reading => BUSY | EXECUTING | TO_CPU | request,
                Phase::Writing => BUSY | EXECUTING | request,
                Phase::Ending => BUSY | EXECUTING | TO_CPU,
                Phase::Result => BUSY | TO_CPU | REQUEST,
            }
    }

    /// Reads the data register. Returns `None` if the chip has no byte to give.
    pub fn read_data(&mut self, drive: &mut Drive, now: u64) -> Option<u8> {
        self.catch_up(drive, now);
        let may_read =
            self.phase == Phase::Result || self.phase == Phase::Reading && self.has_byte_due(now);
        let byte = if may_read { self.buffer.get(self.moved).copied() } else { None };
        self.moved += usize::from(byte.is_some());
        if self.phase == Phase::Result && self.moved >= self.buffer.len() {
            self.enter(Phase::Command, Vec::new(), now);
        }
        byte
    }

    pub fn write_data(&mut self, value: u8, drive: &mut Drive, now: u64) {
        self.catch_up(drive, now);
        if self.phase == Phase::Command {
            self.command[self.moved % self.command.len()] = value;
            self.moved += 1;
            if self.moved >= command_length(self.command[0]) {
                self.enter(Phase::Command, Vec::new(), now);
                self.execute(drive, now);
            }
        } else if self.phase == Phase::Writing && self.has_byte_due(now) {
            self.buffer[self.moved] = value;
            self.moved += 1;
        }
    }

    /// Whether a command is waiting on the disk.
    pub fn is_executing(&self) -> bool {
        matches!(self.phase, Phase::Reading | Phase::Writing | Phase::Ending)
    }

    /// Brings the chip up to date with the turning of the disk, as far as the time `now`.
    pub fn catch_up(&mut self, drive: &mut Drive, now: u64) {
        while matches!(self.phase, Phase::Reading | Phase::Writing) {
            let end = self.start + (self.buffer.len() + CRC_LENGTH) as u64;
            let is_late = self.moved < self.buffer.len()
                && now > self.start + self.moved as u64 + OVERRUN_TICKS;
            if is_late {
                self.status[1] |= OVERRUN;
                self.is_last = true;
            } else if self.moved < self.buffer.len() || now < end {
                break;
            }
            self.end_sector(drive, end);
        }
        if self.phase == Phase::Ending && now >= self.start {
            self.phase = Phase::Result;
        }
    }

    pub fn save_or_restore(&mut self, numbers: &mut Numbers) {
        use Phase::*;
        numbers.flag(&mut self.motor_is_on);
        numbers.choice(&mut self.phase, &[Command, Reading, Writing, Ending, Result]);
        numbers.bytes(self.command.iter_mut().chain(&mut self.status));
        numbers.list(&mut self.buffer);
        numbers.index(&mut self.moved);
        numbers.time(&mut self.start);
        numbers.index(&mut self.sector_index);
        numbers.flag(&mut self.is_last);
        numbers.bytes([&mut self.sectors_done, &mut self.step_rate]);
        numbers.bytes(self.cylinders.iter_mut().chain(&mut self.seek_status));
        self.seek_ends.iter_mut().for_each(|end| numbers.time(end));
    }

    fn has_byte_due(&self, now: u64) -> bool {
        self.moved < self.buffer.len() && now >= self.start + self.moved as u64
    }

    fn enter(&mut self, phase: Phase, buffer: Vec<u8>, start: u64) {
        self.phase = phase;
        self.buffer = buffer;
        self.moved = 0;
        self.start = start;
    }
}

// The commands.
impl Upd765 {
    fn operation(&self) -> u8 {
        self.command[0] & COMMAND_BITS
    }

    fn wanted_id(&self) -> Id {
        Id::from_bytes(std::array::from_fn(|offset| self.command[at::CYLINDER + offset]))
    }

    fn execute(&mut self, drive: &mut Drive, now: u64) {
        let unit_and_head = self.command[at::UNIT] & (UNIT_BITS | SECOND_HEAD);
        // The +3 wires up only the low bit of the unit, and has no second drive.
        let has_drive = unit_and_head & 1 == 0;
        let is_ready = has_drive && self.motor_is_on && drive.disk.is_some();
        self.status = [unit_and_head, 0, 0];
        self.sectors_done = 0;
        match self.operation() {
            SPECIFY => self.step_rate = self.command[1] >> 4,
            SENSE_DRIVE => {
                let signals = bit_if(drive.is_write_protected(), PROTECTED)
                    | bit_if(is_ready, READY)
                    | bit_if(drive.cylinder == 0, AT_CYLINDER_0)
                    | bit_if(drive.disk.as_ref().is_none_or(|disk| disk.sides() == 1), TWO_SIDED);
                self.enter(Phase::Result, vec![unit_and_head | bit_if(has_drive, signals)], now);
            }
            SENSE_INTERRUPT => self.report_seek(now),
            RECALIBRATE | SEEK => self.seek(drive, is_ready, now),
            _ if command_length(self.command[0]) == 1 => {
                self.enter(Phase::Result, vec![INVALID], now)
            }
            _ if !is_ready => {
                self.status[0] |= ABNORMAL_END | NOT_READY;
                self.finish(now);
            }
            WRITE | WRITE_DELETED | FORMAT if drive.is_write_protected() => {
                self.fail(NOT_WRITABLE, now)
            }
            operation => {
                drive.select_side((unit_and_head & SECOND_HEAD != 0).into());
                match operation {
                    READ_ID => self.read_id(drive, now),
                    FORMAT => self.start_format(now),
                    READ_TRACK => self.start_sector(drive, next_index(now)),
                    _ => self.start_sector(drive, now),
                }
            }
        }
    }

    fn seek(&mut self, drive: &mut Drive, is_ready: bool, now: u64) {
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

    fn report_seek(&mut self, now: u64) {
        let ended = (0..4).find(|&unit| self.seek_status[unit] != 0 && now >= self.seek_ends[unit]);
        let result = match ended {
            Some(unit) => vec![std::mem::take(&mut self.seek_status[unit]), self.cylinders[unit]],
            None => vec![INVALID],
        };
        self.enter(Phase::Result, result, now);
    }

    fn read_id(&mut self, drive: &Drive, now: u64) {
        match drive.find(now, |sector| !sector.has_bad_id_crc) {
            Some((sector_index, time)) => {
                self.command[at::CYLINDER..=at::SIZE]
                    .copy_from_slice(&drive.track().0[sector_index].id.bytes());
                self.finish(time);
            }
            None => self.fail(NO_MARK, next_index(now) + TURN),
        }
    }

    /// Asks the CPU for the four bytes of each sector's ID.
    fn start_format(&mut self, now: u64) {
        let [_, _, _, count, ..] = self.command;
        self.enter(Phase::Writing, vec![0; 4 * usize::from(count)], next_index(now));
    }

    fn end_format(&mut self, drive: &mut Drive) {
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

    /// Looks for the next sector from `now` on, and gets ready to move its data.
    fn start_sector(&mut self, drive: &mut Drive, now: u64) {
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
        self.status[1] |= bit_if(is_bad, CRC_ERROR) | bit_if(sector.id != wanted, NO_SECTOR);
        self.status[2] |= bit_if(is_bad, DATA_CRC_ERROR);
        // Read Track carries on whatever it meets.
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
            if id.number == wanted.number && id.cylinder != wanted.cylinder {
                self.status[2] |=
                    if id.cylinder == u8::MAX { BAD_CYLINDER } else { WRONG_CYLINDER };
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

    /// Deals with a sector whose data has been moved, and goes on to the next or ends the command.
    fn end_sector(&mut self, drive: &mut Drive, now: u64) {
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
            self.status[0] |= bit_if(self.status[1] != 0, ABNORMAL_END);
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
        self.command[at::NUMBER] = 1;
        self.command[at::HEAD] ^= u8::from(is_multi_track);
        if is_multi_track && self.status[0] & SECOND_HEAD == 0 {
            self.status[0] |= SECOND_HEAD;
            drive.select_side(1);
            return self.start_sector(drive, now);
        }
        self.command[at::CYLINDER] = self.command[at::CYLINDER].wrapping_add(1);
        self.fail(END_OF_CYLINDER, now);
    }

    fn fail(&mut self, reason: u8, time: u64) {
        self.status[0] |= ABNORMAL_END;
        self.status[1] |= reason;
        self.finish(time);
    }

    /// Ends the command, with its result ready at `time`: three bytes of status, and an ID.
    fn finish(&mut self, time: u64) {
        self.enter(Phase::Ending, [&self.status[..], &self.wanted_id().bytes()].concat(), time);
    }
}
