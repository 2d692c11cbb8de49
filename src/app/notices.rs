//! The messages that are shown over the picture, and how long each stays.

use std::time::Duration;

use anyhow::Error;

use crate::session::{InCharge, Session};
use crate::text::diagnostics;
use crate::ui::Message;

const NOTICE_TIME: Duration = Duration::from_secs(3);
const ERROR_TIME: Duration = Duration::from_secs(8);
/// A long message stays on the screen for this much time per character.
const READING_TIME: Duration = Duration::from_millis(80);
/// The number of emulated frames for which a message about the machine stays. Counting frames keeps
/// the message on the screen during a pause.
const NEWS_FRAMES: u64 = 400;
const MAX_NOTICES: usize = 3;

#[derive(Default)]
pub struct Notices {
    now: Duration,
    /// The recent messages, the newest first, each with the time at which it expires.
    notices: Vec<(Message, Duration)>,
    /// A message about something that the machine has done, with the frame at which it expires.
    news: Option<(String, u64)>,
    /// The error that makes the file that `--watch` follows unusable, or `None` if there is none.
    /// It is shown until the file is read successfully.
    pub problem: Option<String>,
}

impl Notices {
    pub fn advance_to(&mut self, now: Duration) {
        self.now = now;
        self.notices.retain(|(_, end)| *end > now);
    }

    /// Removes the timed messages, which the user's next action makes stale.
    pub fn clear(&mut self) {
        self.notices.clear();
    }

    pub fn announce(&mut self, text: impl AsRef<str>) {
        self.add(Message::news(text), NOTICE_TIME);
    }

    pub fn complain(&mut self, error: Error) {
        self.add(Message::error(diagnostics::briefly(error)), ERROR_TIME);
    }

    pub fn post_news(&mut self, text: impl Into<String>, session: &Session) {
        self.news = Some((text.into(), session.emulator().machine().frame() + NEWS_FRAMES));
    }

    pub fn drop_news(&mut self) {
        self.news = None;
    }

    pub fn messages(&self, session: &Session) -> Vec<Message> {
        let is_held = session.in_charge() == InCharge::Debugger;
        let news =
            self.news.as_ref().filter(|(_, end)| session.emulator().machine().frame() < *end);
        let lasting = [
            self.problem.as_ref().map(Message::error),
            is_held.then(|| Message::news("Stopped by the debugger")),
            news.map(|(text, _)| Message::news(text)),
            session.trials_progress().map(Message::news),
        ];
        let notices = self.notices.iter().map(|(message, _)| message.clone());
        let mut messages: Vec<Message> = Vec::new();
        for message in notices.chain(lasting.into_iter().flatten()) {
            if messages.iter().all(|other| other.text != message.text) {
                messages.push(message);
            }
        }
        messages
    }

    fn add(&mut self, message: Message, least_time: Duration) {
        let time = least_time.max(READING_TIME * message.text.chars().take(400).count() as u32);
        self.notices.retain(|(other, _)| *other != message);
        self.notices.insert(0, (message, self.now + time));
        self.notices.truncate(MAX_NOTICES);
    }
}
