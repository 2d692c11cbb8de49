//! Formats dates and durations for the player to read.

use std::time::{Duration, SystemTime};

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, Utc};

const DAY: u64 = 24 * 3600;

/// The host's time of day, and its time zone.
#[derive(Clone, Copy)]
pub struct Calendar {
    pub now: fn() -> SystemTime,
    /// Returns the number of seconds by which local time was ahead of UTC at the given moment.
    pub utc_offset: fn(SystemTime) -> i32,
}

impl Calendar {
    /// Formats a date in local time, such as "31 Dec 14:05". A date in another year shows its year
    /// instead of the time of day.
    pub fn date(self, time: SystemTime) -> String {
        let local = self.local(time);
        let is_this_year = local.year() == self.local((self.now)()).year();
        local.format(if is_this_year { "%-d %b %H:%M" } else { "%-d %b %Y" }).to_string()
    }

    /// How long ago a moment was, such as "3 hours ago".
    pub fn age(self, time: SystemTime) -> String {
        let seconds = (self.now)().duration_since(time).unwrap_or_default().as_secs();
        let units = [
            (365 * DAY, "year"),
            (30 * DAY, "month"),
            (DAY, "day"),
            (3600, "hour"),
            (60, "minute"),
            (1, "second"),
        ];
        match units.into_iter().find(|&(length, _)| seconds >= 2 * length) {
            Some((length, unit)) => format!("{} {unit}s ago", seconds / length),
            None => "just now".to_owned(),
        }
    }

    fn local(self, time: SystemTime) -> NaiveDateTime {
        let since_1970 = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let seconds = since_1970.as_secs().try_into().unwrap_or(0);
        let utc = DateTime::<Utc>::from_timestamp(seconds, 0).unwrap_or_default();
        let offset = TimeDelta::seconds((self.utc_offset)(utc.into()).into());
        utc.naive_utc().checked_add_signed(offset).unwrap_or_default()
    }
}

/// A length of time, such as "40 s", "12 min" or "2 h 05".
pub fn length(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h {:02}", seconds / 3600, seconds / 60 % 60),
    }
}
