//! Collects a tape's blocks, and decides what damage to them means.

use anyhow::{Result, bail, ensure};

use super::{Parsed, WARNING_LIMIT};
use crate::tape::{BLOCK_LIMIT, Block, Note, Tape};

#[derive(Default)]
pub struct Salvage {
    pub blocks: Vec<Block>,
    damage: Vec<String>,
    has_whole_signal: bool,
}

impl Salvage {
    pub fn push(&mut self, block: Block) -> Result<()> {
        ensure!(self.blocks.len() < BLOCK_LIMIT, "the tape has more than {BLOCK_LIMIT} blocks");
        self.has_whole_signal |= block.is_signal();
        self.blocks.push(block);
        Ok(())
    }

    /// Notes a fault in the next block. `fault` follows "block 3", as in "is cut short".
    pub fn note(&mut self, name: &str, fault: impl std::fmt::Display) {
        self.warn(format!("block {} ({name}) {fault}", self.blocks.len() + 1));
    }

    pub fn warn(&mut self, warning: String) {
        if self.damage.len() < WARNING_LIMIT {
            self.damage.push(warning);
        }
    }

    pub fn skip(&mut self, name: &str, fault: impl std::fmt::Display) -> Result<()> {
        self.note(name, fault);
        self.push(Block::Note(Note::Skipped(name.to_owned())))
    }

    /// Keeps what there is of the last block, if the tape has any other use.
    pub fn push_remnant(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn finish(self) -> Result<Parsed<Tape>> {
        if let Some(first) = self.damage.first().filter(|_| !self.has_whole_signal) {
            bail!("the tape has no whole block to play: {first}");
        }
        Ok(Parsed::new(Tape::new(self.blocks), self.damage))
    }
}
