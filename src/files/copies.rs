//! A folder that holds copies of the user's programs, as listings. Several instances share it, and
//! the user may change it too, so a copy is touched only while it holds what we last saw in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use super::{lock, make_folder, read, remove, write, write_new};

const EXTENSION: &str = "bas";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramCopy {
    pub path: PathBuf,
    pub listing: String,
}

pub struct CopyFolder {
    folder: PathBuf,
    lock: PathBuf,
    /// When there are more copies than this, the oldest go.
    limit: usize,
}

impl ProgramCopy {
    pub fn read(path: &Path) -> Result<Self> {
        let listing = String::from_utf8_lossy(&read(path)?).into_owned();
        Ok(Self { path: path.to_owned(), listing })
    }

    pub fn is_intact(&self) -> bool {
        is_copy_of(&self.path, &self.listing)
    }
}

/// Whether the file has just this text, and the user has not protected it.
fn is_copy_of(path: &Path, listing: &str) -> bool {
    let may_be = |file: fs::Metadata| {
        file.is_file() && file.len() == listing.len() as u64 && !file.permissions().readonly()
    };
    path.symlink_metadata().is_ok_and(may_be)
        && read(path).is_ok_and(|bytes| bytes == listing.as_bytes())
}

impl CopyFolder {
    pub fn new(folder: PathBuf, lock: PathBuf, limit: usize) -> Self {
        Self { folder, lock, limit }
    }

    /// Each copy with the time at which it was written, the newest first.
    pub fn list(&self) -> Vec<(SystemTime, PathBuf)> {
        let dated = |entry: fs::DirEntry| {
            let path =
                Some(entry.path()).filter(|it| it.extension() == Some(EXTENSION.as_ref()))?;
            let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((file.modified().ok()?, path))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut copies: Vec<_> = entries.filter_map(dated).collect();
        copies.sort_by(|first, second| second.cmp(first));
        copies
    }

    /// Writes a listing in place of `old`, or else to a new file that is named after `stem`.
    pub fn put(
        &self,
        listing: String,
        old: Option<&ProgramCopy>,
        stem: &str,
    ) -> Result<ProgramCopy> {
        make_folder(&self.folder)?;
        let _lock = lock(&self.lock)?;
        if let Some(old) = old.filter(|old| old.is_intact()) {
            write(&old.path, listing.as_bytes())?;
            return Ok(ProgramCopy { path: old.path.clone(), listing });
        }
        let path = write_new(&self.folder, stem, EXTENSION, listing.as_bytes())?;
        // After the clock has been put back, the new one may not seem to be the newest.
        let others = self.list().into_iter().filter(|(_, other)| *other != path);
        for (_, oldest) in others.skip(self.limit.saturating_sub(1)) {
            // One that cannot be removed does no harm, and the new copy is safe.
            let _ = remove(&oldest);
        }
        Ok(ProgramCopy { path, listing })
    }

    pub fn remove(&self, copy: &ProgramCopy) -> Result<()> {
        let _lock = lock(&self.lock)?;
        if copy.is_intact() { remove(&copy.path) } else { Ok(()) }
    }

    /// Removes every copy of a listing, whichever run wrote it.
    pub fn remove_all_of(&self, listing: &str) -> Result<()> {
        let paths = self.list().into_iter().map(|(_, path)| path);
        paths
            .filter(|path| is_copy_of(path, listing))
            .try_for_each(|path| self.remove(&ProgramCopy { path, listing: listing.to_owned() }))
    }

    /// Whether a file is in this folder, by whatever way its path leads there.
    pub fn contains(&self, file: &Path) -> bool {
        let paths = file.canonicalize().ok().zip(self.folder.canonicalize().ok());
        paths.is_some_and(|(file, folder)| file.parent() == Some(&folder))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn copies(home: &Path, limit: usize) -> CopyFolder {
        CopyFolder::new(home.join("copies"), home.join("lock"), limit)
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
        let listings = copies.list().into_iter().map(|(_, path)| fs::read_to_string(path).unwrap());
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
