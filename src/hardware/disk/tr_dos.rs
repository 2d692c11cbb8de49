//! How TR-DOS keeps its files.
//!
//! Each track has sixteen sectors of 256 bytes, and the tracks of the two sides are counted in
//! turn. The first eight sectors are the catalogue, with sixteen bytes for each file. The ninth
//! describes the disk. A file is one unbroken run of sectors, from the second track on.

use super::file::{Contents, DiskFile, autostart_line};
use super::image::{Disk, System};
use super::track::Id;

pub const SECTOR_LENGTH: usize = 256;
const SECTORS: usize = 16;
pub const TRACK_LENGTH: usize = SECTORS * SECTOR_LENGTH;
const USUAL_TRACKS: usize = 160;
pub const MAX_FILES: usize = 128;
const ENTRY_LENGTH: usize = 16;
const NAME_LENGTH: usize = 8;
/// A catalogue entry without its last two bytes, which say where the file starts.
pub type Label = [u8; 14];
/// The first byte of the entry that ends the catalogue.
const END_OF_CATALOGUE: u8 = 0;
/// The first byte of an erased file's entry.
const ERASED: u8 = 1;
/// The program that TR-DOS runs when it starts.
pub const BOOT: &[u8] = b"boot";
/// The two bytes that come between a program's variables and the line at which it starts.
const AUTOSTART_MARK: [u8; 2] = [0x80, 0xAA];

/// The offsets of the fields that describe the disk, from the start of its first track.
pub mod at {
    pub const FIRST_FREE: usize = 0x8E1;
    pub const GEOMETRY: usize = 0x8E3;
    pub const SIGNATURE: usize = 0x8E7;
    pub const PASSWORD: usize = 0x8EA;
    pub const TITLE: usize = 0x8F5;
}
pub const SIGNATURE: u8 = 0x10;
/// The codes for a disk's geometry: 80 and 40 cylinders with two sides, and then 80 and 40 with
/// one.
pub const GEOMETRIES: [u8; 4] = [0x16, 0x17, 0x18, 0x19];

/// The number of sides that a disk has, according to the description on its first track.
pub fn stated_sides(first_track: &[u8]) -> usize {
    if first_track.get(at::GEOMETRY).is_some_and(|geometry| GEOMETRIES[2..].contains(geometry)) {
        1
    } else {
        2
    }
}

/// Makes a disk from all its sectors in order. Any that are missing from the end are zeros.
pub fn from_sectors(bytes: &[u8], sides: usize) -> Disk {
    let mut disk = Disk::unformatted(System::TrDos);
    let mut bytes = bytes.to_vec();
    let cylinders = bytes.len().div_ceil(sides * TRACK_LENGTH).max(USUAL_TRACKS / 2);
    bytes.resize(cylinders * sides * TRACK_LENGTH, 0);
    for (number, data) in bytes.chunks(TRACK_LENGTH).enumerate().take(usize::from(u8::MAX)) {
        let first = Id { cylinder: (number / sides) as u8, head: 0, number: 1, size: 1 };
        disk.fill_track(number % sides, first, data);
    }
    disk
}

/// The data of all the standard sectors in order, with zeros for any that the disk lacks.
pub fn sectors(disk: &Disk, sides: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for index in 0..disk.cylinders() * sides * SECTORS {
        let track = index / SECTORS;
        let number = (index % SECTORS + 1) as u8;
        bytes.extend(disk.sector(track / sides, track % sides, number).unwrap_or_default());
        bytes.resize((index + 1) * SECTOR_LENGTH, 0);
    }
    bytes
}

/// Whether the disk's first sector is one that could hold a catalogue. It is missing from some
/// protected disks, and is longer on those of another system, such as iS-DOS.
pub fn has_catalogue(disk: &Disk) -> bool {
    disk.sector(0, 0, 1).is_some_and(|data| data.len() <= SECTOR_LENGTH)
}

/// Whether the disk takes control as soon as TR-DOS reads the sector that describes it. iS-DOS and
/// some games make that sector too long for TR-DOS's buffer, so that their code is written over the
/// memory after the buffer, and is run.
pub fn has_boot_sector(disk: &Disk) -> bool {
    let number = (at::SIGNATURE / SECTOR_LENGTH + 1) as u8;
    disk.sector(0, 0, number).is_some_and(|data| data.len() > SECTOR_LENGTH)
}

/// Each file's label, with all the bytes of its sectors.
pub fn stored_files(disk: &Disk) -> Vec<(Label, Vec<u8>)> {
    if !has_catalogue(disk) {
        return Vec::new();
    }
    let bytes = sectors(disk, stated_sides(&sectors(disk, 1)));
    let stored = |(label, start)| {
        (label, bytes.iter().skip(start).take(stored_length(&label)).copied().collect())
    };
    catalogue(&bytes).map(stored).collect()
}

/// The offset at which the last file ends, according to the catalogue at the start of `bytes`.
pub fn end_of_files(bytes: &[u8]) -> usize {
    catalogue(bytes).map(|(label, start)| start + stored_length(&label)).max().unwrap_or(0)
}

