//! Lists, reads, adds and removes the versions in a game's folder.

use std::cmp::Reverse;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};

use super::version::{Version, VersionKind};
use super::{Store, files, legacy};
use crate::emulator::GameId;
use crate::formats::{Media, Screen, digest};
use crate::session::Reports;
use crate::text::diagnostics::InFile;

/// The resolution of a version's date.
const DATE_STEP: Duration = Duration::from_millis(1);

/// A version that has yet to be written.
pub struct NewVersion {
    pub game: GameId,
    pub kind: VersionKind,
    pub date: SystemTime,
    pub played: Duration,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
    /// The screen to store beside a disk or a tape, as its picture. `None` for a snapshot, which
    /// holds its own screen.
    pub screen: Option<Screen>,
}

impl Store {
    /// The versions that are kept under an id, by this release or an earlier one, the newest first.
    pub(super) fn versions_under(&self, game: GameId) -> Vec<Version> {
        let mut versions = self.versions_in_folder(game);
        versions.extend(legacy::versions(self, game));
        sort_newest_first(&mut versions);
        versions
    }

    /// The versions in a game's own folder, the newest first.
    pub(super) fn versions_in_folder(&self, game: GameId) -> Vec<Version> {
        let paths = self.files.list(&self.game_folder(game)).unwrap_or_default();
        let mut versions: Vec<_> = paths.iter().filter_map(|it| Version::at(game, it)).collect();
        sort_newest_first(&mut versions);
        versions
    }

    /// Writes a version. Returns `None` if the newest of its kind already has the same bytes.
    pub(super) fn add(&self, new: &NewVersion) -> Result<Option<Version>> {
        let others = self.versions_in_folder(new.game);
        let digest = digest(&new.bytes);
        let newest = others.iter().find(|it| it.kind.short_name() == new.kind.short_name());
        if let Some(newest) = newest
            && newest.digest == Some(digest)
            && (new.kind.is_unfinished() || !newest.kind.is_unfinished())
            && self.read_intact(newest).is_ok()
        {
            return Ok(None);
        }
        // Versions are ordered by date, so date this one after the newest even if the system clock
        // has been put back.
        let date = others.first().map_or(new.date, |last| new.date.max(last.date + DATE_STEP));
        let folder = self.game_folder(new.game);
        let name = Version::file_name(&new.kind, date, new.played, digest, new.extension);
        let path = folder.join(name);
        self.files.make_folder(&folder)?;
        self.files.write(&path, &new.bytes)?;
        let version = Version::at(new.game, &path);
        if let (Some(version), Some(screen)) = (&version, &new.screen) {
            // Ignore a failure to write the picture, since the version can be loaded without it.
            let _ = self.files.write(&version.screen_path(), &screen.file());
        }
        Ok(version)
    }

    /// Changes the kind of a version, and returns the changed version.
    pub(super) fn change_kind(&self, version: &Version, kind: VersionKind) -> Result<Version> {
        let bytes = self.read_intact(version)?;
        let played = version.played.unwrap_or_default();
        let name =
            Version::file_name(&kind, version.date, played, digest(&bytes), &version.extension());
        let path = version.path.with_file_name(name);
        self.files.write(&path, &bytes)?;
        self.files.remove(&version.path)?;
        Ok(Version { path, kind, ..version.clone() })
    }

    /// Removes a version. If its file has been changed since it was written, this returns an error
    /// and leaves the file.
    pub(super) fn remove(&self, version: &Version) -> Result<()> {
        self.read_intact(version)?;
        self.files.remove(&version.path)?;
        if self.files.is_file(&version.screen_path()) {
            self.files.remove(&version.screen_path())?;
        }
        Ok(())
    }

    /// A version's bytes. It is an error if they are not the bytes that were written.
    fn read_intact(&self, version: &Version) -> Result<Vec<u8>> {
        let bytes = self.files.read(&version.path)?;
        let is_intact = version.digest.is_none_or(|written| written == digest(&bytes));
        ensure!(
            is_intact,
            InFile::new(&version.path).says("this save has been damaged or changed")
        );
        Ok(bytes)
    }

    /// Reads a version, even one that has been changed since it was written.
    pub fn read(&self, version: &Version, reports: &mut Reports) -> Result<Media> {
        Ok(files::read_media(self.files, &version.path, reports)?.media)
    }

    /// Reads the first of `versions` that is undamaged, and warns of any before it.
    pub(super) fn read_first_intact<'a>(
        &self,
        versions: impl IntoIterator<Item = &'a Version>,
        reports: &mut Reports,
    ) -> Option<(&'a Version, Media)> {
        versions.into_iter().find_map(|version| {
            let bytes = self.read_intact(version);
            let opened = bytes.and_then(|it| files::parse_media(&version.path, &it, reports));
            Some((version, reports.tolerate(opened)?.media))
        })
    }

    /// Reads the media from which a version's picture is taken: the snapshot itself, or the screen
    /// from when a disk or a tape was written.
    pub fn read_for_picture(&self, version: &Version) -> Option<Media> {
        let path = match version.kind {
            VersionKind::Disk(_) | VersionKind::Tape(_) => version.screen_path(),
            _ => version.path.clone(),
        };
        Some(files::read_media(self.files, &path, &mut Reports::default()).ok()?.media)
    }
}

pub fn sort_newest_first(versions: &mut [Version]) {
    versions.sort_by_key(|version| Reverse(version.date));
}
