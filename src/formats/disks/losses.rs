//! Warnings about what a TR-DOS disk loses when it is written as a TRD or an SCL.

use std::collections::{HashMap, HashSet};

use crate::hardware::disk::tr_dos::{self, SECTOR_LENGTH, at};
use crate::hardware::disk::{Disk, Sector, Track};

/// The number of sectors at the start of the first track that hold the catalogue and describe the
/// disk.
const SYSTEM_SECTORS: u8 = 9;
const TITLE_LENGTH: usize = 8;
/// The bytes with which programs that format a disk fill its sectors.
const FILLERS: [u8; 3] = [0x00, 0xE5, 0xFF];

pub fn in_trd(disk: &Disk) -> Vec<String> {
    let mut losses = Vec::new();
    if has_unusual_sectors(disk) {
        let loss = "TRD keeps only the standard sectors, and this disk has others; .fdi keeps them";
        losses.push(loss.to_owned());
    }
    losses.extend(write_protection(disk));
    losses
}

pub fn in_scl(disk: &Disk) -> Vec<String> {
    let mut losses = Vec::new();
    let is_unusual = has_unusual_sectors(disk);
    let count = sectors_outside_files(disk);
    if count > 0 || is_unusual {
        let what = match count {
            0 => "its unusual sectors are".to_owned(),
            1 => "1 sector of data that is in no file is".to_owned(),
            _ => format!("{count} sectors of data that are in no file are"),
        };
        let better = if is_unusual { ".fdi" } else { ".trd" };
        losses.push(format!("SCL keeps only a disk's files, so {what} left out; use {better}"));
    }
    let title = disk
        .sector(0, 0, SYSTEM_SECTORS)
        .and_then(|sector| sector.get(at::TITLE % SECTOR_LENGTH..)?.get(..TITLE_LENGTH));
    if title.is_some_and(|title| title.iter().any(u8::is_ascii_graphic)) {
        losses.push("SCL does not keep the disk's title".to_owned());
    }
    losses.extend(write_protection(disk));
    losses
}

fn write_protection(disk: &Disk) -> Option<String> {
    disk.is_write_protected.then(|| "only FDI says that the disk is write-protected".to_owned())
}

/// Whether a disk has a sector that TR-DOS would not make. The order of the sectors, and the head
/// that their IDs name, do not count.
fn has_unusual_sectors(disk: &Disk) -> bool {
    disk.tracks().any(|(cylinder, _, Track(sectors))| {
        let mut numbers = HashSet::new();
        sectors.iter().any(|sector| {
            let is_standard = (1..=16).contains(&sector.id.number)
                && numbers.insert(sector.id.number)
                && usize::from(sector.id.cylinder) == cylinder
                && sector.id.length() == SECTOR_LENGTH
                && sector.data.len() == SECTOR_LENGTH
                && *sector == Sector::new(sector.id, &sector.data);
            !is_standard
        })
    })
}

/// How many sectors have data that is in no file, such as an erased file or a game's own levels.
fn sectors_outside_files(disk: &Disk) -> usize {
    let files = tr_dos::stored_files(disk);
    let mut in_files: HashMap<&[u8], usize> = HashMap::new();
    for sector in files.iter().flat_map(|(_, data)| data.chunks(SECTOR_LENGTH)) {
        *in_files.entry(sector).or_default() += 1;
    }
    let mut count = 0;
    for (cylinder, side, Track(sectors)) in disk.tracks() {
        for sector in sectors {
            let is_system = (cylinder, side) == (0, 0) && sector.id.number <= SYSTEM_SECTORS;
            let is_filler = FILLERS.iter().any(|filler| sector.data.iter().all(|it| it == filler));
            match in_files.get_mut(&sector.data[..]) {
                _ if is_system || is_filler => {}
                Some(copies @ 1..) => *copies -= 1,
                _ => count += 1,
            }
        }
    }
    count
}
