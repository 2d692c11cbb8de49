//! One track of a disk: its sectors, and where each of them lies on the way round.
//!
//! Disk images keep only the sectors. On a real track each ID and each block of data has a mark
//! before it and a checksum (CRC) after it, with gaps of filler between. Some protections read
//! those too, so `raw_bytes` lays them out as IBM's double-density format does.

use std::sync::Arc;

/// The bytes that pass the head in one turn of the disk.
pub const TRACK_LENGTH: usize = 6250;
/// The most sectors on a track. No real track has room for more.
pub const MAX_SECTORS: usize = 128;

/// The sync byte. A mark is three sync bytes, each written with a missing clock pulse so that no data
/// looks like it, and then a byte that says what follows.
pub const SYNC: u8 = 0xA1;
pub const ID_MARK: u8 = 0xFE;
pub const DATA_MARK: u8 = 0xFB;
pub const DELETED_MARK: u8 = 0xF8;
const GAP_FILLER: u8 = 0x4E;
/// The number of zero bytes before a mark, which let the controller lock on to the bit rate.
const ZEROS: usize = 12;
pub const MARK_LENGTH: usize = ZEROS + 4;
pub const CRC_LENGTH: usize = 2;
/// The length of an ID's four bytes and their CRC.
pub const ID_LENGTH: usize = 4 + CRC_LENGTH;
const GAP_AFTER_ID: usize = 22;
/// The number of bytes from the end of an ID to the first byte of its data.
pub const ID_TO_DATA: usize = GAP_AFTER_ID + MARK_LENGTH;
/// The number of bytes that a sector takes on the track besides its data and the gap after it.
pub const SECTOR_OVERHEAD: usize = MARK_LENGTH + ID_LENGTH + ID_TO_DATA + CRC_LENGTH;
const GAP_AFTER_INDEX: usize = 146;
/// The number of bytes from the index hole to the first byte of the first ID.
pub const FIRST_ID: usize = GAP_AFTER_INDEX + MARK_LENGTH;
/// The length of the gap after a sector's data on a track that has room to spare, as a +3 formats it.
const WIDEST_GAP: usize = 82;

/// A sector's ID, which says where the sector is and how long it is. On a protected disk, any of
/// these fields may be false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Id {
    pub cylinder: u8,
    pub head: u8,
    pub number: u8,
    /// The size code. The data has 128 bytes, doubled this many times.
    pub size: u8,
}

impl Id {
    pub fn from_bytes([cylinder, head, number, size]: [u8; 4]) -> Self {
        Self { cylinder, head, number, size }
    }

    pub fn bytes(self) -> [u8; 4] {
        [self.cylinder, self.head, self.number, self.size]
    }

    /// The length of the data as a WD1793 sees it. That chip looks at only two bits of the size.
    pub fn length_for_wd1793(self) -> usize {
        128 << (self.size & 3)
    }

    /// The length of the data. No controller counts past 32 KiB.
    pub fn length(self) -> usize {
        128 << self.size.min(8)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sector {
    pub id: Id,
    /// The sector's data, which is empty if none follows the ID. A weak sector, which reads
    /// differently each time, has several readings here, one after another.
    pub data: Arc<[u8]>,
    /// Whether the data has the "deleted data" mark. Such data reads as well as any other.
    pub is_deleted: bool,
    pub has_bad_id_crc: bool,
    pub has_bad_data_crc: bool,
}

impl Sector {
    pub fn new(id: Id, data: &[u8]) -> Self {
        Self { id, data: data.into(), ..Self::default() }
    }

    /// How many readings of the data are stored.
    pub fn readings(&self) -> usize {
        let stored = self.data.len();
        let length = self.id.length();
        if stored.is_multiple_of(length) { (stored / length).max(1) } else { 1 }
    }

    /// One of the stored readings of the data. As `turn` counts up, they are given in rotation.
    pub fn reading(&self, turn: usize) -> &[u8] {
        let length = self.data.len() / self.readings();
        &self.data[turn % self.readings() * length..][..length]
    }

    /// The ID as it is on the track, with its CRC.
    pub fn id_field(&self) -> Vec<u8> {
        with_crc(ID_MARK, &self.id.bytes(), self.has_bad_id_crc)
    }

    /// The number of bytes that the sector takes on the track, without the gap after it.
    fn extent(&self) -> usize {
        SECTOR_OVERHEAD + self.reading(0).len()
    }
}

/// The sectors, in the order in which they pass the head. An unformatted track has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Track(pub Vec<Sector>);

impl Track {
    /// For each sector, how many bytes after the index hole its ID ends. If the sectors do not fit,
    /// the longest of them overlap those that follow, as they do on some protected disks.
    pub fn id_ends(&self) -> Vec<usize> {
        let room = TRACK_LENGTH - GAP_AFTER_INDEX;
        let extents: Vec<usize> = self.0.iter().map(Sector::extent).collect();
        let gap =
            (room.saturating_sub(extents.iter().sum()) / extents.len().max(1)).min(WIDEST_GAP);
        let longest = longest_extent(extents.clone(), room);
        let mut next_end = FIRST_ID + ID_LENGTH;
        let end_of_id = |extent: usize| {
            let end = next_end;
            next_end += extent.min(longest) + gap;
            end
        };
        extents.into_iter().map(end_of_id).collect()
    }

    /// Every byte of one turn, from the index hole on.
    pub fn raw_bytes(&self) -> Vec<u8> {
        let mark = |kind| [&[0; ZEROS][..], &[SYNC, SYNC, SYNC, kind]].concat();
        let mut raw = Vec::new();
        for (sector, id_end) in self.0.iter().zip(self.id_ends()) {
            raw.resize(id_end - ID_LENGTH - MARK_LENGTH, GAP_FILLER);
            raw.extend(mark(ID_MARK).into_iter().chain(sector.id_field()));
            if !sector.data.is_empty() {
                let kind = if sector.is_deleted { DELETED_MARK } else { DATA_MARK };
                let data = &sector.reading(0)[..sector.reading(0).len().min(TRACK_LENGTH)];
                raw.extend([GAP_FILLER; GAP_AFTER_ID].into_iter().chain(mark(kind)));
                raw.extend(with_crc(kind, data, sector.has_bad_data_crc));
            }
        }
        raw.resize(TRACK_LENGTH, GAP_FILLER);
        raw
    }
}

/// The greatest length to which the longest of `extents` can be cut, so that they all fit in `room`.
fn longest_extent(mut extents: Vec<usize>, mut room: usize) -> usize {
    extents.sort_unstable();
    for (placed, &extent) in extents.iter().enumerate() {
        let share = room / (extents.len() - placed);
        if extent > share {
            return share;
        }
        room -= extent;
    }
    usize::MAX
}

/// The CRC of a mark's three sync bytes, from which the CRC of every field continues.
pub const CRC_OF_SYNC: u16 = 0xCDB4;

pub fn add_to_crc(crc: u16, byte: u8) -> u16 {
    const POLYNOMIAL: u16 = 0x1021;
    let shift = |crc: u16, _| crc << 1 ^ if crc & 0x8000 != 0 { POLYNOMIAL } else { 0 };
    (0..8).fold(crc ^ u16::from(byte) << 8, shift)
}

/// A field's bytes and then its CRC, which also covers the mark before the field.
pub fn with_crc(mark: u8, field: &[u8], is_bad: bool) -> Vec<u8> {
    let crc = field.iter().copied().fold(add_to_crc(CRC_OF_SYNC, mark), add_to_crc);
    [field, &if is_bad { !crc } else { crc }.to_be_bytes()].concat()
}
