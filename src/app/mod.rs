//! All that a player sees and does, with no window: keys, menus, files, speed and notices.
//!
//! A host calls [`App::tick`] with the time and the user's events, plays the sound that it returns,
//! draws [`App::scene`], and calls again when it is told to. The app never blocks, and reaches
//! files only through the host's `Storage`.

mod actions;
mod browser;
mod controls;
mod game;
mod home;
mod kept_disks;
mod keymap;
mod machines;
mod menus;
mod notices;
mod outputs;
mod pacing;
mod paste;
mod pointer;
mod recovery;
mod saved_tapes;
mod settings;
#[cfg(test)]
mod tests;
mod unsaved;

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result};

use actions::Actions;
pub use actions::{Request, Setup};
use controls::{Controls, Intent};
pub use home::Home;
pub use keymap::HostEvent;
pub use machines::{MachineFlags, MachinePicker};
use notices::Notices;
use pacing::Frame;
use pointer::Pointer;
pub use settings::Settings;

use crate::emulator::Command;
use crate::session::{Control, Event, Session};
use crate::ui::{Action, Scene};

/// However slowly the machine runs, the host is asked back this often.
pub const TURN: Duration = Duration::from_millis(20);
/// The frames that each turn goes back while the rewind key is held.
const REWIND_STEP: u64 = 3;

/// What the host has to do after a tick.
#[derive(Debug, PartialEq)]
pub struct Tick {
    pub requests: Vec<Request>,
    /// How to play the sound of the frame that has just run, if it is to be heard.
    pub sound: Option<Playing>,
    /// False while the picture would only flicker, as when the machine boots at top speed.
    pub is_worth_showing: bool,
    /// When to tick again. It may be at once.
    pub next_at: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing {
    pub frames_per_second: f64,
    /// A factor from 0 to 1.
    pub loudness: f32,
}

pub struct App {
    /// The size of the host's picture in pixels, which a click's place is measured against.
    pub size: (usize, usize),
    controls: Controls,
    pointer: Pointer,
    actions: Actions,
    notices: Notices,
    next_rewind_at: Duration,
}

impl App {
    /// `game` is the file that the session has already opened, if any.
    pub fn start(setup: Setup, game: Option<&Path>, session: &mut Session) -> Self {
        let (mut actions, mut notices) = (Actions::start(setup, session), Notices::default());
        if let Some(news) = game.and_then(|game| actions.note_game(game, session)) {
            notices.announce(news);
        }
        let (controls, next_rewind_at) = (Controls::default(), Duration::ZERO);
        Self {
            size: (0, 0),
            controls,
            pointer: Pointer::default(),
            actions,
            notices,
            next_rewind_at,
        }
    }

    /// Acts on the user's events, and runs a frame if one is due. `now` counts from the start.
    pub fn tick(&mut self, now: Duration, events: &[HostEvent], session: &mut Session) -> Tick {
        self.notices.advance_to(now);
        let requests: Vec<Request> =
            controls::groups(events).filter_map(|group| self.handle(group, session)).collect();
        let is_held = session.control == Control::Debugger;
        let mut tick = Tick { requests, sound: None, is_worth_showing: true, next_at: now + TURN };
        if !tick.requests.is_empty() {
            tick.next_at = now;
        } else if self.controls.held() == Some(&Action::Rewind) {
            self.rewind_when_due(now, session);
            tick.next_at = self.next_rewind_at;
        } else if self.actions.take_owed_frame() {
            run_frame(session);
        } else if self.actions.is_stopped() || is_held {
            self.actions.pacer.restart();
        } else {
            self.run_when_due(now, &mut tick, session);
        }
        self.keep_up(now, session);
        tick
    }

    /// All that is to be drawn besides the Spectrum's picture.
    pub fn scene(&self, session: &Session) -> Scene {
        self.actions.scene(self.notices.line(session), session)
    }

    pub fn title(&self) -> String {
        self.actions.title()
    }

    /// Takes the text that the host has fetched for `Request::Clipboard`.
    pub fn paste(&mut self, text: &str, session: &mut Session) {
        self.show_outcome(paste::paste(text, &mut session.emulator).map(Some));
    }

