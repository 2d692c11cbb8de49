//! Measures a game's own delay: the frames that it shows and plays unchanged after a key has changed.
//!
//! Most games read the keys once in a loop that takes several frames, so the delay depends on when the
//! key goes down. Every frame of a short stretch is therefore tried, and the answer is the least delay.

use super::output::FrameOutput;
use crate::emulator::{Command, Emulator, Input};
use crate::trials::task::{pause, run_frames};

/// The most frames of delay that are ever reported.
const LONGEST_DELAY: usize = 4;
/// The consecutive frames at which a key is tried. A slow game comes round its loop in fewer.
const MOMENTS: usize = 12;
/// The frames within which an input must have an effect, to count as one that the game heeds.
const LONGEST_RESPONSE: usize = 12;

/// The least delay of any press or release, up to `LONGEST_DELAY`. Returns `None` if no input does
/// anything just now, or if the game has a mouse, whose movements are not tried.
pub async fn measure(mut emulator: Emulator) -> Option<usize> {
    if emulator.machine().add_ons().mouse.is_some() {
        return None;
    }
    emulator.apply(Command::LetGo);
    let idle = Stretch::starting_at(emulator).await;
    let first_moment = *idle.reading_moments.first()?;
    let mut start = idle.start.fork();
    run_frames(&mut start, first_moment).await;

    let mut least = LONGEST_DELAY;
    let mut heeded = Vec::new();
    for input in Input::all() {
        let expected = &idle.outputs[first_moment..][..LONGEST_RESPONSE];
        let delay = frames_unchanged(&start, input.exact_command(true), expected).await;
        if delay == 0 {
            return Some(0);
        } else if delay < LONGEST_RESPONSE {
            least = least.min(delay);
            heeded.push(input);
        }
    }
    if heeded.is_empty() {
        return None;
    }
    let presses = Vec::from_iter(heeded.iter().map(|input| input.exact_command(true)));
    least = idle.least_delay(&presses, least).await;
    for input in heeded {
        if least > 0 {
            let mut holding = start.fork();
            holding.apply(input.exact_command(true));
            run_frames(&mut holding, 1).await;
            let held = Stretch::starting_at(holding).await;
            least = held.least_delay(&[input.exact_command(false)], least).await;
        }
    }
    Some(least)
}

/// What a game does for a while if no input changes.
struct Stretch {
    start: Emulator,
    outputs: Vec<FrameOutput>,
    /// Those of the first `MOMENTS` frames in which the game reads an input. A change in any other frame
    /// is not seen until one of these.
    reading_moments: Vec<usize>,
}

impl Stretch {
    async fn starting_at(start: Emulator) -> Self {
        let mut copy = start.fork();
        let mut stretch = Self { start, outputs: Vec::new(), reading_moments: Vec::new() };
        for frame in 0..MOMENTS + LONGEST_RESPONSE {
            run_frames(&mut copy, 1).await;
            let machine = copy.machine();
            let has_read =
                machine.ula_reads() > 0 || machine.frames_since_joystick_was_read() == Some(1);
            if has_read && frame < MOMENTS {
                stretch.reading_moments.push(frame);
            }
            stretch.outputs.push(FrameOutput::of(&copy));
        }
        stretch
    }

    /// The least delay of any of `changes` at any moment, or `limit` if that is less.
    async fn least_delay(&self, changes: &[Command], mut limit: usize) -> usize {
        let mut copy = self.start.fork();
        let mut frames_run = 0;
        for &moment in &self.reading_moments {
            run_frames(&mut copy, moment - frames_run).await;
            frames_run = moment;
            for change in changes {
                let expected = &self.outputs[moment..][..limit];
                limit = frames_unchanged(&copy, change.clone(), expected).await;
                if limit == 0 {
                    return 0;
                }
            }
        }
        limit
    }
}

/// How many of the `expected` frames still come as expected once `change` has been made.
async fn frames_unchanged(start: &Emulator, change: Command, expected: &[FrameOutput]) -> usize {
    let mut copy = start.fork();
    copy.apply(change);
    for (frame, output) in expected.iter().enumerate() {
        copy.run_frame();
        pause().await;
        if !output.is_like_last_frame_of(&copy) {
            return frame;
        }
    }
    expected.len()
}
