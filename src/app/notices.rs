//! The messages that are shown over the picture, one at a time.
//!
//! The newest is shown at once, unless a failure is being shown. One that has been covered gets the
//! rest of its time afterwards.

use std::time::Duration;

use anyhow::Error;

use crate::session::{InCharge, Session};
use crate::text::diagnostics;
use crate::ui::Message;

const NOTICE_TIME: Duration = Duration::from_secs(3);
const ERROR_TIME: Duration = Duration::from_secs(8);
/// A long message stays on the screen for this much time per character.
const READING_TIME: Duration = Duration::from_millis(80);
/// A message that is covered with less than this much of its time left is not shown again.
const LEAST_TIME: Duration = Duration::from_secs(2);
/// The number of emulated frames for which a message about the machine stays. Counting frames keeps
/// the message on the screen during a pause.
const NEWS_FRAMES: u64 = 400;
const MAX_NOTICES: usize = 3;

#[derive(Default)]
pub struct Notices {
    now: Duration,
    /// The messages in the order in which they are to be shown, each with the time that it has left.
    notices: Vec<(Message, Duration)>,
    /// A message about something that the machine has done, with the frame at which it expires.
    news: Option<(String, u64)>,
    /// The error that makes the file that `--watch` follows unusable, or `None` if there is none.
    /// It is shown until the file is read successfully.
    problem: Option<String>,
}

impl Notices {
    pub fn advance_to(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        if let Some((_, time_left)) = self.notices.first_mut() {
            *time_left = time_left.saturating_sub(elapsed);
        }
        self.notices.retain(|(_, time_left)| !time_left.is_zero());
    }

    /// Removes the timed messages, which the user's next action makes stale.
    pub fn clear(&mut self) {
        self.notices.clear();
    }

    /// Sets or clears the watched file's error. A new one replaces what was said of the file before.
    pub fn set_problem(&mut self, problem: Option<String>) {
        if problem.is_some() {
            self.clear();
        }
        self.problem = problem;
    }

    pub fn announce(&mut self, text: impl AsRef<str>) {
        self.add(Message::news(text), NOTICE_TIME);
    }

    pub fn complain(&mut self, error: Error) {
        self.add(Message::error(diagnostics::briefly(error)), ERROR_TIME);
    }

    pub fn post_news(&mut self, text: impl Into<String>, session: &Session) {
        self.notices.retain(|(message, _)| message.is_error);
        self.news = Some((text.into(), session.emulator().machine().frame() + NEWS_FRAMES));
    }

    pub fn drop_news(&mut self) {
        self.news = None;
    }

    /// The message to show now, if there is one.
    pub fn message(&self, session: &Session) -> Option<Message> {
        let is_held = session.in_charge() == InCharge::Debugger;
        let news =
            self.news.as_ref().filter(|(_, end)| session.emulator().machine().frame() < *end);
        let notice = self.notices.first().map(|(message, _)| message.clone());
        notice
            .or_else(|| self.problem.as_ref().map(Message::error))
            .or_else(|| news.map(|(text, _)| Message::news(text)))
            .or_else(|| is_held.then(|| Message::news("Stopped by the debugger")))
    }

    fn add(&mut self, message: Message, least_time: Duration) {
        let time = least_time.max(READING_TIME * message.text.chars().take(400).count() as u32);
        self.notices
            .retain(|(other, left)| *other != message && (other.is_error || *left >= LEAST_TIME));
        let failures = self.notices.iter().take_while(|(other, _)| other.is_error).count();
        self.notices.insert(if message.is_error { 0 } else { failures }, (message, time));
        self.notices.truncate(MAX_NOTICES);
    }
}
