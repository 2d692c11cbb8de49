//! What one frame shows and plays, and whether a player could tell it from another.

use crate::emulator::Emulator;
use crate::hardware::audio::{AyFrame, Sound};
use crate::hardware::machine::Picture;

/// The T-states by which an edge of the beeper may move unheard. It is about one sample.
const INAUDIBLE_SHIFT: u32 = 80;

pub struct FrameOutput {
    pub picture: Box<Picture>,
    pub sound: Sound,
}

impl FrameOutput {
    /// The output of the frame that has just run.
    pub fn of(emulator: &Emulator) -> Self {
        Self { picture: Box::new(emulator.picture().clone()), sound: emulator.sound().clone() }
    }

    /// Whether the frame that has just run has exactly this picture, and sounds the same.
    pub fn is_like_last_frame_of(&self, emulator: &Emulator) -> bool {
        *self.picture == *emulator.picture() && sound_alike(&self.sound, emulator.sound())
    }
}

/// A key that is down changes a program's timing even if it does nothing else, so times may differ a little.
fn sound_alike(one: &Sound, other: &Sound) -> bool {
    let has_same_beeps = one.steps.len() == other.steps.len()
        && one.steps.iter().zip(&other.steps).all(|(one, other)| {
            one.height == other.height && one.time.abs_diff(other.time) <= INAUDIBLE_SHIFT
        });
    has_same_beeps
        && one.chips.iter().zip(&other.chips).all(|(one, other)| writes(one).eq(writes(other)))
}

fn writes(frame: &AyFrame) -> impl Iterator<Item = (u8, u8)> {
    frame.writes.iter().map(|write| (write.register, write.value))
}
