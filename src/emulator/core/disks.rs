//! Changes disks, and works out how to start one.
//!
//! A game may save to one side, ask for the other, and later want the first again. So a disk that
//! has been written to waits "on the shelf" when it is taken out. Opening its file again then gives
//! that disk, with what was written.

use super::loading::LOAD_PROGRAM;
use crate::firmware::second_drive;
use crate::hardware::disk::{Disk, DiskFile, DriveLetter, Origin, System, plus_3_dos, tr_dos};
use crate::hardware::machine::Machine;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiskShelf(Vec<Disk>);

impl DiskShelf {
    pub fn disks(&self) -> &[Disk] {
        &self.0
    }

    /// Takes the disk out of a drive, and puts in `new` or, if the shelf or the other drive has one, the
    /// written copy of `new`.
    pub fn change(&mut self, letter: DriveLetter, new: Option<Disk>, machine: &mut Machine) {
        if letter == DriveLetter::B && new.is_some() && !machine.drives().has_second {
            second_drive::announce(machine);
        }
        self.put(machine.swap_disk(letter, None));
        if new.as_ref().is_some_and(|new| is_in_drive(new, letter.other(), machine)) {
            self.put(machine.swap_disk(letter.other(), None));
        }
        machine.swap_disk(letter, new.map(|new| self.take_copy_of(&new).unwrap_or(new)));
    }

    /// Puts `new` in a drive as it is, and forgets any other copy of it. The drive is A, unless a copy is
    /// in B.
    pub fn replace(&mut self, new: Disk, machine: &mut Machine) {
        let is_in_b = is_in_drive(&new, DriveLetter::B, machine);
        let letter = if is_in_b { DriveLetter::B } else { DriveLetter::A };
        let old = machine.swap_disk(letter, Some(new));
        self.follow_snapshot(old, machine);
    }

    /// Updates the shelf of written disks after the drives' disks have been replaced, as by a
    /// snapshot. Shelves each of `old` that was written to, and drops any shelved copy of a new disk.
    pub fn follow_snapshot(&mut self, old: impl IntoIterator<Item = Disk>, machine: &Machine) {
        old.into_iter().for_each(|disk| self.put(Some(disk)));
        for new in machine.drives().disks() {
            self.take_copy_of(new);
        }
    }

    /// Takes out any disk that the machine's drives cannot read.
    pub fn follow_model(&mut self, machine: &mut Machine) {
        let system = machine.model().hardware.disk_system();
        for letter in DriveLetter::ALL {
            if machine.disk(letter).is_some_and(|disk| Some(disk.system) != system) {
                self.change(letter, None, machine);
            }
        }
    }

    fn put(&mut self, disk: Option<Disk>) {
        self.0.extend(disk.filter(|disk| disk.is_written));
    }

    fn take_copy_of(&mut self, disk: &Disk) -> Option<Disk> {
        Some(self.0.remove(self.0.iter().position(|copy| copy.origin.is_same_disk(disk.origin))?))
    }
}

fn is_in_drive(disk: &Disk, letter: DriveLetter, machine: &Machine) -> bool {
    machine.disk(letter).is_some_and(|own| own.origin.is_same_disk(disk.origin))
}

/// Makes an empty formatted disk for one of the machine's drives. Returns `None` if the machine has no
/// drive.
pub fn blank_disk(letter: DriveLetter, machine: &Machine) -> Option<Disk> {
    let mut disk = Disk::blank(machine.model().hardware.disk_system()?);
    // Two blank disks that go into the two drives at one moment are still two disks.
    disk.origin = Origin::Blank(machine.clock() + letter as u64);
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
