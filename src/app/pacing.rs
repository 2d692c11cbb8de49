//! Decides when each frame runs: at the true speed or a multiple of it, at top speed, or not at all.
//!
//! Frames keep to absolute deadlines, so that a host that oversleeps once makes it up the next time.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::emulator::Forecast;
use crate::session::Session;

/// The speeds that the user can step through, as multiples of the true speed. The step after the
/// last one is top speed.
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0];
/// The speed of fast-forward, as a multiple of the true speed. A person can still follow the game
/// at this speed.
const FAST_FORWARD: f64 = 10.0;
/// The speeds at which sound is played. At any other speed the sound would be of no use.
const AUDIBLE_SPEEDS: RangeInclusive<f64> = 0.25..=4.0;
/// The most lost time that is made up by running faster. After a longer stall, such as a suspend,
/// the lost time is skipped.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

/// A host whose frame is this late is taken to be short of time, for the next `RECOVERY`.
const LATENESS_OF_SLOW_HOST: Duration = Duration::from_millis(50);
const RECOVERY: Duration = Duration::from_secs(3);

/// How a frame that is due is to be run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Silent,
    /// The frame's sound is to be played, at this many frames a second.
    Audible(f64),
}

#[derive(Default)]
pub struct Pacer {
    /// The speed, as a multiple of the true speed. With `None`, the machine runs as fast as it can.
    speed: Option<f64>,
    is_paused: bool,
    /// Whether the user has asked for one frame while paused, and that frame has not run yet.
    owes_frame: bool,
    /// The time at which the next frame is due. With `None` the frame is due at once, and later
    /// deadlines are counted from it.
    deadline: Option<Duration>,
    /// The time until which the host counts as unable to keep up.
    is_behind_until: Duration,
    forecast: Forecast,
    /// Whether the user has gone to another window, and whether they may be working the machine from there.
    is_user_away: bool,
    is_used_from_outside: bool,
}

impl Pacer {
    pub fn new(speed: Option<f64>, is_used_from_outside: bool) -> Self {
        Self { speed, is_used_from_outside, ..Self::default() }
    }

    pub fn set_user_away(&mut self, is_away: bool) {
        self.is_user_away = is_away;
    }

    /// Notes that the user has started the debugger, whose prompt is in another window.
    pub fn note_debugging(&mut self) {
        self.is_used_from_outside = true;
    }

    /// Whether a game would be running on with nobody to play it.
    pub fn is_unattended(&self, session: &Session) -> bool {
        self.is_user_away && !self.is_used_from_outside && !session.is_busy_by_itself()
    }

    /// Whether the user is only waiting, as for a tape to load.
    pub fn is_hurrying(&mut self, session: &Session) -> bool {
        session.wants_top_speed(&mut self.forecast)
    }

    /// Notes that the tape has just come to the end of a load, so that no copy need be run to learn that.
    pub fn note_load_is_over(&mut self, session: &Session) {
        self.forecast = Forecast::of_no_more_loading(session.emulator());
    }

    /// Whether the last frame that was taken ran at the true speed, on a host that is keeping up.
    pub fn is_keeping_true_time(&self, now: Duration, hurry: bool) -> bool {
        self.speed_when(hurry) == Some(1.0)
            && self.deadline.is_some()
            && now >= self.is_behind_until
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Pauses, and requests one more frame.
    pub fn step(&mut self) {
        self.is_paused = true;
        self.owes_frame = true;
    }

    /// Returns whether `step` has requested a frame, and clears that request.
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

    /// The speed that the user is asking for, or `None` for top speed. `hurry` is true during
    /// fast-forward.
    pub fn speed_when(&self, hurry: bool) -> Option<f64> {
        self.speed.map(|speed| if hurry { speed.max(FAST_FORWARD) } else { speed })
    }

    /// Forgets the next frame's deadline, so that time spent paused or stopped is not made up by
    /// running faster.
    pub fn restart(&mut self) {
        self.deadline = None;
    }

    pub fn next_frame_at(&self) -> Duration {
        self.deadline.unwrap_or_default()
    }

    /// If a frame is due, counts it as run, and returns how to run it. `hurry` is true during
    /// fast-forward.
    pub fn take_frame(&mut self, now: Duration, hurry: bool, session: &Session) -> Option<Frame> {
        let speed = match self.speed_when(hurry) {
            Some(_) if self.is_hurrying(session) => None,
            speed => speed,
        };
        let Some(speed) = speed else {
            self.restart();
            return Some(Frame::Silent);
        };
        let lateness = now.checked_sub(self.deadline.unwrap_or(now))?;
        if lateness > LATENESS_OF_SLOW_HOST {
            self.is_behind_until = now + RECOVERY;
        }
        let start = if lateness > LONGEST_CATCH_UP { now } else { now - lateness };
        let rate = session.emulator().machine().model().frames_per_second() * speed;
        self.deadline = Some(start + Duration::from_secs_f64(1.0 / rate));
        Some(if AUDIBLE_SPEEDS.contains(&speed) { Frame::Audible(rate) } else { Frame::Silent })
    }
}
