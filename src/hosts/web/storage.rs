//! An in-memory file system. The app needs synchronous file access and a browser's database is
//! asynchronous, so the database holds only a copy of these files. A folder exists only while it
//! has a file in it.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::Result;

use super::ROOT;
use super::opening::OPENED;
use super::recordings::Recording;
use crate::session::{Addition, GrowingFile};
use crate::store::files::{Fill, Metadata, ReadAndSeek, Storage, failure};

/// The folder against which relative paths are resolved. It is not the root, where `SAVE "tetris"`
/// would hide the built-in tape.
const WORKING_FOLDER: &str = "/.scripts";
/// The largest file that a page holds. Only a WAV or a recording can come near it.
pub const LARGEST_FILE: usize = 256 << 20;

#[derive(Clone)]
pub struct Contents {
    pub bytes: Arc<[u8]>,
    pub modified: SystemTime,
}

#[derive(Default)]
struct Tree {
    files: BTreeMap<PathBuf, Contents>,
    /// The files that have been written or removed, and whose changes have not been copied to the
    /// database yet.
    changed: BTreeSet<PathBuf>,
}

/// An in-memory file system. Its clones share the same files.
#[derive(Clone)]
pub struct Memory {
    tree: Arc<Mutex<Tree>>,
    wall_clock: fn() -> SystemTime,
}

impl Memory {
    pub fn new(wall_clock: fn() -> SystemTime) -> Self {
        Self { tree: Arc::default(), wall_clock }
    }

    pub fn get(&self, path: &Path) -> Option<Contents> {
        self.tree().files.get(&self.absolute(path)).cloned()
    }

    /// Stores a file in memory, or removes it if `contents` is `None`. The change is not copied to
    /// the database.
    pub fn restore(&self, path: &Path, contents: Option<Contents>) {
        match contents {
            Some(contents) => self.tree().files.insert(self.absolute(path), contents),
            None => self.tree().files.remove(&self.absolute(path)),
        };
    }

    pub fn clear(&self) {
        *self.tree() = Tree::default();
    }

    pub fn dated_now(&self, bytes: impl Into<Arc<[u8]>>) -> Contents {
        Contents { bytes: bytes.into(), modified: (self.wall_clock)() }
    }

    pub fn mark_changed(&self, path: &Path) {
        self.tree().changed.insert(self.absolute(path));
    }

    pub fn take_changed(&self) -> Option<PathBuf> {
        self.tree().changed.pop_first()
    }

    /// The files that are in a folder and its subfolders, the newest first.
    pub fn newest_under(&self, folder: &Path) -> Vec<(PathBuf, Contents)> {
        let tree = self.tree();
        let inside = tree.files.iter().filter(|(path, _)| path.starts_with(folder));
        let mut files = Vec::from_iter(inside.map(|(path, file)| (path.clone(), file.clone())));
        files.sort_by_key(|(_, file)| std::cmp::Reverse(file.modified));
        files
    }

    pub fn put(&self, path: &Path, bytes: impl Into<Arc<[u8]>>) {
        self.restore(path, Some(self.dated_now(bytes)));
        self.mark_changed(path);
    }

    pub fn delete(&self, path: &Path) {
        self.restore(path, None);
        self.mark_changed(path);
    }

    fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Storage for Memory {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let path = self.absolute(path);
        let tree = self.tree();
        match tree.files.range(path.clone()..).next() {
            Some((first, file)) if *first == path => Some(Metadata {
                is_file: true,
                length: file.bytes.len() as u64,
                modified: Some(file.modified),
                ..Metadata::default()
            }),
            first => (path == Path::new(ROOT) || first.is_some_and(|it| it.0.starts_with(&path)))
                .then_some(Metadata { is_folder: true, ..Metadata::default() }),
        }
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        let mut whole = PathBuf::from(if path.has_root() { ROOT } else { WORKING_FOLDER });
        for part in path.components() {
            match part {
                Component::Normal(name) => whole.push(name),
                Component::ParentDir => _ = whole.pop(),
                _ => {}
            }
        }
        whole
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        self.metadata(path).map(|_| self.absolute(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = self.absolute(folder);
        let tree = self.tree();
        let entry =
            |path: &PathBuf| Some(folder.join(path.strip_prefix(&folder).ok()?.iter().next()?));
        Ok(BTreeSet::from_iter(tree.files.keys().filter_map(entry)).into_iter().collect())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadAndSeek>> {
        Ok(Box::new(Cursor::new(self.get(path).ok_or(io::ErrorKind::NotFound)?.bytes)))
    }

    fn write_with(&self, path: &Path, fill: Fill) -> Result<()> {
        if self.is_folder(path) {
            return Err(failure(path, &io::ErrorKind::IsADirectory.into()));
        }
        let mut file = Cursor::new(Vec::new());
        fill(&mut file)
            .map_err(|error| error.context(crate::text::diagnostics::InFile::new(path)))?;
        self.put(path, file.into_inner());
        Ok(())
    }

    fn write_new(
        &self,
        folder: &Path,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<PathBuf> {
        let numbered = (2..).map(|number: u32| format!("{stem}-{number}.{extension}"));
        let names = [format!("{stem}.{extension}")].into_iter().chain(numbered);
        let mut paths = names.map(|name| folder.join(name));
        let path = paths.find(|path| self.metadata(path).is_none()).unwrap_or_default();
        self.write(&path, bytes).map(|()| path)
    }

    fn start_growing(&self, path: &Path, first: Addition) -> Result<Box<dyn GrowingFile>> {
        let mut file = Recording::start(self.clone(), self.absolute(path));
        file.add(first)?;
        Ok(Box::new(file))
    }

    fn claim(&self, path: &Path) -> Result<bool> {
        let is_free = self.metadata(path).is_none();
        if is_free {
            self.restore(path, Some(self.dated_now([])));
        }
        Ok(is_free)
    }

    fn make_folder(&self, _: &Path) -> Result<()> {
        Ok(())
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.delete(path);
        Ok(())
    }

    /// Whether a path always refers to the same game. This is false for files that the user opens,
    /// because the browser gives only their names, and two different games may have the same name.
    fn keeps_its_path(&self, path: &Path) -> bool {
        !path.starts_with(OPENED)
    }

    /// Locks nothing, because tabs cannot wait for each other. They tell each other of every change
    /// instead.
    fn lock(&self, _: &Path) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }
}
