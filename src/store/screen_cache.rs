//! Keeps the loading screens that could be found only by loading their games.
//!
//! Each is an SCR file, named after its game's path, size and date. An empty file says that the game
//! has no picture. Any of them can be deleted at any time, and a failure to write one is ignored.

use std::path::{Path, PathBuf};

use super::files::{self, Files};
use crate::formats::{Media, Screen, digest, has_extension};
use crate::session::Reports;

/// The most screens that are kept, which take 28 MB. A tenth are removed when there are more.
const MAX_SCREENS: usize = 4000;

#[derive(Clone)]
pub struct ScreenCache {
    files: Files,
    folder: PathBuf,
    limit: usize,
}

impl ScreenCache {
    /// `cache_folder` is the host's folder for all of spectris's caches.
    pub fn new(files: Files, cache_folder: &Path) -> Self {
        Self { files, folder: cache_folder.join("screens"), limit: MAX_SCREENS }
    }

    /// What was found for a game before, which may be that it has no screen.
    pub fn get(&self, game: &Path) -> Option<Option<Screen>> {
        let path = self.path_for(game)?;
        if self.files.metadata(&path)?.length == 0 {
            return Some(None);
        }
        match files::read_media(self.files, &path, &mut Reports::default()).ok()?.media {
            Media::Screen(screen) => Some(Some(screen)),
            _ => None,
        }
    }

    pub fn put(&self, game: &Path, screen: Option<&Screen>) {
        let Some(path) = self.path_for(game) else { return };
        let bytes = screen.map(Screen::file).unwrap_or_default();
        if self
            .files
            .make_folder(&self.folder)
            .and_then(|()| self.files.write(&path, &bytes))
            .is_ok()
        {
            self.remove_oldest();
        }
    }

    fn remove_oldest(&self) {
        let mut screens = self.files.list(&self.folder).unwrap_or_default();
        screens.retain(|path| has_extension(&files::name(path), "scr"));
        if screens.len() > self.limit {
            screens.sort_by_cached_key(|path| self.files.metadata(path).map(|it| it.modified));
            for oldest in &screens[..screens.len() - self.limit * 9 / 10] {
                _ = self.files.remove(oldest);
            }
        }
    }

    fn path_for(&self, game: &Path) -> Option<PathBuf> {
        let file = self.files.metadata(self.files.container(game))?;
        let identity = format!("{:?}", (self.files.absolute(game), file.length, file.modified));
        Some(self.folder.join(format!("{:016x}.scr", digest(identity.as_bytes()))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::system::DISK;

    #[test]
    fn it_follows_a_changed_game_and_keeps_within_its_limit() {
        let home = tempfile::tempdir().unwrap();
        let cache = ScreenCache { limit: 10, ..ScreenCache::new(DISK, home.path()) };
        let screen = Screen::at_start_of(&[0x55; 6912]);
        let game = home.path().join("game.tap");
        for length in 1..30 {
            std::fs::write(&game, vec![0; length]).unwrap();
            assert_eq!(cache.get(&game), None);
            let found = (length % 2 == 0).then_some(&screen);
            cache.put(&game, found);
            assert_eq!(cache.get(&game), Some(found.cloned()));
            assert!(DISK.list(&cache.folder).unwrap().len() <= 10);
        }
    }
}
