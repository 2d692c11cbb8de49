//! The Western Digital WD1793, the Beta 128's disk controller. Russian machines have a copy of it.
//!
//! A command is one byte, and takes its track and sector from two more registers. While it runs,
//! the chip raises DRQ for each byte that the CPU must move through the data register. The disk
//! does not wait, so a byte that is not moved in time is lost. The chip raises INTRQ at the end.

use super::drive::{Drive, TURN, milliseconds, next_index};
use super::saved_state::Numbers;
use super::track::{CRC_LENGTH, DATA_MARK, DELETED_MARK, ID_LENGTH, ID_MARK, ID_TO_DATA};
use super::track::{Id, MAX_SECTORS, Sector, TRACK_LENGTH, Track};

// The commands, by their top four bits. The first four move the head.
const RESTORE: u8 = 0x00;
const SEEK: u8 = 0x10;
const STEP_IN: u8 = 0x40;
const STEP_OUT: u8 = 0x60;
const READ_SECTOR: u8 = 0x80;
const WRITE_SECTOR: u8 = 0xA0;
const READ_ADDRESS: u8 = 0xC0;
const FORCE_INTERRUPT: u8 = 0xD0;
const READ_TRACK: u8 = 0xE0;
const WRITE_TRACK: u8 = 0xF0;
// The options of the commands that move the head.
const STEP_RATE: u8 = 0x03;
const VERIFIES: u8 = 0x04;
const LOADS_HEAD: u8 = 0x08;
const UPDATES_TRACK: u8 = 0x10;
// The options of those that move data.
const WRITES_DELETED: u8 = 0x01;
const CHECKS_SIDE: u8 = 0x02;
const SETTLES: u8 = 0x04;
const SECOND_SIDE: u8 = 0x08;
const MULTIPLE: u8 = 0x10;
// The options of Force Interrupt.
const AT_EACH_INDEX: u8 = 0x04;
const AT_ONCE: u8 = 0x08;

// The status. Three bits mean one thing after the head has moved, and another after data has.
const NOT_READY: u8 = 0x80;
const PROTECTED: u8 = 0x40;
const HEAD_LOADED: u8 = 0x20;
const WAS_DELETED: u8 = 0x20;
const NOT_FOUND: u8 = 0x10;
const CRC_ERROR: u8 = 0x08;
const AT_TRACK_0: u8 = 0x04;
const LOST_DATA: u8 = 0x04;
const AT_INDEX: u8 = 0x02;
const DATA_REQUEST: u8 = 0x02;
const BUSY: u8 = 0x01;

/// In Write Track, these bytes stand for a sync byte and for a field's CRC.
const WRITE_SYNC: u8 = 0xF5;
const WRITE_CRC: u8 = 0xF7;

/// The time of one step at each step rate, for a chip with a 1 MHz clock.
const STEP_TIMES: [u64; 4] =
    [milliseconds(6), milliseconds(12), milliseconds(20), milliseconds(30)];
