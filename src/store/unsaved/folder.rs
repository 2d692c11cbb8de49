//! A folder that holds copies of the user's programs, as listings. Several instances share it, and
//! the user may change it too, so a copy is touched only while it holds what we last saw in it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::store::files::{Files, Metadata};

const EXTENSION: &str = "bas";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramCopy {
    pub path: PathBuf,
    pub listing: String,
}

impl ProgramCopy {
    pub fn read(files: Files, path: &Path) -> Result<Self> {
        let listing = String::from_utf8_lossy(&files.read(path)?).into_owned();
        Ok(Self { path: path.to_owned(), listing })
    }
}

pub struct CopyFolder {
    files: Files,
    folder: PathBuf,
    lock: PathBuf,
    /// The most copies to keep. Beyond this number, the oldest are removed.
    limit: usize,
}

impl CopyFolder {
    pub fn new(files: Files, folder: PathBuf, lock: PathBuf, limit: usize) -> Self {
        Self { files, folder, lock, limit }
    }

    /// The copies' files, the newest first.
    pub fn list(&self) -> Vec<PathBuf> {
        let dated = |path: PathBuf| {
            let is_listing = path.extension() == Some(EXTENSION.as_ref());
            let file = self.files.metadata(&path).filter(|it| is_listing && is_plain_file(it))?;
            Some((file.modified, path))
        };
        let paths = self.files.list(&self.folder).unwrap_or_default();
        let mut copies: Vec<_> = paths.into_iter().filter_map(dated).collect();
        copies.sort();
        copies.into_iter().rev().map(|(_, path)| path).collect()
    }

    /// Whether the copy's file still holds exactly its listing, and the user has not made it
    /// read-only.
    pub fn is_intact(&self, ProgramCopy { path, listing }: &ProgramCopy) -> bool {
        let may_be = |it: Metadata| {
            is_plain_file(&it) && it.length == listing.len() as u64 && !it.is_read_only
        };
        self.files.metadata(path).is_some_and(may_be)
            && self.files.read(path).is_ok_and(|bytes| bytes == listing.as_bytes())
    }

    /// Writes `listing` over the copy `old`, if that file is unchanged. Otherwise writes a new file
    /// named after `stem`, and removes the oldest copies beyond the limit.
    pub fn put(
        &self,
        listing: String,
        old: Option<&ProgramCopy>,
        stem: &str,
    ) -> Result<ProgramCopy> {
        self.files.make_folder(&self.folder)?;
        let _lock = self.files.lock(&self.lock)?;
        if let Some(old) = old.filter(|old| self.is_intact(old)) {
            self.files.write(&old.path, listing.as_bytes())?;
            return Ok(ProgramCopy { path: old.path.clone(), listing });
        }
        let path = self.files.write_new(&self.folder, stem, EXTENSION, listing.as_bytes())?;
        // Exclude the new copy from removal, since it may not look newest if the system clock has
        // been put back.
        let others = self.list().into_iter().filter(|other| *other != path);
        for oldest in others.skip(self.limit.saturating_sub(1)) {
            // An old copy that cannot be removed does no harm, and the new copy is safe.
            let _ = self.files.remove(&oldest);
        }
        Ok(ProgramCopy { path, listing })
    }

    pub fn remove(&self, copy: &ProgramCopy) -> Result<()> {
        let _lock = self.files.lock(&self.lock)?;
        if self.is_intact(copy) { self.files.remove(&copy.path) } else { Ok(()) }
    }

    /// Removes every copy of a listing, whichever run wrote it.
    pub fn remove_all_of(&self, listing: &str) -> Result<()> {
        let copies =
            self.list().into_iter().map(|path| ProgramCopy { path, listing: listing.into() });
        copies.filter(|copy| self.is_intact(copy)).try_for_each(|copy| self.remove(&copy))
    }

    /// Whether `file` is directly in this folder, after following any links.
    pub fn contains(&self, file: &Path) -> bool {
        let paths = self.files.canonical(file).zip(self.files.canonical(&self.folder));
        paths.is_some_and(|(file, folder)| file.parent() == Some(&folder))
    }
}

fn is_plain_file(metadata: &Metadata) -> bool {
    metadata.is_file && !metadata.is_link
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::{Duration, SystemTime};

    use super::*;

    fn copies(home: &Path, limit: usize) -> CopyFolder {
        CopyFolder::new(crate::hosts::system::DISK, home.join("copies"), home.join("lock"), limit)
    }

    #[test]
    fn the_oldest_copies_make_way_and_other_files_stay() {
        let home = tempfile::tempdir().unwrap();
        let copies = copies(home.path(), 3);
        for second in 1..=5 {
            let copy = copies.put(format!("{second} STOP\n"), None, "a").unwrap();
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(second);
            fs::File::options().write(true).open(copy.path).unwrap().set_modified(time).unwrap();
            fs::write(copies.folder.join("notes.txt"), "mine").unwrap();
        }
        let listings = copies.list().into_iter().map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(listings.collect::<String>(), "5 STOP\n4 STOP\n3 STOP\n");
        assert!(copies.folder.join("notes.txt").exists());
    }

    #[test]
    fn a_copy_that_someone_else_has_changed_is_neither_replaced_nor_removed() {
        let home = tempfile::tempdir().unwrap();
        let copies = copies(home.path(), 9);
        let ours = copies.put("10 CLS\n".into(), None, "a").unwrap();
        fs::write(&ours.path, "10 NEW\n").unwrap();
        let next = copies.put("10 RUN\n".into(), Some(&ours), "a").unwrap();
        copies.remove(&ours).unwrap();
        let listings = [ours.path, next.path].map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(listings, ["10 NEW\n", "10 RUN\n"]);
    }
}
