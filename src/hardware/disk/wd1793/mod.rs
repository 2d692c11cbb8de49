//! The Western Digital WD1793, the Beta 128's disk controller. Russian machines have a copy of it.
//!
//! A command is one byte, and takes its track and sector from two more registers. While it runs,
//! the chip raises DRQ for each byte that the CPU must move through the data register. The disk
//! does not wait, so a byte that is not moved in time is lost. The chip raises INTRQ at the end.

mod codes;
mod formatting;
mod seeking;
mod transfers;

use codes::*;

use super::drive::{Drive, TURN, milliseconds, next_index};
use super::saved_state::Numbers;
use super::track::{CRC_LENGTH, ID_TO_DATA};

/// The wait for the head to stop shaking, in the commands that ask for one.
const SETTLING_TIME: u64 = milliseconds(30);
/// The ticks for which the chip is busy with a command that has nothing to do. This is a guess.
const SHORTEST_COMMAND: u64 = 4;
/// The number of idle turns after which the head lifts, and the Beta stops the motor.
const IDLE_TURNS: u64 = 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Idle,
    Reading,
    Writing,
    /// The command has nothing left to do but wait for its end.
    Ending,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wd1793 {
    pub track: u8,
    pub sector: u8,
    data: u8,
    command: u8,
    /// The faults that the command has met. The rest of the status is worked out when it is read.
    faults: u8,
    phase: Phase,
    /// Whether the last command moved data. If it did not, the status shows the drive's signals.
    shows_data_status: bool,
    steps_out: bool,
    /// Whether the data register is waiting for the CPU to read it or to fill it.
    wants_byte_moved: bool,
    has_interrupt: bool,
    /// The bytes of the sector, ID or track that is being read or written.
    buffer: Vec<u8>,
    /// How many bytes of the buffer have passed the head.
    passed: usize,
    /// The time of the buffer's first byte, or of the command's end.
    start: u64,
    /// The index on the track of the sector that is being written.
    sector_index: usize,
    head_lifts_at: u64,
}

/// The time at which the chip gives up a search for an ID that started at `now`. That is the fifth
/// index pulse.
fn end_of_search(now: u64) -> u64 {
    next_index(now) + 4 * TURN
}

