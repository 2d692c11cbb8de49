//! A folder of files that can be made again, and that holds only so many.
//!
//! Any file can be deleted at any time, and a failure to read or write one is ignored.

use std::path::PathBuf;

use super::files::{self, Files};
use crate::formats::has_extension;

#[derive(Clone)]
pub struct CacheFolder {
    files: Files,
    folder: PathBuf,
    extension: &'static str,
    /// The most files that are kept. The oldest tenth are removed when there are more.
    limit: usize,
}

impl CacheFolder {
    pub fn new(files: Files, folder: PathBuf, extension: &'static str, limit: usize) -> Self {
        Self { files, folder, extension, limit }
    }

    pub fn get(&self, key: u64) -> Option<Vec<u8>> {
        self.files.read(&self.path_for(key)).ok()
    }

    pub fn put(&self, key: u64, bytes: &[u8]) {
        let made = self.files.make_folder(&self.folder);
        if made.and_then(|()| self.files.write(&self.path_for(key), bytes)).is_ok() {
            self.remove_oldest();
        }
    }

    fn remove_oldest(&self) {
        let mut paths = self.files.list(&self.folder).unwrap_or_default();
        paths.retain(|path| has_extension(&files::name(path), self.extension));
        if paths.len() > self.limit {
            paths.sort_by_cached_key(|path| self.files.metadata(path).map(|it| it.modified));
            for oldest in &paths[..paths.len() - self.limit * 9 / 10] {
                _ = self.files.remove(oldest);
            }
        }
    }

    fn path_for(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.{}", self.extension))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::system::DISK;

    #[test]
    fn it_gives_files_back_and_stays_within_its_limit() {
        let home = tempfile::tempdir().unwrap();
        let cache = CacheFolder::new(DISK, home.path().join("cache"), "bin", 10);
        for key in 0..10 {
            cache.put(key, &[key as u8]);
            assert_eq!(cache.get(key), Some(vec![key as u8]));
        }
        for key in 10..30 {
            cache.put(key, &[]);
            assert!((9..=10).contains(&DISK.list(&cache.folder).unwrap().len()));
        }
    }
}
