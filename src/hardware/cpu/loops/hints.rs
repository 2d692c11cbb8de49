//! Decides when a loop is worth examining.
//!
//! Most loops do real work, and examining them is wasted time. So each loop has a count of the
//! passes to run before it is examined, which grows each time that examining the loop gains
//! nothing.

/// The size of the tables. Loops whose addresses differ by a multiple of this share their counts.
const ENTRIES: usize = 1024;

/// How many passes of a loop to run before examining it again, indexed by the number of consecutive
/// examinations that saved no time. Entry 0 allows for the few passes that remain after a successful
/// skip. Entry 1 is small because the loop may just not have reached a steady state yet.
const PASSES_BEFORE_RETRY: [u16; 8] = [4, 1, 4, 16, 64, 256, 1024, 4096];
/// The failure count given to a loop that has never been examined. As an index into
/// `PASSES_BEFORE_RETRY`, it sets how many passes run before the first examination.
const FIRST_FAILURES: u8 = 3;

/// For each loop, the number of passes to run before checking whether the loop can be skipped.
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