// The registers and the two signals.
impl Wd1793 {
    /// Brings the chip up to date with the turning of the disk, as far as the time `now`. Call it
    /// before any other method.
    pub fn catch_up(&mut self, drive: &mut Drive, now: u64) {
        while matches!(self.phase, Phase::Reading | Phase::Writing) {
            let end = self.start + (self.buffer.len() + CRC_LENGTH) as u64;
            if self.passed < self.buffer.len() && now >= self.start + self.passed as u64 {
                self.pass_byte();
            } else if now >= end {
                self.end_field(drive, end);
            } else {
                break;
            }
        }
        let awaits_index = self.command & !AT_ONCE & !STEP_RATE == FORCE_INTERRUPT | AT_EACH_INDEX;
        if self.phase == Phase::Ending && now >= self.start {
            self.phase = Phase::Idle;
            self.has_interrupt = true;
            self.wants_byte_moved = false;
        } else if awaits_index && drive.disk.is_some() && now >= self.start {
            self.has_interrupt = true;
            self.start = next_index(now);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.phase != Phase::Idle
    }

    /// Whether the chip is busy with a command that moves the head.
    pub fn is_seeking(&self) -> bool {
        self.is_busy() && !self.shows_data_status
    }

    /// Whether the CPU has just moved a byte of a sector or a track. The bytes of an ID do not count.
    pub fn is_moving_data(&self) -> bool {
        matches!(self.phase, Phase::Reading | Phase::Writing)
            && self.operation() != READ_ADDRESS
            && self.passed > 0
            && !self.wants_byte_moved
    }

    /// Whether the INTRQ line is raised.
    pub fn has_interrupt(&self) -> bool {
        self.has_interrupt
    }

    /// Whether the DRQ line is raised. Write Sector asks for its first byte only once it has found
    /// the sector's ID.
    pub fn has_data_request(&self, now: u64) -> bool {
        self.wants_byte_moved
            && (self.operation() != WRITE_SECTOR || now + ID_TO_DATA as u64 >= self.start)
    }

    /// Reads the status register, which clears INTRQ unless Force Interrupt is holding that line
    /// up. `lets_head_load` is the chip's HLT input.
    pub fn read_status(&mut self, drive: &Drive, lets_head_load: bool, now: u64) -> u8 {
        self.has_interrupt &= self.command & 0xF0 == FORCE_INTERRUPT && self.has_option(AT_ONCE);
        let of_data = self.shows_data_status;
        let bits = [
            (NOT_READY, drive.disk.is_none()),
            (PROTECTED, !of_data && drive.is_sensor_covered()),
            (HEAD_LOADED, !of_data && lets_head_load && now < self.head_lifts_at),
            (AT_TRACK_0, !of_data && drive.cylinder == 0),
            (AT_INDEX, !of_data && drive.is_at_index(now)),
            (DATA_REQUEST, of_data && self.has_data_request(now)),
            (BUSY, self.is_busy()),
        ];
        // Faults other than lost data are worked out in advance, so they are hidden until the end.
        let faults = if self.is_busy() { self.faults & LOST_DATA } else { self.faults };
        bits.into_iter().filter(|&(_, is_set)| is_set).fold(faults, |status, (bit, _)| status | bit)
    }

    pub fn data(&self) -> u8 {
        self.data
    }

    pub fn read_data(&mut self) -> u8 {
        self.wants_byte_moved &= self.phase == Phase::Writing;
        self.data
    }

    pub fn write_data(&mut self, value: u8, now: u64) {
        self.wants_byte_moved &= self.phase != Phase::Writing || !self.has_data_request(now);
        self.data = value;
    }

    /// Starts a command. Any command but Force Interrupt is ignored while another runs.
    pub fn write_command(&mut self, command: u8, drive: &mut Drive, now: u64) {
        if command & 0xF0 == FORCE_INTERRUPT {
            self.break_off_write(drive);
            if !self.is_busy() {
                self.shows_data_status = false;
                self.faults = 0;
            }
            self.faults &= LOST_DATA;
            self.command = command;
            self.phase = Phase::Idle;
            self.start = next_index(now);
            self.has_interrupt = command & AT_ONCE != 0;
            self.wants_byte_moved = false;
        } else if !self.is_busy() {
            self.command = command;
            self.faults = 0;
            self.has_interrupt = false;
            self.shows_data_status = command >= READ_SECTOR;
            if self.shows_data_status {
                self.start_transfer(drive, now);
            } else {
                self.move_head(drive, now);
            }
        }
    }

    /// Resets the chip, as its MR line does. The chip stops, and moves the head to the first track.
    pub fn reset(&mut self, drive: &mut Drive, now: u64) {
        self.break_off_write(drive);
        *self = Self { sector: 1, ..Self::default() };
        self.write_command(RESTORE | STEP_RATE, drive, now);
    }

    pub fn save_or_restore(&mut self, numbers: &mut Numbers) {
        numbers.bytes([
            &mut self.track,
            &mut self.sector,
            &mut self.data,
            &mut self.command,
            &mut self.faults,
        ]);
        numbers
            .choice(&mut self.phase, &[Phase::Idle, Phase::Reading, Phase::Writing, Phase::Ending]);
        numbers.flag(&mut self.shows_data_status);
        numbers.flag(&mut self.steps_out);
        numbers.flag(&mut self.wants_byte_moved);
        numbers.flag(&mut self.has_interrupt);
        numbers.list(&mut self.buffer);
        numbers.index(&mut self.passed);
        numbers.time(&mut self.start);
        numbers.index(&mut self.sector_index);
        numbers.time(&mut self.head_lifts_at);
    }
}

// What all the commands share.
impl Wd1793 {
    /// The current command without its option bits. Only the commands that move data need this.
    fn operation(&self) -> u8 {
        self.command & if self.command < READ_ADDRESS { 0xE0 } else { 0xF0 }
    }

    fn has_option(&self, option: u8) -> bool {
        self.command & option != 0
    }

    fn enter(&mut self, phase: Phase, buffer: Vec<u8>, start: u64) {
        self.phase = phase;
        self.buffer = buffer;
        self.passed = 0;
        self.start = start;
        self.wants_byte_moved = phase == Phase::Writing;
        self.head_lifts_at = start + IDLE_TURNS * TURN;
    }

    fn finish(&mut self, faults: u8, time: u64) {
        self.faults |= faults;
        self.enter(Phase::Ending, Vec::new(), time);
    }
}
