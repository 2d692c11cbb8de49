//! Writes versions, and holds on to any that cannot be written until they can.
//!
//! Versions are put here in chains. Each version in a chain is later play from the one before, and
//! so takes its place, but only once it is safely written. A chain belongs to one run, so nothing
//! that another instance or an earlier run wrote is ever replaced.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Error, Result};

use crate::basic::Program;
use crate::emulator::{GameFile, State};
use crate::formats::{Screen, digest, has_extension};
use crate::session::{Event, Reports};
use crate::store::budget::Budget;
use crate::store::catalogue::time_played;
use crate::store::transfer::report_saved_programs;
use crate::store::version::{Version, VersionKind};
use crate::store::versions::NewVersion;
use crate::store::{Store, files};

/// A version that is waiting to be written to the store, with the facts that are needed to write
/// it.
pub struct PendingVersion {
    pub version: NewVersion,
    /// The game that was being played.
    pub game: Option<Arc<GameFile>>,
    /// The file of the disk that the version is a copy of, if that is known.
    pub image: Option<Arc<GameFile>>,
    /// The file name, with no extension, for an extra copy in the user's own folder, or `None` if
    /// no copy is to be written.
    pub copy_name: Option<String>,
    /// The BASIC programs that the version holds.
    pub programs: Vec<Program>,
}

/// Identifies a chain of versions. The default handle stands for a chain that has not been started
/// yet.
#[derive(Default)]
pub struct ChainHandle(Option<usize>);

#[derive(Default)]
struct Chain {
    waiting: Option<PendingVersion>,
    /// This chain's versions that are already in the store, and that its next version will replace.
    written: Vec<Version>,
    /// The path of this chain's copy in the user's folder, if it has one, and the digest of what
    /// was last written there.
    copy: Option<(PathBuf, u64)>,
    /// Whether the last attempt to write this chain failed. The user is told only of the first of
    /// consecutive failures.
    is_failing: bool,
}

pub struct Outbox {
    store: Store,
    budget: Budget,
    folder: PathBuf,
    wall_clock: fn() -> SystemTime,
    chains: Vec<Chain>,
    /// The chains to write at the next call of `write`, in order.
    due: Vec<usize>,
    /// The errors from versions that could not be encoded, which have yet to be reported.
    errors: Vec<Error>,
}

