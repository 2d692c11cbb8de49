//! The commands that going back has undone.
//!
//! Suppose that the user presses a key, and then steps back in the debugger to before the press.
//! Stepping forward again should lead to the same future, so the press is kept here, and is given
//! again when its time comes.

use std::collections::VecDeque;

use crate::emulator::core::Command;

/// A command, with the moment at which it was given.
#[derive(Clone)]
pub struct TimedCommand {
    pub clock: u64,
    /// Whether the frame had been started when the command was given. A frame's keys are set as it
    /// starts, and that takes no time, so the clock alone does not say whether the command came
    /// before or after.
    pub is_in_frame: bool,
    pub command: Command,
}

#[derive(Clone, Default)]
pub struct Redo(VecDeque<TimedCommand>);

impl Redo {
    /// Puts `earlier` commands ahead of those that are already waiting.
    pub fn put_first(&mut self, mut earlier: VecDeque<TimedCommand>) {
        earlier.append(&mut self.0);
        self.0 = earlier;
    }

    /// The clock at which the next command is due, or `u64::MAX` if there is none.
    pub fn next_clock(&self) -> u64 {
        self.0.front().map_or(u64::MAX, |next| next.clock)
    }

    pub fn take_due(&mut self, clock: u64) -> Option<TimedCommand> {
        if self.next_clock() <= clock { self.0.pop_front() } else { None }
    }

    /// Drops the waiting commands, because the user has given a new command that changes what
    /// happens next. Releases are kept, or a key that was down at this moment would stay down for
    /// good.
    pub fn keep_only_releases(&mut self) {
        self.0.retain(|later| later.command.is_release());
    }
}
