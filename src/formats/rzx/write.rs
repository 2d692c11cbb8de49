//! Writes RZX while the game is being played. It refuses to go past the limits of the reader, so
//! that the file can always be opened again.

use std::io::Write;

use anyhow::{Result, ensure};

use super::*;
use crate::formats::SIZE_LIMIT;
use crate::formats::fields::{PutFields, deflate};

/// The RZX version that we write, 0.12. It is the last version before the format gained digital
/// signatures.
const VERSION: [u8; 2] = [0, 12];
/// The number of bytes of frames that are collected before they are written as a block. Compressing
/// that much is too quick to make a gap in the sound.
const BLOCK_LENGTH: usize = 128 << 10;
/// Writing stops this many bytes before a size limit is reached, to leave room for the buffered
/// frames or for a snapshot.
const MARGIN: u64 = 1 << 20;

pub struct Writer<W> {
    destination: W,
    /// The encoded frames that have not yet been written to the file. `count` is the number of
    /// frames.
    frames: Vec<u8>,
    count: usize,
    last_reads: Vec<u8>,
    start_time: u32,
    size: u64,
    unpacked: u64,
    all_frames: u64,
    snapshots: usize,
}

impl<W: Write> Writer<W> {
    pub fn new(mut destination: W) -> Result<Self> {
        destination.write_all(&[SIGNATURE, &VERSION, &[0; 4]].concat())?;
        #[rustfmt::skip]
        let mut writer = Self {
            destination, frames: Vec::new(), count: 0, last_reads: Vec::new(), start_time: 0,
            size: 0, unpacked: 0, all_frames: 0, snapshots: 0,
        };
        let mut creator = b"spectris".to_vec();
        creator.resize(CREATOR_NAME_LENGTH, 0);
        creator.put_words(szx::our_version());
        writer.put(&block(CREATOR, &creator))?;
        Ok(writer)
    }

    pub fn write(&mut self, entry: RecordedItem) -> Result<()> {
        let has_room = self.size + MARGIN < SIZE_LIMIT
            && self.unpacked + MARGIN < UNPACKED_LIMIT
            && self.all_frames < FRAME_LIMIT
            && self.snapshots < SNAPSHOT_COUNT_LIMIT;
        ensure!(has_room, "the recording has reached the largest size that spectris opens");
        match entry {
            RecordedItem::Snapshot(snapshot) => {
                self.write_frames()?;
                let (file, _) = szx::write(&snapshot)?;
                let mut body = [&DEFLATED.to_le_bytes(), b"szx\0"].map(|field| &field[..]).concat();
                body.put_number(4, file.len());
                body.extend(deflate(&file)?);
                self.unpacked += file.len() as u64;
                self.snapshots += 1;
                self.start_time = snapshot.time;
                self.put(&block(SNAPSHOT, &body))
            }
            RecordedItem::Frame { fetches, reads } => {
                if self.count > 0 && !reads.is_empty() && reads == self.last_reads {
                    self.frames.put_words([fetches, REPEATED]);
                } else {
                    self.frames.put_words([fetches]);
                    self.frames.put_counted(2, &reads);
                }
                self.count += 1;
                self.all_frames += 1;
                self.last_reads = reads;
                if self.frames.len() < BLOCK_LENGTH { Ok(()) } else { self.write_frames() }
            }
        }
    }

    #[cfg(test)]
    pub fn finish(mut self) -> Result<()> {
        self.write_frames()?;
        Ok(self.destination.flush()?)
    }

    pub fn destination_mut(&mut self) -> &mut W {
        &mut self.destination
    }

    /// The bytes that would complete the file now: a block of the unwritten frames, if there are
    /// any.
    pub fn ending(&self) -> Result<Vec<u8>> {
        if self.count == 0 {
            return Ok(Vec::new());
        }
        let mut body = Vec::new();
        body.put_number(4, self.count);
        body.push(0);
        body.extend([self.start_time, DEFLATED].map(u32::to_le_bytes).as_flattened());
        body.extend(deflate(&self.frames)?);
        Ok(block(INPUT, &body))
    }

    fn write_frames(&mut self) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let block = self.ending()?;
        self.unpacked += self.frames.len() as u64;
        self.count = 0;
        self.start_time = 0;
        self.frames.clear();
        self.put(&block)
    }

    fn put(&mut self, block: &[u8]) -> Result<()> {
        self.size += block.len() as u64;
        Ok(self.destination.write_all(block)?)
    }
}

fn block(kind: u8, body: &[u8]) -> Vec<u8> {
    let mut header = vec![kind];
    header.put_number(4, BLOCK_HEADER + body.len());
    [&header, body].concat()
}
