//! Carries out what the user asks for, by a shortcut or from a menu. An action that succeeds may
//! return a few words for the window. One that fails leaves the game as it was.
//!
//! This file has the state that actions work on. `commands` performs them, `panels` opens and
//! answers menus, and `scene` says what the window is to show.

mod commands;
mod panels;
mod scene;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::game::Game;
use super::home::Home;
use super::joystick::{Mapping, PLAYERS};
use super::kept_disks::KeptDisks;
use super::machines::MachinePicker;
use super::outputs::Outputs;
use super::pacing::Pacer;
use super::players::Players;
use super::preview::Previewer;
use super::recovery::Recovery;
use super::saved_tapes::SavedTapes;
use super::saves::Saves;
use super::screen_keyboard::ScreenKeyboard;
use super::settings::Settings;
use crate::emulator::MachineChoice;
use crate::session::{Reports, SavedProgram, Session};
use crate::ui::{Action, Menu, Panel, Platform};

/// What the app starts with.
pub struct Setup {
    pub home: Home,
    pub settings: Settings,
    pub machines: MachinePicker,
    /// A multiple of the true speed. With none, the machine runs as fast as it can.
    pub speed: Option<f64>,
    /// Where pictures, recordings and snapshots go, and where the browser starts with no game.
    pub folder: PathBuf,
    pub platform: Platform,
    /// Gives the time of day, against which the age of a save is told.
    pub wall_clock: fn() -> SystemTime,
}

impl Setup {
    /// The machine to start with, for a game or for BASIC.
    pub fn machine_for(&self, game: Option<&Path>, reports: &mut Reports) -> MachineChoice {
        self.machines.choose(game, self.settings.machine, &self.home, reports)
    }
}

/// What only the host can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Fetch the clipboard's text, and pass it to `App::paste`.
    Clipboard,
    /// Stop the machine at the debugger's prompt.
    Debugger,
    /// Hand the user a file from a browser's storage. One that was made only for this need not stay.
    Download {
        path: PathBuf,
        is_kept: bool,
    },
    FullScreen,
    /// Give the window this size, if it can have it.
    Resize((usize, usize)),
    Quit,
}

/// What the host has to draw on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Surface {
    pub size: (usize, usize),
    pub is_full_screen: bool,
}

pub struct Actions {
    pub pacer: Pacer,
    pub surface: Surface,
    /// What the host has yet to be asked.
    pub requests: Vec<Request>,
    pub game: Game,
    home: Home,
    settings: Settings,
    platform: Platform,
    wall_clock: fn() -> SystemTime,
    machines: MachinePicker,
    players: Players,
    outputs: Outputs,
    saved_tapes: SavedTapes,
    kept_disks: KeptDisks,
    recovery: Recovery,
    previewer: Previewer,
    /// What to do again once the user has picked the TR-DOS ROM.
    awaiting_tr_dos: Option<Action>,
    /// The folder that the browser last showed, or that the game is in.
    folder: PathBuf,
    /// The menus that are open. The last is on top.
    menus: Vec<(Menu, Panel)>,
    keyboard: Option<ScreenKeyboard>,
    is_paused: bool,
    /// The user has asked for one frame while paused.
    owes_frame: bool,
}

