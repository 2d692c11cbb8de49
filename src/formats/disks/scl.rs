//! SCL: the files of a TR-DOS disk, without the disk.
//!
//! After the signature come a count, each file's catalogue entry, and then each file's sectors. A
//! sum of all those bytes should end the file, but is often missing or wrong.

use anyhow::{Context, Result};

use super::{CUT_SHORT, HEADER_CUT_SHORT};
use crate::formats::Parsed;
use crate::formats::fields::Fields;
use crate::hardware::disk::tr_dos::{self, Label, MAX_FILES, TRACK_LENGTH};
use crate::hardware::disk::{Disk, MAX_CYLINDERS};

pub const SIGNATURE: &[u8] = b"SINCLAIR";
/// The number of bytes of files that fit on the largest disk. The first track holds no files.
const ROOM: usize = (2 * MAX_CYLINDERS - 1) * TRACK_LENGTH;

pub fn read(bytes: &[u8]) -> Result<Parsed<Disk>> {
    let mut file = Fields::new(bytes.get(SIGNATURE.len()..).unwrap_or_default());
    let labels = file.number(1).and_then(|count| file.take(count * size_of::<Label>()));
    let mut files = Vec::new();
    let mut used = 0;
    let mut warning = None;
    for label in labels.ok().context(HEADER_CUT_SHORT)?.as_chunks().0 {
        let length = tr_dos::stored_length(label);
        used += length;
        if used > ROOM || files.len() == MAX_FILES {
            warning = Some("the SCL has more files than fit on a disk, so the rest are left out");
            break;
        } else if file.rest.len() < length {
            warning = Some(CUT_SHORT);
        }
        files.push((*label, file.take(length.min(file.rest.len()))?.to_vec()));
    }
    Ok(Parsed::new(tr_dos::disk_with(&files), warning.map(str::to_owned)))
}

pub fn write(disk: &Disk) -> Vec<u8> {
    let files = tr_dos::stored_files(disk);
    let mut file = [SIGNATURE, &[files.len() as u8]].concat();
    file.extend(files.iter().flat_map(|(label, _)| label));
    for (label, mut data) in files {
        data.resize(tr_dos::stored_length(&label), 0);
        file.extend(data);
    }
    file.extend(file.iter().map(|&byte| u32::from(byte)).sum::<u32>().to_le_bytes());
    file
}
