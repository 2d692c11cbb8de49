//! How the +3 keeps its files, which is as CP/M does.
//!
//! After some reserved tracks, the disk is divided into blocks of a few sectors. The first blocks
//! are the directory. Each of its entries has a file's name and a list of blocks, and a long file
//! takes several entries, called extents. A file that BASIC has saved starts with a header of 128
//! bytes, which has the same facts as a tape's header.

use std::collections::BTreeMap;

use super::file::{Contents, DiskFile, autostart_line};
use super::image::{Disk, System};
use super::track::Id;

pub const SIGNATURE: &[u8] = b"PLUS3DOS";
pub const HEADER_LENGTH: usize = 128;
/// The offset in the header of the file's kind, which is followed by three words.
pub const KIND: usize = 15;
const PROGRAM: u8 = 0;
const CODE: u8 = 3;
/// The program that the Loader runs, if the disk has no boot sector.
pub const BOOT: &[u8] = b"DISK";
/// The sum of the bytes of a first sector that holds code for the Loader to run.
const BOOT_CHECKSUM: u8 = 3;

/// What a newly formatted sector is filled with. It also marks a directory entry as free.
const FILLER: u8 = 0xE5;
const LAST_USER: u8 = 15;
const ENTRY_LENGTH: usize = 32;
const RECORD_LENGTH: usize = 128;
const EXTENT_LENGTH: usize = 0x4000;
/// The top bits of a name's letters are flags, such as "read only".
const LETTER_BITS: u8 = 0x7F;

/// A disk's layout, as the first bytes of its first sector give it.
#[derive(Clone, Copy)]
struct DiskLayout {
    /// How the sides are used: 0 for only one side, 1 for both in turn at each cylinder, and 2 for
    /// all of the first side and then all of the second.
    sidedness: u8,
    cylinders: usize,
    sectors: usize,
    first_number: u8,
    size: u8,
    reserved_tracks: usize,
    block_length: usize,
    directory_blocks: usize,
}

const STANDARD: DiskLayout = DiskLayout {
    sidedness: 0,
    cylinders: 40,
    sectors: 9,
    first_number: 1,
    size: 2,
    reserved_tracks: 1,
    block_length: 1024,
    directory_blocks: 2,
};

impl DiskLayout {
    fn of(disk: &Disk) -> Self {
        // The Amstrad CPC's two formats, which a +3 also uses, are known by their sector numbers.
        for (first_number, reserved_tracks) in [(0x41, 2), (0xC1, 0)] {
            if disk.sector(0, 0, first_number).is_some() {
                return Self { first_number, reserved_tracks, ..STANDARD };
            }
        }
        match disk.sector(0, 0, 1) {
            Some(
                &[
                    0..=3,
                    sides,
                    cylinders @ 1..=86,
                    sectors @ 1..=32,
                    size @ 0..=3,
                    reserved,
                    shift @ 3..=7,
                    directory @ 1..=16,
                    ..,
                ],
            ) => Self {
                sidedness: sides & 3,
                cylinders: cylinders.into(),
                sectors: sectors.into(),
                first_number: 1,
                size,
                reserved_tracks: reserved.into(),
                block_length: RECORD_LENGTH << shift,
                directory_blocks: directory.into(),
            },
            _ => STANDARD,
        }
    }

    fn sector_length(&self) -> usize {
        Id { size: self.size, ..Id::default() }.length()
    }

    /// The bytes of every block in order, with filler for any sector that the disk lacks.
    fn blocks(&self, disk: &Disk) -> Vec<u8> {
        let tracks = self.cylinders * if self.sidedness == 0 { 1 } else { 2 };
        let mut bytes = Vec::new();
        for track in self.reserved_tracks..tracks {
            let (cylinder, side) = match self.sidedness {
                1 => (track / 2, track % 2),
                _ if track < self.cylinders => (track, 0),
                _ => (tracks - 1 - track, 1),
            };
            for number in (self.first_number..).take(self.sectors) {
                let end = bytes.len() + self.sector_length();
                bytes.extend(disk.sector(cylinder, side, number).unwrap_or_default());
                bytes.resize(end, FILLER);
            }
        }
        bytes
    }
}

pub fn has_boot_sector(disk: &Disk) -> bool {
    let sum = |data: &[u8]| data.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte));
    disk.sector(0, 0, DiskLayout::of(disk).first_number)
        .is_some_and(|data| sum(data) == BOOT_CHECKSUM)
}

