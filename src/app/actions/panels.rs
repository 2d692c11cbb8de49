//! Opens the menus, gives them the user's keys and clicks, and acts on what is typed into them.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Actions;
use crate::app::browser::{self, Shortcuts};
use crate::app::cheats::POKE_QUESTION;
use crate::app::controls::Focus;
use crate::app::{machines, menus, players};
use crate::emulator::Command;
use crate::hardware::machine::Key;
use crate::session::Session;
use crate::ui::{Action, Group, Input, Menu, Panel};

impl Actions {
    pub fn focus(&self) -> Focus {
        match self.menus.last() {
            Some((Menu::DefineKeys(_), _)) => Focus::KeyWanted,
            Some(_) => Focus::Menu,
            None if self.keyboard.as_ref().is_some_and(|it| it.cursor.is_some()) => {
                Focus::ScreenKeyboard
            }
            None => Focus::Spectrum,
        }
    }

    /// Takes a menu's key, or the mouse. Returns any action that follows.
    pub fn handle_input(&mut self, input: Input, session: &mut Session) -> Option<Action> {
        let layout = self.layout();
        if let Some((_, panel)) = self.menus.last_mut() {
            return panel.handle_input(input, &layout);
        }
        match (input, &mut self.keyboard) {
            (Input::Click(x, y), _) if layout.is_on_hint(x, y) => {
                return Some(Action::Show(Menu::Main));
            }
            (Input::Click(x, y), Some(keyboard)) => {
                keyboard.tap(layout.key_at(x, y)?, &mut session.emulator)
            }
            (Input::Escape, Some(_)) => return Some(Action::Keyboard),
            (_, Some(keyboard)) => keyboard.handle_gamepad(input, &mut session.emulator),
            (_, None) => {}
        }
        None
    }

    /// Takes the key that a menu has asked for.
    pub fn handle_key(&mut self, key: Option<Key>, session: &mut Session) -> Result<()> {
        let Some((Menu::DefineKeys(player), panel)) = self.menus.last_mut() else { return Ok(()) };
        let player = *player;
        let Some(mapping) = self.players.take_key(player, key) else {
            *panel = self.players.question();
            return Ok(());
        };
        self.menus.pop();
        let remembered = self.players.pick(player, mapping, self.game.path.as_deref(), &self.home);
        remembered.and(self.renew_menu(session))
    }

    /// The menu that is on top.
    pub fn menu(&self) -> Option<&Menu> {
        self.menus.last().map(|(menu, _)| menu)
    }

    pub fn work_on_preview(&mut self, now: Duration) {
        self.previewer.tick(now, self.home.files, self.menus.last_mut().map(|(_, panel)| panel));
    }

    /// Opens a menu, or closes them all if that one is open already.
    pub(super) fn show(&mut self, menu: Menu, session: &mut Session) -> Result<()> {
        let is_folder = matches!(menu, Menu::Files { folder: Some(_), .. });
        if !is_folder && self.menus.iter().any(|(open, _)| *open == menu) {
            self.menus.clear();
            return Ok(());
        }
        let panel = self.panel_for(&menu, session)?;
        if let Menu::Files { folder: Some(folder), .. } = &menu {
            self.folder.clone_from(folder);
            self.menus.pop();
        }
        // The keys' releases will go to the menu. Letting go drops any that have yet to be read.
        session.emulator.foresee_edits();
        session.emulator.apply(Command::LetGo);
        self.outputs.forget_warning();
        self.menus.push((menu, panel));
        Ok(())
    }

    /// Brings the values in the menu on top up to date.
    pub(super) fn renew_menu(&mut self, session: &Session) -> Result<()> {
        let Some(menu @ (Menu::Main | Menu::Group(_) | Menu::Options | Menu::Cheats)) =
            self.menus.last().map(|(menu, _)| menu.clone())
        else {
            return Ok(());
        };
        let newer = self.panel_for(&menu, session)?;
        if let Some((_, panel)) = self.menus.last_mut() {
            panel.renew(newer);
        }
        Ok(())
    }

