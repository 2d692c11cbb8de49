//! The file that the user has opened, and what goes with it: its name, its tape and its cheats.

use std::path::{Path, PathBuf};

use super::cheats::Cheats;
use crate::formats::Format;
use crate::session::{Opening, Session};
use crate::store::files::{self, Files};
use crate::text::diagnostics::printable;

#[derive(Default)]
pub struct Game {
    /// With no path, the user is at BASIC with nothing opened.
    pub path: Option<PathBuf>,
    /// The game is a tape or a listing, and so can be opened again on another machine.
    pub can_change_machine: bool,
    /// The file of the tape or the disk that was last put in.
    pub side: Option<PathBuf>,
    pub cheats: Cheats,
    /// The game is one that is worth keeping a place in. A listing is not: its file is the truth.
    pub can_resume: bool,
    /// The user has pressed something in it since its place was last kept.
    pub is_played: bool,
    /// How long ago it was last left, until the user resumes there or plays on from here.
    pub left: Option<String>,
}

/// A game's name without its extension, for naming the files that are made from it.
pub fn stem(game: Option<&Path>) -> String {
    game.and_then(Path::file_stem).map_or("spectris".into(), |stem| stem.to_string_lossy().into())
}

impl Game {
    /// To be called once the session has opened the file.
    pub fn note_opened(&mut self, files: Files, path: &Path, session: &mut Session) {
        self.cheats = Cheats::beside(files, path, &mut session.reports);
        self.is_played = false;
        self.can_resume = matches!(
            session.last_opening(),
            Some(Opening::Tape(..) | Opening::Disk(_) | Opening::Snapshot)
        );
        self.path = Some(path.to_owned());
        self.can_change_machine = Format::of_name(&files::name(path)) != Some(Format::Scr)
            && matches!(session.last_opening(), Some(Opening::Tape(..) | Opening::Listing(_)));
        self.note_side(session);
    }

    pub fn note_side(&mut self, session: &Session) {
        if let Some(Opening::Tape(path, _) | Opening::Disk(path)) = session.last_opening() {
            self.side = Some(path.clone());
        }
    }

    pub fn stem(&self) -> String {
        stem(self.path.as_deref())
    }

    pub fn title(&self) -> String {
        match self.path.as_deref().and_then(Path::file_name) {
            Some(name) => format!("{} - spectris", printable(name.display())),
            None => "spectris".to_owned(),
        }
    }
}
