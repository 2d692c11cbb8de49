//! Everything that the ROM has saved since power-on.

use std::sync::Arc;

use crate::formats::SIZE_LIMIT;
use crate::tape::{BLOCK_LIMIT, Header, Tape};

/// Blocks further apart than this, a minute, are not parts of one thing.
const LONGEST_GAP: u64 = 3000;
/// The most that one block adds to a TAP file.
const LARGEST_BLOCK: u64 = 0x10002;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    blocks: Vec<Arc<[u8]>>,
    size: u64,
    /// The block that is being sent.
    sending: Vec<u8>,
    /// The first block of the latest take: the blocks that were saved together.
    take_start: usize,
    /// The frame of that take's last block, until a report ends it.
    take_is_open_at: Option<u64>,
}

impl Saved {
    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    pub fn take_start(&self) -> usize {
        self.take_start
    }

    /// Nothing more is kept once it would make too large a file.
    pub fn is_full(&self) -> bool {
        self.count() >= BLOCK_LIMIT || self.size + LARGEST_BLOCK > SIZE_LIMIT
    }

    pub fn block(&self, number: usize) -> Option<&[u8]> {
        self.blocks.get(number).map(|block| &block[..])
    }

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

    /// Anything that BREAK cut short is dropped here.
    pub(super) fn start_block(&mut self) {
        self.sending.clear();
    }

    pub(super) fn send(&mut self, bytes: &[u8]) {
        if (self.sending.len() as u64) < LARGEST_BLOCK {
            self.sending.extend(bytes);
        }
    }

    pub(super) fn end_block(&mut self, now: u64) {
        let block = std::mem::take(&mut self.sending);
        if block.is_empty() || self.is_full() {
            return;
        }
        let file = |block: &[u8]| Header::in_block(block).map(|header| (header.kind, header.name));
        let is_new_version = file(&block).is_some_and(|new| {
            self.blocks[self.take_start..].iter().any(|old| file(old) == Some(new))
        });
        if is_new_version || self.take_is_open_at.is_none_or(|last| now - last > LONGEST_GAP) {
            self.take_start = self.count();
        }
        self.take_is_open_at = Some(now);
        self.size += 2 + block.len() as u64;
        self.blocks.push(block.into());
    }

    pub(super) fn end_take(&mut self) {
        self.take_is_open_at = None;
    }
}
