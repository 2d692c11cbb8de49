//! The tape blocks that the ROM has saved since power-on.
//!
//! They are grouped into batches. A batch is the blocks that belong together, such as a program and
//! its screen saved by one line of BASIC. A host writes each batch to a file of its own.

use std::sync::Arc;

use crate::formats::SIZE_LIMIT;
use crate::hardware::tape::{BLOCK_LIMIT, Header, Tape};

/// Blocks that are more than this many frames apart, a minute, are not in one batch.
const LONGEST_GAP: u64 = 3000;
/// The most bytes that one block adds to a TAP file.
const LARGEST_BLOCK: u64 = 0x10002;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedBlocks {
    blocks: Vec<Arc<[u8]>>,
    /// The size of a TAP file of all the blocks.
    size: u64,
    /// The block that is being sent.
    sending: Vec<u8>,
    /// The number of the first block of the latest batch.
    batch_start: usize,
    /// The frame in which that batch's last block was saved, until a report ends the batch.
    batch_is_open_at: Option<u64>,
}

impl SavedBlocks {
    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    pub fn batch_start(&self) -> usize {
        self.batch_start
    }

    /// Whether no more blocks are kept, because they would make too large a file.
    pub fn is_full(&self) -> bool {
        self.count() >= BLOCK_LIMIT || self.size + LARGEST_BLOCK > SIZE_LIMIT
    }

    pub fn block(&self, number: usize) -> Option<&[u8]> {
        self.blocks.get(number).map(|block| &block[..])
    }

    /// Makes a tape of the blocks from number `first` on.
    pub fn tape_from(&self, first: usize) -> Tape {
        Tape::standard(self.blocks[first..].iter().map(|block| block.to_vec()))
    }

    /// The number of the newest header that is `wanted` and has something after it.
    pub(super) fn newest(&self, wanted: impl Fn(&Header) -> bool) -> Option<usize> {
        self.blocks.windows(2).rposition(|pair| {
            Header::in_block(&pair[0]).is_some_and(|header| wanted(&header))
                && pair[1].first() != Some(&Header::FLAG)
        })
    }

    /// Starts a block, and drops any earlier one that BREAK cut short.
    pub(super) fn start_block(&mut self) {
        self.sending.clear();
    }

    pub(super) fn send(&mut self, bytes: &[u8]) {
        if (self.sending.len() as u64) < LARGEST_BLOCK {
            self.sending.extend(bytes);
        }
    }

    /// Keeps the block that was being sent. Saving a file of the same name again starts a new
    /// batch.
    pub(super) fn end_block(&mut self, now: u64) {
        let block = std::mem::take(&mut self.sending);
        if block.is_empty() || self.is_full() {
            return;
        }
        let file = |block: &[u8]| Header::in_block(block).map(|header| (header.kind, header.name));
        let is_new_version = file(&block).is_some_and(|new| {
            self.blocks[self.batch_start..].iter().any(|old| file(old) == Some(new))
        });
        if is_new_version || self.batch_is_open_at.is_none_or(|last| now - last > LONGEST_GAP) {
            self.batch_start = self.count();
        }
        self.batch_is_open_at = Some(now);
        self.size += 2 + block.len() as u64;
        self.blocks.push(block.into());
    }

    pub(super) fn end_batch(&mut self) {
        self.batch_is_open_at = None;
    }
}
