//! The record of the past: a checkpoint now and then, and every command since the oldest.

use std::collections::VecDeque;

use super::redo::TimedCommand;
use crate::emulator::core::State;
use crate::emulator::runner::Runner;
use crate::emulator::rzx::Player;
use crate::hardware::machine::CompactMachine;

/// The checkpoint schedule. Each pair is the interval between checkpoints and how long they are
/// kept, both in frames. There is a checkpoint for each second of the last six minutes, and one for
/// each 20 seconds of the last hour. The hour is there because loading a tape at top speed uses up
/// minutes in a moment.
const SPACINGS: [(u64, u64); 2] = [(50, 6 * 3000), (1000, 60 * 3000)];

/// A copy of the state from which the emulator can run on. It is taken at the start of a frame,
/// before any of that frame's commands.
#[derive(Clone)]
pub struct Checkpoint {
    pub state: State<CompactMachine>,
    pub player: Player,
}

impl Checkpoint {
    pub fn frame(&self) -> u64 {
        self.state.machine().frame()
    }

    pub fn clock(&self) -> u64 {
        self.state.machine().clock()
    }
}

#[derive(Clone)]
pub struct History {
    /// The checkpoints, oldest first. There is always at least one.
    checkpoints: Vec<Checkpoint>,
    commands: VecDeque<TimedCommand>,
}

impl History {
    pub fn starting_at(runner: &Runner) -> Self {
        let mut history = Self { checkpoints: Vec::new(), commands: VecDeque::new() };
        history.add_checkpoint(runner);
        history
    }

    pub fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }

    /// The index of the last checkpoint at or before `clock`, or of the oldest checkpoint if all
    /// are later.
    pub fn index_at(&self, clock: u64) -> usize {
        self.checkpoints.partition_point(|kept| kept.clock() <= clock).saturating_sub(1)
    }

    pub fn add_command(&mut self, command: TimedCommand) {
        self.commands.push_back(command);
    }

    /// Adds a checkpoint if one is due, and drops the checkpoints and commands that are too old to
    /// keep.
    pub fn end_frame(&mut self, runner: &Runner) {
        let now = runner.core.machine().frame();
        if !now.is_multiple_of(SPACINGS[0].0) {
            return;
        }
        self.add_checkpoint(runner);
        self.checkpoints.retain(|kept| {
            let is_wanted = |(spacing, reach): (u64, u64)| {
                kept.frame() % spacing == 0 && now - kept.frame() <= reach
            };
            SPACINGS.into_iter().any(is_wanted)
        });
        self.commands.drain(..self.first_command_after(0));
    }

    /// The commands that have been given since the checkpoint at `index`.
    pub fn commands_after(&self, index: usize) -> VecDeque<TimedCommand> {
        self.commands.range(self.first_command_after(index)..).cloned().collect()
    }

    /// Discards the history after the checkpoint at `index`, and returns the discarded commands.
    pub fn cut_after(&mut self, index: usize) -> VecDeque<TimedCommand> {
        self.checkpoints.truncate(index + 1);
        self.commands.split_off(self.first_command_after(index))
    }

    fn add_checkpoint(&mut self, runner: &Runner) {
        let state = runner.core.state().compact(self.checkpoints.last().map(|last| &last.state));
        self.checkpoints.push(Checkpoint { state, player: runner.rzx.player().clone() });
    }

    fn first_command_after(&self, index: usize) -> usize {
        let clock = self.checkpoints[index].clock();
        self.commands.partition_point(|command| command.clock < clock)
    }
}
