//! The debugger's controller together with the emulator that it controls.
//!
//! A client of the session never holds the emulator mutably. It asks for this handle instead, whose
//! methods are the controller's methods of the same names, and are described there.

use std::ops::{Deref, DerefMut};

use anyhow::Result;

use super::{Controller, Motion, StepUnit};
use crate::debug::{Address, Breakpoint, Expression, Hit, Labels, Stopwatch, Target};
use crate::emulator::Emulator;
use crate::session::Session;

pub struct Debugging<'a> {
    controller: &'a mut Controller,
    emulator: &'a mut Emulator,
}

impl Session {
    /// Returns a handle for stepping or running the machine in the debugger, and for changing
    /// breakpoints.
    pub fn debugging(&mut self) -> Debugging<'_> {
        Debugging { controller: &mut self.debugger, emulator: &mut self.emulator }
    }
}

impl Deref for Debugging<'_> {
    type Target = Controller;

    fn deref(&self) -> &Controller {
        self.controller
    }
}

impl DerefMut for Debugging<'_> {
    fn deref_mut(&mut self) -> &mut Controller {
        self.controller
    }
}

impl Debugging<'_> {
    pub fn step_back(&mut self, unit: StepUnit, count: u64, may_go_on: impl Fn() -> bool) -> u64 {
        self.controller.step_back(unit, count, self.emulator, may_go_on)
    }

    pub fn reverse_continue(&mut self, may_go_on: impl Fn() -> bool) -> bool {
        self.controller.reverse_continue(self.emulator, may_go_on)
    }

    pub fn return_to_last_write(
        &mut self,
        watched: Target,
        may_go_on: impl Fn() -> bool,
    ) -> Result<Option<Hit>> {
        self.controller.return_to_last_write(watched, self.emulator, may_go_on)
    }

    pub fn return_to_last_jump(&mut self, may_go_on: impl Fn() -> bool) -> bool {
        self.controller.return_to_last_jump(self.emulator, may_go_on)
    }

    pub fn resume(&mut self, motion: Motion) -> Result<()> {
        let observer = &mut self.controller.observer;
        observer.breakpoints.check_conditions(self.emulator.machine(), &observer.labels);
        self.controller.resume(motion, self.emulator)
    }

    pub fn continue_to_breakpoint(&mut self) {
        self.controller.continue_to_breakpoint(self.emulator);
    }

    pub fn run_to(&mut self, address: Address) {
        self.controller.run_to(address, self.emulator.machine());
    }

    pub fn call(&mut self, routine: Address) -> Result<()> {
        self.controller.call(routine, self.emulator)
    }

    pub fn start_program(&mut self) {
        self.controller.start_program(self.emulator.machine());
    }

    pub fn pause(&mut self) {
        self.controller.pause(self.emulator.machine());
    }

    pub fn end_step(&mut self) {
        self.controller.end_step(self.emulator.machine());
    }

    pub fn cancel(&mut self) {
        self.controller.cancel(self.emulator.machine());
    }

    pub fn set_labels(&mut self, labels: Labels) {
        self.controller.set_labels(labels, self.emulator.machine());
    }

    pub fn add_breakpoint(&mut self, breakpoint: Breakpoint) -> Result<u32> {
        self.controller.add_breakpoint(breakpoint, self.emulator.machine())
    }

    pub fn remove_breakpoint(&mut self, number: u32) {
        self.controller.remove_breakpoint(number, self.emulator.machine());
    }

    pub fn clear_breakpoints(&mut self) {
        self.controller.clear_breakpoints(self.emulator.machine());
    }

    pub fn follow_changes(&mut self) {
        self.controller.follow_changes(self.emulator.machine());
    }

    pub fn set_stopwatch(&mut self, stopwatch: Stopwatch) {
        self.controller.set_stopwatch(stopwatch, self.emulator.machine());
    }

    pub fn start_profile(&mut self) {
        self.controller.start_profile(self.emulator);
    }

    pub fn assign(
        &mut self,
        target: &Expression,
        value: &Expression,
        prefers_basic: bool,
    ) -> Result<()> {
        self.controller.assign(target, value, prefers_basic, self.emulator)
    }
}
