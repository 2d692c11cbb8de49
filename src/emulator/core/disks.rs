//! Changes disks, and works out how to start one.
//!
//! A game may save to one side, ask for the other, and later want the first again. So a disk that
//! has been written to waits "on the shelf" when it is taken out. Opening its file again then gives
//! that disk, with what was written.

use super::loading::LOAD_PROGRAM;
use crate::hardware::disk::{Disk, DiskFile, Origin, System, plus_3_dos, tr_dos};
use crate::hardware::machine::Machine;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiskShelf(Vec<Disk>);

impl DiskShelf {
    pub fn disks(&self) -> &[Disk] {
        &self.0
    }

    /// Takes the disk out of the drive, and puts in `new` or, if the shelf has one, the written
    /// copy of `new`.
    pub fn change(&mut self, new: Option<Disk>, machine: &mut Machine) {
        self.put(machine.swap_disk(None));
        machine.swap_disk(new.map(|new| self.take_copy_of(&new).unwrap_or(new)));
    }

    /// Puts `new` in the drive as it is, and forgets any other copy of it.
    pub fn replace(&mut self, new: Disk, machine: &mut Machine) {
        let old = machine.swap_disk(Some(new));
        self.follow_snapshot(old, machine);
    }

    /// Updates the shelf of written disks after the drive's disk has been replaced, as by a
    /// snapshot. Shelves `old` if it was written to, and drops any shelved copy of the new disk.
    pub fn follow_snapshot(&mut self, old: Option<Disk>, machine: &Machine) {
        self.put(old);
        machine.disk().and_then(|new| self.take_copy_of(new));
    }

    fn put(&mut self, disk: Option<Disk>) {
        self.0.extend(disk.filter(|disk| disk.is_written));
    }

    fn take_copy_of(&mut self, disk: &Disk) -> Option<Disk> {
        Some(self.0.remove(self.0.iter().position(|copy| copy.origin.is_same_disk(disk.origin))?))
    }
}

/// Makes an empty formatted disk for the machine's drive. Returns `None` if the machine has no
/// drive.
pub fn blank_disk(machine: &Machine) -> Option<Disk> {
    let mut disk = Disk::blank(machine.model().hardware.disk_system()?);
    disk.origin = Origin::Blank(machine.clock());
    Some(disk)
}

/// How to start a disk, once the machine has been reset.
pub enum Start {
    /// No command needs typing. Either TR-DOS will run the program called `boot`, or the disk may
    /// take control when TR-DOS reads it, because it has a boot sector or has no catalogue.
    ByItself,
    Command(Vec<u8>),
    /// The disk cannot be started, because it has neither a BASIC program nor a boot sector.
    Impossible,
}

pub fn how_to_start(disk: &Disk) -> Start {
    let files = disk.files();
    let has = |name: &[u8]| files.iter().any(|file| file.name == name && file.is_program());
    let keyword: &[u8] = match disk.system {
        System::Plus3 if has(plus_3_dos::BOOT) || disk.has_boot_sector() => {
            return Start::Command(LOAD_PROGRAM.into());
        }
        System::TrDos
            if has(tr_dos::BOOT) || disk.has_boot_sector() || !tr_dos::has_catalogue(disk) =>
        {
            return Start::ByItself;
        }
        System::Plus3 => b"LOAD",
        System::TrDos => b"RUN",
    };
    let can_be_typed =
        |file: &&DiskFile| file.name.iter().all(|&code| code >= b' ' && code != b'"');
    match files
        .iter()
        .filter(|file| file.is_program())
        .filter(can_be_typed)
        .min_by_key(|file| !file.starts_itself())
    {
        Some(file) => Start::Command([keyword, b" \"", &file.name, b"\""].concat()),
        None => Start::Impossible,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::disk::{Id, Sector, Track};

    #[test]
    fn a_disk_whose_description_overflows_tr_doss_buffer_starts_by_itself() {
        let mut disk = Disk::blank(System::TrDos);
        assert!(matches!(how_to_start(&disk), Start::Impossible));
        // iS-DOS has sectors of 1,024 bytes, and the first is its own header. A game may have a
        // standard first sector instead.
        for (size, first_byte) in [(3, 0x18), (1, 0)] {
            let first = Id { number: 1, size, ..Id::default() };
            let sectors = vec![
                Sector::new(first, &vec![first_byte; first.length()]),
                Sector::new(Id { number: 9, size: 3, ..first }, &[0xF3; 1024]),
            ];
            disk.set_track(0, 0, Track(sectors));
            assert!(matches!(how_to_start(&disk), Start::ByItself));
            assert!(disk.files().is_empty());
        }
    }
}
