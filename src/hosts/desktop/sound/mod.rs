//! Sound for the window. Emulation is paced by the wall clock and never by the sound device,
//! because a device may stall, consume samples at any rate, or disappear.

mod device;
mod feed;

use std::time::{Duration, Instant};

use device::Output;
use feed::Feed;

use crate::app::{App, Playing};
use crate::session::Session;

/// After this much silence the device is paused, until the next sound.
const REST_AFTER: Duration = Duration::from_secs(2);

pub struct Speaker {
    output: Output,
    feed: Option<Feed>,
    heard_at: Instant,
    /// Whether to warn the user if no sound device can be opened.
    warns: bool,
}

impl Speaker {
    pub fn start(warns: bool) -> Self {
        Self { output: Output::start(), feed: None, heard_at: Instant::now(), warns }
    }

    /// Queues the sound of the frame that has just run, if it is to be heard.
    pub fn play(&mut self, playing: Option<Playing>, app: &App, session: &mut Session) {
        if let Ok(feed) = self.output.feeds.try_recv() {
            self.feed = if self.warns { session.reports().tolerate(feed) } else { feed.ok() };
        }
        let mut is_resting = self.heard_at.elapsed() > REST_AFTER;
        let playing = playing.filter(|playing| playing.loudness > 0.0);
        if let Some((feed, playing)) = self.feed.as_mut().zip(playing) {
            let regulator = &mut feed.regulator;
            regulator.mixer.stereo = session.stereo();
            regulator.loudness = playing.loudness;
            let is_audible = regulator.add_frame(app.sound(session));
            if is_audible {
                self.heard_at = Instant::now();
                is_resting = false;
            }
            if !is_resting {
                feed.queue_frame(playing.frames_per_second);
            }
        }
        self.output.set_resting(is_resting);
    }
}
