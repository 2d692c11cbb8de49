//! The methods for a host that shows the app's state with its own widgets, as the web page does.

use std::path::Path;

use toml_edit::Value;

use super::App;
use super::joystick::Mapping;
use super::key_finder::{KeyFinder, controls_from_toml, controls_to_toml};
use super::key_offer;
use super::settings::Settings;
use crate::hardware::machine::Key;
use crate::session::Session;
use crate::trials::keys::ActiveKeys;
use crate::ui::{Action, Menu};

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

    /// Whether the game that has just been opened was left part of the way through.
    pub fn can_resume(&self) -> bool {
        self.actions.game.left().is_some()
    }

    /// The first player's choice of joystick, which may be Automatic.
    pub fn joystick(&self, session: &Session) -> Mapping {
        self.actions.joystick_choices(session)[0]
    }

    /// The controls that have been found for the game, as a TOML value.
    pub fn found_controls(&self) -> Option<String> {
        self.actions.found_keys().controls().map(|found| controls_to_toml(found).to_string())
    }

    /// Starts the game with the controls that `found_controls` gave, unless some are already known.
    pub fn suggest_found_controls(&mut self, toml: &str) {
        let controls = toml.parse::<Value>().ok().and_then(|it| controls_from_toml(&it.into()));
        if controls.is_some() && self.actions.found_keys().controls().is_none() {
            self.actions.game.players_mut().finder = KeyFinder::knowing(controls);
        }
    }

    /// The keys that the game would act on, for a row of buttons. There are none while it is in play.
    pub fn offered_keys(&self) -> Vec<Key> {
        match self.actions.found_keys().active() {
            _ if self.actions.found_keys().is_in_play() => Vec::new(),
            ActiveKeys::Any => vec![Key::ENTER],
            active => key_offer::offered(active).into_iter().filter_map(|it| it.key()).collect(),
        }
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
        self.actions.game.note_unasked();
        self.show_outcome(outcome.map(|_| None));
    }

    /// Replaces the text that the open menu is searched for.
    pub fn search_menu(&mut self, text: &str) {
        if let Some(panel) = self.actions.menus.top_panel_mut() {
            panel.search_for(text);
        }
    }

    /// Opens the library afresh, since the host has added files to it.
    pub fn show_library(&mut self, session: &mut Session) {
        self.actions.menus.close_all();
        self.perform(Action::Show(Menu::Library), session);
    }

    pub fn announce(&mut self, news: &str) {
        self.notices.announce(news);
    }
}
