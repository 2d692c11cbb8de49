//! Decides when a loop is worth examining.
//!
//! Most loops do real work, and examining them is wasted time. So each loop has a count of the
//! passes to run before it is examined, which grows each time that examining the loop gains
//! nothing.

/// The size of the tables. Loops whose addresses differ by a multiple of this share their counts.
const ENTRIES: usize = 1024;

/// The passes to run before examining a loop again, for each number of failures in a row. A success
/// is followed by the few passes that were not skipped. A first failure may be only a loop that had
/// not yet settled.
const PASSES_BEFORE_RETRY: [u16; 8] = [4, 1, 4, 16, 64, 256, 1024, 4096];
/// The number of failures that a loop starts with, before it has ever been examined.
const FIRST_FAILURES: u8 = 3;

/// For each loop, how soon it is due to be examined.
pub struct LoopHints {
    passes_left: [u16; ENTRIES],
    failures: [u8; ENTRIES],
}

impl Default for LoopHints {
    fn default() -> Self {
        let passes = PASSES_BEFORE_RETRY[usize::from(FIRST_FAILURES)];
        Self { passes_left: [passes; _], failures: [FIRST_FAILURES; _] }
    }
}

impl LoopHints {
    /// Counts a jump back to `start`, and returns whether that loop is now due to be examined.
    #[inline(always)]
    pub fn count_pass(&mut self, start: u16) -> bool {
        let left = &mut self.passes_left[usize::from(start) % ENTRIES];
        *left = left.wrapping_sub(1);
        *left == 0
    }

    pub fn is_due(&self, start: u16) -> bool {
        self.passes_left[usize::from(start) % ENTRIES] == 0
    }

    /// Records whether examining the loop at `start` saved any time, and sets when it is next due.
    pub fn note_outcome(&mut self, start: u16, has_gained: bool) {
        let entry = usize::from(start) % ENTRIES;
        let failures = usize::from(self.failures[entry]) + 1;
        let failures = if has_gained { 0 } else { failures.min(PASSES_BEFORE_RETRY.len() - 1) };
        self.passes_left[entry] = PASSES_BEFORE_RETRY[failures];
        self.failures[entry] = failures as u8;
    }
}
