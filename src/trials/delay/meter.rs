//! Follows a game as it is played, and keeps an up-to-date measure of its delay.

use std::collections::VecDeque;

use crate::emulator::Emulator;
use crate::hardware::machine::{COLUMNS, Picture, ROWS};
use crate::trials::SECOND;
use crate::trials::task::Task;

/// The frames between two measurements that nothing prompted.
const INTERVAL: u64 = SECOND;
/// For how long a measurement limits the delay, unless a new scene comes first.
const MEMORY: u64 = 60 * SECOND;
/// How often the picture is compared with the last one that was looked at.
const LOOK_INTERVAL: u64 = 10;
/// The number of recoloured cells that makes a new scene.
const NEW_SCENE: usize = COLUMNS * ROWS / 3;

#[derive(Default)]
pub struct DelayMeter {
    /// The delays that still count, each with the frame at which it was measured. The oldest is first.
    delays: VecDeque<(u64, usize)>,
    /// Whether the latest measurement gave an answer.
    is_sure: bool,
    /// The measurement in hand, and the frame from which it started.
    work: Option<(Task<Option<usize>>, u64)>,
    next_due: u64,
    scene_started: u64,
    last_look: Option<Box<Picture>>,
}

impl DelayMeter {
    /// The frames of delay that were there at every moment that has been tried lately.
    pub fn delay(&self) -> usize {
        let least = self.delays.iter().map(|&(_, delay)| delay).min();
        if self.is_sure { least.unwrap_or(0) } else { 0 }
    }

    /// Notices a new scene, which makes a measurement due at once. Call it after each frame.
    pub fn watch(&mut self, emulator: &Emulator) {
        let now = emulator.machine().frame();
        if !now.is_multiple_of(LOOK_INTERVAL) {
            return;
        }
        let picture = emulator.picture();
        if self.last_look.as_ref().is_some_and(|last| last.cells_recoloured(picture) >= NEW_SCENE) {
            self.scene_started = now;
            self.next_due = now;
        }
        self.last_look = Some(Box::new(picture.clone()));
    }

    /// Records that the game has been seen to answer a key after only `delay` frames.
    pub fn note_shorter_delay(&mut self, delay: usize, emulator: &Emulator) {
        let now = emulator.machine().frame();
        self.delays.push_back((now, delay));
        self.next_due = now;
    }

    pub fn start_if_due(&mut self, emulator: &Emulator) {
        let now = emulator.machine().frame();
        if self.work.is_none() && now >= self.next_due {
            self.next_due = now + INTERVAL;
            self.work = Some((Task::new(super::measure(emulator.fork())), now));
        }
    }

    pub fn is_working(&self) -> bool {
        self.work.is_some()
    }

    /// Does about one frame's worth of the measurement in hand.
    pub fn step(&mut self) {
        let Some((task, started)) = &mut self.work else { return };
        let started = *started;
        let Some(result) = task.step() else { return };
        self.work = None;
        self.is_sure = result.is_some();
        if let Some(delay) = result {
            // The last scene's delays stand until the new scene has one of its own.
            let scene = if started >= self.scene_started { self.scene_started } else { 0 };
            let oldest = scene.max(started.saturating_sub(MEMORY));
            self.delays.retain(|&(frame, _)| frame >= oldest);
            self.delays.push_back((started, delay));
        }
    }
}
