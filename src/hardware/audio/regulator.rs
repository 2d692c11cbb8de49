//! Keeps a small reserve of samples, called the cushion, in the queue between the emulator and a
//! sound device, whose clocks never quite agree. To correct the drift, silence is shortened or
//! lengthened, and the pitch of a long sound is changed very slightly.

use super::{Mixer, Sound, Stereo};

/// How many seconds of sound may be queued beyond the target (`cushion`) before the device is taken
/// to have stalled and frames are dropped. The queue must also be at least twice the target.
const EXCESS: f64 = 0.030;
/// The time in seconds over which an error in the queue's length is corrected.
const SETTLING: f64 = 4.0;
/// The largest change of pitch that is used to correct the queue's length, as a fraction of the
/// frequency. It is five cents, a twentieth of a semitone.
const MAX_PITCH_BEND: f64 = 0.003;
/// The weight of each frame in the average of the queue's length.
const SMOOTHING: f64 = 0.03;

/// Renders frames of sound at a rate that keeps a sound device's queue at a steady length.
pub struct Regulator {
    pub mixer: Mixer,
    /// The volume, as a factor from 0 to 1.
    pub loudness: f32,
    /// Seconds of sound that should still be queued when a frame is added.
    pub cushion: f64,
    rate: f64,
    /// The average number of seconds by which the queue is longer than its target, `cushion`. It is
    /// negative if the queue is too short.
    surplus: f64,
    is_audible: bool,
    last: [f32; 2],
}

impl Regulator {
    pub fn new(sample_rate: u32, cushion: f64) -> Self {
        Self {
            mixer: Mixer::new(sample_rate, Stereo::Mono),
            loudness: 1.0,
            cushion,
            rate: sample_rate.into(),
            surplus: 0.0,
            is_audible: false,
            last: [0.0; 2],
        }
    }

    /// Makes `sound` the current frame. Returns whether there is anything in it to hear.
    pub fn add_frame(&mut self, sound: &Sound) -> bool {
        self.is_audible = self.mixer.add_frame(sound) || self.last != [0.0; 2];
        self.is_audible
    }

    /// Renders the current frame, and calls `push` with each stereo sample. `queued` is the number of
    /// samples now in the device's queue, and is used to adjust the frame's length.
    pub fn render(
        &mut self,
        frames_per_second: f64,
        queued: usize,
        mut push: impl FnMut([f32; 2]),
    ) {
        let queued = queued as f64 / self.rate;
        if queued == 0.0 {
            (0..(self.cushion * self.rate) as usize).for_each(|_| push(self.last));
            self.surplus = 0.0;
        } else {
            self.surplus += (queued - self.cushion - self.surplus) * SMOOTHING;
        }
        let mut length = 1.0 / frames_per_second;
        if !self.is_audible {
            // Correct the queue's length by shortening or lengthening this silent frame. That is
            // inaudible, and avoids changing the pitch of the next note.
            let cut = self.surplus.clamp(-length / 2.0, length / 2.0);
            length -= cut;
            self.surplus -= cut;
        } else {
            length *= 1.0 - (self.surplus / SETTLING).clamp(-MAX_PITCH_BEND, MAX_PITCH_BEND);
        }
        let samples = self.mixer.render(length * self.rate);
        if queued < self.cushion + EXCESS.max(self.cushion) {
            for &sample in samples {
                self.last = sample.map(|side| side * self.loudness);
                push(self.last);
            }
        }
    }
}