    /// Opens a file, as if the user had picked it in the browser.
    pub fn open(&mut self, path: &Path, session: &mut Session) {
        self.perform(Action::Open(path.to_owned()), session);
    }

    /// Tells the user of something that has gone wrong in the host.
    pub fn complain(&mut self, error: Error) {
        self.notices.complain(error);
    }

    /// Writes whatever is still unsaved. To be called however the run has ended.
    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        self.follow_events(session);
        self.actions.finish(session)
    }

    fn handle(&mut self, group: &[HostEvent], session: &mut Session) -> Option<Request> {
        let (has_menu, joystick) = (self.actions.has_menu(), self.actions.settings().joystick);
        if !has_menu {
            self.pointer.follow(group[0], || self.actions.layout(self.size), &mut session.emulator);
        }
        let action = match self.controls.route(group, has_menu, joystick, &mut session.emulator)? {
            Intent::Action(action) => action,
            Intent::Input(input) => self.actions.handle_input(input, self.size, session)?,
        };
        self.perform(action, session)
    }

    fn perform(&mut self, action: Action, session: &mut Session) -> Option<Request> {
        let request = Request::for_action(&action);
        let outcome = self.actions.perform(action, session);
        self.show_outcome(outcome);
        request
    }

    fn show_outcome(&mut self, outcome: Result<Option<String>>) {
        match outcome {
            Ok(Some(done)) => self.notices.announce(done),
            Ok(None) => {}
            Err(error) => self.notices.complain(error),
        }
    }

    fn rewind_when_due(&mut self, now: Duration, session: &mut Session) {
        self.actions.pacer.restart();
        if now >= self.next_rewind_at {
            self.next_rewind_at = now + TURN;
            let has_moved = session.rewind(REWIND_STEP) > 0;
            // The user is holding the rewind key, and not the keys that they held back then.
            session.emulator.apply(Command::LetGo);
            self.notices.drop_news();
            let news = if has_moved { "Going back..." } else { "This is as far back as it goes" };
            self.notices.announce(news);
        }
    }

    fn run_when_due(&mut self, now: Duration, tick: &mut Tick, session: &mut Session) {
        let hurry = self.controls.held() == Some(&Action::FastForward);
        if hurry {
            self.notices.announce("Fast-forward");
        }
        if let Some(frame) = self.actions.pacer.take_frame(now, hurry, session) {
            run_frame(session);
            if !session.emulator.is_between_frames() {
                // The debugger has stopped the machine, so the frame's time is not used up.
                self.actions.pacer.restart();
            } else if let Frame::Audible(frames_per_second) = frame {
                let loudness = self.actions.settings().loudness();
                tick.sound = Some(Playing { frames_per_second, loudness });
            }
        }
        tick.is_worth_showing = session.is_choosing() || !session.emulator.is_starting();
        tick.next_at = tick.next_at.min(self.actions.pacer.next_frame_at());
    }

    /// Writes what the machine has saved or the user has typed, and shows what has happened.
    fn keep_up(&mut self, now: Duration, session: &mut Session) {
        if let Some(news) = self.actions.write_saved_tapes(session) {
            self.notices.post_news(news, session);
        }
        self.actions.keep_disks(now, session);
        // A program that has just been saved needs no copy, so its event has to come first.
        self.follow_events(session);
        self.actions.keep_typed_work(now, session);
    }

    fn follow_events(&mut self, session: &mut Session) {
        for event in session.reports.take_events() {
            match event {
                Event::Warning(warning) => self.notices.complain(warning),
                Event::MachineChosen(verdict) => self.notices.announce_machine(&verdict),
                Event::PlaybackEnded => self.notices.post_news("The recording has ended", session),
                Event::DiskOpened => {
                    let outcome = self.actions.note_disk(session);
                    self.show_outcome(outcome);
                }
                Event::PluggedIn(name) => self.notices.announce(format!("Plugged in {name}")),
                Event::ProgramSaved(saved) => self.actions.note_saved(&saved, session),
                Event::WatchedFileRead(problem) => self.notices.problem = problem,
            }
        }
    }
}

/// A capture that has failed is only a warning, since someone who is playing would rather go on.
fn run_frame(session: &mut Session) {
    let ran = session.run_frame();
    session.reports.tolerate(ran);
}
