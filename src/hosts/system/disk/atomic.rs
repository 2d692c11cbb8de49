//! Atomic file writes. A file is written under a temporary name and then renamed, so it appears
//! whole or not at all.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use tempfile::NamedTempFile;

use super::destination::Destination;
use crate::store::files::{Fill, WriteAndSeek, plain_cause};
use crate::text::diagnostics::InFile;

/// The most bytes of output for a pipe that are buffered in memory. Larger output is buffered in an
/// anonymous temporary file.
const HELD_IN_MEMORY: usize = 64 << 20;

pub fn write(path: &Path, fill: Fill) -> Result<()> {
    match Destination::at(path)? {
        Destination::Stream(mut stream) => {
            // Buffer the output, because some formats seek back to fill in a length, and a pipe
            // cannot seek.
            let mut held = tempfile::spooled_tempfile(HELD_IN_MEMORY);
            fill_buffered(&mut held, fill)?;
            held.rewind()?;
            io::copy(&mut held, &mut stream)?;
        }
        Destination::File { path, old } => {
            let mut temporary = temporary_for(&path, old.as_ref())?;
            fill_buffered(temporary.as_file_mut(), fill)?;
            put_in_place(temporary, &path)?;
        }
    }
    Ok(())
}

fn fill_buffered(file: impl WriteAndSeek, fill: Fill) -> Result<()> {
    let mut buffered = BufWriter::new(file);
    fill(&mut buffered)?;
    Ok(buffered.flush()?)
}

/// Writes `bytes` to a new file at `first` or, if that exists, at the first free path among
/// `numbered(2)`, `numbered(3)` and so on. Returns the path that was used.
pub fn write_new(
    first: &Path,
    numbered: impl Fn(u64) -> PathBuf,
    bytes: &[u8],
) -> io::Result<PathBuf> {
    let mut temporary = temporary_for(first, None)?;
    temporary.as_file().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    let mut path = first.to_owned();
    let mut number = 1;
    while let Err(refused) = temporary.persist_noclobber(&path) {
        if refused.error.kind() != io::ErrorKind::AlreadyExists {
            return Err(refused.error);
        }
        temporary = refused.file;
        number += 1;
        path = numbered(number);
    }
    sync_folder_of(&path);
    Ok(path)
}

/// Converts a write error to one that names the user's file, `path`, and not the temporary file.
pub fn write_failure(path: &Path, error: impl Into<Error>) -> Error {
    let error = error.into();
    let system = error.chain().find_map(|cause| cause.downcast_ref()).map(plain_cause);
    system.unwrap_or(error).context(InFile { is_being_written: true, ..InFile::new(path) })
}

/// An empty file beside `path`, with the permissions and owner of the one that it is to replace. It
/// is removed when it is dropped. If the program is killed first, it is left behind under a visible
/// name.
pub(super) fn temporary_for(path: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    // Create the file ourselves, because by default `tempfile` makes it private and puts its
    // temporary name in every error.
    let temporary = tempfile::Builder::new()
        .prefix("spectris-")
        .suffix(".part")
        .make_in(folder_of(path), |name| File::create_new(name))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Set the group and the owner separately, ignoring failure. Only root may change a
            // file's owner, and other users may choose only a group that they belong to.
            let _ = fchown(temporary.as_file(), None, Some(old.gid()));
            let _ = fchown(temporary.as_file(), Some(old.uid()), None);
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok(temporary)
}

/// Gives a finished temporary file its real name.
pub(super) fn put_in_place(temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    sync_folder_of(path);
    Ok(())
}

/// Syncs the folder of `path`, so that a new name survives a power cut. Failure is ignored, since
/// not every system can sync a folder, and the file is there anyway.
fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
