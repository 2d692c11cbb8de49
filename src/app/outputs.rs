//! Saves the pictures, recordings and snapshots that the user asks for. Each gets a unique name,
//! and no file is replaced unless the user confirms that. The methods return a short message to
//! show.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::formats::{Cheat, Format, disks, pok};
use crate::hardware::disk::DriveLetter;
use crate::session::{CaptureKind, Session};
use crate::store::files::{self, Files};
use crate::store::{self, Version};
use crate::trials::job::Job;

pub struct Outputs {
    files: Files,
    folder: PathBuf,
    /// On a host with downloads, the folder for the files that are written only to be downloaded.
    download_folder: Option<PathBuf>,
    /// The path of the WAV, GIF or RZX file that the user has started to record, if any.
    capture: Option<PathBuf>,
    /// The clips of past play that are being written, each with its path.
    clips: Vec<(PathBuf, Job<Result<()>>)>,
    /// The existing file that the user has been warned about. Saving under its name again replaces
    /// it.
    to_replace: Option<PathBuf>,
    /// The path of the latest output file that was completed, until `take_finished` returns it.
    finished: Option<PathBuf>,
}

impl Outputs {
    pub fn new(files: Files, folder: PathBuf, download_folder: Option<PathBuf>) -> Self {
        Self {
            files,
            folder,
            download_folder,
            capture: None,
            clips: Vec::new(),
            to_replace: None,
            finished: None,
        }
    }

    /// Saves the picture or whatever else `format` holds, under an unused name that
    /// starts with `stem`. Returns a message to show.
    pub fn save(&mut self, stem: &str, format: Format, session: &mut Session) -> Result<String> {
        let files = self.files;
        self.save_new(stem, format.extension(), session, |path, session| {
            store::save(files, path, format, session)
        })
    }

    /// Saves the disk that is in a drive, in a format that holds all of it.
    pub fn save_disk(
        &mut self,
        stem: &str,
        letter: DriveLetter,
        session: &mut Session,
    ) -> Result<String> {
        let files = self.files;
        let disk =
            session.emulator().machine().disk(letter).context("There is no disk in the drive")?;
        let format = disks::exact_format(disk);
        self.save_new(stem, format.extension(), session, |path, session| {
            store::save_disk(files, letter, path, format, session)
        })
    }

    pub fn save_printout(
        &mut self,
        stem: &str,
        extension: &str,
        session: &mut Session,
    ) -> Result<String> {
        let files = self.files;
        self.save_new(&format!("{stem}-printout"), extension, session, |path, session| {
            store::save_printout(files, path, session)
        })
    }

    /// Calls `write` with the path of a new file.
    fn save_new(
        &mut self,
        stem: &str,
        extension: &str,
        session: &mut Session,
        write: impl FnOnce(&Path, &mut Session) -> Result<()>,
    ) -> Result<String> {
        let path = self.claim_free_name(self.destination(), stem, extension)?;
        self.remove_if_failed(&path, write(&path, session))?;
        Ok(self.saved_as(path, session))
    }

    /// Exports a copy of a saved version, named after its game and its kind.
    pub fn export(
        &mut self,
        version: &Version,
        stem: &str,
        session: &mut Session,
    ) -> Result<String> {
        let bytes = self.files.read(&version.path)?;
        let name = format!("{stem}-{}", version.kind.short_name());
        let path = self.files.write_new(self.destination(), &name, &version.extension(), &bytes)?;
        Ok(self.saved_as(path, session))
    }

    /// Starts a capture, or stops the one of this kind. One of another kind is saved first.
    pub fn toggle_capture(
        &mut self,
        kind: CaptureKind,
        stem: &str,
        session: &mut Session,
    ) -> Result<String> {
        let mut earlier = String::new();
        if let Some((path, running)) = self.capture.take().zip(session.capture_kind()) {
            let saved = session.stop_capture().map(|()| self.saved_as(path, session))?;
            if running == kind {
                return Ok(saved);
            }
            earlier = saved + ". ";
        }
        let path = self.claim_free_name(&self.folder, stem, kind.extension())?;
        self.remove_if_failed(&path, store::record(self.files, &path, kind, session))?;
        Ok(format!("{earlier}Recording {}", files::name(self.capture.insert(path))))
    }

    /// Starts to write a clip of some frames that have been played. `follow_clips` says when it is done.
    pub fn start_clip(
        &mut self,
        kind: CaptureKind,
        frames: Range<u64>,
        stem: &str,
        session: &Session,
    ) -> Result<()> {
        ensure!(!frames.is_empty(), "There is no play before this moment to save");
        let path = self.claim_free_name(&self.folder, stem, kind.extension())?;
        let work =
            session.start_clip(kind, frames, &|first| self.files.start_growing(&path, first));
        let work = self.remove_if_failed(&path, work)?;
        self.clips.push((path, work));
        Ok(())
    }

