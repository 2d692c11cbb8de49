//! Holds work that is done between frames to a fixed share of a core, on any host.
//!
//! Each frame of play earns a little time, which can be saved up. So work that is needed now can still
//! be finished quickly.

use std::time::Duration;

const FRAME_SECONDS: f64 = 0.02;

pub struct Allowance {
    /// The seconds of work that may be done. It is negative if the last piece of work overspent.
    seconds: f64,
    full: f64,
    share_of_core: f64,
}

impl Allowance {
    /// An allowance that starts with `full` seconds, which is also the most that it can hold.
    pub fn new(full: f64, share_of_core: f64) -> Self {
        Self { seconds: full, full, share_of_core }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn earn_frame(&mut self) {
        self.seconds = self.full.min(self.seconds + self.share_of_core * FRAME_SECONDS);
    }

    /// Calls `step` until it says that there is no more to do, or `clock` reaches `deadline`.
    pub fn spend(
        &mut self,
        deadline: Duration,
        clock: &dyn Fn() -> Duration,
        mut step: impl FnMut() -> bool,
    ) {
        let start = clock();
        let mut now = start;
        let mut has_more = true;
        while has_more && now < deadline {
            has_more = step();
            now = clock();
        }
        self.seconds -= now.saturating_sub(start).as_secs_f64();
    }
}
