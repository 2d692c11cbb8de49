//! A file appears whole or not at all: it is written under another name, and then renamed.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::NamedTempFile;

use super::destination::Destination;
use super::write_failure;

/// Bytes on their way to a pipe are held in memory up to this many, and then in a nameless file.
const HELD_IN_MEMORY: usize = 64 << 20;

pub trait WriteAndSeek: Write + Seek {}
impl<W: Write + Seek> WriteAndSeek for W {}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes)?))
}

/// Writes whatever `fill` does. If that fails, what is at `path` stays as it is.
pub fn write_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn WriteAndSeek) -> Result<T>,
) -> Result<T> {
    let write = || match Destination::at(path)? {
        Destination::Stream(mut stream) => {
            // Some formats go back to fill in a length, which a pipe does not allow.
            let mut held = tempfile::spooled_tempfile(HELD_IN_MEMORY);
            let filled = fill_buffered(&mut held, fill)?;
            held.rewind()?;
            io::copy(&mut held, &mut stream)?;
            Ok(filled)
        }
        Destination::File { path, old } => {
            let mut temporary = temporary_for(&path, old.as_ref())?;
            let filled = fill_buffered(temporary.as_file_mut(), fill)?;
            put_in_place(temporary, &path)?;
            Ok(filled)
        }
    };
    write().map_err(|error: anyhow::Error| write_failure(path, error))
}

fn fill_buffered<T>(
    file: impl Write + Seek,
    fill: impl FnOnce(&mut dyn WriteAndSeek) -> Result<T>,
) -> Result<T> {
    let mut buffered = BufWriter::new(file);
    let filled = fill(&mut buffered)?;
    buffered.flush()?;
    Ok(filled)
}

/// Writes `stem.extension` in `folder` or, if that is taken, the first free one of
/// `stem-2.extension` and so on. Returns which.
pub fn write_new(folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let first = folder.join(format!("{stem}.{extension}"));
    let write = || -> io::Result<PathBuf> {
        let mut temporary = temporary_for(&first, None)?;
        temporary.as_file().write_all(bytes)?;
        temporary.as_file().sync_all()?;
        let (mut path, mut number) = (first.clone(), 1u64);
        while let Err(refused) = temporary.persist_noclobber(&path) {
            if refused.error.kind() != io::ErrorKind::AlreadyExists {
                return Err(refused.error);
            }
            (temporary, number) = (refused.file, number + 1);
            path = folder.join(format!("{stem}-{number}.{extension}"));
        }
        sync_folder_of(&path);
        Ok(path)
    };
    write().map_err(|error| write_failure(&first, error))
}

/// Makes an empty file, so that no other process can take its name. Returns false if it is taken.
pub fn claim(path: &Path) -> Result<bool> {
    match File::create_new(path) {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(write_failure(path, error)),
    }
}

/// An empty file beside `path`, with the permissions and owner of the one that it is to replace.
/// It is removed when it is dropped. If the program is killed first, its name is there to see.
pub(super) fn temporary_for(path: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    // The crate's own way makes a private file, and puts its name in every error.
    let temporary = tempfile::Builder::new()
        .prefix("spectris-")
        .suffix(".part")
        .make_in(folder_of(path), |name| File::create_new(name))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only a member may give it to a group.
            let _ = fchown(temporary.as_file(), None, Some(old.gid()));
            let _ = fchown(temporary.as_file(), Some(old.uid()), None);
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok(temporary)
}

/// Returns the file, still open.
pub(super) fn put_in_place(temporary: NamedTempFile, path: &Path) -> io::Result<File> {
    temporary.as_file().sync_all()?;
    let file = temporary.persist(path)?;
    sync_folder_of(path);
    Ok(file)
}

/// Makes a new name last through a power cut. Not every system can, and the file is there anyway.
fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
