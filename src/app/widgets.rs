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

    /// The first player's joystick mapping: a Kempston joystick, or the keys that it presses.
    pub fn joystick(&self, session: &Session) -> Mapping {
        self.actions.mappings(session)[0]
    }

    /// The shift key that was tapped on a touch screen, if any. It will be pressed with the next
    /// key.
    pub fn waiting_shift(&self) -> Option<Key> {
        self.controls.waiting_shift()
    }

    /// Sets the first player's joystick mapping without storing it, unless they have already picked
    /// one for this game.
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
