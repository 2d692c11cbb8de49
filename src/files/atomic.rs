//! A file appears whole or not at all: it is written under another name, and then renamed.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::NamedTempFile;

use super::failure;

/// Leaves nothing behind unless it is committed.
pub struct PendingFile {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        // A temporary file starts private; this one should be like any other, less the umask.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let folder = path.parent().unwrap_or(Path::new(""));
        let temporary = builder.tempfile_in(folder).map_err(|error| failure(path, &error))?;
        Ok(Self { temporary, path: path.to_owned() })
    }

    pub fn handle(&self) -> Result<File> {
        self.temporary.as_file().try_clone().map_err(|error| failure(&self.path, &error))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn commit(self) -> Result<()> {
        let Self { temporary, path } = self;
        let persist = || -> io::Result<()> {
            temporary.as_file().sync_all()?;
            temporary.persist(&path)?;
            Ok(())
        };
        persist().map_err(|error| failure(&path, &error))
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = PendingFile::create(path)?;
    file.handle()?.write_all(bytes).map_err(|error| failure(path, &error))?;
    file.commit()
}

/// Writes `stem.extension` or, if that is taken, the first free one of `stem-2.extension` and so
/// on. Returns which.
pub fn write_new(stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let mut path = PathBuf::from(format!("{stem}.{extension}"));
    let PendingFile { mut temporary, .. } = PendingFile::create(&path)?;
    let written = temporary.write_all(bytes).and_then(|()| temporary.as_file().sync_all());
    written.map_err(|error| failure(&path, &error))?;
    for number in 2.. {
        match temporary.persist_noclobber(&path) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                temporary = taken.file
            }
            Err(other) => return Err(failure(&path, &other.error)),
        }
        path = format!("{stem}-{number}.{extension}").into();
    }
    Ok(path)
}
