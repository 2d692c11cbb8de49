//! A disk drive: a head that steps from one cylinder to the next, over a disk that turns five times
//! a second. A hole in the disk gives an index pulse at the start of each turn.

use super::image::{Disk, MAX_CYLINDERS, System};
use super::track::{ID_LENGTH, ID_TO_DATA, Sector, TRACK_LENGTH, Track};

pub const TICKS_PER_SECOND: u64 = 5 * TURN;
/// The ticks in one turn of the disk.
pub const TURN: u64 = TRACK_LENGTH as u64;
const INDEX_PULSE: u64 = milliseconds(4);

/// How many frames each of the three stages of a change of disk lasts: the old disk slides out, the
/// drive is empty, and the new disk slides in. This is a guess at a quick hand.
const CHANGE_STAGE: u8 = 20;

/// The number of the sector, on the first cylinder, that Speedlock expects to read differently
/// each time.
const SPEEDLOCK_SECTOR: u8 = 2;
/// The bytes of Speedlock's weak sector that vary, if its first half is one byte repeated.
const SPEEDLOCK_PATCH: std::ops::Range<usize> = 336..368;

/// Converts milliseconds to ticks.
pub const fn milliseconds(count: u64) -> u64 {
    count * TICKS_PER_SECOND / 1000
}

