//! Carries out what the user asks for, by a shortcut or from a menu. An action that succeeds may
//! return a short message to show. An action that fails leaves the game as it was.
//!
//! [`Actions`] only joins the app's parts, each of which owns its own state. `commands` performs the
//! actions, with `opening`, `library` and `saving` for those on files, and `past` for those on the
//! rewind history. `panels` opens and answers menus, and
//! `scene` says what the window is to show.

mod commands;
mod joysticks;
mod library;
mod opening;
mod panels;
mod past;
mod saving;
mod scene;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::calendar::Calendar;
use super::defining::Answers;
use super::display::Display;
use super::game::Game;
use super::key_offer::KeyOffer;
use super::library::Library;
use super::menu_stack::MenuStack;
use super::outputs::Outputs;
use super::pacing::Pacer;
use super::pictures::Pictures;
use super::preferences::Preferences;
use super::recovery::Recovery;
use super::scrubber::Scrubber;
use super::settings::Settings;
use super::setup::Setup;
use crate::hardware::machine::Key;
use crate::session::{SavedProgram, Session};
use crate::store::collection::CollectedGame;
use crate::store::{Keeper, LoadCache, ScreenCache, Store};
use crate::ui::{Abilities, Action, HostKey};

pub struct Actions {
    host: Abilities,
    calendar: Calendar,
    preferences: Preferences,
    pub pacer: Pacer,
    pub display: Display,
    pub menus: MenuStack,
    pub game: Game,
    key_offer: KeyOffer,
    /// The answers so far in the menus that define the game's keys, and the PC's.
    games_keys: Answers<Key>,
    pcs_keys: Answers<HostKey>,
    keeper: Keeper,
    load_cache: Option<LoadCache>,
    recovery: Recovery,
    outputs: Outputs,
    library: Library,
    pictures: Pictures,
    /// What the filmstrip shows, while it is open.
    scrubber: Option<Scrubber>,
    /// A search of the library on which the user has pressed Enter, before the scan had found a match.
    awaited_search: Option<String>,
    /// The file and the title of the game that was played last, before this run.
    last_game: Option<(PathBuf, String)>,
    home_folder: Option<PathBuf>,
    /// Whether a save has been loaded since `take_has_loaded` was last called.
    has_loaded: bool,
}

impl Actions {
    pub fn start(setup: Setup, session: &mut Session) -> Self {
        let Setup { abilities, calendar, store, folder, .. } = setup;
        session.set_stereo(setup.settings.stereo);
        session.start_logging_play();
        let cache = setup.cache_folder.map(|folder| ScreenCache::new(store.files(), &folder));
        let with_title = |path: PathBuf| {
            let title = CollectedGame::alone(&path).title().name.clone();
            (path, title)
        };
        Self {
            library: Library::new(store.clone(), session.spawn(), abilities, setup.opened_folder),
            pictures: Pictures::new(store.files(), session.spawn(), cache),
            scrubber: None,
            awaited_search: None,
            last_game: library::last_game(&store).map(with_title),
            home_folder: setup.home_folder,
            has_loaded: false,
            load_cache: setup.load_cache,
            host: abilities,
            calendar,
            preferences: Preferences::new(setup.settings, setup.settings_file, setup.machine_flags),
            pacer: Pacer::new(setup.speed, setup.is_used_from_outside),
            display: Display::default(),
            menus: MenuStack::new(folder.clone()),
            game: Game::none(&store),
            key_offer: KeyOffer::default(),
            games_keys: Answers::default(),
            pcs_keys: Answers::default(),
            recovery: Recovery::start(&store, abilities.keys, session),
            outputs: Outputs::new(store.files(), folder.clone(), setup.download_folder),
            keeper: Keeper::start(store, setup.budget, folder, calendar.now, session),
        }
    }

    pub fn host(&self) -> Abilities {
        self.host
    }

    pub fn settings(&self) -> &Settings {
        self.preferences.settings()
    }

    /// Whether emulation is stopped, because the user has paused it or gone away, or a menu is open.
    pub fn is_stopped(&self, session: &Session) -> bool {
        self.is_paused(session) || !self.menus.is_empty()
    }

    fn is_paused(&self, session: &Session) -> bool {
        self.pacer.is_paused()
            || self.settings().pause_when_away && self.pacer.is_unattended(session)
    }

    pub fn take_has_loaded(&mut self) -> bool {
        std::mem::take(&mut self.has_loaded)
    }

    /// Stores what the machine has written to a disk or a tape, and a resume point for any game
    /// that the user has left.
    pub fn keep_play(&mut self, now: Duration, session: &mut Session) {
        self.keeper.tick(now, session);
    }

    /// Auto-saves the program that the user has typed.
    pub fn keep_typed_work(&mut self, now: Duration, session: &mut Session) {
        self.recovery.tick(now, &self.game, session);
    }

    pub fn note_saved(&mut self, saved: &SavedProgram, session: &mut Session) {
        self.recovery.note_saved(saved, &self.game, session);
    }

    /// Stores a resume point and writes all pending data, since spectris may be about to exit.
    pub fn finish_play(&mut self, session: &mut Session) -> Result<()> {
        let flushed = session.flush_capture().and(self.outputs.finish_clips(session));
        self.keeper.finish(session).and(flushed)
    }

    /// Brings the auto-saved copies of typed programs up to date, since spectris may be about to
    /// exit.
    pub fn finish_typed_work(&mut self, session: &mut Session) -> Result<()> {
        match self.recovery.finish(&self.game, session)? {
            Some(newest_copy) => self.keeper.store().add_recent(newest_copy),
            None => Ok(()),
        }
    }

    /// The text that names `action` in a message on this host: its keyboard shortcut, or else its
    /// name.
    pub fn keys(&self, action: Action) -> String {
        action.reference(self.host.keys)
    }

    fn store(&self) -> &Store {
        self.keeper.store()
    }
}
