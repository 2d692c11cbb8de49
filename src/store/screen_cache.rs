//! Keeps the loading screens that could be found only by loading their games.
//!
//! Each is an SCR file, named after its game's path, size and date. An empty file says that the game
//! has no picture.

use std::path::Path;

use super::cache_folder::CacheFolder;
use super::files::Files;
use crate::formats::{Screen, digest, scr};

/// The most screens that are kept, which take 28 MB.
const MAX_SCREENS: usize = 4000;

#[derive(Clone)]
pub struct ScreenCache {
    files: Files,
    folder: CacheFolder,
}

impl ScreenCache {
    /// `cache_folder` is the host's folder for all of spectris's caches.
    pub fn new(files: Files, cache_folder: &Path) -> Self {
        let folder = CacheFolder::new(files, cache_folder.join("screens"), "scr", MAX_SCREENS);
        Self { files, folder }
    }

    /// What was found for a game before, which may be that it has no screen.
    pub fn get(&self, game: &Path) -> Option<Option<Screen>> {
        match self.folder.get(self.key_for(game)?)?.as_slice() {
            [] => Some(None),
            bytes => Some(Some(scr::read(bytes).ok()?)),
        }
    }

    pub fn put(&self, game: &Path, screen: Option<&Screen>) {
        if let Some(key) = self.key_for(game) {
            self.folder.put(key, &screen.map(Screen::file).unwrap_or_default());
        }
    }

    fn key_for(&self, game: &Path) -> Option<u64> {
        let file = self.files.metadata(self.files.container(game))?;
        let identity = format!("{:?}", (self.files.absolute(game), file.length, file.modified));
        Some(digest(identity.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::system::DISK;

    #[test]
    fn it_follows_a_changed_game() {
        let home = tempfile::tempdir().unwrap();
        let cache = ScreenCache::new(DISK, home.path());
        let screen = Screen::at_start_of(&[0x55; 6912]);
        let game = home.path().join("game.tap");
        for length in 1..5 {
            std::fs::write(&game, vec![0; length]).unwrap();
            assert_eq!(cache.get(&game), None);
            let found = (length % 2 == 0).then_some(&screen);
            cache.put(&game, found);
            assert_eq!(cache.get(&game), Some(found.cloned()));
        }
    }
}
