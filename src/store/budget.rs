//! Keeps the store within its budget, by thinning out automatic versions, the oldest first.
//!
//! Nothing that the player saved is ever thinned, so the store can stay over its budget.

use std::path::Path;

use super::Store;
use super::catalogue::real_play_first;
use super::version::{Version, VersionKind};

/// The size in bytes above which the desktop's store has its oldest automatic versions removed.
pub const DESKTOP_BUDGET: u64 = 512 << 20;
/// The store is measured each time that `1 / PARTS` of the budget has been written, and not after
/// every write, because measuring takes time.
const PARTS: u64 = 32;

pub struct Budget {
    bytes: u64,
    /// How many more bytes can be written before the store's size is measured again.
    unmeasured_room: u64,
}

impl Budget {
    pub fn new(bytes: u64) -> Self {
        Self { bytes, unmeasured_room: 0 }
    }

    /// Counts a newly written version of `length` bytes, and thins the store if it has grown too
    /// large.
    pub fn note_written(&mut self, length: usize, store: &Store) {
        self.unmeasured_room = self.unmeasured_room.saturating_sub(length as u64);
        if self.unmeasured_room == 0 {
            let size = self.thin(store);
            self.unmeasured_room = self.bytes.saturating_sub(size).min(self.bytes / PARTS);
            if size > self.bytes {
                self.unmeasured_room = self.bytes / PARTS;
            }
        }
    }

    /// Removes old automatic versions if the store is over its budget, and returns the store's size
    /// afterwards.
    fn thin(&self, store: &Store) -> u64 {
        let length = |path: &Path| store.files.metadata(path).map_or(0, |it| it.length);
        let size_of = |version: &Version| length(&version.path) + length(&version.screen_path());
        let games: Vec<_> = store.game_ids().map(|id| store.versions_in_folder(id)).collect();
        let mut size: u64 = games.iter().flatten().map(size_of).sum();
        if size <= self.bytes {
            return size;
        }
        let mut removable: Vec<&Version> =
            games.iter().flat_map(|it| removable_versions(it)).collect();
        removable.sort_by_key(|version| version.date);
        for version in removable {
            if size <= self.bytes - self.bytes / PARTS {
                break;
            }
            let freed = size_of(version);
            if store.remove(version).is_ok() {
                size = size.saturating_sub(freed);
            }
        }
        size
    }
}

/// The versions of one game that may be removed to make room. `versions` must be sorted newest
/// first.
fn removable_versions(versions: &[Version]) -> Vec<&Version> {
    let points: Vec<&Version> = versions.iter().filter(|it| it.kind.is_resume_point()).collect();
    let protected = [
        versions.first(),
        versions.iter().rev().max_by_key(|version| version.played),
        points.first().copied(),
        points.iter().copied().rev().max_by_key(|point| point.played),
        real_play_first(points.clone()).first().copied(),
    ];
    let mut continued = Vec::new();
    let mut removable = Vec::new();
    for version in versions {
        let is_removable = match &version.kind {
            VersionKind::Left | VersionKind::BeforeLoad | VersionKind::AfterReset => true,
            VersionKind::Slot(_) | VersionKind::Undone | VersionKind::Tape(_) => false,
            // A version of a disk may be the only copy of what was saved to it, so it is removable
            // only if a newer, complete version was made from it.
            VersionKind::Disk(disk) => {
                let is_continued = version.digest.is_some_and(|own| continued.contains(&own));
                if !disk.is_unfinished {
                    continued.extend(disk.parent);
                }
                is_continued
            }
        };
        if is_removable && !protected.contains(&Some(version)) {
            removable.push(version);
        }
    }
    removable
}
