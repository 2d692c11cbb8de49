//! RZX: a recording of a game being played, from which an emulator can replay it exactly.
//!
//! A file has a snapshot, and then a record of each frame: the number of opcode fetches before the
//! interrupt, and every byte that the CPU read from a port. Feeding those bytes back makes the
//! program do the same again. More snapshots and frames may follow. Each block of the file is a
//! type byte, a 32-bit length, and a body.
//!
//! A recording can last for hours, so it stays compressed in memory, and is unpacked a little at a
//! time.

mod read;
mod write;

use std::sync::Arc;

use anyhow::{Result, bail};

pub use read::read;
pub use write::Writer;

use super::fields::inflate;
use super::{Parsed, sna, szx, z80};
use crate::hardware::machine::{Hardware, Snapshot};

pub const SIGNATURE: &[u8] = b"RZX!";
const CREATOR: u8 = 0x10;
const SNAPSHOT: u8 = 0x30;
const INPUT: u8 = 0x80;
const CREATOR_NAME_LENGTH: usize = 20;
/// The size of a block's type and length, which that length includes.
const BLOCK_HEADER: usize = 5;

/// The flag in a snapshot block which says that the snapshot is stored in a separate file.
const EXTERNAL: u32 = 0x01;
/// The flag in an input block which says that the frames are encrypted.
const ENCRYPTED: u32 = 0x01;
/// The flag, in a snapshot block or an input block, that says that its data is deflated.
const DEFLATED: u32 = 0x02;
/// The special value of a frame's count of port reads which means "the same reads as the previous
/// frame".
const REPEATED: u16 = 0xFFFF;

/// The most bytes that a recording may unpack to. It is three hours of a program that does nothing
/// but read the keyboard.
const UNPACKED_LIMIT: u64 = 1 << 30;
/// The most frames in a recording, which is 24 hours of them.
const FRAME_LIMIT: u64 = 24 * 3600 * 50;
const SNAPSHOT_COUNT_LIMIT: usize = 50_000;
const SNAPSHOT_SIZE_LIMIT: u64 = 4 << 20;

/// An input recording that has been read and checked.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Rzx {
    pub creator: String,
    /// Whether the emulator that made the recording copies a fault of the real Z80: an interrupt
    /// just after LD A,I clears the parity flag. The replay has to do the same.
    pub has_ld_a_i_fault: bool,
    /// The models that the recording's snapshots were taken on, each listed once.
    pub machines: Vec<Hardware>,
    pub frames: u64,
    pub parts: Vec<Part>,
}

/// A part of a recording: a snapshot, or a run of frames.
#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    Snapshot(StoredSnapshot),
    Frames(StoredFrames),
}

/// A snapshot file, as it is stored in the recording.
#[derive(Debug, PartialEq, Eq)]
pub struct StoredSnapshot {
    extension: [u8; 4],
    bytes: Box<[u8]>,
    is_deflated: bool,
    /// The T-state within the frame at which playback starts, as given by the input block after the
    /// snapshot. With `None`, the time stored in the snapshot itself is used.
    time: Option<u32>,
}

/// A run of consecutive recorded frames, compressed with zlib.
#[derive(Debug, PartialEq, Eq)]
pub struct StoredFrames(Box<[u8]>);

/// A snapshot or a frame, to add to a recording that is being written.
pub enum RecordedItem {
    Snapshot(Box<Snapshot>),
    Frame { fetches: u16, reads: Vec<u8> },
}

/// A run of unpacked frames, and how far they have been played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frames {
    bytes: Arc<[u8]>,
    at: usize,
}

impl StoredSnapshot {
    /// Returns the snapshot, and the size of its file once inflated.
    fn unpack_and_measure(&self) -> Result<(Parsed<Snapshot>, usize)> {
        let inflated =
            self.is_deflated.then(|| inflate(&self.bytes, SNAPSHOT_SIZE_LIMIT)).transpose()?;
        let bytes = inflated.as_ref().map_or(&self.bytes[..], |(bytes, _)| bytes);
        let mut parsed = match &self.extension[..3].to_ascii_lowercase()[..] {
            _ if bytes.starts_with(szx::SIGNATURE) => szx::read_without_tape(bytes)?,
            b"z80" => z80::read(bytes)?,
            b"sna" => sna::read(bytes)?,
            other => bail!("its format, {}, is not one that spectris reads", other.escape_ascii()),
        };
        let snapshot = &mut parsed.value;
        snapshot.time = self.time.unwrap_or(snapshot.time) % snapshot.hardware.frame_length();
        Ok((parsed, bytes.len()))
    }

    pub fn unpack(&self) -> Result<Snapshot> {
        self.unpack_and_measure().map(|(parsed, _)| parsed.value)
    }
}

impl StoredFrames {
    pub fn unpack(&self) -> Result<Frames> {
        Ok(Frames { bytes: inflate(&self.0, UNPACKED_LIMIT)?.0.into(), at: 0 })
    }
}

impl Frames {
    /// Returns the next frame's count of fetches and its port reads. The reads are `None` if they
    /// repeat those of the frame before.
    pub fn next(&mut self) -> Option<(u16, Option<&[u8]>)> {
        let (&[low, high, count_low, count_high], rest) =
            self.bytes[self.at..].split_first_chunk()?;
        let count = u16::from_le_bytes([count_low, count_high]);
        let reads = if count == REPEATED { None } else { rest.get(..count.into()) };
        self.at += 4 + reads.map_or(0, <[u8]>::len);
        Some((u16::from_le_bytes([low, high]), reads))
    }
}
