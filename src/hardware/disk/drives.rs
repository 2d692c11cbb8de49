//! The two drives that a controller can work.

use std::ops::{Index, IndexMut};

use super::drive::Drive;
use super::image::Disk;
use super::saved_state::Numbers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriveLetter {
    A,
    B,
}

impl DriveLetter {
    pub const ALL: [Self; 2] = [Self::A, Self::B];

    pub fn other(self) -> Self {
        Self::ALL[1 - self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drives {
    drives: [Drive; 2],
    /// Whether drive B is connected. It is from the time that it is first given a disk, since a +3 that
    /// finds it there starts in another way.
    pub has_second: bool,
}

impl Drives {
    /// The drives that are connected, in the order of their numbers.
    pub fn fitted(&mut self) -> &mut [Drive] {
        &mut self.drives[..1 + usize::from(self.has_second)]
    }

    pub fn disks(&self) -> impl Iterator<Item = &Disk> {
        self.drives.iter().filter_map(|drive| drive.disk.as_ref())
    }

    /// Changes the disk in a drive, and returns the one that was there.
    pub fn swap_disk(&mut self, letter: DriveLetter, disk: Option<Disk>) -> Option<Disk> {
        self.has_second |= letter == DriveLetter::B && disk.is_some();
        self[letter].swap_disk(disk)
    }

    /// Gives a drive a disk that was there all along, so that no program sees it slide in.
    pub fn place_disk(&mut self, letter: DriveLetter, disk: Disk) {
        self.has_second |= letter == DriveLetter::B;
        self[letter].disk = Some(disk);
    }

    /// Puts each disk of `others` in its drive here, if that is empty and the disk is not in the other.
    pub fn fill_from(&mut self, mut others: Self) {
        for letter in DriveLetter::ALL {
            let is_absent =
                |disk: &Disk| !self.disks().any(|own| own.origin.is_same_disk(disk.origin));
            if self[letter].disk.is_none()
                && let Some(disk) = others[letter].disk.take().filter(is_absent)
            {
                self.place_disk(letter, disk);
            }
        }
    }

    /// Saves or restores the state of drive B, except for its disk.
    pub fn save_or_restore_second(&mut self, numbers: &mut Numbers) {
        let Drive { cylinder, side, weak_reads, change_frames_left, .. } =
            &mut self[DriveLetter::B];
        numbers.bytes([cylinder, side, weak_reads, change_frames_left]);
    }
}

impl Index<DriveLetter> for Drives {
    type Output = Drive;

    fn index(&self, letter: DriveLetter) -> &Drive {
        &self.drives[letter as usize]
    }
}

impl IndexMut<DriveLetter> for Drives {
    fn index_mut(&mut self, letter: DriveLetter) -> &mut Drive {
        &mut self.drives[letter as usize]
    }
}
