//! The list of files that were opened lately, in `recent.txt`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{LOCK, Store};

const FILE_NAME: &str = "recent.txt";
const MAX_RECENT: usize = 8;

impl Store {
    /// The files that were opened lately and are still there, the newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let list = self.files.read(&self.folder.join(FILE_NAME)).unwrap_or_default();
        let paths = list.split(|&byte| byte == b'\n').map(path_from_line);
        paths.filter(|path| self.has_file(path)).take(MAX_RECENT).collect()
    }

    pub fn add_recent(&self, path: &Path) -> Result<()> {
        let path = self.files.absolute(path);
        if !self.has_file(&path) || self.recent().first() == Some(&path) {
            return Ok(());
        }
        self.files.make_folder(&self.folder)?;
        let _lock = self.files.lock(&self.folder.join(LOCK))?;
        let others = self.recent().into_iter().filter(|other| *other != path);
        let list: Vec<u8> = [path.clone()].into_iter().chain(others).flat_map(line_for).collect();
        self.files.write(&self.folder.join(FILE_NAME), &list)
    }

    fn has_file(&self, path: &Path) -> bool {
        self.files.is_file(self.files.container(path))
    }
}

/// Encodes a path as a line of `recent.txt`. A newline in the path becomes a zero byte, which no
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
