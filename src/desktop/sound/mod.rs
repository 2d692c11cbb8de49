//! Sound for the window. The wall clock paces the machine, never the device, which may stall,
//! drain without limit, or vanish.

mod device;
mod feed;

use std::sync::mpsc::Receiver;

use feed::Feed;

use crate::audio::Step;
use crate::emulator::Emulator;

pub struct Sound {
    /// Brings a new feed each time a device is opened.
    feeds: Receiver<Feed>,
    feed: Option<Feed>,
}

impl Sound {
    pub fn start() -> Self {
        Self { feeds: device::supervise(), feed: None }
    }

    /// Queues the frame just run.
    pub fn play(&mut self, emulator: &Emulator, frames_per_second: f64, loudness: f32) {
        if let Ok(feed) = self.feeds.try_recv() {
            self.feed = Some(feed);
        }
        if let Some(feed) = &mut self.feed {
            let quieter = |step: &Step| Step { height: step.height * loudness, ..*step };
            feed.push(
                &emulator.sound().iter().map(quieter).collect::<Vec<_>>(),
                emulator.machine().model().frame_length(),
                frames_per_second,
            );
        }
    }
}
