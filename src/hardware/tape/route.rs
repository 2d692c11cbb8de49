//! The order in which a tape's blocks play.
//!
//! A TZX file can jump, loop and call, to save repeating its blocks. Loops are counted as they
//! play, and are never expanded, so a small file cannot use a lot of memory.

use super::block::{Block, Flow};

/// A block's index, with the loop and the call that are in progress. TZX nests neither loops nor
/// calls, so there is at most one of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub block: usize,
    /// The loop in progress, if any: the index of its first block, and the number of passes left
    /// after the current one.
    pub repeat: Option<(usize, u16)>,
    /// The call in progress, if any: the index of the `Call` block, and how many of its offsets have
    /// been called so far.
    pub call: Option<(usize, u16)>,
}

impl Route {
    /// Moves to the next block to play. A jump off the tape goes to its end.
    pub(super) fn leave(&mut self, blocks: &[Block]) {
        let here = self.block;
        let next = self.block.saturating_add(1);
        let target = match blocks.get(here) {
            Some(Block::Flow(Flow::Jump(offset))) => here.checked_add_signed((*offset).into()),
            Some(Block::Flow(Flow::LoopStart(passes))) => {
                self.repeat = Some((next, passes.saturating_sub(1)));
                Some(next)
            }
            Some(Block::Flow(Flow::LoopEnd)) => match self.repeat.take() {
                Some((first, left @ 1..)) => {
                    self.repeat = Some((first, left - 1));
                    Some(first)
                }
                _ => Some(next),
            },
            Some(Block::Flow(Flow::Call(_))) => self.make_call(blocks, here, 0),
            Some(Block::Flow(Flow::Return)) => match self.call.take() {
                Some((caller, made)) => self.make_call(blocks, caller, made),
                None => Some(next),
            },
            _ => Some(next),
        };
        self.block = target.unwrap_or(usize::MAX).min(blocks.len());
    }

    fn make_call(&mut self, blocks: &[Block], caller: usize, made: u16) -> Option<usize> {
        let Block::Flow(Flow::Call(offsets)) = blocks.get(caller)? else { return None };
        let Some(&offset) = offsets.get(usize::from(made)) else { return Some(caller + 1) };
        self.call = Some((caller, made.saturating_add(1)));
        caller.checked_add_signed(offset.into())
    }
}
