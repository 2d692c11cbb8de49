//! Turns the bytes that a program gives to the WD1793's Write Track command into sectors.
//!
//! The program gives every byte of the track, including the gaps. Three values are not written as
//! they are, wherever they occur. Protected disks use that to make IDs that are hard to copy.

use crate::disk::track::{CRC_OF_SYNC, ID_LENGTH, MARK_LENGTH, SYNC, add_to_crc, with_crc};
use crate::disk::track::{DATA_MARK, DELETED_MARK, ID_MARK, Id, MAX_SECTORS, Sector, Track};

/// Writes a sync byte, and starts a new CRC.
const WRITE_SYNC: u8 = 0xF5;
/// Writes `INDEX_SYNC`, which is the sync byte of the optional mark at the start of a track.
const WRITE_INDEX_SYNC: u8 = 0xF6;
const INDEX_SYNC: u8 = 0xC2;
/// Writes the two bytes of the CRC.
pub const WRITE_CRC: u8 = 0xF7;

/// The bytes that Write Track has put on the disk.
#[derive(Default)]
struct Written {
    bytes: Vec<u8>,
    /// The index of each byte that follows a sync byte, and so may be a mark.
    marks: Vec<usize>,
}

impl Written {
    fn of(given: &[u8]) -> Self {
        let mut written = Self::default();
        let mut crc = CRC_OF_SYNC;
        for &byte in given {
            let start = written.bytes.len();
            match byte {
                WRITE_SYNC => written.bytes.push(SYNC),
                WRITE_INDEX_SYNC => written.bytes.push(INDEX_SYNC),
                WRITE_CRC => written.bytes.extend(crc.to_be_bytes()),
                _ => written.bytes.push(byte),
            }
            if byte == WRITE_SYNC {
                crc = CRC_OF_SYNC;
                written.marks.push(written.bytes.len());
            } else {
                crc = written.bytes[start..].iter().copied().fold(crc, add_to_crc);
            }
        }
        written
    }

    fn sectors(&self) -> Vec<Sector> {
        let mut sectors: Vec<Sector> = Vec::new();
        for (&mark, field) in self.marks.iter().filter_map(|&at| self.bytes[at..].split_first()) {
            let has_bad_crc =
                |length: usize| !field.starts_with(&with_crc(mark, &field[..length], false));
            match (mark, field.first_chunk(), sectors.last_mut()) {
                (ID_MARK, Some(&id), _) => sectors.push(Sector {
                    id: Id::from_bytes(id),
                    has_bad_id_crc: has_bad_crc(id.len()),
                    ..Sector::default()
                }),
                (DATA_MARK | DELETED_MARK, _, Some(sector)) if sector.data.is_empty() => {
                    let length = sector.id.length_for_wd1793().min(field.len());
                    sector.data = field[..length].into();
                    sector.is_deleted = mark == DELETED_MARK;
                    sector.has_bad_data_crc = has_bad_crc(length);
                }
                _ => {}
            }
        }
        sectors.truncate(MAX_SECTORS);
        sectors
    }
}

/// The track that Write Track makes from the bytes that it was `given`.
pub fn formatted_track(given: &[u8]) -> Track {
    Track(Written::of(given).sectors())
}

/// The track that is left if Write Track is stopped early. It keeps those sectors of the `old` track
/// that the writing did not reach.
pub fn partly_formatted_track(given: &[u8], old: &Track) -> Track {
    let written = Written::of(given);
    let mut sectors = written.sectors();
    for (sector, id_end) in old.0.iter().zip(old.id_ends()) {
        if id_end - ID_LENGTH - MARK_LENGTH >= written.bytes.len() {
            sectors.push(sector.clone());
        }
    }
    sectors.truncate(MAX_SECTORS);
    Track(sectors)
}