impl Outbox {
    pub fn new(store: Store, budget: u64, folder: PathBuf, wall_clock: fn() -> SystemTime) -> Self {
        let budget = Budget::new(budget);
        Self {
            store,
            budget,
            folder,
            wall_clock,
            chains: Vec::new(),
            due: Vec::new(),
            errors: Vec::new(),
        }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Makes a pending version from a file's bytes, for the game that is running in `state`.
    pub fn pending_version(
        &self,
        state: &State,
        kind: VersionKind,
        extension: &'static str,
        bytes: Vec<u8>,
    ) -> PendingVersion {
        let has_own_screen = !matches!(kind, VersionKind::Disk(_) | VersionKind::Tape(_));
        let version = NewVersion {
            game: state.play().running_id(),
            kind,
            date: (self.wall_clock)(),
            played: time_played(state.play()),
            extension,
            bytes,
            screen: (!has_own_screen).then(|| Screen::of_snapshot(&state.machine().snapshot())),
        };
        let game = state.play().game().cloned();
        PendingVersion { version, game, image: None, copy_name: None, programs: Vec::new() }
    }

    /// Queues a version on a chain or, if the version could not be made, keeps the error to report
    /// later.
    pub fn put(&mut self, handle: &mut ChainHandle, pending: Result<PendingVersion>) {
        let pending = match pending {
            Ok(pending) => pending,
            Err(error) => return self.errors.push(error),
        };
        let index = *handle.0.get_or_insert(self.chains.len());
        if index == self.chains.len() {
            self.chains.push(Chain::default());
        }
        self.chains[index].waiting = Some(pending);
        self.due.push(index);
    }

    /// Makes the next `write` retry the versions that could not be written.
    pub fn retry_failures(&mut self) {
        let failed = self.chains.iter().enumerate().filter(|(_, chain)| chain.waiting.is_some());
        self.due.splice(..0, failed.map(|(index, _)| index));
    }

    /// Writes each version that is due. A failure is a warning, and does not stop the others.
    pub fn write(&mut self, reports: &mut Reports) {
        for index in std::mem::take(&mut self.due) {
            let outcome = self.write_chain(index, reports);
            let was_failing =
                std::mem::replace(&mut self.chains[index].is_failing, outcome.is_err());
            if !was_failing {
                reports.tolerate(outcome);
            }
        }
        self.errors.drain(..).for_each(|error| reports.warn(error));
    }

    /// Tries once more to write every waiting version, and logs the path of each stored disk.
    /// Returns an error if any version is still unwritten.
    pub fn finish(&mut self, reports: &mut Reports) -> Result<()> {
        self.due.clear();
        let mut outcome = self.errors.pop().map_or(Ok(()), Err);
        for index in 0..self.chains.len() {
            let written = self.write_chain(index, reports);
            outcome = outcome.and(written);
        }
        let newest = self.chains.iter().filter_map(|chain| chain.written.last());
        for disk in newest.filter(|version| version.kind.is_copy_of_image()) {
            reports.note(format_args!("the disk is kept as {}", disk.path.display()));
        }
        outcome
    }

    /// Writes a version that belongs to no chain, and so will never be replaced. Returns `None` if
    /// the store had it already.
    pub fn write_now(
        &mut self,
        pending: &PendingVersion,
        reports: &mut Reports,
    ) -> Result<Option<Version>> {
        let version = self.store.add(&pending.version)?;
        // Failing to write the game's record is only a warning, because the version can be loaded
        // without it.
        let disk = pending.version.kind.is_copy_of_image().then_some(pending.version.game);
        reports.tolerate(self.store.register(pending.game.as_deref(), disk));
        if let Some(image) = &pending.image {
            reports.tolerate(self.store.register(Some(image), None));
        }
        self.budget.note_written(pending.version.bytes.len(), &self.store);
        Ok(version)
    }

    fn write_chain(&mut self, index: usize, reports: &mut Reports) -> Result<()> {
        let Some(mut pending) = self.chains[index].waiting.take() else { return Ok(()) };
        let written = self.write_now(&pending, reports);
        self.write_copy(index, &mut pending, written.is_ok(), reports);
        let chain = &mut self.chains[index];
        match written {
            Ok(Some(version)) => {
                if pending.version.kind.is_copy_of_image() {
                    report_saved_programs(pending.programs, &version.path, reports);
                }
                // A version that was taken while the drive was busy does not replace the last
                // complete version.
                let is_replaced =
                    |old: &mut Version| !version.kind.is_unfinished() || old.kind.is_unfinished();
                for old in chain.written.extract_if(.., is_replaced) {
                    // Ignore a failure to remove the old version, which only wastes space.
                    let _ = self.store.remove(&old);
                }
                chain.written.push(version);
                Ok(())
            }
            Ok(None) => Ok(()),
            Err(error) => {
                let what = match pending.version.kind {
                    VersionKind::Disk(_) => "what was saved to the disk",
                    VersionKind::Tape(_) => "what was saved to tape",
                    _ => "the resume point",
                };
                chain.waiting = Some(pending);
                Err(error.context(format!("{what} cannot be kept")))
            }
        }
    }

    /// Puts a copy of a pending version in the user's folder, if it is to have one, and tells the
    /// user.
    fn write_copy(
        &mut self,
        index: usize,
        pending: &mut PendingVersion,
        is_kept: bool,
        reports: &mut Reports,
    ) {
        let Some(name) = pending.copy_name.clone() else { return };
        let is_tape = matches!(pending.version.kind, VersionKind::Tape(_));
        let old = self.chains[index].copy.clone().or_else(|| self.copy_of_parent(pending, &name));
        match self.replace_copy(old.clone(), &name, &pending.version) {
            Ok(path) => {
                if old.is_none_or(|(old, _)| old != path) {
                    let path = self.store.files.absolute(&path);
                    reports.note(format_args!("saved as {}", path.display()));
                }
                if is_tape {
                    reports.emit(Event::TapeSaved(Some(path.clone())));
                }
                report_saved_programs(pending.programs.clone(), &path, reports);
                self.chains[index].copy = Some((path, digest(&pending.version.bytes)));
                pending.copy_name = None;
            }
            Err(_) if self.chains[index].is_failing => {}
            Err(error) => {
                reports.warn(error.context("SAVE could not write its file"));
                if is_tape && is_kept {
                    reports.emit(Event::TapeSaved(None));
                }
            }
        }
    }

    /// For a disk that was put in blank, finds the file in the user's folder that holds the version
    /// it started from, as an earlier run wrote it. Returns that file's path and digest.
    fn copy_of_parent(&self, pending: &PendingVersion, name: &str) -> Option<(PathBuf, u64)> {
        let VersionKind::Disk(disk) = pending.version.kind else { return None };
        let parent = disk.parent?;
        let is_copy = |path: &PathBuf| {
            let own_name = files::name(path);
            own_name.starts_with(name)
                && has_extension(&own_name, pending.version.extension)
                && self.holds(path, parent)
        };
        let paths = self.store.files.list(&self.folder).ok()?;
        Some((paths.into_iter().find(is_copy)?, parent))
    }

    /// Writes a version's copy in the user's folder, and returns its path. Replaces the `old` copy
    /// if that file still has its recorded digest, and otherwise creates a new file called `name`.
    fn replace_copy(
        &self,
        old: Option<(PathBuf, u64)>,
        name: &str,
        NewVersion { extension, bytes, .. }: &NewVersion,
    ) -> Result<PathBuf> {
        let storage = self.store.files;
        let old = old.filter(|(path, digest)| self.holds(path, *digest)).map(|(path, _)| path);
        match old {
            Some(old) if has_extension(&files::name(&old), extension) => {
                storage.write(&old, bytes).map(|()| old)
            }
            _ => {
                // Write a new file. Any unchanged old copy here has another extension, because the
                // tape or the disk has gained something that its old format cannot hold, so remove
                // that copy.
                let path = storage.write_new(&self.folder, name, extension, bytes)?;
                old.iter().try_for_each(|old| storage.remove(old))?;
                Ok(path)
            }
        }
    }

    fn holds(&self, path: &Path, wanted: u64) -> bool {
        let storage = self.store.files;
        storage.is_file(path) && storage.read(path).is_ok_and(|bytes| digest(&bytes) == wanted)
    }
}
