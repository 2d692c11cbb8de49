//! Commands that going back has undone. Each is given again when its moment comes.

use std::collections::VecDeque;

use super::{Command, Emulator};

#[derive(Clone)]
pub struct Stamped {
    pub clock: u64,
    /// The frame's keys had been set by then.
    pub is_in_frame: bool,
    pub command: Command,
}

#[derive(Clone, Default)]
pub struct Redo {
    pub commands: VecDeque<Stamped>,
    /// Until the clock reaches this, whatever the program prints has been copied once.
    pub heard_until: u64,
}

fn is_release(command: &Command) -> bool {
    matches!(command, Command::KeyUp(_) | Command::Joystick(_, false) | Command::LetGo)
}

impl Redo {
    pub fn next_clock(&self) -> u64 {
        self.commands.front().map_or(u64::MAX, |next| next.clock)
    }

    /// A new command makes a new future, but keys that were going to come up still do.
    pub fn give_way_to(&mut self, command: &Command) {
        if !is_release(command) {
            self.commands.retain(|later| is_release(&later.command));
            self.heard_until = 0;
        }
    }
}

impl Emulator {
    pub(super) fn redo_what_is_due(&mut self) {
        while self.redo.next_clock() <= self.machine().clock()
            && let Some(Stamped { is_in_frame, command, .. }) = self.redo.commands.pop_front()
        {
            if is_in_frame {
                self.start_frame();
            }
            self.note_and_perform(command);
            self.notices.clear();
        }
    }
}
