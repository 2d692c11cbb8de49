//! Ends each tick: stores what is due, and turns the session's events into messages for the player.

use std::time::Duration;

use anyhow::Error;

use super::App;
use crate::session::{Event, Session};
use crate::store::files;
use crate::text::diagnostics::capitalised;
use crate::ui::{Action, Menu, Purpose};

impl App {
    /// Stores what the machine has saved and what the user has typed, and shows the session's new
    /// events as messages.
    pub(super) fn save_and_report(&mut self, now: Duration, session: &mut Session) {
        self.actions.keep_play(now, session);
        self.follow_game(session);
        // A program that has just been saved needs no auto-saved copy, so the events are handled
        // before the auto-save.
        self.follow_events(session);
        self.actions.keep_typed_work(now, session);
        self.actions.display.show_printout(!session.emulator().machine().paper().is_empty());
        self.pointer.release_buttons(session);
        self.announce_joystick(session);
    }

    /// Says once that the arrow keys work a joystick, when a program starts to read one. The lines of
    /// help below the picture say this too, so the message appears only if they are turned off.
    fn announce_joystick(&mut self, session: &Session) {
        if !self.actions.framing().has_hint
            && !self.has_menu()
            && !self.actions.is_at_games_menu()
            && let Some(hint) = self.actions.joystick_hint(session).map(|line| line.text())
            && self.announced_joystick.replace(hint.clone()).as_ref() != Some(&hint)
        {
            self.notices.announce(hint.replace('*', ""));
        }
    }

    pub(super) fn follow_events(&mut self, session: &mut Session) {
        for event in session.reports().take_events() {
            match event {
                Event::Note(_) | Event::Plain(_) => {}
                Event::Warning { brief, is_failure: true, .. } => {
                    self.notices.complain(Error::msg(brief))
                }
                Event::Warning { brief, .. } => self.notices.announce(brief),
                Event::MachineChosen(_) if !self.actions.host().chooses_games => {}
                Event::MachineChosen(verdict) => {
                    let keys = self.actions.keys(Action::Show(Menu::Machine));
                    self.notices.announce(format!("Chose {verdict}; {keys} changes it"))
                }
                Event::TapeFound(done) => self.notices.announce(capitalised(&done)),
                Event::PlaybackEnded => self.notices.post_news("The recording has ended", session),
                Event::KeptDiskInserted(_) => {
                    self.notices.announce("This disk has what you saved before")
                }
                Event::TapeSaved(Some(path)) if self.actions.host().has_downloads => {
                    let news = format!("Kept in this browser; Download has {}", files::name(&path));
                    self.notices.post_news(news, session)
                }
                Event::TapeSaved(Some(path)) => {
                    self.notices.post_news(format!("Saved as {}", files::name(&path)), session)
                }
                Event::TapeSaved(None) => {
                    let list = self.actions.keys(Action::Show(Menu::versions(Purpose::Load)));
                    let news =
                        format!("SAVE could not write to this folder, but {list} has the tape");
                    self.notices.post_news(news, session)
                }
                Event::PluggedIn(name) => self.notices.announce(format!("Plugged in {name}")),
                Event::ProgramSaved(saved) => self.actions.note_saved(&saved, session),
                Event::WatchedFileRead(problem) => self.notices.set_problem(problem),
            }
        }
    }
}
