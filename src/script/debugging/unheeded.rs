//! Time in which a break may have gone by. `type`, `press` and opening a file have to end with a
//! whole frame, by when the program is under way. So a `continue` after them looks back first.

use std::collections::HashMap;

use crate::debug::{Debugger, Hit};
use crate::emulator::Emulator;

#[derive(Default)]
pub struct Unheeded {
    since: Option<u64>,
    /// No time has passed since a file started its program, so no point could have been set sooner.
    is_just_opened: bool,
    /// The clock from which each point counts.
    points: HashMap<u32, u64>,
}

impl Unheeded {
    pub fn note_typing(&mut self, now: u64) {
        (self.since, self.is_just_opened) = (self.since.or(Some(now)), false);
    }

    /// To be called before each frame of a file's opening, and after the last.
    pub fn note_opening(&mut self, emulator: &Emulator) {
        if !emulator.is_running_program() {
            (self.since, self.is_just_opened) = (Some(emulator.machine().clock()), true);
        }
    }

    pub fn note_point(&mut self, number: u32, now: u64) {
        self.points.insert(number, self.since.filter(|_| self.is_just_opened).unwrap_or(now));
    }

    pub fn forget(&mut self) {
        self.since = None;
    }

    /// Goes back to the first break in that time, if there was one.
    pub fn look_back(&mut self, debugger: &Debugger, emulator: &mut Emulator) -> Option<Hit> {
        let since = self.since.take().filter(|_| !debugger.points.is_empty())?;
        let mut searcher = debugger.searching_for(debugger.points.clone(), emulator.machine());
        searcher.stopped_at = debugger.stopped_at;
        let was_set = |hit: Hit, clock| self.points.get(&hit.number).is_some_and(|&at| at <= clock);
        emulator.return_to_first_hit(since, &mut searcher, was_set)
    }
}
