//! The lists of paths in the data folder: the recent files, the favourites and the library's folder.
//!
//! Each is a text file with a path on each line. A built-in tape is listed by its bare name.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::bundled;
use super::{LOCK, Store};

const RECENT: &str = "recent.txt";
const FAVOURITES: &str = "favourites.txt";
const LIBRARY: &str = "library.txt";
const MAX_RECENT: usize = 8;

impl Store {
    /// The files that were opened lately and are still there, the newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        self.read_list(RECENT)
            .into_iter()
            .filter(|path| self.has_file(path))
            .take(MAX_RECENT)
            .collect()
    }

    pub fn add_recent(&self, path: &Path) -> Result<()> {
        let path = self.as_listed(path);
        if !self.has_file(&path) || self.recent().first() == Some(&path) {
            return Ok(());
        }
        self.change_list(RECENT, |list| {
            *list = self.recent();
            list.retain(|other| *other != path);
            list.insert(0, path);
        })
    }

    /// The favourite files that are there now. One that is missing stays in the list, since its
    /// drive may only be unplugged.
    pub fn favourites(&self) -> Vec<PathBuf> {
        self.read_list(FAVOURITES).into_iter().filter(|path| self.has_file(path)).collect()
    }

    pub fn add_favourite(&self, path: &Path) -> Result<()> {
        self.change_list(FAVOURITES, |list| list.push(self.as_listed(path)))
    }

    pub fn remove_favourites(&self, paths: &[PathBuf]) -> Result<()> {
        self.change_list(FAVOURITES, |list| list.retain(|path| !paths.contains(path)))
    }

    /// The folder that holds the user's collection, if they have named one.
    pub fn library_folder(&self) -> Option<PathBuf> {
        self.read_list(LIBRARY).into_iter().next()
    }

    pub fn set_library_folder(&self, folder: &Path) -> Result<()> {
        self.change_list(LIBRARY, |list| *list = vec![self.files.absolute(folder)])
    }

    /// A file's path as the lists have it, which is absolute unless the file is a built-in tape.
    pub fn as_listed(&self, path: &Path) -> PathBuf {
        match bundled::named(path) {
            Some(tape) if self.files.metadata(path).is_none() => tape.name.into(),
            _ => self.files.absolute(path),
        }
    }

    fn has_file(&self, path: &Path) -> bool {
        bundled::named(path).is_some() || self.files.is_file(self.files.container(path))
    }

    fn read_list(&self, name: &str) -> Vec<PathBuf> {
        let list = self.files.read(&self.folder.join(name)).unwrap_or_default();
        let lines =
            list.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&list).split(|&byte| byte == b'\n');
        lines.map(path_from_line).filter(|path| !path.as_os_str().is_empty()).collect()
    }

    fn change_list(&self, name: &str, change: impl FnOnce(&mut Vec<PathBuf>)) -> Result<()> {
        self.files.make_folder(&self.folder)?;
        let _lock = self.files.lock(&self.folder.join(LOCK))?;
        let mut list = self.read_list(name);
        change(&mut list);
        self.files
            .write(&self.folder.join(name), &Vec::from_iter(list.into_iter().flat_map(line_for)))
    }
}

/// Encodes a path as a line of a list. A newline in the path becomes a zero byte, which no
/// path can contain.
fn line_for(path: PathBuf) -> impl Iterator<Item = u8> {
    let bytes = path.into_os_string().into_encoded_bytes().into_iter();
    bytes.map(|byte| if byte == b'\n' { 0 } else { byte }).chain([b'\n'])
}

fn path_from_line(line: &[u8]) -> PathBuf {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let bytes: Vec<u8> = line.iter().map(|&byte| if byte == 0 { b'\n' } else { byte }).collect();
    // On Unix a name is any bytes, and need not be UTF-8.
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(&bytes).into_owned().into()
}
