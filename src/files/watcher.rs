//! Notices that a file has changed, by looking at it now and then.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(100);

type Stamp = Option<(SystemTime, u64)>;

pub struct Watcher {
    path: PathBuf,
    looked_at: Instant,
    seen: Stamp,
    reported: Stamp,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = super::container(path).metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watcher {
    pub fn new(path: &Path) -> Self {
        let seen = stamp(path);
        Self { path: path.to_owned(), looked_at: Instant::now(), seen, reported: seen }
    }

    pub fn has_file(&self) -> bool {
        self.seen.is_some()
    }

    /// Waits for two looks to agree, since an editor may empty or remove a file as it saves it.
    pub fn has_changed(&mut self) -> bool {
        if self.looked_at.elapsed() < INTERVAL {
            return false;
        }
        let (before, now) = (self.seen, stamp(&self.path));
        (self.seen, self.looked_at) = (now, Instant::now());
        now.is_some() && now == before && std::mem::replace(&mut self.reported, now) != now
    }
}
