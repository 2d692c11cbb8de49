//! Finds a breakpoint that the machine has already run past.
//!
//! Typing, pressing a key and opening a file take whole frames, in which breakpoints are not
//! checked. After `break line 10` and `type RUN`, the program may be well past line 10. So `continue`
//! first searches those frames, and goes back to the first hit if it finds one.

use std::collections::HashMap;

use crate::debug::{Debugger, Hit};
use crate::emulator::Emulator;

/// Why the session is running frames. This decides whether `continue` later searches those frames
/// for a breakpoint that was passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    /// No script step is in progress, so any frames are run by a player. They are not searched for
    /// missed breakpoints.
    #[default]
    Idle,
    /// A script step is typing or pressing keys. Its frames are searched for missed breakpoints.
    Input,
    /// The machine is booting or loading a file. The search for missed breakpoints begins where the
    /// file's program starts.
    Opening,
    /// A script step is deliberately letting time pass. No frame before its end is searched for
    /// missed breakpoints.
    Waiting,
}

#[derive(Default)]
pub struct MissedHits {
    activity: Activity,
    /// The clock from which to search for missed breakpoints, or `None` if there is nothing to
    /// search.
    since: Option<u64>,
    /// Whether a file has only just started its program. The user had no chance to set a breakpoint
    /// before that, so one that is set now counts from the program's start.
    is_just_opened: bool,
    /// For each breakpoint number, the earliest clock at which a hit of that breakpoint counts.
    set_at: HashMap<u32, u64>,
}

impl MissedHits {
    pub fn set_activity(&mut self, activity: Activity) {
        self.activity = activity;
        if activity == Activity::Waiting {
            self.forget();
        }
    }

    pub fn before_frame(&mut self, emulator: &Emulator) {
        match self.activity {
            Activity::Idle | Activity::Waiting => self.forget(),
            Activity::Input => {
                self.since.get_or_insert(emulator.machine().clock());
                self.is_just_opened = false;
            }
            Activity::Opening => self.follow_opening(emulator),
        }
    }

    pub fn after_frame(&mut self, emulator: &Emulator) {
        if self.activity == Activity::Opening {
            self.follow_opening(emulator);
        }
    }

    /// Moves the start of the search for missed breakpoints to the present, unless the opened
    /// file's program is already running.
    fn follow_opening(&mut self, emulator: &Emulator) {
        if !emulator.is_running_program() {
            self.since = Some(emulator.machine().clock());
            self.is_just_opened = true;
        }
    }

    pub fn note_breakpoint(&mut self, number: u32, now: u64) {
        let counts_from = match self.since {
            Some(since) if self.is_just_opened => since,
            _ => now,
        };
        self.set_at.insert(number, counts_from);
    }

    /// Excludes all the frames run so far from the search for missed breakpoints.
    pub fn forget(&mut self) {
        self.since = None;
    }

    /// Goes back to the first breakpoint hit that the machine ran past, and returns it. Returns
    /// `None` if there was none.
    pub fn return_to_first(&mut self, debugger: &Debugger, emulator: &mut Emulator) -> Option<Hit> {
        let since = self.since.take()?;
        if debugger.breakpoints.is_empty() {
            return None;
        }
        let mut searcher = debugger.searching_for(debugger.breakpoints.clone(), emulator.machine());
        searcher.stopped_at = debugger.stopped_at;
        let was_set = |hit: Hit, clock| self.set_at.get(&hit.number).is_some_and(|&at| at <= clock);
        emulator.return_to_first_hit(since, &mut searcher, was_set)
    }
}
