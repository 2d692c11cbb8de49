//! The debugger's controller: it runs the machine forwards to a goal or backwards to a break.
//!
//! `debug::Debugger` only watches a run. The controller decides which runs to make, and says why
//! the machine has stopped as a value, which a client shows as it likes.

mod missed_breaks;
mod variables;

use std::sync::Arc;

use anyhow::{Result, ensure};

use missed_breaks::MissedBreaks;
pub use variables::set_variable;

use crate::debug::{self, Address, Breakpoint, Breakpoints, Debugger, Goal, Hit, Labels, Scope};
use crate::emulator::{Command, Emulator};
use crate::hardware::cpu::Registers;
use crate::hardware::machine::Machine;

/// Why the machine has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The break or the watch that stopped it, if one did.
    pub hit: Option<Hit>,
    /// What it was running to, if anything.
    pub goal: Option<Goal>,
    /// The machine has gone back to just before the statement that set a variable's watch off.
    pub is_before_change: bool,
}

#[derive(Default)]
pub struct Controller {
    pub observer: Debugger,
    pub missed_breaks: MissedBreaks,
    goal: Option<Goal>,
    stop: Option<Stop>,
    /// The clock at the last stop that a watch made.
    watched_at: Option<u64>,
}

impl Controller {
    pub fn labels(&self) -> &Arc<Labels> {
        &self.observer.labels
    }

    /// Changes the labels. Breaks and watches that were set by name move with their labels.
    pub fn set_labels(&mut self, labels: Labels, machine: &Machine) {
        self.observer.breakpoints.follow(machine, &labels);
        self.observer.labels = Arc::new(labels);
        self.set_goal(self.goal, machine);
    }

    /// The names that an expression can use.
    pub fn scope<'a>(&'a self, machine: &'a Machine) -> Scope<'a> {
        Scope::new(machine, self.labels())
    }

    /// The same for a test's condition. A BASIC variable wins over a register, unless the debugger
    /// has just stopped in machine code.
    pub fn scope_for_tests<'a>(&'a self, machine: &'a Machine) -> Scope<'a> {
        match self.observer.stopped_at == Some(machine.clock())
            || self.watched_at == Some(machine.clock())
        {
            true => self.scope(machine).where_stopped(),
            false => self.scope(machine).preferring_basic(true),
        }
    }

    /// Sets a break or a watch, and returns its number.
    pub fn add_breakpoint(&mut self, breakpoint: Breakpoint, machine: &Machine) -> Result<u32> {
        let number = self.observer.breakpoints.add(breakpoint, machine, &self.observer.labels)?;
        self.missed_breaks.note_breakpoint(number, machine.clock());
        Ok(number)
    }

    /// What the machine is running to.
    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    /// Whether there is a stop to take.
    pub fn has_stop(&self) -> bool {
        self.stop.is_some()
    }

    /// The stop that has come since the last call, if one has.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// Makes the frames that follow run to `goal`. A goal that is already met gives a stop at once.
    pub fn resume(&mut self, goal: Goal, emulator: &mut Emulator) {
        let looks_back = goal == Goal::Break;
        let hit = looks_back.then(|| self.missed_breaks.look_back(&self.observer, emulator));
        self.missed_breaks.forget();
        match (hit.flatten(), goal) {
            (hit @ Some(_), _) | (hit, Goal::Steps(0) | Goal::Statements(0)) => {
                self.stop(hit, emulator.machine())
            }
            (None, _) => self.set_goal(Some(goal), emulator.machine()),
        }
    }

    /// Runs to the end of the frame, or to a stop.
    pub(super) fn run(&mut self, emulator: &mut Emulator) {
        emulator.run_observed(u64::MAX, &mut self.observer);
        match self.observer.take_stop() {
            Some(debug::Stop::Hit(hit)) => self.stop(Some(hit), emulator.machine()),
            Some(debug::Stop::Goal) => self.stop(None, emulator.machine()),
            None => {}
        }
    }

    /// Stops where the machine is, and gives up any goal.
    pub fn stop(&mut self, hit: Option<Hit>, machine: &Machine) {
        self.stop = Some(Stop { hit, goal: self.goal, is_before_change: false });
        // After a watch, a break at the next instruction has yet to have its turn.
        if hit.is_none_or(|hit| hit.access.is_none()) {
            self.observer.stopped_at = Some(machine.clock());
        } else {
            self.watched_at = Some(machine.clock());
        }
        self.give_up(machine);
    }

    /// The same, once the machine has gone back to a hit or, with none, to a statement.
    pub fn stop_in_past(&mut self, hit: Option<Hit>, machine: &Machine) {
        self.missed_breaks.forget();
        self.stop(hit, machine);
        let goal = hit.is_none().then_some(Goal::Statements(0));
        self.stop = Some(Stop { hit, goal, is_before_change: true });
    }

    /// Calls a routine as a CALL just before the next instruction would, and runs until it returns.
    pub fn call(&mut self, routine: Address, emulator: &mut Emulator) -> Result<()> {
        let (memory, old) = (emulator.machine().memory(), emulator.machine().cpu.registers());
        ensure!(
            routine.resolved(memory).bank == memory.bank_at(routine.value),
            "{routine} is not paged in"
        );
        let sp = old.sp.wrapping_sub(2);
        ensure!(
            memory.is_ram(sp) && memory.is_ram(sp.wrapping_add(1)),
            "SP is not in RAM; `set sp` first"
        );
        emulator.apply(Command::Poke { address: sp, bytes: old.pc.to_le_bytes().into() });
        emulator.apply(Command::SetRegisters(Registers {
            pc: routine.value,
            sp,
            halted: false,
            ..old
        }));
        // A break at the routine's first instruction has yet to have its turn.
        self.observer.stopped_at = None;
        self.resume(Goal::Return { pc: old.pc, sp: old.sp }, emulator);
        Ok(())
    }

    /// Gives up any goal, with no stop to report.
    pub fn give_up(&mut self, machine: &Machine) {
        self.set_goal(None, machine);
    }

    /// Undoes up to `count` instructions, stops there, and returns how many it has undone.
    pub fn step_back(
        &mut self,
        count: u64,
        emulator: &mut Emulator,
        go_on: impl Fn() -> bool,
    ) -> u64 {
        let undone = emulator.step_back(count, go_on);
        self.missed_breaks.forget();
        self.stop(None, emulator.machine());
        undone
    }

    /// Goes back to the last time that one of `breakpoints` was hit, unless `go_on` calls it off.
    pub fn search_back(
        &mut self,
        breakpoints: Breakpoints,
        emulator: &mut Emulator,
        go_on: impl Fn() -> bool,
    ) -> Option<Hit> {
        let mut searcher = self.observer.searching_for(breakpoints, emulator.machine());
        emulator.return_to_last_hit(&mut searcher, go_on).inspect(|_| self.missed_breaks.forget())
    }

    fn set_goal(&mut self, goal: Option<Goal>, machine: &Machine) {
        self.goal = goal;
        self.observer.set_goal(goal, machine);
    }
}
