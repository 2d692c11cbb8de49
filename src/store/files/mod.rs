//! Files by path, on whatever storage the host provides. Every error names its file.

pub mod bundled;
mod listing_parts;
mod media;
mod named;
mod side_list;
mod storage;
mod tr_dos;
mod watcher;

use std::path::Path;

pub use listing_parts::{possible_listing, read_parts};
pub use media::{
    is_quick_to_read, members_of_zip, parse_media, read_as, read_bytes, read_first_side,
    read_listing, read_media, warn_of, write_media,
};
pub use side_list::{is_side_list_name, listed_sides};
pub use storage::{
    Files, Fill, Metadata, ReadAndSeek, Storage, WriteAndSeek, failure, plain_cause,
};
pub use tr_dos::look_for_tr_dos;
pub use watcher::Watcher;

use crate::emulator::GameFile;

/// A file's name without its folder or its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The base name for files that are made from a game: the game's file name without its extension,
/// or `spectris` if there is no game.
pub fn stem_of_game(game: Option<&GameFile>) -> String {
    let own = game.map(|game| stem(&game.path));
    own.filter(|stem| !stem.is_empty()).unwrap_or_else(|| "spectris".to_owned())
}

/// A file's name without its folder, for showing to the user.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
