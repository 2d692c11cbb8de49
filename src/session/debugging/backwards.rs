//! Going backwards: undoes steps, or searches the rewind history for a hit, a write or a jump.
//!
//! A search can be long. Each method calls its `may_go_on` now and then, and gives up if that is false.

use anyhow::Result;

use super::forwards::Level;
use super::stop::Direction;
use super::{Controller, Focus, StepUnit, StopReason};
use crate::debug::{Breakpoints, Hit, Target};
use crate::emulator::Emulator;
use crate::hardware::machine::Machine;

impl Controller {
    /// Undoes up to `count` steps of size `unit`, and stops the machine there. Returns how many it
    /// undid, which is fewer if the history is too short or `may_go_on` returns false.
    pub(in crate::session) fn step_back(
        &mut self,
        unit: StepUnit,
        count: u64,
        emulator: &mut Emulator,
        may_go_on: impl Fn() -> bool,
    ) -> u64 {
        let (undone, focus) = if unit == StepUnit::Statement {
            (emulator.statements_back(count, may_go_on), Focus::Source)
        } else if self.level(unit, emulator) == Level::Instruction {
            (emulator.step_back(count, may_go_on), Focus::Instruction)
        } else {
            (self.lines_back(count, emulator, may_go_on), Focus::Source)
        };
        self.stop_in_past(focus, emulator.machine());
        undone
    }

    /// Goes back to the last hit of any breakpoint or watchpoint, and stops there. Returns false, and
    /// changes nothing, if there is no such hit.
    pub(in crate::session) fn reverse_continue(
        &mut self,
        emulator: &mut Emulator,
        may_go_on: impl Fn() -> bool,
    ) -> bool {
        let Some(hit) = self.search_back(self.breakpoints().clone(), emulator, may_go_on) else {
            return false;
        };
        self.stop_at_hit(hit, Direction::Backwards, emulator.machine());
        true
    }

    /// Goes back to just before the last write to the memory, or the last change to the BASIC
    /// variable, that `watched` names, and stops there. Returns `None`, and changes nothing, if the
    /// history has none.
    pub(in crate::session) fn return_to_last_write(
        &mut self,
        watched: Target,
        emulator: &mut Emulator,
        may_go_on: impl Fn() -> bool,
    ) -> Result<Option<Hit>> {
        let mut breakpoints = Breakpoints::default();
        breakpoints.add(watched.into(), emulator.machine(), self.labels())?;
        let found = self.search_back(breakpoints, emulator, may_go_on);
        if let Some(hit) = found {
            let focus = if hit.access.is_some() { Focus::Instruction } else { Focus::Source };
            self.stop_in_past(focus, emulator.machine());
        }
        Ok(found)
    }

    /// Goes back to just before the last jump, call or return, and stops there. Returns false, and
    /// changes nothing, if there was none.
    pub(in crate::session) fn return_to_last_jump(
        &mut self,
        emulator: &mut Emulator,
        may_go_on: impl Fn() -> bool,
    ) -> bool {
        let is_found = emulator.return_to_last_jump(may_go_on);
        if is_found {
            self.stop_in_past(Focus::Instruction, emulator.machine());
        }
        is_found
    }

    /// Steps back by up to `count` BASIC statements or source lines, as the reverse of
    /// `Motion::IntoLine`. Returns how many steps it went back.
    fn lines_back(
        &mut self,
        count: u64,
        emulator: &mut Emulator,
        may_go_on: impl Fn() -> bool,
    ) -> u64 {
        let mut starts = Breakpoints::default();
        for target in [Target::Statement, Target::AnySource] {
            // Adding these breakpoints cannot fail, because they have no labels to look up.
            let _ = starts.add(target.into(), emulator.machine(), self.labels());
        }
        let mut undone = 0;
        while undone < count && self.search_back(starts.clone(), emulator, &may_go_on).is_some() {
            undone += 1;
        }
        undone
    }

    fn search_back(
        &mut self,
        breakpoints: Breakpoints,
        emulator: &mut Emulator,
        may_go_on: impl Fn() -> bool,
    ) -> Option<Hit> {
        if breakpoints.is_empty() {
            return None;
        }
        let mut searcher = self.observer.searching_for(breakpoints, emulator.machine());
        let hit = emulator.return_to_last_hit(&mut searcher, may_go_on)?;
        self.missed_hits.forget();
        Some(hit)
    }

    fn stop_in_past(&mut self, focus: Focus, machine: &Machine) {
        self.missed_hits.forget();
        self.stop_here(StopReason::Step, focus, machine);
    }
}
