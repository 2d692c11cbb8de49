//! The actions that save, load and undo, and that download what has been saved.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Actions;
use crate::app::display::Request;
use crate::app::saves::EARLIER_VERSION;
use crate::emulator::GameId;
use crate::formats::Format;
use crate::session::{Reports, Session};
use crate::store::{self, Catalogue, Slot, Undone, Version, VersionKind, files};
use crate::ui::{Action, Menu, Purpose};

impl Actions {
    /// The saved versions of `game`, or of the running game if `game` is `None`.
    pub(super) fn catalogue(&mut self, game: Option<GameId>, session: &mut Session) -> Catalogue {
        self.keeper.catch_up(session);
        match game {
            Some(game) => self.store().catalogue_of(game),
            None => self.store().catalogue(session.emulator().play()),
        }
    }

    pub(super) fn save(&mut self, slot: Slot, session: &mut Session) -> Result<String> {
        self.keeper.save(slot, session)?;
        Ok(match slot {
            Slot::Quick => format!("Saved: {} loads this save", self.keys(Action::QuickLoad)),
            Slot::Numbered(_) => {
                let list = self.keys(Action::Show(Menu::versions(Purpose::Load)));
                format!("Saved: {list} lists your saves")
            }
        })
    }

    pub(super) fn quick_load(&mut self, session: &mut Session) -> Result<String> {
        let catalogue = self.catalogue(None, session);
        let history = catalogue.slot_history(Slot::Quick);
        let keys = self.keys(Action::QuickSave);
        ensure!(!history.is_empty(), "This game has no quick save yet; {keys} makes one");
        let loaded = self.keeper.load_first(history, &catalogue, session)?;
        Ok(self.loaded("Back at the quick save", loaded, &catalogue, session))
    }

    pub(super) fn resume(&mut self, session: &mut Session) -> Result<String> {
        let catalogue = self.catalogue(None, session);
        let points = catalogue.resume_points();
        ensure!(!points.is_empty(), "Nothing to resume: this game has not been left yet");
        let loaded = self.keeper.load_first(points, &catalogue, session)?;
        Ok(self.loaded("Back where you left off", loaded, &catalogue, session))
    }

    pub(super) fn load(
        &mut self,
        version: &Version,
        game: Option<GameId>,
        session: &mut Session,
    ) -> Result<String> {
        let running = session.emulator().play().game().map(|game| game.id).unwrap_or_default();
        let catalogue = self.catalogue(game.filter(|&game| game != running), session);
        self.keeper.load(version, &catalogue, session)?;
        let done = match version.kind {
            VersionKind::Disk(_) => "That disk is in the drive",
            VersionKind::Tape(_) => "That tape is in the deck",
            _ => "Loaded",
        };
        let done = self.loaded(done, version, &catalogue, session);
        Ok(format!("{done}; {} undoes that", self.keys(Action::Undo)))
    }

    pub(super) fn undo(&mut self, session: &mut Session) -> Result<String> {
        let done = match self.keeper.undo(session)? {
            Undone::Save(slot) => format!("{slot} is as it was before you saved"),
            Undone::Undo(slot) => format!("{slot} has your last save again"),
            Undone::Load => "Back where you were before the load".to_owned(),
        };
        self.follow_loaded_game(session);
        Ok(done)
    }

    /// Asks the host to download a file from its storage. If the file is a disk image that has been
    /// written to since it was opened, the newest copy of the disk is downloaded instead.
    pub(super) fn download(&mut self, path: PathBuf) {
        let mut name = PathBuf::from(files::name(&path));
        let disk_system = Format::of_name(&files::name(&path)).and_then(|it| it.disk_system());
        let newest_copy = disk_system.and_then(|_| {
            let reports = &mut Reports::default();
            let mut file = store::read_game(self.store().files(), &path, reports).ok()?;
            self.store().swap_for_newest_copy(&mut file, None, reports)
        });
        let path = newest_copy.unwrap_or(path);
        name.set_extension(path.extension().unwrap_or_default());
        self.display.request(Request::Download { path, name: files::name(&name) });
    }

    /// Updates the app after `version` has been loaded. Returns the message `done`, with a note
    /// added if the save was made by an earlier version of the game.
    fn loaded(
        &mut self,
        done: &str,
        version: &Version,
        catalogue: &Catalogue,
        session: &mut Session,
    ) -> String {
        self.follow_loaded_game(session);
        let mark = if catalogue.is_from_earlier_version(version) { EARLIER_VERSION } else { "" };
        format!("{done}{mark}")
    }

    fn follow_loaded_game(&mut self, session: &mut Session) {
        // A snapshot restarts the count of presses. A disk, a tape or an undone save does not.
        self.has_loaded =
            session.emulator().play().inputs() == 0 && !session.emulator().is_starting();
        self.follow_game(session);
        self.game.withdraw_offer_to_resume();
    }
}
