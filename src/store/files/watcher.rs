//! Notices that a file has changed, by looking at it now and then. For a listing, it also follows the
//! files that the listing names.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::listing_parts::paths_of_parts;
use super::storage::{Files, Metadata};

const INTERVAL: Duration = Duration::from_millis(100);

pub struct Watcher {
    files: Files,
    /// The file itself, and then those that it names.
    paths: Vec<PathBuf>,
    looked_at: Duration,
    /// The files' metadata at the last poll. `reported` is their metadata when a change was last
    /// reported.
    seen: Vec<Option<Metadata>>,
    reported: Vec<Option<Metadata>>,
}

impl Watcher {
    pub fn new(files: Files, path: &Path) -> Self {
        let paths = [vec![path.to_owned()], paths_of_parts(files, path)].concat();
        let seen = look_at(files, &paths);
        Self { files, paths, looked_at: Duration::ZERO, reported: seen.clone(), seen }
    }

    /// Whether the file existed at the last poll.
    pub fn has_file(&self) -> bool {
        self.seen[0].is_some_and(|file| file.modified.is_some())
    }

    /// Whether a file has changed since this last returned true. It waits for two polls to agree,
    /// because an editor may empty or remove a file as it saves it.
    pub fn has_changed(&mut self, now: Duration) -> bool {
        if now.saturating_sub(self.looked_at) < INTERVAL {
            return false;
        }
        let before = std::mem::replace(&mut self.seen, look_at(self.files, &self.paths));
        self.looked_at = now;
        let has_changed = self.has_file() && self.seen == before && self.seen != self.reported;
        if has_changed {
            *self = Self { looked_at: now, ..Self::new(self.files, &self.paths[0]) };
        }
        has_changed
    }
}

fn look_at(files: Files, paths: &[PathBuf]) -> Vec<Option<Metadata>> {
    paths.iter().map(|path| files.metadata(files.container(path))).collect()
}