const SETTLING_TIME: u64 = milliseconds(30);
const SHORTEST_COMMAND: u64 = 4;
const SEARCH_TURNS: u64 = 5;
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
    wants_byte_moved: bool,
    has_interrupt: bool,
    /// The bytes of the field that is passing the head, and how many have passed.
    buffer: Vec<u8>,
    passed: usize,
    /// The time of the buffer's first byte, or of the command's end.
    start: u64,
    /// The index on the track of the sector that is being written.
    sector_index: usize,
    head_lifts_at: u64,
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

    /// The INTRQ line.
    pub fn has_interrupt(&self) -> bool {
        self.has_interrupt
    }

    /// The DRQ line. Write Sector raises it for its first byte only once the ID has been found.
    pub fn has_data_request(&self, now: u64) -> bool {
        self.wants_byte_moved
            && (self.operation() != WRITE_SECTOR || now + ID_TO_DATA as u64 >= self.start)
    }

    /// Reads the status register, which clears INTRQ. `lets_head_load` is the chip's HLT input.
    pub fn read_status(&mut self, drive: &Drive, lets_head_load: bool, now: u64) -> u8 {
        self.has_interrupt = false;
        let of_data = self.shows_data_status;
        let bits = [
            (NOT_READY, drive.disk.is_none()),
            (PROTECTED, !of_data && drive.disk.is_some() && drive.is_write_protected()),
            (HEAD_LOADED, !of_data && lets_head_load && now < self.head_lifts_at),
            (AT_TRACK_0, !of_data && drive.cylinder == 0),
            (AT_INDEX, !of_data && drive.is_at_index(now)),
            (DATA_REQUEST, of_data && self.has_data_request(now)),
            (BUSY, self.is_busy()),
        ];
        // A fault that the disk has yet to bring round does not show.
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

    /// The MR line: the chip stops, and takes the head back to the first track.
    pub fn reset(&mut self, drive: &mut Drive, now: u64) {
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

// The commands.
impl Wd1793 {
    /// A command that moves data, without its options.
    fn operation(&self) -> u8 {
        self.command & if self.command < READ_ADDRESS { 0xE0 } else { 0xF0 }
    }

    fn has_option(&self, option: u8) -> bool {
        self.command & option != 0
    }

    fn move_head(&mut self, drive: &mut Drive, now: u64) {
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

    fn start_transfer(&mut self, drive: &mut Drive, now: u64) {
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
                None => self.finish(NOT_FOUND, settled + SEARCH_TURNS * TURN),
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
            return self.finish(
                NOT_FOUND | if has_bad_id { CRC_ERROR } else { 0 },
                now + SEARCH_TURNS * TURN,
            );
        };
        let sector = &drive.track().0[sector_index];
        let start = id_end + ID_TO_DATA as u64;
        // The chip looks at only two bits of the size.
        let length = Id { size: sector.id.size & 3, ..sector.id }.length();
        self.sector_index = sector_index;
        if is_writing {
            return self.enter(Phase::Writing, vec![0; length], start);
        }
        self.faults = self.faults & !WAS_DELETED | if sector.is_deleted { WAS_DELETED } else { 0 };
        self.faults |=
            if sector.has_bad_data_crc || sector.reading(0).len() < length { CRC_ERROR } else { 0 };
        self.enter(Phase::Reading, drive.read(sector_index, length), start);
    }

    fn enter(&mut self, phase: Phase, buffer: Vec<u8>, start: u64) {
        self.phase = phase;
        self.buffer = buffer;
        self.passed = 0;
        self.start = start;
        self.wants_byte_moved = phase == Phase::Writing;
        self.head_lifts_at = start + IDLE_TURNS * TURN;
    }

    /// Moves one byte between the data register and the disk.
    fn pass_byte(&mut self) {
        let is_lost = self.wants_byte_moved;
        self.faults |= if is_lost { LOST_DATA } else { 0 };
        match self.phase {
            // Nothing is written unless the first byte comes in time.
            Phase::Writing if is_lost && self.passed == 0 => return self.finish(0, self.start),
            Phase::Writing => self.buffer[self.passed] = if is_lost { 0 } else { self.data },
            _ => self.data = self.buffer[self.passed],
        }
        self.passed += 1;
        self.wants_byte_moved = self.phase == Phase::Reading || self.passed < self.buffer.len();
    }

    fn end_field(&mut self, drive: &mut Drive, now: u64) {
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

    fn finish(&mut self, faults: u8, time: u64) {
        self.faults |= faults;
        self.enter(Phase::Ending, Vec::new(), time);
    }
}

/// Finds the sectors in the bytes that a program gave to Write Track.
fn formatted_track(mut bytes: &[u8]) -> Track {
    let mut sectors: Vec<Sector> = Vec::new();
    let is_mark = |pair: &[u8]| pair[0] == WRITE_SYNC && pair[1] != WRITE_SYNC;
    while let Some(at) = bytes.windows(2).position(is_mark) {
        let mark = bytes[at + 1];
        bytes = &bytes[at + 2..];
        match (mark, bytes, sectors.last_mut()) {
            (ID_MARK, &[cylinder, head, number, size, crc, ..], _) => {
                let id = Id { cylinder, head, number, size };
                sectors.push(Sector { id, has_bad_id_crc: crc != WRITE_CRC, ..Sector::default() });
            }
            (DATA_MARK | DELETED_MARK, _, Some(sector)) if sector.data.is_empty() => {
                let length = Id { size: sector.id.size & 3, ..sector.id }.length();
                sector.data = bytes[..length.min(bytes.len())].into();
                sector.is_deleted = mark == DELETED_MARK;
                sector.has_bad_data_crc = bytes.get(length) != Some(&WRITE_CRC);
            }
            _ => {}
        }
    }
    sectors.truncate(MAX_SECTORS);
    Track(sectors)
}
