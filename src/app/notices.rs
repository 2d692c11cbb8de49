//! The one line of news that the hint shows, and which of several has the first claim to it.

use std::time::Duration;

use anyhow::Error;

use crate::diagnostics;
use crate::session::{Control, Session};

const NOTICE_TIME: Duration = Duration::from_secs(3);
const VERDICT_TIME: Duration = Duration::from_secs(5);
const ERROR_TIME: Duration = Duration::from_secs(8);
/// The frames for which news from the machine stays. It outlasts a pause.
const NEWS_FRAMES: u64 = 400;

#[derive(Default)]
pub struct Notices {
    now: Duration,
    /// The answer to something that the user has done, with the time at which it goes.
    notice: Option<(String, Duration)>,
    /// Something that the machine has done, with the frame at which it goes.
    news: Option<(String, u64)>,
    /// Why the file that `--watch` follows cannot be used just now.
    pub problem: Option<String>,
}

impl Notices {
    pub fn advance_to(&mut self, now: Duration) {
        self.now = now;
        self.notice.take_if(|(_, end)| *end <= now);
    }

    pub fn announce(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), self.now + NOTICE_TIME));
    }

    pub fn announce_machine(&mut self, verdict: &str) {
        self.notice = Some((format!("Chose {verdict}; F9 changes it"), self.now + VERDICT_TIME));
    }

    pub fn complain(&mut self, error: Error) {
        self.notice = Some((diagnostics::briefly(error), self.now + ERROR_TIME));
    }

    pub fn post_news(&mut self, text: impl Into<String>, session: &Session) {
        self.news = Some((text.into(), session.emulator.machine().frame() + NEWS_FRAMES));
    }

    pub fn drop_news(&mut self) {
        self.news = None;
    }

    pub fn line(&self, session: &Session) -> Option<String> {
        let is_held = session.control == Control::Debugger;
        let news = self.news.as_ref().filter(|(_, end)| session.emulator.machine().frame() < *end);
        let candidates = [
            self.notice.as_ref().map(|(text, _)| text.as_str()),
            self.problem.as_deref(),
            is_held.then_some("Stopped: the debugger is in the terminal"),
            news.map(|(text, _)| text.as_str()),
        ];
        session.choosing_progress().or(candidates.into_iter().flatten().next().map(str::to_owned))
    }
}