/// Each file's label, and where in the disk's bytes the file starts.
fn catalogue(bytes: &[u8]) -> impl Iterator<Item = (Label, usize)> {
    let entries = bytes.as_chunks::<ENTRY_LENGTH>().0.iter().take(MAX_FILES);
    let live =
        entries.take_while(|entry| entry[0] != END_OF_CATALOGUE).filter(|entry| entry[0] != ERASED);
    live.map(|&[label @ .., sector, track]| {
        (label, usize::from(track) * TRACK_LENGTH + usize::from(sector) * SECTOR_LENGTH)
    })
}

/// The number of bytes in all of a file's sectors.
pub fn stored_length(&[.., sectors]: &Label) -> usize {
    usize::from(sectors) * SECTOR_LENGTH
}

pub fn files(disk: &Disk) -> Vec<DiskFile> {
    let file = |(label, mut data): (Label, Vec<u8>)| {
        let [name @ .., kind, first_low, first_high, second_low, second_high, _] = label;
        let first = u16::from_le_bytes([first_low, first_high]);
        let second = u16::from_le_bytes([second_low, second_high]);
        let (contents, length) = match kind {
            b'B' => {
                let after =
                    data.get(first.into()..).and_then(|rest| rest.strip_prefix(&AUTOSTART_MARK));
                let line =
                    after.and_then(<[u8]>::first_chunk).map(|&line| u16::from_le_bytes(line));
                // Line 0 is what TR-DOS stores for a program that was saved with no LINE.
                let autostart = line.and_then(autostart_line).filter(|&line| line > 0);
                (Contents::Program { lines_length: second, autostart }, first)
            }
            b'C' => (Contents::Code(first), second),
            _ => (Contents::Other, second),
        };
        // Many games leave the length at zero, and load whole sectors.
        data.truncate(if length > 0 { length.into() } else { data.len() });
        DiskFile { name: name.trim_ascii_end().to_vec(), contents, data }
    };
    stored_files(disk).into_iter().map(file).collect()
}

/// The label and the bytes with which TR-DOS would save a file.
fn as_stored(DiskFile { name, contents, data }: &DiskFile) -> (Label, Vec<u8>) {
    let length = data.len() as u16;
    let (kind, words, stored) = match *contents {
        Contents::Program { lines_length, autostart } => {
            // TR-DOS takes line 0 to mean none.
            let line = autostart.map_or(0, |line| line.max(1)).to_le_bytes();
            (b'B', [length, lines_length], [&data[..], &AUTOSTART_MARK, &line].concat())
        }
        Contents::Code(address) => (b'C', [address, length], data.clone()),
        Contents::Other => (b'D', [0, length], data.clone()),
    };
    let mut label: Label = std::array::from_fn(|at| name.get(at).copied().unwrap_or(b' '));
    let sectors = stored.len().div_ceil(SECTOR_LENGTH) as u8;
    let words = words.map(u16::to_le_bytes);
    label[NAME_LENGTH..].copy_from_slice(&[&[kind], words.as_flattened(), &[sectors]].concat());
    (label, stored)
}

/// Makes a disk that holds these files, or returns `None` if they do not fit.
pub fn disk_with_files(files: &[DiskFile]) -> Option<Disk> {
    let stored = Vec::from_iter(files.iter().map(as_stored));
    let length: usize = stored.iter().map(|(label, _)| stored_length(label)).sum();
    let fits = files.len() <= MAX_FILES && length <= (USUAL_TRACKS - 1) * TRACK_LENGTH;
    fits.then(|| disk_with(&stored))
}

/// Makes a disk of 80 cylinders and two sides that holds these files, up to `MAX_FILES`.
pub fn disk_with(files: &[(Label, Vec<u8>)]) -> Disk {
    let files = &files[..files.len().min(MAX_FILES)];
    let mut bytes = vec![0; TRACK_LENGTH];
    let next_free_sector = |bytes: &[u8]| {
        [(bytes.len() / SECTOR_LENGTH % SECTORS) as u8, (bytes.len() / TRACK_LENGTH) as u8]
    };
    for (number, (label, data)) in files.iter().enumerate() {
        let entry = [&label[..], &next_free_sector(&bytes)].concat();
        let end = bytes.len() + stored_length(label);
        bytes[number * ENTRY_LENGTH..][..ENTRY_LENGTH].copy_from_slice(&entry);
        bytes.extend(data);
        bytes.resize(end, 0);
    }
    let free = (USUAL_TRACKS * SECTORS).saturating_sub(bytes.len() / SECTOR_LENGTH) as u16;
    let description = [
        &next_free_sector(&bytes)[..],
        &[GEOMETRIES[0], files.len() as u8],
        &free.to_le_bytes(),
        &[SIGNATURE],
    ]
    .concat();
    bytes[at::FIRST_FREE..=at::SIGNATURE].copy_from_slice(&description);
    bytes[at::PASSWORD..][..=NAME_LENGTH].fill(b' ');
    bytes[at::TITLE..][..NAME_LENGTH].fill(b' ');
    from_sectors(&bytes, 2)
}
