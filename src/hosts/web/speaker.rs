//! Sound for the page, as pieces that each carry their start position on the browser's sample clock.
//!
//! The audio worklet that plays the pieces runs on another thread. It shares no memory with us,
//! since that would need special HTTP headers. It need not report back, because the amount queued
//! is the end of the last piece minus the browser's playback position.

use wasm_bindgen::prelude::*;

use super::Page;
use crate::app::{App, Playing};
use crate::hardware::audio::Regulator;
use crate::session::Session;

/// Seconds of sound that are kept queued, beyond what the browser takes at one time. A page's
/// timers are often some milliseconds late.
const MIN_CUSHION: f64 = 0.030;
/// The seconds added to the queue's target length each time that it runs dry during a sound, until
/// it reaches `MAX_CUSHION`.
const CUSHION_STEP: f64 = 0.020;
const MAX_CUSHION: f64 = 0.150;

#[wasm_bindgen(getter_with_clone)]
pub struct SoundPiece {
    pub start: f64,
    /// The samples, with the left and right channels interleaved.
    pub samples: Vec<f32>,
}

pub struct Speaker {
    regulator: Regulator,
    /// The interleaved stereo samples that `take_sound` has not yet returned. `end` is the position
    /// just after them on the browser's sample clock.
    samples: Vec<f32>,
    end: u64,
    /// Whether the last frame was played, and was not silent.
    was_heard: bool,
}

impl Speaker {
    /// Adds the sound of the frame that has just run, if it is to be heard.
    pub fn play(&mut self, playing: Option<Playing>, position: u64, app: &App, session: &Session) {
        let Some(playing) = playing.filter(|playing| playing.loudness > 0.0) else {
            self.was_heard &= position < self.end;
            return;
        };
        let regulator = &mut self.regulator;
        if position >= self.end {
            self.samples.clear();
            self.end = position;
            if self.was_heard && regulator.cushion < MAX_CUSHION {
                regulator.cushion += CUSHION_STEP;
            }
        }
        regulator.mixer.stereo = session.stereo();
        regulator.loudness = playing.loudness;
        self.was_heard = regulator.add_frame(app.sound(session));
        regulator.render(playing.frames_per_second, (self.end - position) as usize, |sample| {
            self.samples.extend(sample);
            self.end += 1;
        });
    }
}

#[wasm_bindgen]
impl Page {
    /// Starts to produce sound. `latency` is the seconds of sound that the browser takes at one
    /// time.
    #[wasm_bindgen(js_name = startSound)]
    pub fn start_sound(&mut self, sample_rate: u32, latency: f64) {
        let regulator = Regulator::new(sample_rate, MIN_CUSHION + latency);
        self.speaker = Some(Speaker { regulator, samples: Vec::new(), end: 0, was_heard: false });
    }

    /// The sound that has been made since the last call, if any.
    #[wasm_bindgen(js_name = takeSound)]
    pub fn take_sound(&mut self) -> Option<SoundPiece> {
        let speaker = self.speaker.as_mut().filter(|speaker| !speaker.samples.is_empty())?;
        let samples = std::mem::take(&mut speaker.samples);
        Some(SoundPiece { start: (speaker.end - samples.len() as u64 / 2) as f64, samples })
    }
}
