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
    /// Undoes up to `count` steps, and stops there. Returns how many it has undone, which is fewer
    /// if the history does not reach.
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

    /// Goes back to just before the last write to some memory, or the last change to a BASIC
    /// variable, and stops there. Returns nothing, and changes nothing, if there was none.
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

    /// Undoes `Motion::IntoLine` up to `count` times, and returns how many times it could.
    fn lines_back(
        &mut self,
        count: u64,
        emulator: &mut Emulator,
        may_go_on: impl Fn() -> bool,
    ) -> u64 {
        let mut starts = Breakpoints::default();
        for target in [Target::Statement, Target::AnySource] {
            // These targets have no names to look up, so they cannot be refused.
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
