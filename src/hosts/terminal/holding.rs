//! Guesses when a key comes up, for a terminal that reports only presses.
//!
//! Each press is treated as a short tap. A terminal auto-repeats a held key: once after a delay,
//! and then rapidly. Once that pattern is seen, the key is kept down until the repeats stop. Keys
//! that just arrive quickly, as from a script, lack the first delay, and so remain separate taps.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::app::HostEvent;
use crate::ui::HostKey;

/// How long a tapped key stays down. It is long enough for a game that reads the keys 15 times a
/// second, and too short to start a game's auto-repeat.
const TAP: Duration = Duration::from_millis(70);
const REPEAT_DELAYS: RangeInclusive<Duration> =
    Duration::from_millis(130)..=Duration::from_millis(1100);
const REPEAT_PERIODS: RangeInclusive<Duration> =
    Duration::from_millis(12)..=Duration::from_millis(100);
/// The extra time to wait, after a held key has missed one auto-repeat, before releasing it.
const LATENESS: Duration = Duration::from_millis(25);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Tapped,
    /// The key has arrived again after a delay, so this may be its first repeat.
    Delayed,
    /// The key is repeating, with this period.
    Held(Duration),
}

#[derive(Default)]
pub struct Holding {
    /// The last key press, as `(modifiers followed by the key, time of arrival, stage)`.
    last: Option<(Vec<HostKey>, Duration, Stage)>,
    is_down: bool,
}

impl Holding {
    /// Handles a key press. `keys` has any modifiers and then the key, and `typed` is its
    /// character.
    pub fn press(
        &mut self,
        now: Duration,
        keys: Vec<HostKey>,
        typed: Option<char>,
        events: &mut Vec<HostEvent>,
    ) {
        self.tick(now, events);
        let before = self.last.as_ref().filter(|last| last.0 == keys);
        let stage = match before.map(|&(_, time, stage)| (now.saturating_sub(time), stage)) {
            // A held key stays held whatever the gap, because a slow connection may deliver two
            // repeats together.
            Some((_, held @ Stage::Held(_))) if self.is_down => held,
            Some((gap, Stage::Delayed | Stage::Held(_))) if REPEAT_PERIODS.contains(&gap) => {
                Stage::Held(gap)
            }
            Some((gap, _)) if REPEAT_DELAYS.contains(&gap) => Stage::Delayed,
            _ => Stage::Tapped,
        };
        if !matches!(stage, Stage::Held(_)) {
            self.release(events);
        }
        let pressed = if self.is_down { keys.len() - 1 } else { 0 };
        events.extend(keys[pressed..].iter().map(|&key| HostEvent::Down(key)));
        events.extend(typed.map(HostEvent::Character));
        self.last = Some((keys, now, stage));
        self.is_down = true;
    }

    /// Releases the key that is down, if its tap has ended or its auto-repeats have stopped.
    pub fn tick(&mut self, now: Duration, events: &mut Vec<HostEvent>) {
        let is_up = self.last.as_ref().is_some_and(|&(_, time, stage)| match stage {
            Stage::Held(period) => now > time + TAP.max(2 * period + LATENESS),
            _ => now > time + TAP,
        });
        if is_up {
            self.release(events);
        }
    }

    pub fn release(&mut self, events: &mut Vec<HostEvent>) {
        if std::mem::take(&mut self.is_down)
            && let Some((keys, ..)) = &self.last
        {
            events.extend(keys.iter().rev().map(|&key| HostEvent::Up(key)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times at which a key goes down and comes up, if it arrives at these milliseconds.
    fn held(arrivals: impl IntoIterator<Item = u64>) -> Vec<(u64, u64)> {
        let arrivals = Vec::from_iter(arrivals);
        let mut holding = Holding::default();
        let mut spans = Vec::new();
        for time in 0..3000 {
            let now = Duration::from_millis(time);
            let mut events = Vec::new();
            holding.tick(now, &mut events);
            for _ in arrivals.iter().filter(|&&arrival| arrival == time) {
                holding.press(now, vec![HostKey::Left], None, &mut events);
            }
            for event in events {
                match (event, spans.last_mut()) {
                    (HostEvent::Up(_), Some((_, end))) => *end = time,
                    (_, Some((_, u64::MAX))) => {}
                    _ => spans.push((time, u64::MAX)),
                }
            }
        }
        spans
    }

    #[test]
    fn a_held_key_stays_down_from_its_first_repeat_to_just_after_its_last() {
        // X11's defaults, and a quick setting.
        assert_eq!(held([0].into_iter().chain((660..=2020).step_by(40))), [(0, 71), (660, 2126)]);
        assert_eq!(held([0].into_iter().chain((200..=1000).step_by(20))), [(0, 71), (200, 1071)]);
    }

    #[test]
    fn each_tap_stays_a_tap_however_fast() {
        for gap in [0, 5, 30, 60, 110, 140, 400] {
            assert_eq!(held((0..5).map(|tap| tap * gap)).len(), 5, "{gap}");
        }
    }
}
