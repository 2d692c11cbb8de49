//! A copy of the rewind history, which can be replayed while the emulator itself plays on.

use super::Emulator;
use super::timeline::Timeline;

/// Moments are given as frame numbers. Frame `n` is the moment at which `n` frames have ended.
pub struct Past(Timeline);

impl Past {
    /// Returns `None` if the timeline keeps no history.
    pub(super) fn of(timeline: &Timeline) -> Option<Self> {
        timeline.fork_with_history().map(Self)
    }

    /// The earliest moment that has a picture, which takes one frame of replay to draw.
    pub fn first_frame(&self) -> u64 {
        self.checkpoints().next().map_or(0, |frame| frame + 1).min(self.last_frame())
    }

    pub fn last_frame(&self) -> u64 {
        self.0.machine().frame()
    }

    /// The moments that can be reached with no replay, oldest first.
    pub fn checkpoints(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.0.checkpoint_frames()
    }

    /// An emulator at the last checkpoint that is not after `frame`. As it runs, it is given the
    /// same keys and other commands as the first time.
    pub fn replay_towards(&self, frame: u64) -> Emulator {
        Emulator::on(self.0.copy_towards(frame))
    }

    /// An emulator as it was when this copy of the history was made.
    pub fn present(&self) -> Emulator {
        Emulator::on(self.0.fork())
    }
}
