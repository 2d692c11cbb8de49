//! Joins the players' joysticks to the keys that are found, and to the menus that change them.

use std::time::Duration;

use anyhow::Result;

use super::Actions;
use crate::app::PadButton;
use crate::app::defining::Answers;
use crate::app::joystick::{Mapping, PLAYERS};
use crate::app::keymap::JoystickSetup;
use crate::app::pc_keys::PcKeys;
use crate::emulator::Input;
use crate::firmware::sysvars;
use crate::hardware::machine::{Key, Switch};
use crate::session::Session;
use crate::store::files::bundled;
use crate::trials::keys::{ActiveKeys, KeyTracker};
use crate::ui::{HostKey, Menu, Panel, Setting};

const GAMES_KEY: &str = "the game's";
const PCS_KEY: &str = "your keyboard's";

impl Actions {
    pub fn mappings(&self, session: &Session) -> [Mapping; PLAYERS] {
        self.game.players().mappings(self.settings().joystick, session.emulator())
    }

    pub fn joystick_choices(&self, session: &Session) -> [Mapping; PLAYERS] {
        self.game.players().choices(self.settings().joystick, session.emulator())
    }

    pub fn found_keys(&self) -> &KeyTracker {
        self.game.players().finder.found()
    }

    /// Whether the game is waiting for a key that is not one of its controls, as at a menu.
    pub fn is_at_games_menu(&self) -> bool {
        !self.found_keys().is_in_play() && *self.found_keys().active() != ActiveKeys::None
    }

    pub fn joystick_setup(&self, session: &Session) -> JoystickSetup {
        let mappings = self.mappings(session);
        let steers = |switch| {
            mappings[0].input(switch).is_some_and(|it| self.found_keys().active().lists(it))
        };
        let needs_letters = self.is_at_games_menu()
            && *self.found_keys().active() != ActiveKeys::Any
            && ![Switch::Left, Switch::Right].into_iter().any(steers);
        let pc_keys = if needs_letters { PcKeys::default() } else { self.settings().pc_keys };
        JoystickSetup { mappings, pc_keys }
    }

    /// Lets the first gamepad choose among the keys that the game would act on. Returns whether the
    /// button was used up.
    pub fn offer_keys(&mut self, button: (PadButton, bool), session: &mut Session) -> bool {
        let fire = self.fire(session);
        self.key_offer.handle(button, fire, self.game.players().finder.found(), session)
    }

    /// Keeps up with the game's keys, after a frame has run.
    pub fn follow_keys(&mut self, has_tried_missing_control: bool, session: &mut Session) {
        let emulator = session.emulator();
        let game = bundled::holding(sysvars::program(emulator.machine().memory()));
        if session.is_running_trials() || game.is_some_and(|game| game.joystick.is_some()) {
            return;
        }
        let finder = &mut self.game.players_mut().finder;
        if has_tried_missing_control {
            finder.look_for_missing_control();
        }
        finder.follow_frame(self.key_offer.is_waiting(), emulator);
        let fire = self.fire(session);
        self.key_offer.follow_frame(fire, self.game.players().finder.found(), session);
    }

    /// Works on finding the game's keys until `clock` reaches `deadline`.
    pub fn find_keys(
        &mut self,
        deadline: Duration,
        clock: &dyn Fn() -> Duration,
        session: &mut Session,
    ) {
        self.game.players_mut().finder.work(deadline, clock);
        session.reports().tolerate(self.game.remember_found_keys(self.keeper.store()));
    }

    /// What the first player's fire button presses.
    fn fire(&self, session: &Session) -> Option<Input> {
        self.mappings(session)[0].input(Switch::Fire)
    }

    /// The first question of a menu that defines the game's keys or the PC's.
    pub(super) fn start_defining(&mut self, menu: &Menu) -> Panel {
        self.games_keys = Answers::default();
        self.pcs_keys = Answers::default();
        self.games_keys.question(if *menu == Menu::DefinePcKeys { PCS_KEY } else { GAMES_KEY })
    }

    /// Takes the key that the "Define keys" menu has asked for. `None` skips the current control.
    pub fn handle_key(&mut self, key: Option<Key>, session: &mut Session) -> Result<()> {
        let Some(&Menu::DefineKeys(player)) = self.menus.top() else { return Ok(()) };
        let Some(keys) = self.games_keys.take(key) else {
            self.ask(self.games_keys.question(GAMES_KEY));
            return Ok(());
        };
        self.menus.close_top();
        let remembered =
            self.game.pick_joystick(player, Mapping::of_keys(&keys), self.keeper.store());
        remembered.and(self.renew_menu(session))
    }

    /// Gives `key` to the control that the menu of PC keys is asking about. `None` skips that control.
    pub fn handle_host_key(&mut self, key: Option<HostKey>, session: &mut Session) -> Result<()> {
        let Some(keys) = self.pcs_keys.take(key) else {
            self.ask(self.pcs_keys.question(PCS_KEY));
            return Ok(());
        };
        self.menus.close_top();
        let written =
            self.preferences.change(Setting::PcKeys, |it| it.pc_keys = PcKeys(keys), session);
        written.and(self.renew_menu(session))
    }

    fn ask(&mut self, question: Panel) {
        if let Some(panel) = self.menus.top_panel_mut() {
            *panel = question;
        }
    }
}