/// The time of the first index pulse after `now`.
pub fn next_index(now: u64) -> u64 {
    (now / TURN + 1) * TURN
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drive {
    pub disk: Option<Disk>,
    pub cylinder: u8,
    pub side: u8,
    /// The count of reads of weak sectors, which chooses the data that the next such read gives.
    pub weak_reads: u8,
    /// How many more frames a change of disk shows on the write-protect sensor. The new disk can
    /// be read and written all the while, so that nobody has to wait for it.
    pub change_frames_left: u8,
}

impl Drive {
    /// Changes the disk, and returns the one that was there.
    pub fn swap_disk(&mut self, disk: Option<Disk>) -> Option<Disk> {
        self.change_frames_left = if disk.is_some() { 3 * CHANGE_STAGE } else { 0 };
        std::mem::replace(&mut self.disk, disk)
    }

    /// Whether the write-protect sensor of a Beta's drive is covered. It is a beam of light that
    /// shines through a notch in a writable disk, so any disk breaks the beam as it slides in or
    /// out. Boot menus watch for that. This is inferred from them, and not checked on hardware.
    pub fn is_sensor_covered(&self) -> bool {
        match self.change_frames_left.div_ceil(CHANGE_STAGE) {
            0 => self.disk.as_ref().is_some_and(|disk| disk.is_write_protected),
            2 => false,
            _ => true,
        }
    }

    /// Whether a write would be refused, because the disk is protected or there is none.
    pub fn is_write_protected(&self) -> bool {
        self.disk.as_ref().is_none_or(|disk| disk.is_write_protected)
    }

    pub fn is_at_index(&self, now: u64) -> bool {
        self.disk.is_some() && now % TURN < INDEX_PULSE
    }

    /// Moves the head towards the centre of the disk, or away if `steps` is negative.
    pub fn step(&mut self, steps: i32) {
        self.cylinder = (i32::from(self.cylinder) + steps).clamp(0, MAX_CYLINDERS as i32 - 1) as u8;
    }

    /// Chooses which side of the disk is used. The +3's own drive has only one head, so the choice
    /// is ignored for a +3 disk with one side.
    pub fn select_side(&mut self, side: u8) {
        let has_one_head = |disk: &Disk| disk.system == System::Plus3 && disk.sides() == 1;
        self.side = if side > 0 && self.disk.as_ref().is_some_and(has_one_head) { 0 } else { side };
    }

    /// The track that is under the head.
    pub fn track(&self) -> &Track {
        static NO_DISK: Track = Track(Vec::new());
        self.disk
            .as_ref()
            .map_or(&NO_DISK, |disk| disk.track(self.cylinder.into(), self.side.into()))
    }

    /// Waits from `now` for an ID that `is_wanted` accepts. Returns the index of its sector on the
    /// track, and the time at which the ID has been read.
    pub fn find(&self, now: u64, is_wanted: impl Fn(&Sector) -> bool) -> Option<(usize, u64)> {
        let track = self.track();
        let earliest = now + ID_LENGTH as u64;
        let next_pass = |end: usize| earliest + (end as u64 + TURN - earliest % TURN) % TURN;
        let passes = track.id_ends().into_iter().map(next_pass).enumerate();
        passes.filter(|&(index, _)| is_wanted(&track.0[index])).min_by_key(|&(_, time)| time)
    }

    /// Reads `length` bytes from the start of a sector's data. Past the end of that data come its
    /// CRC, the gap and the sectors that follow.
    pub fn read(&mut self, index: usize, length: usize) -> Vec<u8> {
        let track = self.track();
        let sector = &track.0[index];
        let mut bytes = sector.reading(self.weak_reads.into()).to_vec();
        let is_weak = sector.readings() > 1 || self.blur_speedlock(sector, &mut bytes);
        if bytes.len() < length {
            let end = track.id_ends()[index] + ID_TO_DATA + bytes.len();
            let beyond = track.raw_bytes().into_iter().cycle().skip(end % TRACK_LENGTH);
            bytes.extend(beyond.take(length - bytes.len()));
        }
        bytes.truncate(length);
        self.weak_reads = self.weak_reads.wrapping_add(is_weak.into());
        bytes
    }

    /// Varies the bytes of Speedlock's weak sector, and returns whether `sector` is that sector.
    /// Speedlock reads it several times, and stops if the readings agree, but most images store
    /// only one reading.
    fn blur_speedlock(&self, sector: &Sector, bytes: &mut [u8]) -> bool {
        let is_speedlock = self.disk.as_ref().is_some_and(|disk| disk.system == System::Plus3)
            && (self.cylinder, sector.id.number) == (0, SPEEDLOCK_SECTOR)
            && sector.has_bad_data_crc
            && bytes.len() >= SPEEDLOCK_PATCH.end;
        if is_speedlock {
            let is_half_filler = bytes[..bytes.len() / 2].iter().all(|&byte| byte == bytes[0]);
            let weak = if is_half_filler { SPEEDLOCK_PATCH } else { 0..bytes.len() };
            bytes[weak].iter_mut().for_each(|byte| *byte = byte.wrapping_add(self.weak_reads));
        }
        is_speedlock
    }

    /// Gives new data and a good CRC to the sector at `index` on the track that is under the head.
    /// `is_deleted` writes the data with a deleted-data mark.
    pub fn write(&mut self, index: usize, data: &[u8], is_deleted: bool) {
        let mut track = self.track().clone();
        if let Some(sector) = track.0.get_mut(index) {
            sector.data = data.into();
            sector.is_deleted = is_deleted;
            sector.has_bad_data_crc = false;
            self.format(track);
        }
    }

    /// Writes over only the start of a sector's data, which leaves the sector with a bad CRC.
    pub fn write_start(&mut self, index: usize, start: &[u8], is_deleted: bool) {
        let mut track = self.track().clone();
        if let Some(sector) = track.0.get_mut(index) {
            let rest = sector.reading(0).get(start.len()..).unwrap_or_default();
            sector.data = [start, rest].concat().into();
            sector.is_deleted = is_deleted;
            sector.has_bad_data_crc = true;
            self.format(track);
        }
    }

    /// Replaces the track that is under the head.
    pub fn format(&mut self, track: Track) {
        if let Some(disk) = self.disk.as_mut().filter(|disk| !disk.is_write_protected) {
            disk.set_track(self.cylinder.into(), self.side.into(), track);
            disk.is_written = true;
        }
    }
}
