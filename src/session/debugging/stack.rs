//! The stack of a stopped machine: its calls and its GO SUBs.
//!
//! A Spectrum runs two kinds of program, BASIC and machine code, and each can call the other. This
//! module decides which of them is running, both for showing the stack and for stepping.

use std::cell::OnceCell;

use anyhow::{Context, Result};

use super::{Controller, Focus};
use crate::debug::{Address, Call, CallKind, source_view};
use crate::emulator::Emulator;
use crate::firmware::interpreter::{self, Position};
use crate::firmware::sysvars;
use crate::hardware::machine::Machine;

/// The number of past frames that are replayed to find the call stack. It is small so that a step
/// is answered quickly.
const FRAMES_FOR_CALLS: u64 = 100;
/// The most calls, and the most GO SUBs, that are listed. A runaway recursion shows only its newest.
const MAX_LISTED: usize = 1000;

/// One level of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// The instruction that is about to run.
    Instruction(Address),
    /// The address of a call that has not returned yet, or of the instruction that an interrupt
    /// came before.
    Caller(Address, CallKind),
    /// The BASIC statement that is running, or a GO SUB that has yet to return.
    Statement(Position),
    /// BASIC is waiting for a command.
    Prompt,
}

/// The call stack at one debugger stop. Finding the calls means replaying history, so the result is
/// cached.
pub struct Stack {
    focus: Focus,
    calls: OnceCell<Vec<Call>>,
}

/// The GO SUBs that have yet to return, newest first.
pub fn go_subs(machine: &Machine) -> Result<Vec<Position>> {
    interpreter::go_subs(machine.memory())
        .context("the GO SUBs cannot be read, because BASIC's stack is not in use just now")
}

impl Stack {
    pub fn new(focus: Focus) -> Self {
        Self { focus, calls: OnceCell::new() }
    }

    /// Whether the stack is shown as BASIC statements only, with the ROM's machine code left out.
    pub fn shows_only_basic(&self, debugger: &Controller, emulator: &Emulator) -> bool {
        self.focus == Focus::Source && self.is_in_basic(debugger, emulator)
    }

    /// The stack frames, innermost first. There is always at least one.
    pub fn frames(&self, debugger: &Controller, emulator: &Emulator) -> Vec<Frame> {
        if self.shows_only_basic(debugger, emulator) {
            return basic_frames(emulator);
        }
        let mut frames = vec![Frame::Instruction(source_view::here(emulator.machine()))];
        let calls = self.calls(emulator).iter().rev().take(MAX_LISTED);
        frames.extend(calls.map(|call| Frame::Caller(call.from, call.kind)));
        // Add BASIC's frames only if its state is still valid. Machine code that has taken over the
        // machine may have overwritten it.
        let memory = emulator.machine().memory();
        let was_called_by_basic = emulator.is_in_program()
            && Position::of(memory).text(memory).is_some()
            && interpreter::go_subs(memory).is_some();
        if was_called_by_basic {
            frames.extend(basic_frames(emulator));
        }
        frames
    }

    fn calls(&self, emulator: &Emulator) -> &[Call] {
        self.calls.get_or_init(|| emulator.calls_within(FRAMES_FOR_CALLS).calls)
    }

    /// Whether the machine is running a BASIC program: it is in the ROM, and no code in RAM called it.
    fn is_in_basic(&self, debugger: &Controller, emulator: &Emulator) -> bool {
        let machine = emulator.machine();
        if interpreter::event(machine).is_some() {
            return true;
        }
        // All memory below PROG counts as the interpreter, not just the ROM, because 128 BASIC
        // switches ROMs through a routine among its system variables.
        let is_in_interpreter = |address: Address| {
            address.value < machine.memory().word(sysvars::PROG)
                && debugger.labels().source.origin(address).is_none()
        };
        let is_from_ram =
            |call: &Call| call.kind != CallKind::Guess && !is_in_interpreter(call.from);
        is_in_interpreter(source_view::here(machine))
            && !sysvars::program(machine.memory()).is_empty()
            && !self.calls(emulator).iter().any(is_from_ram)
    }
}

/// The statement that is running, and then each GO SUB that has yet to return.
fn basic_frames(emulator: &Emulator) -> Vec<Frame> {
    let machine = emulator.machine();
    if !emulator.is_in_program() && interpreter::event(machine).is_none() {
        return vec![Frame::Prompt];
    }
    let current = Position::of(machine.memory());
    let waiting = interpreter::go_subs(machine.memory()).unwrap_or_default();
    [current].into_iter().chain(waiting).take(MAX_LISTED).map(Frame::Statement).collect()
}
