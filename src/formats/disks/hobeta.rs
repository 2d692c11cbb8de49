//! Hobeta: one file from a TR-DOS disk. It is opened as a disk that holds only that file.
//!
//! A header of 17 bytes has the file's catalogue entry and a checksum. The file's sectors follow.
//! The extension is `$` and the file's type, such as `.$B` for BASIC and `.$C` for code.

use anyhow::{Context, Result};

use crate::formats::Parsed;
use crate::hardware::disk::Disk;
use crate::hardware::disk::tr_dos::{self, Label, SECTOR_LENGTH};

const HEADER_LENGTH: usize = 17;
type Header = [u8; HEADER_LENGTH];

/// Whether a name ends as a Hobeta file's does, with `.$` and one more character.
pub fn has_extension(name: &str) -> bool {
    name.rsplit_once(".$").is_some_and(|(_, kind)| kind.len() == 1)
}

/// Whether the file starts with a header whose checksum is right, and is no longer than it says.
pub fn is_likely(bytes: &[u8]) -> bool {
    bytes.split_first_chunk().is_some_and(|(header, data)| {
        has_good_checksum(header)
            && data.len() <= tr_dos::stored_length(&label(header)) + SECTOR_LENGTH
    })
}

fn has_good_checksum(&[fields @ .., low, high]: &Header) -> bool {
    // Each byte counts 257 times, and its offset is added too.
    let terms = (0..).zip(fields).map(|(offset, byte)| 257 * u32::from(byte) + offset);
    terms.sum::<u32>() as u16 == u16::from_le_bytes([low, high])
}

/// The header has the stored length in bytes, where a catalogue entry has it in sectors.
fn label(&[entry @ .., odd_bytes, sectors, _, _]: &Header) -> Label {
    let mut label = [sectors.saturating_add(odd_bytes.min(1)); _];
    label[..entry.len()].copy_from_slice(&entry);
    label
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Disk>> {
    let (header, data) = bytes.split_first_chunk().context("the Hobeta file is cut short")?;
    let label = label(header);
    let mut warnings = Vec::new();
    if !has_good_checksum(header) {
        warnings.push("the Hobeta header has a wrong checksum, so it may be damaged".to_owned());
    }
    // Some programs leave off the unused end of the last sector.
    if data.len() + SECTOR_LENGTH <= tr_dos::stored_length(&label) {
        warnings.push("the Hobeta file is cut short, and only its start can be read".to_owned());
    }
    Ok(Parsed::new(tr_dos::disk_with(&[(label, data.to_vec())]), warnings))
}
