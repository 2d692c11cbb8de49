//! A log of the moments at which the machine's state was replaced, and did not follow from play.
//!
//! Whoever keeps the player's work needs the state from just before each such jump, since it is
//! about to be lost. Logging the jumps here catches them all, whether a menu, a script or the
//! debugger made them.

use super::core::{Command, State};
use super::timeline::Timeline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpCause {
    /// The machine was reset, or another game was opened.
    Restart,
    Snapshot,
    Rewind,
    /// The disk in a drive was changed, without a reset.
    DiskChange,
}

pub struct Jump {
    pub cause: JumpCause,
    pub before: State,
    pub after: State,
}

#[derive(Default)]
pub struct JumpLog {
    /// The jumps that `take` has not returned yet, or `None` until `start` turns logging on.
    jumps: Option<Vec<Jump>>,
}

impl JumpLog {
    pub fn start(&mut self) {
        self.jumps.get_or_insert_default();
    }

    pub fn take(&mut self) -> Vec<Jump> {
        self.jumps.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Applies a command to the timeline, and logs any jump that the command makes.
    pub fn apply(&mut self, command: Command, timeline: &mut Timeline) {
        if !may_jump(&command) {
            return timeline.apply(command);
        }
        let Some(jumps) = &mut self.jumps else { return timeline.apply(command) };
        let is_snapshot = matches!(command, Command::OpenSnapshot(_));
        let before = timeline.state().clone();
        timeline.apply(command);
        let after = timeline.state();
        let cause = if is_snapshot {
            JumpCause::Snapshot
        } else if after.play().starts() != before.play().starts() {
            JumpCause::Restart
        } else if after.machine().drives().disks().ne(before.machine().drives().disks()) {
            JumpCause::DiskChange
        } else {
            return;
        };
        jumps.push(Jump { cause, before, after: after.clone() });
    }

    /// Calls `go_back`, and logs a jump if that takes the timeline into the past.
    pub fn go_back<T>(
        &mut self,
        timeline: &mut Timeline,
        go_back: impl FnOnce(&mut Timeline) -> T,
    ) -> T {
        let Some(jumps) = &mut self.jumps else { return go_back(timeline) };
        let before = timeline.state().clone();
        let result = go_back(timeline);
        if timeline.machine().clock() < before.machine().clock() {
            jumps.push(Jump { cause: JumpCause::Rewind, before, after: timeline.state().clone() });
        }
        result
    }
}

/// Whether a command can reset or restore the machine, or change its game or its disk.
fn may_jump(command: &Command) -> bool {
    use Command::*;
    match command {
        OpenTape(_) | OpenDisk(_) | InsertDisk(..) | ReplaceDisk(_) | OpenCartridge(_)
        | OpenProgram(_) | PasteProgram(_) | OpenSnapshot(_) | Play(_) | SetGame(_) | Reset
        | ResetAfresh | ResetAs(_) | ResetFor(_) | SkipLoading(_) => true,
        KeyDown(..)
        | KeyUp(_)
        | Joystick(..)
        | MoveMouse(..)
        | MouseButton(..)
        | LetGo
        | OpenTapeOnThisMachine(_)
        | LendTape { .. }
        | KeyAssist(_)
        | FastLoad(_)
        | EnterLine(_)
        | Poke { .. }
        | PokeBank { .. }
        | SetRegisters(_)
        | SetLatch(..)
        | Tape(_)
        | FitTrDos(_)
        | FitUlaPlus(_)
        | RunWhenLoaded(_)
        | TakeOver
        | Nmi
        | TearOffPaper
        | SetSecondDisk(_)
        | SetSide(_) => false,
    }
}
