//! Skips the loops in which a program only waits, with exactly the result of running them.
//!
//! Programs wait for a key, for the next frame, for an edge on a tape, or for a count to run out.
//! When a jump has gone back to the same place often enough, we execute one pass of that loop and
//! look at what it did. Suppose that it left the registers and memory as they were, apart from R
//! and at most one counter that is only tested for zero. Then the next pass will do the same, for
//! as long as its ports give the same bytes and no interrupt comes. Those passes are skipped by
//! adding to the clock, the counter and R.
//!
//! The last of those passes is always executed, and not skipped. That restores any value that each
//! pass recomputes, such as the flags that the counter sets.

mod counter;
mod hints;
mod pass;
mod usage;

use z80::Z80;

use super::bus::{AddressSet, Bus};
use super::registers::{self, Registers};
use super::run::Run;
use counter::LoopCounter;
pub use hints::LoopHints;
use pass::Pass;

/// The estimated cost of examining a loop: the time to execute `COST_IN_INSTRUCTIONS` instructions
/// plus `COST_IN_PASSES` passes of the loop.
const COST_IN_INSTRUCTIONS: u32 = 16;
const COST_IN_PASSES: u32 = 3;

/// The state used to detect and skip a program's waiting loops. It affects only the emulator's speed.
#[derive(Default)]
pub struct Loops {
    pub hints: LoopHints,
    /// The last pass that was examined. It is kept so that its allocations can be reused.
    pass: Pass,
}

impl Loops {
    /// Executes one pass of the loop that starts at PC. If the loop only waits, skips what it can.
    #[inline(never)]
    pub fn examine<B: Bus>(&mut self, core: &mut Z80, run: &mut Run<B>, stops: &AddressSet) {
        let start = core.pc;
        let passes = self.skip(core, run, stops).unwrap_or(0);
        let saved = passes.saturating_sub(COST_IN_PASSES) * self.pass.executed.len() as u32;
        self.hints.note_outcome(start, saved >= COST_IN_INSTRUCTIONS);
    }

    /// Executes one pass of the loop at PC, and then skips as many more passes as is safe. Returns
    /// the number of passes skipped, or `None` if the loop cannot be skipped.
    fn skip<B: Bus>(
        &mut self,
        core: &mut Z80,
        run: &mut Run<B>,
        stops: &AddressSet,
    ) -> Option<u32> {
        let before = registers::read_all(core);
        let latches = run.latches;
        self.pass.execute(core, run, stops)?;
        let pass = &mut self.pass;
        let after = registers::read_all(core);
        let Registers { af, bc, de, hl, .. } = after;
        if run.latches != latches || after != (Registers { af, bc, de, hl, ..before }) {
            return None;
        }
        let counter = if after == before {
            None
        } else {
            Some(LoopCounter::find(&pass.executed, &before, &after)?)
        };
        let max_passes = counter.map_or(u32::MAX, LoopCounter::passes_left).checked_sub(1)?;
        let until = run.limit.min(pass.steady_until);
        let timing = pass.timing(run);
        let passes = run.bus.repeat(timing, max_passes, until);
        run.count_fetches(passes.wrapping_mul(pass.fetches()));
        if let Some(counter) = counter {
            counter.advance(core, passes);
        }
        Some(passes)
    }
}
