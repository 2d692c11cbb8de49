//! The emulator's past, and going back to it.
//!
//! Keeping every frame would take too much memory. So the timeline keeps a checkpoint of the state
//! each emulated second, and every `Command`, such as a key going down. To reach an earlier moment
//! it restores the checkpoint before that moment, and runs forward while giving the same commands
//! again. The result is exact, because nothing but the state and the commands decides what happens.

mod history;
mod redo;
#[cfg(test)]
mod tests;

use history::{Checkpoint, History};
use redo::{Redo, TimedCommand};

use super::core::{Command, Edit, State};
use super::runner::{RunEnd, Runner};
use super::rzx::RzxDriver;
use crate::debug::Observer;
use crate::hardware::machine::Machine;

pub struct Timeline {
    runner: Runner,
    history: Option<History>,
    redo: Redo,
}

impl Timeline {
    pub fn new(runner: Runner) -> Self {
        Self { runner, history: None, redo: Redo::default() }
    }

    /// Makes a copy of the timeline that will run exactly as this one would, but has no rewind
    /// history.
    pub fn fork(&self) -> Self {
        Self { runner: self.runner.fork(), history: None, redo: self.redo.clone() }
    }

    /// Makes a copy that shares this timeline's history. Returns `None` if no history is kept.
    pub fn fork_with_history(&self) -> Option<Self> {
        Some(Self { history: Some(self.history.clone()?), ..self.fork() })
    }