    /// Does a step of a clip that has no thread of its own. Returns whether there is more to do.
    pub fn step_clips(&mut self) -> bool {
        self.clips.iter_mut().any(|(_, work)| work.step())
    }

    /// Returns a message to show, if the oldest clip has been finished.
    pub fn follow_clips(&mut self, session: &mut Session) -> Result<Option<String>> {
        let outcome = self.clips.first_mut().and_then(|(_, work)| work.take_result());
        let Some(outcome) = outcome else { return Ok(None) };
        let (path, _) = self.clips.remove(0);
        outcome.map(|()| Some(self.saved_as(path, session)))
    }

    /// Waits until every clip is whole.
    pub fn finish_clips(&mut self, session: &mut Session) -> Result<()> {
        while let Some((path, work)) = self.clips.pop() {
            work.finish().context("The clip could not be finished")??;
            self.saved_as(path, session);
        }
        Ok(())
    }

    /// Writes cheats as a POK file.
    pub fn save_cheats(
        &mut self,
        cheats: &[Cheat],
        stem: &str,
        session: &mut Session,
    ) -> Result<String> {
        let text = pok::write(cheats);
        let path = self.files.write_new(
            self.destination(),
            stem,
            Format::Pok.extension(),
            text.as_bytes(),
        )?;
        Ok(self.saved_as(path, session))
    }

    /// Saves under a name that the user has typed. `extension` is added unless the name ends in the
    /// extension of a known format.
    pub fn save_as(
        &mut self,
        name: &str,
        extension: &str,
        session: &mut Session,
    ) -> Result<String> {
        ensure!(!name.is_empty(), "Type a name for the file");
        let name = match Format::of_name(name) {
            Some(_) => name.to_owned(),
            None => format!("{name}.{extension}"),
        };
        let path = match &self.download_folder {
            Some(folder) => folder.join(files::name(name.as_ref())),
            None => self.folder.join(&name),
        };
        let is_new = self.files.claim(&path)?;
        if !is_new && self.to_replace.replace(path.clone()).as_ref() != Some(&path) {
            bail!("{name} already exists; press ENTER again to replace it");
        }
        let format = Format::of_name(&name).unwrap_or(Format::Szx);
        let saved = store::save(self.files, &path, format, session);
        if is_new { self.remove_if_failed(&path, saved) } else { saved }?;
        Ok(self.saved_as(path, session))
    }

    /// Takes the file that has been completed since the last call. Returns `None` if there is no
    /// such file, or if the host has no downloads.
    pub fn take_finished(&mut self) -> Option<PathBuf> {
        self.download_folder.as_ref().and(self.finished.take())
    }

    /// The non-empty files in the output folder, newest first.
    pub fn list(&self) -> Vec<PathBuf> {
        let dated = |path: PathBuf| {
            let file = self.files.metadata(&path).filter(|it| it.is_file && it.length > 0)?;
            Some((Reverse(file.modified), path))
        };
        let paths = self.files.list(&self.folder).unwrap_or_default();
        BTreeSet::from_iter(paths.into_iter().filter_map(dated))
            .into_iter()
            .map(|it| it.1)
            .collect()
    }

    /// Forgets the warning that a file exists, so that the user must confirm again before the file
    /// is replaced.
    pub fn forget_warning(&mut self) {
        self.to_replace = None;
    }

    /// An unused file name to suggest for `save_as`.
    pub fn suggested_name(&self, stem: &str, extension: &str) -> String {
        self.free_name(self.destination(), stem, extension)
    }

    /// The folder for every output except recordings. Recordings always go in `folder`, because a
    /// host with downloads keeps them as well as downloading them.
    fn destination(&self) -> &Path {
        self.download_folder.as_ref().unwrap_or(&self.folder)
    }

    /// The first of the names `stem-1.extension`, `stem-2.extension` and so on that is unused in
    /// `folder`.
    fn free_name(&self, folder: &Path, stem: &str, extension: &str) -> String {
        let mut names = (1..).map(|number: u32| format!("{stem}-{number}.{extension}"));
        names.find(|name| self.files.metadata(&folder.join(name)).is_none()).unwrap_or_default()
    }

    /// Makes an empty file with a free name, so that no other instance can take that name.
    fn claim_free_name(&self, folder: &Path, stem: &str, extension: &str) -> Result<PathBuf> {
        loop {
            let path = folder.join(self.free_name(folder, stem, extension));
            if self.files.claim(&path)? {
                return Ok(path);
            }
        }
    }

    /// Returns `written`. If that is an error, first removes the empty file that reserved the name.
    fn remove_if_failed<T>(&self, path: &Path, written: Result<T>) -> Result<T> {
        written.inspect_err(|_| _ = self.files.remove(path))
    }

    fn saved_as(&mut self, path: PathBuf, session: &mut Session) -> String {
        session.reports().note(format_args!("saved as {}", path.display()));
        format!("Saved as {}", files::name(self.finished.insert(path)))
    }
}
