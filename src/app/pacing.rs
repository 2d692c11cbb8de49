//! Decides when each frame runs: at the true speed or a multiple of it, at top speed, or not at all.
//!
//! Frames keep to absolute deadlines, so that a host that oversleeps once makes it up the next time.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::emulator::Forecast;
use crate::session::Session;

/// The speeds that the user can step through. Beyond the last comes top speed.
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0];
/// A multiple of the true speed that a person can still follow.
const FAST_FORWARD: f64 = 10.0;
/// Outside these speeds the sound would be no use.
const AUDIBLE_SPEEDS: RangeInclusive<f64> = 0.25..=4.0;
/// After a longer stall, such as a suspend, the lost time is given up and not raced through.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

/// How a frame that is due is to be run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Silent,
    /// Its sound is to be played, at this many frames a second.
    Audible(f64),
}

#[derive(Default)]
pub struct Pacer {
    /// A multiple of the true speed. With none, the machine runs as fast as it can.
    speed: Option<f64>,
    is_paused: bool,
    /// The user has asked for one frame while paused.
    owes_frame: bool,
    /// When the next frame is due. With no deadline it is due at once, and the count starts there.
    deadline: Option<Duration>,
    forecast: Forecast,
}

impl Pacer {
    pub fn new(speed: Option<f64>) -> Self {
        Self { speed, ..Self::default() }
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Pauses, and has one more frame run.
    pub fn step(&mut self) {
        self.is_paused = true;
        self.owes_frame = true;
    }

    /// Whether `step` has been called since the last time that this was.
    pub fn take_owed_frame(&mut self) -> bool {
        std::mem::take(&mut self.owes_frame)
    }

    pub fn go_faster(&mut self) {
        self.speed = self.speed.and_then(|now| SPEEDS.into_iter().find(|&speed| speed > now));
    }

    pub fn go_slower(&mut self) {
        let now = self.speed.unwrap_or(f64::INFINITY);
        self.speed = SPEEDS.into_iter().rfind(|&speed| speed < now).or(self.speed);
    }

    /// The speed that the user is asking for. `hurry` is fast-forward.
    pub fn speed_when(&self, hurry: bool) -> Option<f64> {
        self.speed.map(|speed| if hurry { speed.max(FAST_FORWARD) } else { speed })
    }

    /// Forgets the deadline, as when the machine has stood still and has no time to make up.
    pub fn restart(&mut self) {
        self.deadline = None;
    }

    pub fn next_frame_at(&self) -> Duration {
        self.deadline.unwrap_or_default()
    }

    /// If a frame is due, counts it as run, and says how to run it. `hurry` is fast-forward.
    pub fn take_frame(&mut self, now: Duration, hurry: bool, session: &Session) -> Option<Frame> {
        let speed = self.speed_when(hurry).filter(|_| !session.wants_top_speed(&mut self.forecast));
        let Some(speed) = speed else {
            self.restart();
            return Some(Frame::Silent);
        };
        let lateness = now.checked_sub(self.deadline.unwrap_or(now))?;
        let start = if lateness > LONGEST_CATCH_UP { now } else { now - lateness };
        let rate = session.emulator().machine().model().frames_per_second() * speed;
        self.deadline = Some(start + Duration::from_secs_f64(1.0 / rate));
        Some(if AUDIBLE_SPEEDS.contains(&speed) { Frame::Audible(rate) } else { Frame::Silent })
    }
}
