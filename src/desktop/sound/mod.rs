//! Sound for the window. The wall clock paces the machine, never the device, which may stall,
//! drain without limit, or vanish.

mod device;
mod feed;

use std::sync::mpsc::Receiver;

use anyhow::Result;

use feed::Feed;

use crate::app::Playing;
use crate::session::Session;

pub struct Speaker {
    /// Brings a new feed each time that a device is opened, or the reason that none can be.
    feeds: Receiver<Result<Feed>>,
    feed: Option<Feed>,
}

impl Speaker {
    pub fn start() -> Self {
        Self { feeds: device::supervise(), feed: None }
    }

    /// Queues the sound of the frame that has just run, if it is to be heard.
    pub fn play(&mut self, playing: Option<Playing>, session: &mut Session) {
        if let Ok(feed) = self.feeds.try_recv() {
            self.feed = session.reports.tolerate(feed);
        }
        if let Some((feed, playing)) = self.feed.as_mut().zip(playing) {
            (feed.mixer.stereo, feed.loudness) = (session.stereo, playing.loudness);
            feed.push(session.emulator.sound(), playing.frames_per_second);
        }
    }
}
