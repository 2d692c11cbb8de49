//! Works out how long the passes of a skipped loop take, with the ULA's delays.
//!
//! A pass has a few moments at which the ULA can hold up the CPU. Above and below the paper it never
//! does, so every pass takes the same time. On the paper its delays are the same in every line. So
//! once a pass starts at the same point of a line as an earlier pass did, the passes between those
//! two repeat, and many repeats of that whole sequence can be skipped in one step.

use super::contention::{Delays, LONGEST_DELAY};

/// The timing of a loop that is being skipped, from which the time of many passes is worked out.
pub struct Repetition<'a> {
    /// The length of one pass in T-states, without contention. `waits` has the T-states within the
    /// pass at which the CPU can be delayed, also counted without contention.
    pub t_states: u32,
    pub waits: &'a [u32],
    pub delays: Delays,
}

impl Repetition<'_> {
    /// Skips at most `max_passes` passes from the T-state `start`, leaving room for one more pass to
    /// end by `until`. Returns the number of passes skipped, and the T-state at which the last of
    /// them ends.
    pub fn take(&self, start: u32, max_passes: u32, until: u32) -> (u32, u32) {
        let until = until.saturating_sub(self.t_states + LONGEST_DELAY * self.waits.len() as u32);
        if self.waits.is_empty() {
            let passes = max_passes.min(until.saturating_sub(start) / self.t_states);
            return (passes, start + passes * self.t_states);
        }
        let mut passes = 0;
        let mut now = start;
        for (end, period) in self.delays.stretches() {
            let end = end.min(until);
            // Look for a repeating sequence of passes with Brent's cycle-finding algorithm: `mark` is
            // moved to the current pass after 1, 2, 4, 8... passes.
            let mut mark = (passes, now);
            let mut reach = 1;
            while now < end {
                let next = self.end_of_pass(now);
                if passes == max_passes || next > until {
                    return (passes, now);
                }
                passes += 1;
                now = next;
                let lap_passes = passes - mark.0;
                let lap_time = now - mark.1;
                if now < end && lap_time.is_multiple_of(period) {
                    let laps = ((end - now) / lap_time).min((max_passes - passes) / lap_passes);
                    passes += laps * lap_passes;
                    now += laps * lap_time;
                } else if lap_passes == reach {
                    mark = (passes, now);
                    reach *= 2;
                }
            }
        }
        (passes, now)
    }

    fn end_of_pass(&self, start: u32) -> u32 {
        let delayed =
            self.waits.iter().fold(start, |start, wait| start + self.delays.at(start + wait));
        delayed + self.t_states
    }
}
