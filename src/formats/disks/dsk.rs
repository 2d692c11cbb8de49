//! DSK: the image of a +3's disk. The Amstrad CPC uses the same disks and the same format.
//!
//! A header of 256 bytes gives the number of tracks. Each track then has a header of its own, which
//! lists its sectors, and their data. For each sector that list has the ID, and the two status
//! bytes that a uPD765 gave when it read the sector. In the standard form every track has one
//! length. The extended form gives each track and each sector its own, as protected disks need.

use anyhow::{Context, Result, ensure};

use super::{CUT_SHORT, HEADER_CUT_SHORT, sectors_left_out, too_many_cylinders};
use crate::formats::Parsed;
use crate::formats::fields::PutFields;
use crate::hardware::disk::{Disk, Id, MAX_SECTORS, Sector, System, Track};

pub const STANDARD_SIGNATURE: &[u8] = b"MV - CPC";
pub const EXTENDED_SIGNATURE: &[u8] = b"EXTENDED";
const WHOLE_SIGNATURE: &[u8] = b"EXTENDED CPC DSK File\r\nDisk-Info\r\nspectris";
const TRACK_SIGNATURE: &[u8] = b"Track-Info\r\n";
/// Headers and tracks are whole numbers of this many bytes.
const UNIT: usize = 256;

// Offsets in the disk's header.
const CYLINDERS: usize = 0x30;
const SIDES: usize = 0x31;
const TRACK_LENGTH: usize = 0x32;
const TRACK_LENGTHS: usize = 0x34;
// Offsets in a track's header.
const PLACE: usize = 0x10;
const SECTOR_SIZE: usize = 0x14;
const SECTOR_COUNT: usize = 0x15;
const SECTOR_LIST: usize = 0x18;
const LISTED_LENGTH: usize = 8;

/// The number of bytes that a standard image stores of a sector that is longer than a track.
const LONGEST_STANDARD_SECTOR: usize = 0x1800;
// Bits of a sector's two status bytes. `CRC_ERROR` and `NO_MARK` are set in both bytes for a fault in
// the data, and only in the first byte for a fault in the ID. `DELETED` is in the second byte.
const CRC_ERROR: u8 = 0x20;
const NO_MARK: u8 = 0x01;
const DELETED: u8 = 0x40;

pub fn read(bytes: &[u8]) -> Result<Parsed<Disk>> {
    let (header, mut rest) = bytes.split_at_checked(UNIT).context(HEADER_CUT_SHORT)?;
    let is_extended = bytes.starts_with(EXTENDED_SIGNATURE);
    // Some programs keep flags in the top bits of the number of sides.
    let cylinders = usize::from(header[CYLINDERS]);
    let sides = usize::from(header[SIDES] & 3).clamp(1, 2);
    let mut disk = Disk::unformatted(System::Plus3);
    let mut warnings = Vec::from_iter(too_many_cylinders(cylinders));
    let mut left_out = 0;
    for index in 0..cylinders * sides {
        let length = if is_extended {
            header.get(TRACK_LENGTHS + index).map_or(0, |&units| usize::from(units) * UNIT)
        } else {
            u16::from_le_bytes([header[TRACK_LENGTH], header[TRACK_LENGTH + 1]]).into()
        };
        let stored;
        (stored, rest) = rest.split_at(length.min(rest.len()));
        let (track, listed) = track(stored, is_extended).unwrap_or_default();
        let unread = listed - track.0.len();
        disk.set_track(index / sides, index % sides, track);
        if stored.len() < length {
            warnings.push(CUT_SHORT.to_owned());
            break;
        }
        left_out += unread;
    }
    warnings.extend(sectors_left_out(left_out));
    Ok(Parsed::new(disk, warnings))
}

/// Reads a track as far as its bytes go, and returns it with the number of sectors that its header
/// lists. Returns `None` if it has no header.
fn track(bytes: &[u8], is_extended: bool) -> Option<(Track, usize)> {
    let header = bytes
        .get(..SECTOR_LIST)
        .filter(|it| it[..5].eq_ignore_ascii_case(&TRACK_SIGNATURE[..5]))?;
    let list_end = SECTOR_LIST + LISTED_LENGTH * usize::from(header[SECTOR_COUNT]);
    let list = bytes.get(SECTOR_LIST..list_end)?;
    let mut rest = bytes.get(list_end.next_multiple_of(UNIT)..)?;
    let standard_length =
        Id { size: header[SECTOR_SIZE], ..Id::default() }.length().min(LONGEST_STANDARD_SECTOR);
    let sector = |&[id @ .., status_1, status_2, low, high]: &[u8; LISTED_LENGTH]| {
        let id = Id::from_bytes(id);
        let length =
            if is_extended { u16::from_le_bytes([low, high]).into() } else { standard_length };
        let stored = rest.split_off(..length)?;
        let data = match status_1 & status_2 & NO_MARK {
            0 if is_extended => stored,
            0 => &stored[..length.min(id.length())],
            _ => &[],
        };
        Some(Sector {
            is_deleted: status_2 & DELETED != 0,
            has_bad_id_crc: status_1 & !status_2 & CRC_ERROR != 0,
            has_bad_data_crc: status_2 & CRC_ERROR != 0,
            ..Sector::new(id, data)
        })
    };
    let sectors = list.as_chunks().0.iter().take(MAX_SECTORS).map_while(sector).collect();
    Some((Track(sectors), header[SECTOR_COUNT].into()))
}

/// Writes a disk as an extended DSK.
pub fn write(disk: &Disk) -> Result<Vec<u8>> {
    let mut file = WHOLE_SIGNATURE.to_vec();
    file.resize(UNIT, 0);
    file[CYLINDERS] = disk.cylinders() as u8;
    file[SIDES] = disk.sides() as u8;
    for (index, (cylinder, side, Track(sectors))) in disk.tracks().enumerate() {
        const DOUBLE_DENSITY: [u8; 2] = [1, 2];
        const GAP_AND_FILLER: [u8; 2] = [0x52, 0xE5];
        let Some(first) = sectors.first() else { continue };
        let mut track = TRACK_SIGNATURE.to_vec();
        track.resize(PLACE, 0);
        let shape = [first.id.size, sectors.len() as u8];
        track.extend(
            [[cylinder as u8, side as u8], DOUBLE_DENSITY, shape, GAP_AND_FILLER].as_flattened(),
        );
        for sector in sectors {
            let bits = |has_fault: bool, bit: u8| if has_fault { bit } else { 0 };
            let in_both =
                bits(sector.has_bad_data_crc, CRC_ERROR) | bits(sector.data.is_empty(), NO_MARK);
            track.extend(sector.id.bytes());
            track.extend([
                in_both | bits(sector.has_bad_id_crc, CRC_ERROR),
                in_both | bits(sector.is_deleted, DELETED),
            ]);
            track.put_number(2, sector.data.len());
        }
        track.resize(track.len().next_multiple_of(UNIT), 0);
        sectors.iter().for_each(|sector| track.extend(&*sector.data));
        track.resize(track.len().next_multiple_of(UNIT), 0);
        ensure!(
            track.len() / UNIT <= u8::MAX.into(),
            "cylinder {cylinder} has more data than a DSK file can hold"
        );
        file[TRACK_LENGTHS + index] = (track.len() / UNIT) as u8;
        file.extend(track);
    }
    Ok(file)
}
