//! TRD: the data of a TR-DOS disk's sectors, in order, with no header.
//!
//! It is usual to leave off the unused sectors at the end, so an image can have any length.

use anyhow::{Result, ensure};

use super::{CUT_SHORT, HEADER_CUT_SHORT, too_many_cylinders};
use crate::formats::Parsed;
use crate::hardware::disk::tr_dos::{self, GEOMETRIES, SIGNATURE, TRACK_LENGTH, at};
use crate::hardware::disk::{Disk, MAX_CYLINDERS};

/// Whether the sector after the catalogue describes a disk as TR-DOS does.
pub fn is_likely(bytes: &[u8]) -> bool {
    let Some(&[free_sector, _, geometry, files, _, _, signature]) =
        bytes.get(at::FIRST_FREE..=at::SIGNATURE)
    else {
        return false;
    };
    free_sector < 16
        && GEOMETRIES.contains(&geometry)
        && usize::from(files) <= tr_dos::MAX_FILES
        && signature == SIGNATURE
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Disk>> {
    ensure!(bytes.len() > at::SIGNATURE, HEADER_CUT_SHORT);
    let fits_one_side = bytes.len() <= MAX_CYLINDERS * TRACK_LENGTH;
    let sides = if fits_one_side { tr_dos::stated_sides(bytes) } else { 2 };
    let cut_short = (tr_dos::end_of_files(bytes) > bytes.len() && is_likely(bytes))
        .then(|| CUT_SHORT.to_owned());
    let warnings =
        too_many_cylinders(bytes.len().div_ceil(sides * TRACK_LENGTH)).into_iter().chain(cut_short);
    let reachable = &bytes[..bytes.len().min(MAX_CYLINDERS * sides * TRACK_LENGTH)];
    Ok(Parsed::new(tr_dos::from_sectors(reachable, sides), warnings))
}

pub fn write(disk: &Disk) -> Vec<u8> {
    tr_dos::sectors(disk, disk.sides())
}

/// Whether reading the disk's TRD gives the very same tracks back.
pub fn is_exact_for(disk: &Disk) -> bool {
    !disk.is_write_protected
        && read(&write(disk)).is_ok_and(|copy| copy.value.tracks().eq(disk.tracks()))
}
