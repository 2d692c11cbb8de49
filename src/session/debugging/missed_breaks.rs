//! Finds a break that the machine has already run past.
//!
//! Typing, pressing a key and opening a file take whole frames, in which no break is heeded. After
//! `break line 10` and `type RUN`, the program may be well past line 10. So `continue` first
//! searches those frames, and goes back to the break if it finds one.

use std::collections::HashMap;

use crate::debug::{Debugger, Hit};
use crate::emulator::Emulator;

#[derive(Default)]
pub struct MissedBreaks {
    /// The clock at the start of the time to be searched.
    since: Option<u64>,
    /// A file has only just started its program. The user had no chance to set a break before that,
    /// so one that is set now counts from the program's start.
    is_just_opened: bool,
    /// The clock from which each break or watch counts, by its number.
    breakpoints: HashMap<u32, u64>,
}

impl MissedBreaks {
    pub fn note_typing(&mut self, now: u64) {
        (self.since, self.is_just_opened) = (self.since.or(Some(now)), false);
    }

    /// To be called before each frame of a file's opening, and after the last.
    pub fn note_opening(&mut self, emulator: &Emulator) {
        if !emulator.is_running_program() {
            (self.since, self.is_just_opened) = (Some(emulator.machine().clock()), true);
        }
    }

    pub fn note_breakpoint(&mut self, number: u32, now: u64) {
        self.breakpoints.insert(number, self.since.filter(|_| self.is_just_opened).unwrap_or(now));
    }

    pub fn forget(&mut self) {
        self.since = None;
    }

    /// Goes back to the first break that was missed, if one was.
    pub fn look_back(&mut self, debugger: &Debugger, emulator: &mut Emulator) -> Option<Hit> {
        let since = self.since.take().filter(|_| !debugger.breakpoints.is_empty())?;
        let mut searcher = debugger.searching_for(debugger.breakpoints.clone(), emulator.machine());
        searcher.stopped_at = debugger.stopped_at;
        let was_set =
            |hit: Hit, clock| self.breakpoints.get(&hit.number).is_some_and(|&at| at <= clock);
        emulator.return_to_first_hit(since, &mut searcher, was_set)
    }
}
