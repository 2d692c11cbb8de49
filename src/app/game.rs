//! The file that the user has opened, and what goes with it: its name, its tape and its cheats.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::diagnostics::printable;
use crate::files::{self, Files};
use crate::formats::{self, Cheat, Format, Media, has_extension};
use crate::session::{self, Opening, Reports, Session};

#[derive(Default)]
pub struct Game {
    /// With no path, the user is at BASIC with nothing opened.
    pub path: Option<PathBuf>,
    /// The game is a tape or a listing, and so can be opened again on another machine.
    pub can_change_machine: bool,
    /// The file of the tape or the disk that was last put in.
    pub side: Option<PathBuf>,
    pub cheats: Vec<Cheat>,
}

/// A game's name without its extension, for naming the files that are made from it.
pub fn stem(game: Option<&Path>) -> String {
    game.and_then(Path::file_stem).map_or("spectris".into(), |stem| stem.to_string_lossy().into())
}

impl Game {
    /// To be called once the session has opened the file.
    pub fn note_opened(&mut self, files: Files, path: &Path, session: &mut Session) {
        self.cheats = cheats_beside(files, path, &mut session.reports).unwrap_or_default();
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

    /// Applies one of the cheats, with `value` for any byte that it leaves to the user. Returns a
    /// few words for the window.
    pub fn cheat(&self, index: usize, value: Option<u8>, session: &mut Session) -> Result<String> {
        let mut cheat = self.cheats.get(index).context("There is no such cheat")?.clone();
        cheat.pokes.iter_mut().for_each(|poke| poke.value = poke.value.or(value));
        session::apply_cheat(&mut session.emulator, &cheat).map_err(anyhow::Error::msg)?;
        Ok(format!("Applied {}", cheat.name))
    }
}

/// Reads a POK file that has the game's name in any letter case, or else one in the game's zip.
fn cheats_beside(files: Files, game: &Path, reports: &mut Reports) -> Option<Vec<Cheat>> {
    let game = files.absolute(files.container(game));
    let is_its_own = |path: &PathBuf| {
        has_extension(&files::name(path), "pok")
            && stem(Some(path)).eq_ignore_ascii_case(&stem(Some(&game)))
    };
    if let Some(path) = files.list(game.parent()?).ok()?.into_iter().find(is_its_own) {
        let opened = files::read_media(files, &path, reports);
        if let Media::Cheats(cheats) = reports.tolerate(opened)?.media {
            return Some(cheats);
        }
    }
    let is_zip = has_extension(&files::name(&game), "zip");
    is_zip.then(|| files::read_as(formats::read_cheats, files, &game, reports).ok())?
}
