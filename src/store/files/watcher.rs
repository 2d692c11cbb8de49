//! Notices that a file has changed, by looking at it now and then.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::storage::{Files, Metadata};

const INTERVAL: Duration = Duration::from_millis(100);

pub struct Watcher {
    files: Files,
    path: PathBuf,
    looked_at: Duration,
    /// The file's metadata at the last poll. `reported` is its metadata when a change was last
    /// reported.
    seen: Option<Metadata>,
    reported: Option<Metadata>,
}

impl Watcher {
    pub fn new(files: Files, path: &Path) -> Self {
        let seen = files.metadata(files.container(path));
        Self { files, path: path.to_owned(), looked_at: Duration::ZERO, seen, reported: seen }
    }

    /// Whether the file existed at the last poll.
    pub fn has_file(&self) -> bool {
        self.seen.is_some_and(|file| file.modified.is_some())
    }

    /// Whether the file has changed since this last returned true. It waits for two polls to agree,
    /// because an editor may empty or remove a file as it saves it.
    pub fn has_changed(&mut self, now: Duration) -> bool {
        if now.saturating_sub(self.looked_at) < INTERVAL {
            return false;
        }
        let before = self.seen;
        let file = self.files.metadata(self.files.container(&self.path));
        self.seen = file;
        self.looked_at = now;
        self.has_file() && file == before && std::mem::replace(&mut self.reported, file) != file
    }
}
