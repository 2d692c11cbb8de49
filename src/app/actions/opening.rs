//! Opens games, changes their machine, and finds the TR-DOS ROM for them.

use std::path::Path;

use anyhow::Result;

use super::Actions;
use crate::app::{Loading, machines};
use crate::emulator::{Command, MachineChoice, names};
use crate::firmware::rom;
use crate::formats;
use crate::hardware::machine::Hardware;
use crate::session::{MediaFile, OpenMode, Reports, Session};
use crate::store::{self, files};
use crate::ui::{Action, Menu};

impl Actions {
    /// Switches the app's state to the game that is running, if the game has changed. Returns any
    /// message about the new game.
    pub fn follow_game(&mut self, session: &mut Session) -> Option<String> {
        // Collect the latest edits before the game changes, so that they are filed under the old
        // game.
        self.recovery.take_edits(&self.game, session);
        if !self.game.follow(self.keeper.store(), self.calendar, session) {
            return None;
        }
        self.recall_load(session);
        let storage = self.store().files();
        let file = storage.absolute(storage.container(self.game.path()?));
        if let Some(folder) = file.parent()
            && self.host.has_folders
            && storage.is_file(&file)
        {
            self.menus.set_folder(folder);
        }
        let mut news = Vec::new();
        if session.playlist().is_some_and(|playlist| playlist.music.tracks.len() > 1) {
            news.push(format!("{} lists the tracks", self.keys(Action::Show(Menu::Blocks))));
        }
        // Name the Resume shortcut in a message, unless the host has buttons. Such a host shows a
        // Resume button instead, until the player starts to play.
        if let Some(left) = self.game.left()
            && !self.host.has_buttons
        {
            news.push(format!("{} resumes where you left off, {left}", self.keys(Action::Resume)));
        }
        if !self.game.cheats().is_empty() {
            news.push(format!("This game has cheats: {}", self.keys(Action::Show(Menu::Cheats))));
        }
        (!news.is_empty()).then(|| news.join(". "))
    }

    /// Skips the trials and the load of a game that has just been opened, as far as they are remembered.
    fn recall_load(&mut self, session: &mut Session) {
        let cache = self.load_cache.as_ref().zip(session.load_key());
        let Some(mut result) = cache.and_then(|(cache, key)| cache.get(key)) else { return };
        if self.settings().loading != Loading::AtOnce {
            result.loaded = None;
        }
        if session.recall(result) {
            self.pacer.note_load_is_over(session);
        }
    }

    /// Makes use of whatever the trials or the first load have found, now and at the next opening. Call it
    /// after each frame.
    pub fn follow_load(&mut self, session: &mut Session) {
        let Some(cache) = &self.load_cache else { return };
        if self.settings().loading == Loading::AtOnce {
            session.skip_what_was_tried();
        }
        if let Some((key, result)) = session.take_load_result(|it| self.pacer.is_hurrying(it)) {
            cache.put(key, &result);
        }
    }

    pub(super) fn open(&mut self, path: &Path, session: &mut Session) -> Result<Option<String>> {
        let file = store::read_game(self.store().files(), path, session.reports())?;
        let choice = self.preferences.machine_for(&file.file, self.store());
        let news = self.open_on(choice, file, session)?;
        // A host that has buttons shows the offer to resume instead.
        let is_offering = self.host.has_buttons && self.game.left().is_some();
        Ok(news.or_else(|| (!is_offering).then(|| format!("Opened {}", files::name(path)))))
    }

    /// Resets as the machine that the user has picked. If the game is a tape or a listing, it is
    /// opened again on that machine, and the choice is remembered for the game.
    pub(super) fn pick_machine(
        &mut self,
        choice: MachineChoice,
        session: &mut Session,
    ) -> Result<String> {
        let (Some(path), true) = (self.game.path(), self.game.can_change_machine()) else {
            // A machine that is picked for a disk or a snapshot says nothing about the next tape.
            if self.game.file().is_none() {
                self.preferences.pick_machine(choice);
            }
            session.reset(Some(choice));
            return Ok(self.reset_message());
        };
        let file = store::read_game(self.store().files(), path, session.reports())?;
        self.open_on(choice, file, session)?;
        let name = names::machine_name(choice).into();
        self.store().remember(self.game.file(), machines::STORED_NAME, name)?;
        Ok(if choice == MachineChoice::AUTOMATIC {
            "This game's machine is automatic again".to_owned()
        } else {
            format!("This game now runs on a {}", choice.model)
        })
    }

    /// Calls `insert` to put a disk in drive B, and returns a message about the disk that has this name.
    pub(super) fn fill_drive_b(
        &self,
        name: &str,
        insert: impl FnOnce(&mut Session) -> Result<()>,
        session: &mut Session,
    ) -> Result<String> {
        let machine = session.emulator().machine();
        let is_unknown =
            machine.model().hardware == Hardware::Plus3 && !machine.drives().has_second;
        insert(session)?;
        Ok(if is_unknown {
            let reset = self.keys(Action::Reset);
            format!(
                "{name} is in drive B. A +3 finds that drive only as it starts; {reset} resets it"
            )
        } else {
            format!("{name} is in drive B")
        })
    }

    pub(super) fn reset_message(&self) -> String {
        format!("Reset: hold {} to undo that", self.keys(Action::Rewind))
    }

    /// If `action` opens the TR-DOS ROM that the user was asked for, stores and fits that ROM, and
    /// returns the action that needed it.
    pub(super) fn take_tr_dos(&mut self, action: &Action, session: &mut Session) -> Option<Action> {
        let (Action::Open(path), true) = (action, self.menus.is_awaiting_tr_dos()) else {
            return None;
        };
        let image =
            files::read_as(formats::read_rom, self.store().files(), path, &mut Reports::default());
        let image = image.ok().filter(|image| rom::is_tr_dos(image))?;
        session.reports().tolerate(self.store().keep_tr_dos(&image[..]));
        session.apply(Command::FitTrDos(image.into()));
        self.menus.take_action_awaiting_tr_dos()
    }

    /// Opens a file on the given machine. Returns any message about the game.
    fn open_on(
        &mut self,
        choice: MachineChoice,
        file: MediaFile,
        session: &mut Session,
    ) -> Result<Option<String>> {
        self.keeper.catch_up(session);
        store::open_read(self.store().files(), file, OpenMode::On(choice), session)?;
        self.pacer.set_paused(false);
        // The user may have reopened the game that they have just left. Its resume point must be
        // stored now, so that it can be offered.
        self.keeper.catch_up(session);
        Ok(self.follow_game(session))
    }
}