/// The files, in the order of their names.
pub fn files(disk: &Disk) -> Vec<DiskFile> {
    let layout = DiskLayout::of(disk);
    let bytes = layout.blocks(disk);
    let blocks: Vec<&[u8]> = bytes.chunks(layout.block_length).collect();
    let number_length = if blocks.len() > 256 { 2 } else { 1 };
    let directory = &bytes[..bytes.len().min(layout.directory_blocks * layout.block_length)];
    let mut entries: Vec<_> = directory.as_chunks::<ENTRY_LENGTH>().0.iter().collect();
    entries.sort_by_key(|entry| (entry[14], entry[12]));

    let mut found = BTreeMap::<_, Vec<u8>>::new();
    let mut room = blocks.len();
    for entry in entries.into_iter().filter(|entry| entry[0] <= LAST_USER) {
        let letters: Vec<u8> = entry[1..12].iter().map(|letter| letter & LETTER_BITS).collect();
        if letters.iter().any(u8::is_ascii_control) {
            continue;
        }
        let stem = letters[..8].trim_ascii_end();
        let extension = letters[8..].trim_ascii_end();
        let name = if extension.is_empty() { stem.to_vec() } else { [stem, extension].join(&b'.') };
        let data = found.entry((name, entry[0])).or_default();
        let numbers = entry[16..]
            .chunks(number_length)
            .map(|bytes| bytes.iter().rfold(0, |high, &low| high << 8 | usize::from(low)));
        // In a valid directory no block is listed twice, which bounds the size of a damaged one.
        for block in
            numbers.filter(|&number| number > 0).filter_map(|number| blocks.get(number)).take(room)
        {
            data.extend(*block);
            room -= 1;
        }
        let extent = 32 * usize::from(entry[14]) + usize::from(entry[12]);
        let records = usize::from(entry[15]);
        data.truncate(extent * EXTENT_LENGTH + records * RECORD_LENGTH);
    }
    found.into_iter().map(|((name, _), data)| without_header(name, data)).collect()
}

fn without_header(name: Vec<u8>, data: Vec<u8>) -> DiskFile {
    let parts =
        if data.starts_with(SIGNATURE) { data.split_at_checked(HEADER_LENGTH) } else { None };
    let Some((header, rest)) = parts else {
        return DiskFile { name, contents: Contents::Other, data };
    };
    let [length, first, second] =
        [1, 3, 5].map(|at| u16::from_le_bytes([header[KIND + at], header[KIND + at + 1]]));
    let contents = match header[KIND] {
        PROGRAM => Contents::Program { lines_length: second, autostart: autostart_line(first) },
        CODE => Contents::Code(first),
        _ => Contents::Other,
    };
    DiskFile { name, contents, data: rest[..rest.len().min(length.into())].to_vec() }
}

/// The bytes that +3 BASIC would save for a file, with its header.
fn with_header(DiskFile { contents, data, .. }: &DiskFile) -> Vec<u8> {
    const END_OF_TEXT_AND_VERSION: [u8; 3] = [0x1A, 1, 0];
    const NONE: u16 = 0x8000;
    let (kind, first, second) = match *contents {
        Contents::Program { lines_length, autostart } => {
            (PROGRAM, autostart.unwrap_or(NONE), lines_length)
        }
        Contents::Code(address) => (CODE, address, NONE),
        Contents::Other => return data.clone(),
    };
    let words = [data.len() as u16, first, second].map(u16::to_le_bytes);
    let whole_length = ((HEADER_LENGTH + data.len()) as u32).to_le_bytes();
    let mut file =
        [SIGNATURE, &END_OF_TEXT_AND_VERSION, &whole_length, &[kind], words.as_flattened()]
            .concat();
    file.resize(HEADER_LENGTH - 1, 0);
    file.push(file.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte)));
    [&file[..], data].concat()
}

/// Makes an empty disk of the standard layout.
pub fn blank_disk() -> Disk {
    standard_disk(&[])
}

/// Makes a disk of the standard layout that holds these files, or returns `None` if they do not fit.
/// Their names must be in capitals, with up to eight characters and no extension.
pub fn disk_with(files: &[DiskFile]) -> Option<Disk> {
    let DiskLayout { cylinders, sectors, reserved_tracks, block_length, directory_blocks, .. } =
        STANDARD;
    let mut directory = Vec::new();
    let mut blocks = vec![FILLER; directory_blocks * block_length];
    for file in files {
        for (extent, data) in with_header(file).chunks(EXTENT_LENGTH).enumerate() {
            let first_block = blocks.len() / block_length;
            let end_block = first_block + data.len().div_ceil(block_length);
            let mut entry = [&[0], &file.name[..]].concat();
            entry.resize(12, b' ');
            entry.extend([extent as u8, 0, 0, data.len().div_ceil(RECORD_LENGTH) as u8]);
            entry.extend((first_block..end_block).map(|block| block as u8));
            entry.resize(ENTRY_LENGTH, 0);
            directory.extend(entry);
            blocks.extend(data);
            blocks.resize(end_block * block_length, FILLER);
        }
    }
    let room = (cylinders - reserved_tracks) * sectors * STANDARD.sector_length();
    (directory.len() <= directory_blocks * block_length && blocks.len() <= room).then(|| {
        blocks[..directory.len()].copy_from_slice(&directory);
        standard_disk(&blocks)
    })
}

/// Makes a disk of the standard layout that has `blocks` after its reserved tracks.
fn standard_disk(blocks: &[u8]) -> Disk {
    let DiskLayout { cylinders, sectors, first_number, size, reserved_tracks, .. } = STANDARD;
    let track_length = sectors * STANDARD.sector_length();
    let mut bytes = [&vec![FILLER; reserved_tracks * track_length], blocks].concat();
    bytes.resize(cylinders * track_length, FILLER);
    let mut disk = Disk::unformatted(System::Plus3);
    for (cylinder, data) in (0..).zip(bytes.chunks(track_length)) {
        disk.fill_track(0, Id { cylinder, head: 0, number: first_number, size }, data);
    }
    disk
}
