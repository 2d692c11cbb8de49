//! Joins the library to the menus, and plays its games.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Actions;
use crate::app::browser;
use crate::app::library::GamePages;
use crate::session::Session;
use crate::store::collection::may_be_game;
use crate::store::{Store, files};
use crate::ui::{Action, Browsing, Menu};

impl Actions {
    pub(super) fn game_pages(&self) -> GamePages<'_> {
        GamePages { library: &self.library, calendar: self.calendar }
    }

    /// Gives the open menu what the background work has found. Returns an action if the user has
    /// pressed Enter on a search that could not be answered until now.
    pub fn follow_background_work(&mut self) -> Option<Action> {
        if self.menus.is_empty() {
            self.library.stop_scan();
            self.pictures.clear();
        }
        self.library.follow_scan(self.menus.panel_of(&Menu::Library));
        let layout = self.layout();
        self.pictures.serve(self.menus.top_panel_mut()?, &layout);
        let panel = self.menus.top_panel()?;
        let is_answered = panel.selection().is_some() || !self.library.is_scanning();
        let search = self.awaited_search.take_if(|_| is_answered)?;
        let is_still_wanted =
            self.menus.top() == Some(&Menu::Library) && panel.typed.trim() == search;
        is_still_wanted
            .then(|| panel.selection().map_or(Action::Answer(search), |it| it.action.clone()))
    }

    /// Does a step of any background work that has no thread of its own. Returns whether there is more.
    pub fn step_background_work(&mut self) -> bool {
        self.library.step() || self.pictures.step()
    }

    pub(super) fn renew_library(&mut self) {
        if let Some(panel) = self.menus.panel_of(&Menu::Library) {
            panel.renew_by_action(self.library.panel());
        }
    }

    /// Acts on a search of the library that no game matches. It may be a path, or the game may not
    /// have been found yet.
    pub(super) fn answer_library(
        &mut self,
        text: &str,
        session: &mut Session,
    ) -> Result<Option<String>> {
        let files = self.store().files();
        let path = self.typed_path(text);
        if files.is_folder(&path) || files.is_file(files.container(&path)) {
            return self.perform(browser::action_for(files, path, Browsing::ToOpen), session);
        }
        if !self.library.is_scanning() {
            bail!("No game or file is called {text}");
        }
        self.awaited_search = Some(text.to_owned());
        Ok(None)
    }

    pub(super) fn typed_path(&self, text: &str) -> PathBuf {
        browser::typed_path(text, self.menus.folder(), self.home_folder.as_deref())
    }

    /// Makes `folder` the library's folder, and shows the library.
    pub(super) fn open_folder(&mut self, folder: &Path, session: &mut Session) -> Result<()> {
        let files = self.store().files();
        files.list(folder).map_err(|error| files::failure(folder, &error))?;
        let folder = files.canonical(folder).unwrap_or_else(|| files.absolute(folder));
        session.reports().tolerate(self.store().set_library_folder(&folder));
        self.library.set_folder(&folder);
        self.menus.set_folder(&folder);
        self.menus.close_all();
        self.show(Menu::Library, session)
    }

    /// Opens a game where the player left it, or from its start.
    pub(super) fn play(&mut self, path: &Path, session: &mut Session) -> Result<Option<String>> {
        let play = session.emulator().play();
        let is_open = self
            .game
            .path()
            .is_some_and(|it| self.store().as_listed(it) == self.store().as_listed(path));
        if is_open && play.inputs() > 0 && !play.has_left_game() {
            self.pacer.set_paused(false);
            return Ok(None);
        }
        let opened = self.open(path, session)?;
        if self.catalogue(None, session).point_to_continue_from().is_none() {
            return Ok(opened);
        }
        let resumed = self.resume(session)?;
        Ok(Some(format!("{resumed}; {} starts afresh", self.keys(Action::Restart))))
    }

    pub(super) fn restart(&mut self, session: &mut Session) -> Result<String> {
        let path = self.game.path().context("No game is open")?.to_owned();
        self.open(&path, session)?;
        self.game.withdraw_offer_to_resume();
        Ok(format!("Restarted; {} goes back", self.keys(Action::Resume)))
    }
}

/// The file of the game that was played last, if there is one.
pub fn last_game(store: &Store) -> Option<PathBuf> {
    let is_game =
        |path: &PathBuf| may_be_game(&files::name(path)) && !store.unsaved().contains(path);
    store.recent().into_iter().find(is_game)
}
