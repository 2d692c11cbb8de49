//! Collects the blocks of a TZX or PZX file that may be damaged. Damage is only a warning if the
//! tape has at least one whole block of sound, and is otherwise an error.

use anyhow::{Result, bail, ensure};

use super::{Parsed, WARNING_LIMIT};
use crate::hardware::tape::{BLOCK_LIMIT, Block, Note, Tape};

#[derive(Default)]
pub struct BlockCollector {
    pub blocks: Vec<Block>,
    damage: Vec<String>,
    has_whole_signal: bool,
}

impl BlockCollector {
    pub fn push(&mut self, block: Block) -> Result<()> {
        ensure!(self.blocks.len() < BLOCK_LIMIT, "the tape has more than {BLOCK_LIMIT} blocks");
        self.has_whole_signal |= block.is_signal();
        self.blocks.push(block);
        Ok(())
    }

    /// Warns of a fault in the block that is being read. `fault` completes a sentence about that
    /// block, as "is cut short" does.
    pub fn note(&mut self, name: &str, fault: impl std::fmt::Display) {
        self.warn(format!("block {} ({name}) {fault}", self.blocks.len() + 1));
    }

    pub fn warn(&mut self, warning: String) {
        if self.damage.len() < WARNING_LIMIT {
            self.damage.push(warning);
        }
    }

    /// Warns of a block that cannot be used, and adds a placeholder for it.
    pub fn skip(&mut self, name: &str, fault: impl std::fmt::Display) -> Result<()> {
        self.note(name, fault);
        self.push(Block::Note(Note::Skipped(name.to_owned())))
    }

    /// Adds the surviving part of a last block that was cut short. A partial block does not count as
    /// the one whole block that a damaged tape must have.
    pub fn push_partial(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn finish(self) -> Result<Parsed<Tape>> {
        if !self.has_whole_signal
            && let Some(first) = self.damage.first()
        {
            bail!("the tape has no whole block to play: {first}");
        }
        Ok(Parsed::new(Tape::new(self.blocks), self.damage))
    }
}
