//! Keeps what programs write to disks, without ever changing the image that the user opened.
//!
//! A disk that has been written to is copied to the data folder, under a name that has the image's
//! checksum. The next time that the same image is opened, that copy goes in the drive instead. A
//! blank disk has no image, so it gets a new file beside the user's pictures and recordings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::game::stem;
use crate::emulator::Command;
use crate::formats::{Media, disks, has_extension};
use crate::hardware::disk::{Disk, Origin};
use crate::session::Session;
use crate::store::files::{self, Files};

/// A disk is written out as soon as its drive is idle, or this often if it never is.
const LONGEST_DELAY: Duration = Duration::from_secs(2);

pub struct KeptDisks {
    files: Files,
    /// Where the copies of images go, and where blank disks go.
    copies: PathBuf,
    new_disks: PathBuf,
    /// Each disk as this run last wrote it, with its file.
    written: Vec<(Disk, PathBuf)>,
    /// The copies as they were when this run read them.
    found: Vec<Disk>,
    last_try: Duration,
    has_failed: bool,
}

impl KeptDisks {
    pub fn new(files: Files, copies: PathBuf, new_disks: PathBuf) -> Self {
        let (written, found) = Default::default();
        Self {
            files,
            copies,
            new_disks,
            written,
            found,
            last_try: Duration::ZERO,
            has_failed: false,
        }
    }

    /// Swaps a disk that has just been opened for its copy, if it has one. Returns any news of that.
    pub fn restore(&mut self, session: &mut Session) -> Result<Option<String>> {
        let origin = session
            .emulator
            .machine()
            .disk()
            .filter(|disk| !disk.is_written)
            .map(|disk| disk.origin);
        let Some((origin, path)) = origin.and_then(|origin| Some((origin, self.copy_of(origin)?)))
        else {
            return Ok(None);
        };
        if let Media::Disk(mut disk) =
            files::read_media(self.files, &path, &mut session.reports)?.media
        {
            (disk.origin, disk.is_written) = (origin, true);
            self.found.push(disk.clone());
            session.emulator.apply(Command::InsertDisk(disk));
            session.reports.note(format_args!(
                "using {}, which has what was saved to this disk",
                path.display()
            ));
        }
        Ok(Some("This disk has what you saved before".to_owned()))
    }

    /// Writes any disk that has changed, if it is time to.
    pub fn tick(&mut self, now: Duration, game: &str, session: &mut Session) {
        let may_wait = self.has_failed || session.emulator.machine().is_using_drive();
        if !may_wait || now >= self.last_try + LONGEST_DELAY {
            self.last_try = now;
            let outcome = self.write_changed(game, session);
            // The user is told once, however long the trouble lasts.
            if !std::mem::replace(&mut self.has_failed, outcome.is_err()) {
                session.reports.tolerate(outcome);
            }
        }
    }

    pub fn write_changed(&mut self, game: &str, session: &mut Session) -> Result<()> {
        let changed: Vec<Disk> = session
            .emulator
            .written_disks()
            .filter(|disk| !self.is_on_file(disk))
            .cloned()
            .collect();
        for disk in changed {
            let path =
                self.write(&disk, game).context("what was saved to the disk cannot be kept")?;
            if self.written.iter().all(|(_, earlier)| *earlier != path) {
                session.reports.note(format_args!("the disk is kept as {}", path.display()));
            }
            files::report_saved_programs(&Media::Disk(disk.clone()), &path, &mut session.reports);
            self.written.retain(|(earlier, _)| earlier.origin != disk.origin);
            self.written.push((disk, path));
        }
        Ok(())
    }

    fn is_on_file(&self, disk: &Disk) -> bool {
        match self.written.iter().find(|(earlier, _)| earlier.origin == disk.origin) {
            Some((earlier, _)) => earlier == disk,
            None => self.found.contains(disk),
        }
    }

    fn write(&self, disk: &Disk, game: &str) -> Result<PathBuf> {
        let format = disks::exact_format(disk);
        let (extension, (bytes, _)) = (format.extension(), disks::write(disk, format)?);
        let own = self
            .written
            .iter()
            .find(|(earlier, _)| earlier.origin == disk.origin)
            .map(|(_, path)| path.clone());
        let old = match (own, disk.origin) {
            (Some(own), _) => own,
            (None, Origin::Blank(_)) => {
                return self.files.write_new(&self.new_disks, game, extension, &bytes);
            }
            (None, Origin::Image(checksum)) => {
                self.files.make_folder(&self.copies)?;
                let old = self.copy_of(disk.origin);
                // An old quick save brings an old disk with it, which must not cost a newer game.
                old.iter().try_for_each(|old| self.back_up(old))?;
                old.unwrap_or(self.copies.join(format!("{game}-{checksum:08x}.{extension}")))
            }
        };
        // A TRD becomes an FDI once a program has formatted a track in its own way.
        let path = match old.parent().filter(|_| !has_extension(&files::name(&old), extension)) {
            Some(folder) => self.files.write_new(folder, &stem(Some(&old)), extension, &bytes)?,
            None => self.files.write(&old, &bytes).map(|()| old.clone())?,
        };
        if path != old {
            self.files.remove(&old)?;
        }
        Ok(path)
    }

    fn back_up(&self, path: &Path) -> Result<()> {
        let extension = path.extension().unwrap_or_default().display();
        self.files
            .write(&path.with_extension(format!("previous.{extension}")), &self.files.read(path)?)
    }

    fn copy_of(&self, origin: Origin) -> Option<PathBuf> {
        let Origin::Image(checksum) = origin else { return None };
        let ending = format!("-{checksum:08x}");
        self.files
            .list(&self.copies)
            .ok()?
            .into_iter()
            .find(|path| stem(Some(path)).ends_with(&ending))
    }
}
