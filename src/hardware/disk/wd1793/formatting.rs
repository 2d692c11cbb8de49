//! Turns the bytes that a program gives to the WD1793's Write Track command into sectors.

use crate::disk::track::{DATA_MARK, DELETED_MARK, ID_MARK, Id, MAX_SECTORS, Sector, Track};

/// In Write Track, these bytes stand for a sync byte and for a field's CRC.
const WRITE_SYNC: u8 = 0xF5;
const WRITE_CRC: u8 = 0xF7;

/// Finds the sectors in the bytes that a program gave to Write Track.
pub fn formatted_track(mut bytes: &[u8]) -> Track {
    let mut sectors: Vec<Sector> = Vec::new();
    let is_mark = |pair: &[u8]| pair[0] == WRITE_SYNC && pair[1] != WRITE_SYNC;
    while let Some(at) = bytes.windows(2).position(is_mark) {
        let mark = bytes[at + 1];
        bytes = &bytes[at + 2..];
        match (mark, bytes, sectors.last_mut()) {
            (ID_MARK, &[cylinder, head, number, size, crc, ..], _) => {
                let id = Id { cylinder, head, number, size };
                sectors.push(Sector { id, has_bad_id_crc: crc != WRITE_CRC, ..Sector::default() });
            }
            (DATA_MARK | DELETED_MARK, _, Some(sector)) if sector.data.is_empty() => {
                let length = Id { size: sector.id.size & 3, ..sector.id }.length();
                sector.data = bytes[..length.min(bytes.len())].into();
                sector.is_deleted = mark == DELETED_MARK;
                sector.has_bad_data_crc = bytes.get(length) != Some(&WRITE_CRC);
            }
            _ => {}
        }
    }
    sectors.truncate(MAX_SECTORS);
    Track(sectors)
}