impl Actions {
    pub fn start(setup: Setup, session: &mut Session) -> Self {
        let Setup { home, settings, machines, speed, folder, platform, wall_clock } = setup;
        session.stereo = settings.stereo;
        Self {
            pacer: Pacer::new(speed),
            surface: Surface::default(),
            requests: Vec::new(),
            // A mistake in the file is reported once a game is opened.
            players: Players::of_game(None, &home).unwrap_or_default(),
            recovery: Recovery::start(&home, platform, session),
            outputs: Outputs::new(home.files, folder.clone()),
            saved_tapes: SavedTapes::default(),
            kept_disks: KeptDisks::new(home.files, home.disks(), folder.clone()),
            previewer: Previewer::default(),
            awaiting_tr_dos: None,
            game: Game::default(),
            home,
            settings,
            platform,
            wall_clock,
            machines,
            folder,
            menus: Vec::new(),
            keyboard: None,
            is_paused: false,
            owes_frame: false,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn mappings(&self, session: &Session) -> [Mapping; PLAYERS] {
        self.players.mappings(self.settings.joystick, &session.emulator)
    }

    /// Gives the first player a joystick for this run, unless they have picked one for this game.
    pub fn suggest_joystick(&mut self, mapping: Mapping) {
        self.players.suggest(mapping);
    }

    pub fn is_asking_for_tr_dos(&self) -> bool {
        self.awaiting_tr_dos.is_some() && self.has_menu()
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn has_menu(&self) -> bool {
        !self.menus.is_empty()
    }

    /// Whether the machine is to stand still.
    pub fn is_stopped(&self) -> bool {
        self.is_paused || self.has_menu()
    }

    pub fn take_owed_frame(&mut self) -> bool {
        std::mem::take(&mut self.owes_frame)
    }

    /// To be called once the session has opened a game. Returns any news about the game.
    pub fn note_game(&mut self, path: &Path, session: &mut Session) -> Option<String> {
        let files = self.home.files;
        session.reports.tolerate(self.home.add_recent(path));
        self.game.note_opened(files, path, session);
        // The machine's own look at this file has reported any mistake in it.
        self.players = Players::of_game(Some(path), &self.home).unwrap_or_default();
        let file = files.absolute(files.container(path));
        let has_folders = self.platform != Platform::Browser;
        if let Some(folder) = file.parent().filter(|_| files.is_file(&file) && has_folders) {
            folder.clone_into(&mut self.folder);
        }
        let has_tracks = session.playlist().is_some_and(|playlist| playlist.music.tracks.len() > 1);
        self.game.left = self.saves().last_left().filter(|_| self.game.can_resume).map(|it| it.1);
        // A page offers that with a button, for as long as the game has not been played.
        let left = self.game.left.as_ref().filter(|_| self.platform != Platform::Browser);
        let news = [
            has_tracks
                .then(|| format!("{} chooses the track", self.keys(Action::Show(Menu::Blocks)))),
            left.map(|age| {
                format!("{} resumes where you left off, {age}", self.keys(Action::Resume))
            }),
            (!self.game.cheats.is_empty()).then(|| {
                format!("This game has cheats: {}", self.keys(Action::Show(Menu::Cheats)))
            }),
        ];
        news.into_iter().flatten().reduce(|all, more| format!("{all}. {more}"))
    }

    /// Writes what SAVE has sent to tape since the last call. Returns any news of that.
    pub fn write_saved_tapes(&mut self, session: &mut Session) -> Option<String> {
        self.saved_tapes.write_new(self.home.files, &self.outputs.folder, session)
    }

    pub fn keep_disks(&mut self, now: Duration, session: &mut Session) {
        self.kept_disks.tick(now, &self.game.stem(), session);
    }

    /// To be called once the session has opened a disk. Returns any news about the disk.
    pub fn note_disk(&mut self, session: &mut Session) -> Result<Option<String>> {
        self.kept_disks.restore(session)
    }

    pub fn keep_typed_work(&mut self, now: Duration, session: &mut Session) {
        self.recovery.tick(now, &self.game, session);
    }

    pub fn note_saved(&mut self, saved: &SavedProgram, session: &mut Session) {
        self.recovery.note_saved(saved, &self.game, session);
    }

    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        self.keep_place(session);
        let disks_written = self.kept_disks.write_changed(&self.game.stem(), session);
        let newest_copy = self.recovery.finish(&self.game, session)?;
        disks_written.and(newest_copy.map_or(Ok(()), |path| self.home.add_recent(path)))
    }

    /// Keeps the place where a game is being left, if it has been played since that was last done.
    fn keep_place(&mut self, session: &mut Session) {
        if std::mem::take(&mut self.game.is_played) && self.game.can_resume {
            self.game.left = None;
            let written = self.saves().write_left(session);
            session.reports.tolerate(written);
        }
    }

    fn saves(&self) -> Saves {
        Saves::of_game(self.game.path.as_deref(), &self.home, (self.wall_clock)())
    }

    /// How a message refers to a command, on this host.
    pub fn keys(&self, action: Action) -> String {
        action.reference(self.platform)
    }
}
