//! The NEC uPD765A, the disk controller of the Spectrum +3.
//!
//! The CPU writes a command of up to nine bytes to the data register. It then moves each byte of
//! data as the disk brings it round, and finally reads a result of up to seven bytes. The main
//! status register says which of those three phases is under way, and whether a byte can move now.
//!
//! The +3 connects neither the chip's interrupt nor its "terminal count", the line that ends a
//! transfer in good order. So even a good read ends with the error "end of cylinder", after the
//! last sector that was asked for. Programs expect that error.

mod codes;
mod formatting;
mod sectors;
mod seeking;

use codes::*;

use super::drive::{Drive, next_index};
use super::saved_state::Numbers;
use super::track::{CRC_LENGTH, Id};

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
    /// The bytes of the command. The sector ID among them advances from one sector to the next.
    command: [u8; 9],
    status: [u8; 3],
    /// The bytes that pass through the data register in this phase.
    buffer: Vec<u8>,
    /// How many bytes of the buffer, or of the command, the CPU has moved.
    moved: usize,
    /// The time at which the buffer's first byte is due, or the result is ready.
    start: u64,
    /// The index on the track of the sector that is being moved.
    sector_index: usize,
    /// How many sectors the command has finished.
    sectors_done: u8,
    /// Whether the command has to end with this sector.
    is_last: bool,
    step_rate: u8,
    /// For each of the four drives, the cylinder at which the chip believes the head to be.
    cylinders: [u8; 4],
    /// For each drive, the status 0 of a seek that has not been reported yet, or else zero.
    seek_status: [u8; 4],
    /// For each drive, the time at which its last seek ends.
    seek_ends: [u64; 4],
}

// The two registers.
impl Upd765 {
    pub fn main_status(&mut self, drives: &mut [Drive], now: u64) -> u8 {
        self.catch_up(drives, now);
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
    pub fn read_data(&mut self, drives: &mut [Drive], now: u64) -> Option<u8> {
        self.catch_up(drives, now);
        let may_read =
            self.phase == Phase::Result || self.phase == Phase::Reading && self.has_byte_due(now);
        let byte = if may_read { self.buffer.get(self.moved).copied() } else { None };
        self.moved += usize::from(byte.is_some());
        if self.phase == Phase::Result && self.moved >= self.buffer.len() {
            self.enter(Phase::Command, Vec::new(), now);
        }
        byte
    }

    pub fn write_data(&mut self, value: u8, drives: &mut [Drive], now: u64) {
        self.catch_up(drives, now);
        if self.phase == Phase::Command {
            self.command[self.moved % self.command.len()] = value;
            self.moved += 1;
            if self.moved >= command_length(self.command[0]) {
                self.enter(Phase::Command, Vec::new(), now);
                self.execute(drives, now);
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

    /// Whether the CPU has moved some of the data of the sector or track that is passing the head.
    pub fn is_moving_data(&self) -> bool {
        matches!(self.phase, Phase::Reading | Phase::Writing) && self.moved > 0
    }

    /// Brings the chip up to date with the turning of the disk, as far as the time `now`.
    pub fn catch_up(&mut self, drives: &mut [Drive], now: u64) {
        while matches!(self.phase, Phase::Reading | Phase::Writing) {
            let end = self.start + (self.buffer.len() + CRC_LENGTH) as u64;
            let is_late = self.moved < self.buffer.len()
                && now > self.time_of_byte(self.moved) + OVERRUN_TICKS;
            if is_late {
                self.status[1] |= OVERRUN;
                self.is_last = true;
            } else if self.moved < self.buffer.len() || now < end {
                break;
            }
            self.end_sector(self.chosen_drive(drives), end);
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
        self.moved < self.buffer.len() && now >= self.time_of_byte(self.moved)
    }

    /// The time at which the CPU is asked to move the buffer's byte at `index`.
    fn time_of_byte(&self, index: usize) -> u64 {
        let place = if self.operation() == FORMAT { self.place_of_id_byte(index) } else { index };
        self.start + place as u64
    }

    fn enter(&mut self, phase: Phase, buffer: Vec<u8>, start: u64) {
        self.phase = phase;
        self.buffer = buffer;
        self.moved = 0;
        self.start = start;
    }
}

// Starting and ending a command.
impl Upd765 {
    fn operation(&self) -> u8 {
        self.command[0] & COMMAND_BITS
    }

    /// The number of the drive that the command names. The +3 wires up only the low bit of the unit.
    fn drive_number(&self) -> usize {
        usize::from(self.command[at::UNIT] & 1)
    }

    /// The drive that the command names, or the first if that one is not connected.
    fn chosen_drive<'a>(&self, drives: &'a mut [Drive]) -> &'a mut Drive {
        &mut drives[self.drive_number() % drives.len()]
    }

    fn wanted_id(&self) -> Id {
        Id::from_bytes(std::array::from_fn(|offset| self.command[at::CYLINDER + offset]))
    }

    /// Starts the command whose last byte has just been written.
    fn execute(&mut self, drives: &mut [Drive], now: u64) {
        let unit_and_head = self.command[at::UNIT] & (UNIT_BITS | SECOND_HEAD);
        let has_drive = self.drive_number() < drives.len();
        let drive = self.chosen_drive(drives);
        let is_ready = has_drive && self.motor_is_on && drive.disk.is_some();
        self.status = [unit_and_head, 0, 0];
        self.sectors_done = 0;
        match self.operation() {
            SPECIFY => self.step_rate = self.command[1] >> 4,
            SENSE_DRIVE => {
                // An empty drive says that it is protected, and it is empty during a change of disk.
                let is_protected = drive.is_write_protected() || drive.change_frames_left > 0;
                let signals = bit_if(is_protected, PROTECTED)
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

    /// Ends the command abnormally at `time`, with the bits of `reason` set in status 1.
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
