//! The tape blocks that have been saved since power-on, by the ROM or by a program's own routine.
//!
//! They are grouped into batches. A batch is the blocks that belong together, such as a program and
//! its screen saved by one line of BASIC. Each batch is kept as a tape of its own.

use std::ops::Range;
use std::sync::Arc;

use crate::formats::SIZE_LIMIT;
use crate::hardware::machine::Outputs;
use crate::hardware::tape::{BLOCK_LIMIT, Block, Header, Recorder, Tape, Wave};

/// A saved block starts a new batch if it comes more than this many frames (a minute) after the
/// last.
const LONGEST_GAP: u64 = 3000;
/// The most bytes that one of the ROM's blocks adds to a TAP file.
const LARGEST_BLOCK: u64 = 0x10002;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedBlocks {
    blocks: Vec<Arc<Block>>,
    /// The approximate size, in bytes, of a file of all the blocks.
    size: u64,
    /// The bytes so far of the block that the ROM's SAVE routine is writing.
    sending: Vec<u8>,
    /// Decodes the blocks that a program saves with its own routine instead of the ROM's.
    recorder: Recorder,
    /// Whether the ROM's SAVE routine has written anything in this frame. If so, `recorder` skips
    /// the frame, so that the block is not kept twice.
    has_rom_sent: bool,
    /// The index of the first block of each batch.
    batch_starts: Vec<usize>,
    /// The frame in which the latest block was saved, or `None` once a BASIC report has ended its
    /// batch.
    batch_is_open_at: Option<u64>,
}

impl SavedBlocks {
    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    /// The index of the first block of the latest batch.
    pub fn batch_start(&self) -> usize {
        self.batch_starts.last().copied().unwrap_or(0)
    }

    /// The range of block indexes of each batch that has a block at index `first` or later.
    pub fn batches_from(&self, first: usize) -> Vec<Range<usize>> {
        let mut batches = Vec::new();
        let mut end = self.count();
        for &start in self.batch_starts.iter().rev() {
            if end <= first {
                break;
            }
            batches.insert(0, start..end);
            end = start;
        }
        batches
    }

    /// Whether further saved blocks are dropped, because they would make too large a tape file.
    pub fn is_full(&self) -> bool {
        self.count() >= BLOCK_LIMIT || self.size + LARGEST_BLOCK > SIZE_LIMIT
    }

    /// The bytes of a block, or `None` if there is no such block or it is only pulses.
    pub fn block(&self, number: usize) -> Option<&[u8]> {
        Some(&self.blocks.get(number)?.data()?.bytes)
    }

    pub fn is_header(&self, number: usize) -> bool {
        self.header(number).is_some()
    }

    /// Makes a tape of the blocks from index `first` on.
    pub fn tape_from(&self, first: usize) -> Tape {
        self.tape_of(first..self.count())
    }

    /// Makes a tape of some blocks, leaving out any header that has no data after it. A LOAD that met
    /// such a header would wait for ever.
    pub fn whole_files(&self, blocks: Range<usize>) -> Tape {
        let has_data = |number: usize| number + 1 < blocks.end && !self.is_header(number + 1);
        self.tape_of(blocks.clone().filter(|&number| !self.is_header(number) || has_data(number)))
    }

    /// The index of the newest header that `wanted` accepts and that is followed by a block other
    /// than a header.
    pub(super) fn newest(&self, wanted: impl Fn(&Header) -> bool) -> Option<usize> {
        (0..self.count().saturating_sub(1)).rfind(|&number| {
            self.header(number).is_some_and(|header| wanted(&header))
                && self.block(number + 1).and_then(<[u8]>::first) != Some(&Header::FLAG)
        })
    }

    /// Begins collecting a block that the ROM is saving, and drops any unfinished block that BREAK
    /// cut short.
    pub(super) fn start_block(&mut self) {
        self.has_rom_sent = true;
        self.sending.clear();
    }

    pub(super) fn send(&mut self, bytes: &[u8]) {
        self.has_rom_sent = true;
        if (self.sending.len() as u64) < LARGEST_BLOCK {
            self.sending.extend(bytes);
        }
    }

    /// Adds the block that the ROM has just finished saving to the saved blocks.
    pub(super) fn end_block(&mut self, now: u64) {
        let bytes = std::mem::take(&mut self.sending);
        if !bytes.is_empty() {
            self.add(Block::standard(bytes), now);
        }
    }

    /// Decodes the speaker output of the frame that has just ended, and keeps any block that a
    /// program's own save routine has finished.
    pub(super) fn listen(&mut self, outputs: &Outputs, now: u64) {
        let sound = &outputs.sound;
        if std::mem::take(&mut self.has_rom_sent)
            || self.recorder.can_ignore(sound.steps.len(), sound.length)
        {
            return self.stop_listening();
        }
        for block in self.recorder.add_frame(outputs.speaker_edges(), sound.length) {
            self.add(block, now);
        }
    }

    /// Drops any partly decoded block from a program's own save routine.
    pub(super) fn stop_listening(&mut self) {
        self.recorder = Recorder::default();
    }

    pub(super) fn end_batch(&mut self) {
        self.batch_is_open_at = None;
    }

    /// Adds `block` to the saved blocks, unless they are full. The block starts a new batch if the
    /// last batch has ended, or already has a file of the same name and kind.
    fn add(&mut self, block: Block, now: u64) {
        if self.is_full() {
            return;
        }
        let number = self.count();
        self.size += match block.wave() {
            Some(Wave::Runs(pulses)) => 2 * pulses.len() as u64,
            _ => block.data().map_or(0, |data| 2 + data.bytes.len() as u64),
        };
        self.blocks.push(Arc::new(block));
        let file = |number| self.header(number).map(|header| (header.kind, header.name));
        let is_new_version = file(number).is_some()
            && (self.batch_start()..number).any(|earlier| file(earlier) == file(number));
        if is_new_version || self.batch_is_open_at.is_none_or(|last| now - last > LONGEST_GAP) {
            self.batch_starts.push(number);
        }
        self.batch_is_open_at = Some(now);
    }

    fn header(&self, number: usize) -> Option<Header> {
        Header::in_block(self.block(number)?)
    }

    fn tape_of(&self, numbers: impl Iterator<Item = usize>) -> Tape {
        Tape::new(numbers.map(|number| Block::clone(&self.blocks[number])).collect())
    }
}
