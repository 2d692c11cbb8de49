//! What a host has to provide for files: a disk, or anything that can stand in for one.

use std::any::Any;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Error, Result, anyhow};

use crate::formats::{SIZE_LIMIT, TooBig};
use crate::session::{Addition, GrowingFile};
use crate::text::diagnostics::InFile;
use crate::text::unicode;

pub trait ReadAndSeek: Read + Seek {}
impl<T: Read + Seek> ReadAndSeek for T {}

pub trait WriteAndSeek: Write + Seek {}
impl<T: Write + Seek> WriteAndSeek for T {}

/// A callback that writes a file's contents to the writer that it is given.
pub type Fill<'a> = &'a mut dyn FnMut(&mut dyn WriteAndSeek) -> Result<()>;

/// The metadata of a path. For a symbolic link, all the fields but `is_link` describe what the link
/// leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    pub is_file: bool,
    pub is_folder: bool,
    pub is_link: bool,
    pub is_read_only: bool,
    pub length: u64,
    pub modified: Option<SystemTime>,
}

/// A host's storage, which lasts as long as the program.
pub type Files = &'static dyn Storage;

/// The file operations that a host provides. The methods that return an `anyhow` error name the
/// file in it.
pub trait Storage: Sync {
    /// Returns the metadata of `path`, or `None` if nothing has that name.
    fn metadata(&self, path: &Path) -> Option<Metadata>;
    /// The absolute form of a path. The file need not exist.
    fn absolute(&self, path: &Path) -> PathBuf;
    /// The canonical path of a file, with every link followed, or `None` if the file does not
    /// exist.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;
    /// The paths of a folder's entries, in no order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadAndSeek>>;

    /// Writes a whole file. If that fails, what was at `path` stays as it was.
    fn write_with(&self, path: &Path, fill: Fill) -> Result<()>;
    /// Writes `stem.extension` in `folder` or, if that is taken, the first free one of
    /// `stem-2.extension` and so on. Returns the path that it took.
    fn write_new(
        &self,
        folder: &Path,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<PathBuf>;
    /// Creates a capture file that is written in additions. Any old file at `path` is replaced, but
    /// only once `first` has been written.
    fn start_growing(&self, path: &Path, first: Addition) -> Result<Box<dyn GrowingFile>>;
    /// Reserves a name by creating an empty file, so that no other instance of spectris can take
    /// it. Returns false if the name is already taken.
    fn claim(&self, path: &Path) -> Result<bool>;
    /// Makes a folder, and any missing parent folders, unless it exists already.
    fn make_folder(&self, path: &Path) -> Result<()>;
    fn remove(&self, path: &Path) -> Result<()>;
    /// Takes an exclusive lock, for which other instances wait until the result is dropped. The
    /// lock guards the reading, changing and writing back of a file that they share. `path` is a
    /// lock file, and is used for nothing else.
    fn lock(&self, path: &Path) -> Result<Box<dyn Any>>;

    /// Whether paths are stable in this storage, so that a different file found later at this path
    /// is a new version of the same game.
    fn keeps_its_path(&self, _path: &Path) -> bool {
        true
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_with(path, &mut |file| Ok(file.write_all(bytes)?))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.open(path).and_then(|it| it.take(SIZE_LIMIT + 1).read_to_end(&mut bytes));
        read.map_err(|error| failure(path, &error))?;
        if bytes.len() as u64 > SIZE_LIMIT {
            return Err(TooBig).context(InFile::new(path));
        }
        Ok(bytes)
    }

    /// Reads a file as text, tolerating bytes that are not valid Unicode. This is for files in
    /// which only the ASCII matters, whatever else their comments hold.
    fn read_loose_text(&self, path: &Path) -> Result<String> {
        Ok(unicode::decode(&self.read(path)?).text)
    }

    /// Whether the path leads to an ordinary file.
    fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.is_file)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.is_folder)
    }

    /// The real file that holds `path`: the zip for a path such as `game.zip/b.tzx`, and otherwise
    /// `path` itself.
    fn container<'a>(&self, path: &'a Path) -> &'a Path {
        path.ancestors().find(|ancestor| self.is_file(ancestor)).unwrap_or(path)
    }
}

/// Converts an I/O error into an error that names the file.
pub fn failure(path: &Path, error: &io::Error) -> Error {
    plain_cause(error).context(InFile::new(path))
}

/// Rewords an I/O error in plain words, without its error number.
pub fn plain_cause(error: &io::Error) -> Error {
    use io::ErrorKind::*;
    let words = match error.kind() {
        NotFound => "no such file or directory".to_owned(),
        StorageFull => "the disk is full".to_owned(),
        PermissionDenied | IsADirectory | NotADirectory | ReadOnlyFilesystem | FileTooLarge => {
            error.kind().to_string()
        }
        _ => error.to_string(),
    };
    anyhow!(io::Error::new(error.kind(), words))
}
