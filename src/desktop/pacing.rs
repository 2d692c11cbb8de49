//! Keeps frames to absolute deadlines, so that oversleeping once is made up the next time.

use std::time::{Duration, Instant};

/// After a longer stall, such as a suspend, the lost time is given up and not raced through.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

pub struct Pacer {
    period: Duration,
    deadline: Instant,
}

impl Pacer {
    pub fn new(frames_per_second: f64, now: Instant) -> Self {
        Self { period: Duration::from_secs_f64(1.0 / frames_per_second), deadline: now }
    }

    pub fn set_rate(&mut self, frames_per_second: f64) {
        self.period = Duration::from_secs_f64(1.0 / frames_per_second);
    }

    pub fn restart(&mut self, now: Instant) {
        self.deadline = now;
    }

    /// Whether a frame is due. If so, it is counted as run.
    pub fn take_frame(&mut self, now: Instant) -> bool {
        let Some(lateness) = now.checked_duration_since(self.deadline) else { return false };
        if lateness > LONGEST_CATCH_UP {
            self.restart(now);
        }
        self.deadline += self.period;
        true
    }

    pub fn time_to_next_frame(&self, now: Instant) -> Duration {
        self.deadline.saturating_duration_since(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: f64 = 3_500_000.0 / 69_888.0;

    #[test]
    fn a_minute_has_3005_frames_however_badly_the_host_sleeps() {
        let start = Instant::now();
        let (mut pacer, mut now, mut frames) = (Pacer::new(RATE, start), start, 0);
        for oversleep in [0, 3, 1, 45, 0, 7].into_iter().cycle() {
            now = (now + pacer.time_to_next_frame(now) + Duration::from_millis(oversleep))
                .min(start + Duration::from_secs(60));
            while pacer.take_frame(now) {
                frames += 1;
            }
            if now - start == Duration::from_secs(60) {
                break;
            }
        }
        assert_eq!(frames, 3005);
    }

    #[test]
    fn a_suspend_is_not_raced_through() {
        let start = Instant::now();
        let (mut pacer, later) = (Pacer::new(RATE, start), start + Duration::from_secs(3600));
        assert!(pacer.take_frame(later));
        assert!(!pacer.take_frame(later));
    }
}