    fn panel_for(&mut self, menu: &Menu, session: &Session) -> Result<Panel> {
        let (emulator, files, platform) = (&session.emulator, self.home.files, self.platform);
        let free_name = |extension| self.outputs.free_name(&self.game.stem(), extension);
        let players = players::entries(self.mappings(session));
        Ok(match menu {
            Menu::Main => menus::main(&self.settings, players, platform),
            Menu::Group(Group::Controls) => {
                menus::group(Group::Controls, players.collect(), platform)
            }
            Menu::Group(group) => menus::group(*group, Vec::new(), platform),
            Menu::Files { folder: Some(folder), only_sides } => {
                browser::panel(files, folder, None, Some(&self.folder), *only_sides)?
            }
            Menu::Files { folder: None, only_sides } => {
                let tape = self.game.side.as_deref().filter(|_| *only_sides);
                let other_sides = tape.map_or(Vec::new(), |tape| browser::other_sides(files, tape));
                let shortcuts = Shortcuts { other_sides, recent: self.home.recent() };
                let game = self.game.path.as_deref().filter(|_| !*only_sides);
                let game = game.map(|game| files.absolute(files.container(game)));
                browser::panel(files, &self.folder, Some(shortcuts), game.as_deref(), *only_sides)?
            }
            Menu::Unsaved => self.recovery.panel()?,
            Menu::Blocks => match session.playlist() {
                Some(playlist) => menus::tracks(playlist, emulator),
                None => menus::blocks(emulator)?,
            },
            Menu::Cheats => self.game.cheats.panel(emulator),
            Menu::CheatValue(_) => {
                Panel::asking("Cheat", "What value, from 0 to 255?", String::new())
            }
            Menu::Poke => Panel::asking("POKE", POKE_QUESTION, String::new()),
            Menu::DefineKeys(_) => self.players.start_asking(),
            Menu::Options => menus::options(&self.settings, platform),
            Menu::Machine => machines::panel(*emulator.machine().model()),
            Menu::Downloads => menus::downloads(self.outputs.list(), session.capture_kind()),
            Menu::SaveSlots => self.saves().save_panel(),
            Menu::LoadSlots => self.saves().load_panel(),
            Menu::SaveSnapshot => {
                let question = "As .szx, .z80, .sna, .scr or .bas:";
                Panel::asking("Save snapshot", question, free_name("szx"))
            }
            Menu::WriteTape => {
                ensure!(emulator.saved().count() > 0, "SAVE has not written anything yet");
                Panel::asking("Write tape", "All that SAVE has written, as:", free_name("tap"))
            }
        })
    }

    /// Acts on what was typed into the menu that is on top.
    pub(super) fn answer(&mut self, text: &str, session: &mut Session) -> Result<Option<String>> {
        let Some(menu) = self.menus.last().map(|(menu, _)| menu.clone()) else { return Ok(None) };
        match menu {
            // A whole path can be typed in place of a search.
            Menu::Files { only_sides, .. } => {
                let path = self.folder.join(text);
                return self
                    .perform(browser::action_for(self.home.files, path, only_sides), session);
            }
            Menu::SaveSnapshot | Menu::WriteTape => {
                let extension = if menu == Menu::WriteTape { "tap" } else { "szx" };
                let done = self.outputs.save_as(text, extension, session)?;
                self.menus.clear();
                return Ok(Some(done));
            }
            Menu::CheatValue(index) => {
                let value = text.parse().ok().context("That is not a number from 0 to 255")?;
                self.game.cheats.turn_on(index, Some(value), &mut session.emulator)?;
            }
            // So can a POKE.
            Menu::Poke | Menu::Cheats => self.game.cheats.add_typed(text, &mut session.emulator)?,
            _ => return Ok(None),
        }
        self.menus.retain(|(open, _)| *open != menu && *open != Menu::Cheats);
        self.show(Menu::Cheats, session).map(|()| None)
    }
}
