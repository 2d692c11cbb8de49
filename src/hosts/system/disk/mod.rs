//! Storage on the real file system.

mod atomic;
mod destination;
mod growing;

use std::any::Any;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use atomic::write_failure;

use crate::session::{Addition, GrowingFile};
use crate::store::files::{Files, Fill, Metadata, ReadAndSeek, Storage, failure};

pub const DISK: Files = &Disk;

struct Disk;

impl Storage for Disk {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let is_link = path.symlink_metadata().ok()?.is_symlink();
        let Ok(target) = path.metadata() else {
            return Some(Metadata { is_link, ..Metadata::default() });
        };
        Some(Metadata {
            is_file: target.is_file(),
            is_folder: target.is_dir(),
            is_link,
            is_read_only: target.permissions().readonly(),
            length: target.len(),
            modified: target.modified().ok(),
        })
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        // On Windows the standard library's form has a prefix that no other path has, and so never compares equal.
        dunce::canonicalize(path).ok()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadAndSeek>> {
        Ok(Box::new(File::open(path)?))
    }

    fn write_with(&self, path: &Path, fill: Fill) -> Result<()> {
        atomic::write(path, fill).map_err(|error| write_failure(path, error))
    }

    fn write_new(
        &self,
        folder: &Path,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<PathBuf> {
        let first = folder.join(format!("{stem}.{extension}"));
        let numbered = |number| folder.join(format!("{stem}-{number}.{extension}"));
        atomic::write_new(&first, numbered, bytes).map_err(|error| write_failure(&first, error))
    }

    fn start_growing(&self, path: &Path, first: Addition) -> Result<Box<dyn GrowingFile>> {
        let file = growing::OnDisk::create(path, first);
        Ok(Box::new(file.map_err(|error| write_failure(path, error))?))
    }

    fn claim(&self, path: &Path) -> Result<bool> {
        match File::create_new(path) {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(error) => Err(write_failure(path, error)),
        }
    }

    fn make_folder(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path).map_err(|error| failure(path, &error))
    }

    fn remove(&self, path: &Path) -> Result<()> {
        fs::remove_file(path).map_err(|error| failure(path, &error))
    }

    fn lock(&self, path: &Path) -> Result<Box<dyn Any>> {
        let file = File::options().append(true).read(true).create(true).open(path);
        let locked = file.and_then(|file| file.lock().map(|()| file));
        Ok(Box::new(locked.map_err(|error| failure(path, &error))?))
    }
}
