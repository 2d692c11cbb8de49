//! A whole disk. Copies of it share every track that has not been written to, so a copy of the
//! machine, or a checkpoint for rewinding, costs almost nothing.

use std::sync::Arc;

use super::file::DiskFile;
use super::track::{Id, Sector, Track};
use super::{plus_3_dos, tr_dos};

/// The number of cylinders that a drive's head can reach. Disks have 40 or 80, and sometimes a few more.
pub const MAX_CYLINDERS: usize = 86;
const SIDES: usize = 2;

/// The kind of machine that a disk is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Plus3,
    TrDos,
}

/// Where a disk came from. This stays the same whatever is written to the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A disk image file, with the CRC-32 of its bytes and the digest by which the store knows it.
    /// A snapshot from an early release has only the CRC.
    Image { crc: u32, id: Option<u64> },
    /// A blank disk, known by the time at which it was put in the drive.
    Blank(u64),
}

impl Origin {
    pub fn is_same_disk(self, other: Self) -> bool {
        match (self, other) {
            (Self::Image { id: Some(own), .. }, Self::Image { id: Some(other), .. }) => {
                own == other
            }
            (Self::Image { crc: own, .. }, Self::Image { crc: other, .. }) => own == other,
            _ => self == other,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    pub system: System,
    pub origin: Origin,
    pub is_write_protected: bool,
    /// Whether a program has written to the disk since it was read from its file.
    pub is_written: bool,
    /// Both sides of the first cylinder, then both of the next, up to `MAX_CYLINDERS`.
    tracks: Arc<Vec<Arc<Track>>>,
}

impl Disk {
    pub fn unformatted(system: System) -> Self {
        let tracks = Arc::new(vec![Arc::default(); MAX_CYLINDERS * SIDES]);
        Self {
            system,
            origin: Origin::Image { crc: 0, id: None },
            is_write_protected: false,
            is_written: false,
            tracks,
        }
    }

    /// Makes a disk that is formatted, and has no files.
    pub fn blank(system: System) -> Self {
        match system {
            System::Plus3 => plus_3_dos::blank_disk(),
            System::TrDos => tr_dos::disk_with(&[]),
        }
    }

    /// The track at this cylinder and side. A track that the disk does not have is unformatted.
    pub fn track(&self, cylinder: usize, side: usize) -> &Track {
        static UNFORMATTED: Track = Track(Vec::new());
        match self.tracks.get(cylinder * SIDES + side) {
            Some(track) if side < SIDES => track,
            _ => &UNFORMATTED,
        }
    }

    /// Replaces a track, unless its cylinder or its side is one that no drive can reach.
    pub fn set_track(&mut self, cylinder: usize, side: usize, track: Track) {
        if cylinder < MAX_CYLINDERS && side < SIDES {
            Arc::make_mut(&mut self.tracks)[cylinder * SIDES + side] = Arc::new(track);
        }
    }

    /// Makes a track of good sectors that hold `data`, and whose IDs count up from `first`.
    pub fn fill_track(&mut self, side: usize, first: Id, data: &[u8]) {
        let numbered = (first.number..=u8::MAX).zip(data.chunks(first.length()));
        let sectors = numbered.map(|(number, data)| Sector::new(Id { number, ..first }, data));
        self.set_track(first.cylinder.into(), side, Track(sectors.collect()));
    }

    /// The number of cylinders, up to the last that is formatted.
    pub fn cylinders(&self) -> usize {
        self.tracks.iter().rposition(|track| !track.0.is_empty()).map_or(0, |last| last / SIDES + 1)
    }

    pub fn sides(&self) -> usize {
        1 + usize::from((0..MAX_CYLINDERS).any(|cylinder| !self.track(cylinder, 1).0.is_empty()))
    }

    /// The cylinder, the side and the contents of each track that an image of the disk must hold.
    pub fn tracks(&self) -> impl Iterator<Item = (usize, usize, &Track)> {
        let sides = self.sides();
        let places = (0..self.cylinders() * sides).map(move |index| (index / sides, index % sides));
        places.map(|(cylinder, side)| (cylinder, side, self.track(cylinder, side)))
    }

    /// The data of the sector that has this number, if the track has one.
    pub fn sector(&self, cylinder: usize, side: usize, number: u8) -> Option<&[u8]> {
        let sectors = &self.track(cylinder, side).0;
        sectors.iter().find(|sector| sector.id.number == number).map(|sector| sector.reading(0))
    }

    /// Whether the disk is as formatting leaves it: with no files, and with only filler in every
    /// sector but the one that describes the disk.
    pub fn is_empty(&self) -> bool {
        let sectors = self.tracks().flat_map(|(_, _, Track(sectors))| sectors);
        let mut with_data =
            sectors.filter(|sector| sector.data.windows(2).any(|pair| pair[0] != pair[1]));
        with_data.nth(1).is_none() && !self.has_boot_sector() && self.files().is_empty()
    }

    /// Whether the disk starts from code on its first track, and so needs no file to start it.
    pub fn has_boot_sector(&self) -> bool {
        match self.system {
            System::Plus3 => plus_3_dos::has_boot_sector(self),
            System::TrDos => tr_dos::has_boot_sector(self),
        }
    }

    /// The files in the disk's directory. Many games keep their data outside any file.
    pub fn files(&self) -> Vec<DiskFile> {
        match self.system {
            System::Plus3 => plus_3_dos::files(self),
            System::TrDos => tr_dos::files(self),
        }
    }
}
