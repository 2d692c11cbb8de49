//! The real disk, with writes that can be made to fail.

use std::any::Any;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Result, ensure};

use crate::hosts::system::DISK;
use crate::session::{Addition, GrowingFile};
use crate::store::files::{Fill, Metadata, ReadAndSeek, Storage};

#[derive(Default)]
pub struct FailingDisk {
    /// A bit for each change to come, lowest first, which is set if that change is to fail. The top
    /// bit stands for all the rest.
    failures: AtomicU32,
}

impl FailingDisk {
    pub fn fail(&self, failures: u32) {
        self.failures.store(failures, Ordering::Relaxed);
    }

    fn change(&self) -> Result<()> {
        let failures = self.failures.load(Ordering::Relaxed);
        self.fail((failures.cast_signed() >> 1).cast_unsigned());
        ensure!(failures & 1 == 0, "the disk is full");
        Ok(())
    }
}

impl Storage for FailingDisk {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        DISK.metadata(path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        DISK.absolute(path)
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        DISK.canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        DISK.list(folder)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadAndSeek>> {
        DISK.open(path)
    }

    fn write_with(&self, path: &Path, fill: Fill) -> Result<()> {
        self.change().and_then(|()| DISK.write_with(path, fill))
    }

    fn write_new(
        &self,
        folder: &Path,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<PathBuf> {
        self.change().and_then(|()| DISK.write_new(folder, stem, extension, bytes))
    }

    fn start_growing(&self, path: &Path, first: Addition) -> Result<Box<dyn GrowingFile>> {
        self.change().and_then(|()| DISK.start_growing(path, first))
    }

    fn claim(&self, path: &Path) -> Result<bool> {
        self.change().and_then(|()| DISK.claim(path))
    }

    fn make_folder(&self, path: &Path) -> Result<()> {
        DISK.make_folder(path)
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.change().and_then(|()| DISK.remove(path))
    }

    fn lock(&self, path: &Path) -> Result<Box<dyn Any>> {
        DISK.lock(path)
    }
}