    pub fn keep_history(&mut self) {
        self.history = Some(History::starting_at(&self.runner));
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Returns the runner mutably, for access to its outputs. A change to its state must go through
    /// `apply` instead, or a replay would miss it.
    pub fn runner_mut(&mut self) -> &mut Runner {
        &mut self.runner
    }

    pub fn state(&self) -> &State {
        self.runner.core.state()
    }

    pub fn machine(&self) -> &Machine {
        self.state().machine()
    }

    /// Returns the edits that have been made or replayed since the last call, each with its clock.
    pub fn take_edits(&mut self) -> Vec<(u64, Edit)> {
        self.runner.core.take_edits()
    }

    /// Carries out a new command. Unless the command only releases a key or a button, it also
    /// discards the commands that were waiting to be redone, apart from the releases among them.
    pub fn apply(&mut self, command: Command) {
        if !command.is_release() {
            self.redo.keep_only_releases();
            self.runner.core.forget_transcribed_future();
        }
        self.perform(command);
    }

    /// Carries out a command, and keeps the commands that are waiting to be redone.
    pub fn perform(&mut self, command: Command) {
        let clock = self.machine().clock();
        let is_in_frame = !self.state().is_between_frames();
        if let Some(history) = &mut self.history {
            history.add_command(TimedCommand { clock, is_in_frame, command: command.clone() });
        }
        self.runner.perform(command);
    }

    /// Reapplies each undone command whose clock has been reached.
    pub fn redo_what_is_due(&mut self) {
        while let Some(due) = self.redo.take_due(self.machine().clock()) {
            if due.is_in_frame {
                self.runner.core.start_frame();
            }
            self.perform(due.command);
            // The user saw these notices when the command first ran.
            self.runner.core.take_notices();
        }
    }

    /// Runs until the frame ends, the machine's clock reaches `clock`, or the observer asks to
    /// stop.
    pub fn run(&mut self, clock: u64, observer: &mut impl Observer) -> RunEnd {
        let frame = self.machine().frame();
        let end = loop {
            self.redo_what_is_due();
            let until = clock.min(self.redo.next_clock());
            match self.runner.run(until, observer) {
                RunEnd::Time if until < clock => {}
                end => break end,
            }
        };
        if self.machine().frame() != frame
            && let Some(history) = &mut self.history
        {
            history.end_frame(&self.runner);
        }
        if end == RunEnd::Asked {
            self.redo_what_is_due();
        }
        end
    }

    pub fn run_frame(&mut self) {
        self.run(u64::MAX, &mut ());
    }

    fn run_to(&mut self, clock: u64) {
        while self.machine().clock() < clock {
            self.run(clock, &mut ());
        }
    }

    /// The clock at each checkpoint, oldest first.
    pub fn checkpoint_clocks(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.history.iter().flat_map(History::checkpoints).map(Checkpoint::clock)
    }

    /// The frame number at each checkpoint, oldest first.
    pub fn checkpoint_frames(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.history.iter().flat_map(History::checkpoints).map(Checkpoint::frame)
    }

    /// Makes a copy of the emulator at the last checkpoint that is not after `frame`, or else at the
    /// oldest. As the copy runs, it replays all the later commands.
    pub fn copy_towards(&self, frame: u64) -> Self {
        let Some(history) = &self.history else { return self.fork() };
        let count = history.checkpoints().partition_point(|kept| kept.frame() <= frame);
        self.copy_at_checkpoint(history, count.saturating_sub(1))
    }

    fn copy_at_checkpoint(&self, history: &History, index: usize) -> Self {
        let mut copy = Self::new(self.runner.fork());
        restore(&mut copy.runner, &history.checkpoints()[index]);
        copy.redo.put_first(history.commands_after(index));
        copy
    }

    /// Makes a copy of the emulator as it was at `clock`. As the copy runs, it replays all the
    /// later commands. Returns `None` if no history is kept.
    pub fn copy_at(&self, clock: u64) -> Option<Self> {
        let history = self.history.as_ref()?;
        let mut copy = self.copy_at_checkpoint(history, history.index_at(clock));
        copy.run_to(clock);
        Some(copy)
    }

    /// Goes back to the end of an earlier frame, and forgets what came after. Returns how many
    /// frames it went back.
    pub fn rewind(&mut self, frames: u64) -> u64 {
        let now = self.machine().frame();
        let Some(checkpoints) = self.history.as_ref().map(History::checkpoints) else { return 0 };
        // Stop at least one frame after the oldest checkpoint, since a frame must be replayed to
        // draw the picture.
        let target = now.saturating_sub(frames).max(checkpoints[0].frame() + 1);
        if target >= now {
            return 0;
        }
        self.replay(checkpoints.partition_point(|kept| kept.frame() < target) - 1, |timeline| {
            while timeline.machine().frame() < target {
                timeline.run_frame();
            }
        });
        self.redo = Redo::default();
        self.runner.core.forget_transcribed_future();
        now - target
    }

    /// Goes back to `clock`, just after any commands given at that moment. The later commands are
    /// queued to be redone.
    pub fn go_back_to(&mut self, clock: u64) {
        let now = self.machine().clock();
        if clock >= now {
            return;
        }
        let Some(history) = &self.history else { return };
        // The replay starts at least a frame earlier, so that it draws the whole picture.
        let picture_start = clock.saturating_sub(self.machine().model().frame_length().into());
        self.replay(history.index_at(picture_start), |timeline| {
            timeline.run_to(clock);
            timeline.redo_what_is_due();
        });
        self.runner.core.note_transcribed_until(now);
    }

    /// Restores the checkpoint at `index`, and calls `run` to go forward from there. That run is
    /// left out of any RZX recording and of the transcript, since it has happened once already.
    fn replay(&mut self, index: usize, run: impl FnOnce(&mut Self)) {
        let Some(history) = &mut self.history else { return };
        self.redo.put_first(history.cut_after(index));
        let earlier = restore(&mut self.runner, &history.checkpoints()[index]);
        run(self);
        self.runner.rzx.continue_recording_of(earlier);
        if let Some(transcript) = self.runner.core.transcript() {
            transcript.take();
        }
    }
}

/// Restores `runner` to a checkpoint, with an RZX driver that records nothing. Returns the runner's
/// previous RZX driver.
fn restore(runner: &mut Runner, checkpoint: &Checkpoint) -> RzxDriver {
    runner.core.set_state(checkpoint.state.expand());
    std::mem::replace(&mut runner.rzx, RzxDriver::with_player(checkpoint.player.clone()))
}
