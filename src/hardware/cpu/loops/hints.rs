//! Decides when a loop is worth examining.
//!
//! Most loops do real work, and examining them is wasted time. So each loop has a count of the
//! passes to let by first, which grows each time that examining the loop gains nothing.

/// Loops whose addresses differ by a multiple of this share their counts.
const ENTRIES: usize = 1024;

/// The passes to let by, after each number of failures in a row. A success is followed by the few
/// passes that were not skipped. A first failure may be only a loop that had not yet settled.
const PATIENCE: [u16; 8] = [4, 1, 4, 16, 64, 256, 1024, 4096];
/// A loop that has never been examined starts as if it had failed this often.
const FIRST_FAILURES: u8 = 3;

pub struct Hints {
    passes_left: [u16; ENTRIES],
    failures: [u8; ENTRIES],
}

impl Default for Hints {
    fn default() -> Self {
        let patience = PATIENCE[usize::from(FIRST_FAILURES)];
        Self { passes_left: [patience; _], failures: [FIRST_FAILURES; _] }
    }
}

impl Hints {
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

    pub fn note_outcome(&mut self, start: u16, has_gained: bool) {
        let entry = usize::from(start) % ENTRIES;
        let failures = usize::from(self.failures[entry]) + 1;
        let failures = if has_gained { 0 } else { failures.min(PATIENCE.len() - 1) };
        (self.passes_left[entry], self.failures[entry]) = (PATIENCE[failures], failures as u8);
    }
}
