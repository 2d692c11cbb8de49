//! Sound for the window. The wall clock paces the machine, never the device, which may stall,
//! drain without limit, or vanish.

mod device;
mod feed;

use std::sync::mpsc::Receiver;

use feed::Feed;

use crate::audio::{self, Stereo};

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
    pub fn play(
        &mut self,
        sound: &audio::Sound,
        frames_per_second: f64,
        stereo: Stereo,
        loudness: f32,
    ) {
        if let Ok(feed) = self.feeds.try_recv() {
            self.feed = Some(feed);
        }
        if let Some(feed) = &mut self.feed {
            (feed.mixer.stereo, feed.loudness) = (stereo, loudness);
            feed.push(sound, frames_per_second);
        }
    }
}
