//! Opens the menus, gives them the user's keys and clicks, and acts on what is typed into them.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Actions;
use crate::app::browser::{self, Shortcuts};
use crate::app::cheats::POKE_QUESTION;
use crate::app::controls::Focus;
use crate::app::saves::SaveMenus;
use crate::app::{machines, menus};
use crate::emulator::Command;
use crate::session::Session;
use crate::store::files::bundled;
use crate::store::sides::OtherSides;
use crate::ui::{Action, Browsing, Group, Input, Menu, Panel};

impl Actions {
    pub fn focus(&self) -> Focus {
        match self.menus.top() {
            Some(Menu::DefineKeys(_)) => Focus::KeyWanted,
            Some(Menu::DefinePcKeys) => Focus::HostKeyWanted,
            Some(_) => Focus::Menu,
            None if self.display.keyboard().is_some_and(|it| it.cursor.is_some()) => {
                Focus::ScreenKeyboard
            }
            None => Focus::Spectrum,
        }
    }

    /// Passes a key or a mouse event to the open menu or, with no menu open, to the hint or the
    /// on-screen keyboard. Returns any action that results.
    pub fn handle_input(&mut self, input: Input, session: &mut Session) -> Option<Action> {
        let layout = self.layout();
        if let Some(panel) = self.menus.top_panel_mut() {
            return panel.handle_input(input, &layout);
        }
        match (input, self.display.keyboard_mut()) {
            (Input::Click(x, y), _) if layout.is_on_hint(x, y) => {
                return Some(Action::Show(Menu::Main));
            }
            (Input::Click(x, y), Some(keyboard)) => keyboard.tap(layout.key_at(x, y)?, session),
            (Input::Escape | Input::Details, Some(_)) => return Some(Action::Keyboard),
            (_, Some(keyboard)) => keyboard.handle_gamepad(input, session),
            (_, None) => {}
        }
        None
    }

    /// Opens a menu. If that menu is open already, closes every menu instead.
    pub(super) fn show(&mut self, menu: Menu, session: &mut Session) -> Result<()> {
        let is_folder = matches!(menu, Menu::Files { folder: Some(_), .. });
        if !is_folder && self.menus.contains(&menu) {
            self.menus.close_all();
            return Ok(());
        }
        let panel = self.panel_for(&menu, session)?;
        // Key releases will go to the menu, so the Spectrum's keys are released here. That drops
        // any key presses that the machine has not read yet, so their edits are logged first.
        session.foresee_edits();
        session.apply(Command::LetGo);
        self.outputs.forget_warning();
        self.menus.push(menu, panel);
        Ok(())
    }

    /// Refreshes the values shown in the top menu, if it is one whose values can change.
    pub(super) fn renew_menu(&mut self, session: &mut Session) -> Result<()> {
        let Some(
            menu @ (Menu::Main
            | Menu::Group(_)
            | Menu::Options
            | Menu::Cheats
            | Menu::Filmstrip
            | Menu::Game(_)),
        ) = self.menus.top().cloned()
        else {
            return Ok(());
        };
        let newer = self.panel_for(&menu, session)?;
        if let Some(panel) = self.menus.top_panel_mut() {
            panel.renew(newer);
        }
        Ok(())
    }

