//! FDI: the image of a TR-DOS disk that keeps unusual and damaged sectors.
//!
//! A short header is followed by a list for each track, which gives each sector's ID, its flags and
//! where its data is. The data of all the sectors comes last.

use anyhow::{Context, Result, ensure};

use super::{CUT_SHORT, HEADER_CUT_SHORT, sectors_left_out, too_many_cylinders};
use crate::formats::Parsed;
use crate::formats::fields::{Fields, PutFields};
use crate::hardware::disk::{Disk, Id, MAX_CYLINDERS, MAX_SECTORS, Sector, System, Track};

const SIGNATURE: &[u8] = b"FDI";
const HEADER_LENGTH: usize = 14;
const LISTED_LENGTH: usize = 7;
// A sector's flags. Each of the low six bits says that the CRC is right for one size of data.
const GOOD_CRCS: u8 = 0x3F;
const NO_DATA: u8 = 0x40;
const DELETED: u8 = 0x80;

/// Whether a file starts as an FDI does. The signature is short, so the counts of cylinders and
/// sides after it are checked too. An unformatted disk has no cylinders.
pub fn is_likely(bytes: &[u8]) -> bool {
    matches!(bytes.strip_prefix(SIGNATURE), Some([_, _, 0, 1 | 2, 0, ..]))
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Disk>> {
    ensure!(bytes.starts_with(SIGNATURE) && bytes.len() >= HEADER_LENGTH, HEADER_CUT_SHORT);
    let mut file = Fields::new(&bytes[SIGNATURE.len()..]);
    let mut disk = Disk::unformatted(System::TrDos);
    disk.is_write_protected = file.byte()? != 0;
    let [cylinders, sides, _text_start, data_start, extra_length] = file.words()?.map(usize::from);
    file.take(extra_length).ok().context(HEADER_CUT_SHORT)?;
    let sides = sides.clamp(1, 2);
    let mut is_whole = true;
    let mut left_out = 0;
    for index in 0..cylinders.min(MAX_CYLINDERS) * sides {
        let mut next_list = || {
            Ok::<_, anyhow::Error>((
                file.number(4)?,
                file.word()?,
                file.number(1).and_then(|count| file.take(count * LISTED_LENGTH))?,
            ))
        };
        let Ok((track_start, _, list)) = next_list() else {
            is_whole = false;
            break;
        };
        let sector = |&[id @ .., flags, low, high]: &[u8; LISTED_LENGTH]| {
            let id = Id::from_bytes(id);
            let offset = usize::from(u16::from_le_bytes([low, high]));
            let stored = bytes.get((data_start + offset).saturating_add(track_start)..);
            let data = if flags & NO_DATA != 0 {
                Some(&[][..])
            } else {
                stored.and_then(|it| it.get(..id.length_for_wd1793()))
            };
            is_whole &= data.is_some();
            let has_bad_data_crc = flags & (NO_DATA | GOOD_CRCS) == 0;
            Some(Sector {
                is_deleted: flags & DELETED != 0,
                has_bad_data_crc,
                ..Sector::new(id, data?)
            })
        };
        left_out += (list.len() / LISTED_LENGTH).saturating_sub(MAX_SECTORS);
        let sectors = list.as_chunks().0.iter().take(MAX_SECTORS).filter_map(sector);
        disk.set_track(index / sides, index % sides, Track(sectors.collect()));
    }
    let cut_short = (!is_whole).then(|| CUT_SHORT.to_owned());
    let warnings = [too_many_cylinders(cylinders), sectors_left_out(left_out), cut_short];
    Ok(Parsed::new(disk, warnings.into_iter().flatten()))
}

pub fn write(disk: &Disk) -> Result<Vec<u8>> {
    const TOO_FULL: &str = "the disk has more sectors than FDI can hold";
    let mut lists = Vec::new();
    let mut data = Vec::new();
    for (_, _, Track(sectors)) in disk.tracks() {
        let track_start = data.len();
        lists.put_number(4, track_start);
        lists.extend([0, 0, sectors.len() as u8]);
        for sector in sectors {
            let crc = if sector.data.is_empty() {
                NO_DATA
            } else {
                u8::from(!sector.has_bad_data_crc) << (sector.id.size & 3)
            };
            lists.extend(
                sector
                    .id
                    .bytes()
                    .into_iter()
                    .chain([crc | if sector.is_deleted { DELETED } else { 0 }]),
            );
            lists.put_words([u16::try_from(data.len() - track_start).ok().context(TOO_FULL)?]);
            let length = if sector.data.is_empty() { 0 } else { sector.id.length_for_wd1793() };
            data.extend(sector.reading(0).iter().chain(std::iter::repeat(&0)).take(length));
        }
    }
    // An empty text comes between the lists and the data.
    let data_start = u16::try_from(HEADER_LENGTH + lists.len() + 1).ok().context(TOO_FULL)?;
    let mut file = [SIGNATURE, &[disk.is_write_protected.into()]].concat();
    file.put_words([disk.cylinders() as u16, disk.sides() as u16, data_start - 1, data_start, 0]);
    Ok([file, lists, vec![0], data].concat())
}
