//! The game that is being played, and what goes with it: its cheats, its controls and the offer to
//! resume it.
//!
//! The emulator says which game is running, since a script or a rewind can change that as well as a
//! menu. `Game` follows the emulator.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::calendar::Calendar;
use super::cheats::{self, Cheats, pok_files};
use super::joystick::Mapping;
use super::players::Players;
use super::saves::EARLIER_VERSION;
use crate::emulator::{GameFile, GameKind};
use crate::session::{Reports, Session};
use crate::store::{Store, files};
use crate::text::diagnostics::printable;

pub struct Game {
    /// The game's file, or `None` if the user is in BASIC with no file open.
    file: Option<Arc<GameFile>>,
    cheats: Cheats,
    /// Whether the game has no POK file beside it, and none has been looked for elsewhere yet.
    may_have_distant_cheats: bool,
    players: Players,
    /// Text that says when the game was last left, such as "3 hours ago". It becomes `None` once
    /// the user resumes the game or plays on without resuming.
    left: Option<String>,
    /// Whether the user opened the game. A host may open one by itself as it starts.
    was_asked_for: bool,
}

impl Game {
    /// The `Game` for when the user is at BASIC with no file open.
    pub fn none(store: &Store) -> Self {
        let record = store.record_of(None);
        let cheats = Cheats::new(Vec::new(), &record);
        Self {
            file: None,
            cheats,
            may_have_distant_cheats: false,
            players: Players::new(&record),
            left: None,
            was_asked_for: false,
        }
    }

    /// Switches to the game that the emulator is running. Returns whether that is a different game.
    pub fn follow(&mut self, store: &Store, calendar: Calendar, session: &mut Session) -> bool {
        let play = session.emulator().play();
        if play.inputs() > 0 {
            self.left = None;
        }
        if self.file.as_ref().map(Arc::as_ptr) == play.game().map(Arc::as_ptr) {
            return false;
        }
        let Some(file) = play.game().cloned() else {
            *self = Self::none(store);
            return true;
        };
        let catalogue = store.catalogue(play);
        let left = catalogue.resume_points().first().map(|point| {
            let mark = if catalogue.is_from_earlier_version(point) { EARLIER_VERSION } else { "" };
            calendar.age(point.date) + mark
        });
        let reports = session.reports();
        reports.tolerate(store.add_recent(&file.path));
        reports.tolerate(store.note_opened(&file));
        let record = store.record_of(Some(&file));
        let from_file = pok_files::read_beside(store.files(), &file.path, reports);
        let may_have_distant_cheats = from_file.is_none();
        let cheats = Cheats::new(from_file.unwrap_or_default(), &record);
        *self = Self {
            file: Some(file),
            cheats,
            may_have_distant_cheats,
            players: Players::new(&record),
            left,
            was_asked_for: true,
        };
        true
    }

    pub fn was_asked_for(&self) -> bool {
        self.was_asked_for
    }

    #[cfg(any(test, feature = "web"))]
    pub fn note_unasked(&mut self) {
        self.was_asked_for = false;
    }

    pub fn file(&self) -> Option<&GameFile> {
        self.file.as_deref()
    }

    pub fn path(&self) -> Option<&Path> {
        self.file().map(|file| file.path.as_path())
    }

    /// Whether the game is a tape or a listing, and so can be opened again on another machine.
    pub fn can_change_machine(&self) -> bool {
        self.file().is_some_and(|file| matches!(file.kind, GameKind::Tape | GameKind::Listing))
    }

    /// The file stem for the files that are made from the game, such as screenshots.
    pub fn stem(&self) -> String {
        files::stem_of_game(self.file())
    }

    pub fn title(&self) -> String {
        match self.path().and_then(Path::file_name) {
            Some(name) => format!("{} - spectris", printable(name.display())),
            None => "spectris".to_owned(),
        }
    }

    /// Text that says when the game was last left, or `None` if there is no offer to resume it.
    pub fn left(&self) -> Option<&str> {
        self.left.as_deref()
    }

    pub fn withdraw_offer_to_resume(&mut self) {
        self.left = None;
    }

    pub fn cheats(&self) -> &Cheats {
        &self.cheats
    }

    pub fn cheats_mut(&mut self) -> &mut Cheats {
        &mut self.cheats
    }

    /// Searches the library and the data folder for the game's POK file, the first time that it is wanted.
    pub fn look_further_for_cheats(&mut self, store: &Store, reports: &mut Reports) {
        if std::mem::take(&mut self.may_have_distant_cheats)
            && let Some(cheats) =
                self.path().and_then(|it| pok_files::read_by_title(store, it, reports))
        {
            self.cheats.add_from_file(cheats);
        }
    }

    /// Acts on a search for a cheat, once it has ended. Returns a message to show.
    pub fn follow_cheat_search(
        &mut self,
        store: &Store,
        session: &mut Session,
    ) -> Option<Result<String>> {
        self.cheats.follow_search(self.file.as_deref(), store, session)
    }

    /// Applies POKEs that the user has typed, and remembers them for this game.
    pub fn add_typed_cheat(
        &mut self,
        text: &str,
        store: &Store,
        session: &mut Session,
    ) -> Result<()> {
        let name = self.cheats.add_typed(text, session)?;
        cheats::remember_typed(&name, self.file(), store)
    }

    pub fn players(&self) -> &Players {
        &self.players
    }

    pub fn players_mut(&mut self) -> &mut Players {
        &mut self.players
    }

    /// Remembers the controls that have been found for this game, if they are new.
    pub fn remember_found_keys(&mut self, store: &Store) -> Result<()> {
        self.file.as_deref().map_or(Ok(()), |file| self.players.finder.remember(file, store))
    }

    /// Sets what a player's joystick controls press, and stores that mapping for this game.
    pub fn pick_joystick(&mut self, player: usize, mapping: Mapping, store: &Store) -> Result<()> {
        self.players.pick(player, mapping, self.file.as_deref(), store)
    }
}