    fn panel_for(&mut self, menu: &Menu, session: &mut Session) -> Result<Panel> {
        let emulator = session.emulator();
        let suggested_name = |extension| self.outputs.suggested_name(&self.game.stem(), extension);
        let controls = || {
            let players = self.game.players().entries(self.settings().joystick, emulator);
            [players, menus::control_settings(self.settings(), self.host)].concat()
        };
        Ok(match menu {
            Menu::Main => menus::main(self.settings(), controls(), self.host),
            Menu::Group(Group::Controls) => menus::group(Group::Controls, controls(), self.host),
            Menu::Group(group) => menus::group(*group, Vec::new(), self.host),
            Menu::Library => {
                self.library.start_scan(self.menus.folder());
                self.library.panel()
            }
            Menu::Game(path) => {
                self.keeper.catch_up(session);
                self.game_pages().page(path, self.game.file())
            }
            Menu::Instructions(game) => {
                let path = game.as_deref().or(self.game.path()).context("No game is open")?;
                self.game_pages().instructions(path)?
            }
            Menu::Inlay(image) => self.game_pages().inlay(image),
            Menu::CheatList(path) => {
                self.game_pages().cheat_list(path, &self.keys(Action::Show(Menu::Cheats)))
            }
            Menu::Files { folder: Some(folder), browsing } => {
                let last_folder = Some(self.menus.folder());
                browser::panel(
                    self.store().files(),
                    folder,
                    Shortcuts::default(),
                    last_folder,
                    *browsing,
                )?
            }
            Menu::Files { folder: None, browsing } => self.first_browser(*browsing, session)?,
            Menu::Unsaved => self.recovery.panel()?,
            Menu::Blocks => match session.playlist() {
                Some(playlist) => menus::tracks(playlist, emulator),
                None => menus::tape_parts(emulator)?,
            },
            Menu::Filmstrip => self.filmstrip(session)?,
            Menu::Cheats => {
                self.game.look_further_for_cheats(self.keeper.store(), session.reports());
                self.game.cheats().panel(session.emulator())
            }
            Menu::CheatValue(_) => {
                Panel::asking("Cheat", "What value, from 0 to 255?", String::new())
            }
            Menu::Poke => Panel::asking("POKE", POKE_QUESTION, String::new()),
            Menu::DefineKeys(_) | Menu::DefinePcKeys => self.start_defining(menu),
            Menu::Options => menus::options(self.settings(), self.host),
            Menu::Machine => machines::panel(*emulator.machine().model()),
            Menu::Advanced => machines::advanced_panel(*emulator.machine().model()),
            Menu::Downloads => {
                self.keeper.catch_up(session);
                menus::downloads(self.outputs.list(), session.capture_kind(), session.emulator())
            }
            Menu::SaveSlots => {
                let catalogue = self.catalogue(None, session);
                self.save_menus().slots(&catalogue)
            }
            Menu::Versions(list) => {
                let catalogue = self.catalogue(list.game, session);
                self.save_menus().versions(&catalogue, *list)
            }
            Menu::SavedGames(purpose) => self.save_menus().games(*purpose),
            Menu::SaveSnapshot => {
                let question = "As .szx, .z80, .sna, .scr or .bas:";
                Panel::asking("Save snapshot", question, suggested_name("szx"))
            }
            Menu::WriteTape => {
                let nothing = if self.host.has_downloads {
                    "SAVE has written nothing since this page opened. Download has any earlier tapes"
                } else {
                    "SAVE has not written anything yet"
                };
                ensure!(emulator.saved().count() > 0, nothing);
                Panel::asking("Write tape", "All that SAVE has written, as:", suggested_name("tap"))
            }
        })
    }

    fn save_menus(&self) -> SaveMenus<'_> {
        SaveMenus { store: self.store(), calendar: self.calendar }
    }

    /// The file browser as it first opens, on the folder that it last showed.
    fn first_browser(&self, browsing: Browsing, session: &Session) -> Result<Panel> {
        let files = self.store().files();
        let mut shortcuts = Shortcuts::default();
        let noted = |paths: Vec<PathBuf>, note| paths.into_iter().map(move |path| (path, note));
        let is_for_machine = matches!(browsing, Browsing::ToChangeSide | Browsing::ForDriveB);
        if is_for_machine {
            let OtherSides { later, earlier, in_same_zip } =
                OtherSides::of(files, session.emulator().play());
            shortcuts.before.extend(noted([later, earlier].concat(), "other side"));
            shortcuts.before.extend(noted(in_same_zip, "same zip"));
        }
        if is_for_machine && self.host.chooses_games {
            shortcuts.after.extend(noted(self.store().recent(), "recent"));
            shortcuts.after.extend(noted(self.library.opened_files(), ""));
            shortcuts.after.extend(bundled::all().map(|tape| (tape.name.into(), "built in")));
        }
        let game = self.game.path().map(|game| files.absolute(files.container(game)));
        browser::panel(files, self.menus.folder(), shortcuts, game.as_deref(), browsing)
    }

    /// Acts on what was typed into the menu that is on top.
    pub(super) fn answer(&mut self, text: &str, session: &mut Session) -> Result<Option<String>> {
        let Some(menu) = self.menus.top().cloned() else { return Ok(None) };
        match menu {
            // The file browser's search box also accepts a whole path.
            Menu::Files { browsing, .. } => {
                let action =
                    browser::action_for(self.store().files(), self.typed_path(text), browsing);
                return self.perform(action, session);
            }
            Menu::Library => return self.answer_library(text, session),
            Menu::SaveSnapshot | Menu::WriteTape => {
                let extension = if menu == Menu::WriteTape { "tap" } else { "szx" };
                let done = self.outputs.save_as(text, extension, session)?;
                self.menus.close_all();
                return Ok(Some(done));
            }
            Menu::CheatValue(index) => {
                let value = text.parse().ok().context("That is not a number from 0 to 255")?;
                self.game.cheats_mut().turn_on(index, Some(value), session)?;
            }
            // The search box of the cheats also accepts a POKE.
            Menu::Poke | Menu::Cheats => {
                self.game.add_typed_cheat(text, self.keeper.store(), session)?
            }
            _ => return Ok(None),
        }
        self.menus.close(&menu);
        self.menus.close(&Menu::Cheats);
        self.show(Menu::Cheats, session).map(|()| None)
    }
}
