//! The methods for a host that shows the app's state with its own widgets, as the web page does.

use std::path::Path;

use super::App;
use super::joystick::Mapping;
use super::settings::Settings;
use crate::hardware::machine::Key;
use crate::session::Session;
use crate::ui::Action;

impl App {
    pub fn is_asking_for_tr_dos(&self) -> bool {
        self.actions.menus.is_awaiting_tr_dos()
    }

    pub fn is_paused(&self) -> bool {
        self.actions.pacer.is_paused()
    }

    pub fn settings(&self) -> &Settings {
        self.actions.settings()
    }

    /// The file that the user has opened, if any.
    pub fn game(&self) -> Option<&Path> {
        self.actions.game.path()
    }

    /// What the first player's joystick does.
    pub fn joystick(&self, session: &Session) -> Mapping {
        self.actions.mappings(session)[0]
    }

    /// The shift that has been tapped on a touch screen, and waits for a key.
    pub fn waiting_shift(&self) -> Option<Key> {
        self.controls.waiting_shift()
    }

    /// Gives the first player a joystick for this run, unless they have picked one for this game.
    pub fn suggest_joystick(&mut self, mapping: Mapping) {
        self.actions.game.players_mut().suggest(mapping);
    }

    /// Opens a file that the user did not ask for. No message is shown unless opening fails.
    pub fn open_quietly(&mut self, path: &Path, session: &mut Session) {
        let outcome = self.actions.perform(Action::Open(path.to_owned()), session);
        self.show_outcome(outcome.map(|_| None));
    }

    pub fn announce(&mut self, news: &str) {
        self.notices.announce(news);
    }
}
