//! Files by path, and all that is kept for the user between runs.
//!
//! Two rules keep what a player has made from being lost.
//!
//! - A game is known by its bytes (`identity`), and has a folder of its own in the data folder.
//! - No save is ever written over. Each is a new file, called a version (`version`). An old version
//!   is removed only when later play from it has been written (`keeper`), or when it is an automatic
//!   one and the store is over its budget (`budget`).
//!
//! `docs/saves.md` describes the files, and `legacy` reads those of earlier releases.

mod budget;
mod cache_folder;
mod catalogue;
pub mod collection;
pub mod files;
mod identity;
mod keeper;
mod legacy;
mod load_cache;
mod path_lists;
mod record;
mod screen_cache;
pub mod sides;
mod tape_finder;
#[cfg(test)]
mod tests;
mod toml_file;
mod transfer;
pub mod unsaved;
mod version;
mod versions;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use budget::DESKTOP_BUDGET;
pub use catalogue::Catalogue;
use files::Files;
pub use identity::{identify, read_game};
pub use keeper::{Keeper, Undone};
pub use legacy::{FORMER_FILTER_SETTINGS, former_filter};
pub use load_cache::LoadCache;
pub use record::GameRecord;
pub use screen_cache::ScreenCache;
use tape_finder::TapeFinder;
pub use toml_file::TomlFile;
pub use transfer::{
    insert_blank_disk, open, open_in_drive_b, open_read, record, save, save_disk, save_printout,
};
use unsaved::{CopyFolder, MAX_COPIES};
pub use version::{Slot, Version, VersionKind};

use crate::emulator::GameId;
use crate::formats::digest;
use crate::session::NeedsTrDos;

/// The lock file that an instance holds while it changes the other files in the same folder.
const LOCK: &str = ".lock";
/// The file with the digests of the unsaved programs that are not to be offered again.
const ANSWERED: &str = "offered.txt";

/// The data folder. Several instances may use it at once.
#[derive(Clone)]
pub struct Store {
    files: Files,
    folder: PathBuf,
}

impl Store {
    pub fn new(files: Files, folder: &Path) -> Self {
        Self { files, folder: folder.to_owned() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn files(&self) -> Files {
        self.files
    }

    /// The folder of automatic copies of BASIC programs that were typed and never saved.
    pub fn unsaved(&self) -> CopyFolder {
        let folder = self.folder.join("unsaved");
        CopyFolder::new(self.files, folder, self.folder.join(LOCK), MAX_COPIES)
    }

    /// Whether the user has taken or declined the offer to recover this unsaved program.
    pub fn has_answered_offer_of(&self, copy: &Path) -> bool {
        let answered = self.files.read_loose_text(&self.folder.join(ANSWERED)).unwrap_or_default();
        self.files
            .read(copy)
            .is_ok_and(|listing| answered.contains(&format!("{:016x}", digest(&listing))))
    }

    pub fn note_offer_answered(&self, copy: &Path) -> Result<()> {
        let Ok(listing) = self.files.read(copy) else { return Ok(()) };
        let _lock = self.files.lock(&self.folder.join(LOCK))?;
        let path = self.folder.join(ANSWERED);
        let earlier = self.files.read_loose_text(&path).unwrap_or_default();
        let mut answered = format!("{:016x}\n", digest(&listing));
        answered.extend(earlier.split_inclusive('\n').take(MAX_COPIES));
        self.files.write(&path, answered.as_bytes())
    }

    /// Writes the TR-DOS ROM to the data folder, where later runs will find it.
    pub fn keep_tr_dos(&self, image: &[u8]) -> Result<()> {
        self.files.make_folder(&self.folder)?;
        self.files.write(&self.folder.join(NeedsTrDos::FILE_NAME), image)
    }

    fn games_folder(&self) -> PathBuf {
        self.folder.join("games")
    }

    fn game_folder(&self, game: GameId) -> PathBuf {
        self.games_folder().join(identity::id_as_text(game))
    }

    /// The id of every game that has a folder in the store.
    fn game_ids(&self) -> impl Iterator<Item = GameId> {
        let folders = self.files.list(&self.games_folder()).unwrap_or_default();
        folders.into_iter().filter_map(|folder| identity::id_from_text(&files::name(&folder)))
    }
}
