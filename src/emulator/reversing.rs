//! Searches the past for a step or a break, by running copies through it.

use super::Emulator;
use super::running::Pause;
use crate::debug::{Debugger, Hit, Move, Observer, Pace, Stop};
use crate::machine::{Access, Machine};

/// How many copies the time between two kept states is cut into, at most.
const MOST_PIECES: u64 = 50;

/// The clock at the end of each step.
struct StepEnds(Vec<u64>);

impl Observer for StepEnds {
    fn pace(&self) -> Pace<'_> {
        Pace::EveryStep
    }

    fn stops_after(&mut self, machine: &Machine, moved: Move, _: u64, _: &[Access]) -> bool {
        self.0.extend(moved.is_step().then(|| machine.clock()));
        false
    }
}

impl Emulator {
    /// Copies with the clock that each is to run to, which cover all the past, latest first.
    fn past(&self) -> impl Iterator<Item = (Self, u64)> {
        let mut later = self.machine().clock();
        self.kept_clocks().rev().flat_map(move |start| {
            let end = std::mem::replace(&mut later, start);
            let frames = (end - start) / u64::from(self.machine().model().frame_length());
            let (mut copy, mut pieces) = (self.copy_at(start), Vec::new());
            while copy.machine().clock() < end {
                let piece = copy.fork();
                (0..=frames / MOST_PIECES).for_each(|_| _ = copy.run_until(end));
                pieces.push((piece, copy.machine().clock()));
            }
            pieces.into_iter().rev()
        })
    }

    /// Returns how many steps it has undone, which is fewer if the history does not reach.
    pub fn step_back(&mut self, count: u64) -> u64 {
        let (mut undone, mut target) = (0, self.machine().clock());
        let mut past = self.past();
        while undone < count
            && let Some((mut copy, end)) = past.next()
        {
            let mut starts = StepEnds(vec![copy.machine().clock()]);
            while copy.run_observed(end, &mut starts) != Pause::Time {}
            for &start in starts.0.iter().rev().filter(|&&start| start < end) {
                if undone < count {
                    (undone, target) = (undone + 1, start);
                }
            }
        }
        drop(past);
        self.go_back_to(target);
        undone
    }

    /// Runs to the next hit before `end`, and returns it with the clock.
    fn next_hit(&mut self, end: u64, searcher: &mut Debugger) -> Option<(Hit, u64)> {
        while self.run_observed(end, searcher) != Pause::Time {
            if let Some(Stop::Hit(hit)) = searcher.take_stop() {
                return Some((hit, self.machine().clock()));
            }
        }
        None
    }

    /// Goes back to the latest hit, if there is one. For a watchpoint, that is just before the
    /// instruction that set it off.
    pub fn return_to_last_hit(&mut self, searcher: &mut Debugger) -> Option<Hit> {
        let (hit, clock) = self.past().find_map(|(mut copy, end)| {
            std::iter::from_fn(|| copy.next_hit(end, searcher)).last()
        })?;
        self.go_back_to(clock);
        self.step_back(hit.access.is_some().into());
        Some(hit)
    }

    /// Goes back to where a run from `start` would have stopped, if it would have.
    pub fn return_to_first_hit(
        &mut self,
        start: u64,
        searcher: &mut Debugger,
        counts: impl Fn(Hit, u64) -> bool,
    ) -> Option<Hit> {
        self.history.as_ref()?;
        let (mut copy, end) = (self.copy_at(start), self.machine().clock());
        let (hit, clock) = std::iter::from_fn(|| copy.next_hit(end, searcher))
            .find(|&(hit, clock)| counts(hit, clock))?;
        self.go_back_to(clock);
        Some(hit)
    }
}
