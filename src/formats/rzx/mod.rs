//! RZX: snapshots, each followed by frames that give a count of opcode fetches and every byte that
//! was read from a port. It stays packed in memory, and is unpacked a little at a time.

mod read;
mod write;

use std::sync::Arc;

use anyhow::{Result, bail};

pub use read::read;
pub use write::Writer;

use super::fields::inflate;
use super::{Parsed, sna, szx, z80};
use crate::machine::{Hardware, Snapshot};

pub const SIGNATURE: &[u8] = b"RZX!";
const CREATOR: u8 = 0x10;
const SNAPSHOT: u8 = 0x30;
const INPUT: u8 = 0x80;
const CREATOR_NAME_LENGTH: usize = 20;
/// A block's length counts its own type and length.
const BLOCK_HEADER: usize = 5;

/// Flags of a snapshot, and of input.
const EXTERNAL: u32 = 0x01;
const ENCRYPTED: u32 = 0x01;
const DEFLATED: u32 = 0x02;
/// In place of a count of port reads: the same as in the last frame.
const REPEATED: u16 = 0xFFFF;

/// Three hours of doing nothing but read the keyboard.
const UNPACKED_LIMIT: u64 = 1 << 30;
const FRAME_LIMIT: u64 = 24 * 3600 * 50;
const SNAPSHOT_COUNT_LIMIT: usize = 50_000;
const SNAPSHOT_SIZE_LIMIT: u64 = 4 << 20;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Rzx {
    pub creator: String,
    /// It was made by an emulator in which an interrupt spoils LD A,I, as on a real Z80.
    pub has_ld_a_i_fault: bool,
    /// The machine of each snapshot, with no repeats.
    pub machines: Vec<Hardware>,
    pub frames: u64,
    pub parts: Vec<Part>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    Snapshot(StoredSnapshot),
    Frames(StoredFrames),
}

#[derive(Debug, PartialEq, Eq)]
pub struct StoredSnapshot {
    extension: [u8; 4],
    bytes: Box<[u8]>,
    is_deflated: bool,
    /// The frames that follow it say when they start.
    time: Option<u32>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct StoredFrames(Box<[u8]>);

/// What a recording is made of, as it is made.
pub enum Piece {
    Snapshot(Box<Snapshot>),
    Frame { fetches: u16, reads: Vec<u8> },
}

/// Frames that have been unpacked, from the next one on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frames {
    bytes: Arc<[u8]>,
    at: usize,
}

impl StoredSnapshot {
    /// Also returns its size.
    fn unpack_and_measure(&self) -> Result<(Parsed<Snapshot>, usize)> {
        let unpacked;
        let bytes = match self.is_deflated {
            true => {
                unpacked = inflate(&self.bytes, SNAPSHOT_SIZE_LIMIT)?.0;
                &unpacked[..]
            }
            false => &self.bytes[..],
        };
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
    /// A frame's fetches and, unless they are the last frame's again, its port reads.
    pub fn next(&mut self) -> Option<(u16, Option<&[u8]>)> {
        let (&[low, high, count_low, count_high], rest) =
            self.bytes[self.at..].split_first_chunk()?;
        let count = u16::from_le_bytes([count_low, count_high]);
        let reads = rest.get(..count.into()).filter(|_| count != REPEATED);
        self.at += 4 + reads.map_or(0, <[u8]>::len);
        Some((u16::from_le_bytes([low, high]), reads))
    }
}
