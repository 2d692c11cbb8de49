//! Finds the games in a folder tree, a short step at a time.
//!
//! The folders are listed first, and the names alone give a collection to show. Then each file is
//! examined: a zip's members are listed, and a tape's archive block is read.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::title::TitleSource;
use super::{Collection, Extra, GameCopy, Progress, Title, may_be_game};
use crate::formats::{Format, Media, has_extension};
use crate::session::Reports;
use crate::store::files::{self, Files};
use crate::store::sides::is_packed;

/// The most games' files that a collection holds, and the most entries of folders that are looked at.
const MAX_FILES: usize = 100_000;
const MAX_ENTRIES: usize = 1_000_000;
const ENTRIES_IN_A_STEP: usize = 200;
/// A collection is given out after this many entries and files, and then each time that number doubles.
const FIRST_REPORT: usize = 4000;
/// The most members of a zip whose archive blocks are read. Reading each one lists the zip again.
const MAX_MEMBERS_READ: usize = 200;
/// Members of a zip whose titles start with this many like letters are parts of one game.
const SHARED_LETTERS: usize = 4;

#[derive(Clone, PartialEq, Eq)]
pub struct ScanFolder {
    pub path: PathBuf,
    pub includes_subfolders: bool,
}

/// An iterator whose every item is a short step of the work. Some steps give the collection so far,
/// and the last gives all of it.
pub struct Scan {
    files: Files,
    folders: VecDeque<ScanFolder>,
    /// The real paths of the folders that have been listed, so that a link cannot lead round in a loop.
    listed: HashSet<PathBuf>,
    /// The entries of the last folder that have yet to be looked at, and whether to enter its folders.
    entries: Vec<PathBuf>,
    includes_subfolders: bool,
    unexamined: Vec<Arc<GameCopy>>,
    examined: Vec<Arc<GameCopy>>,
    extras: Arc<Vec<PathBuf>>,
    /// The number of entries and files that have been dealt with, and the number at which to report.
    work_done: usize,
    next_report: usize,
    has_reported_names: bool,
    progress: Progress,
}

impl Scan {
    pub fn new(files: Files, folders: Vec<ScanFolder>) -> Self {
        Self {
            files,
            folders: folders.into(),
            listed: HashSet::new(),
            entries: Vec::new(),
            includes_subfolders: false,
            unexamined: Vec::new(),
            examined: Vec::new(),
            extras: Arc::default(),
            work_done: 0,
            next_report: FIRST_REPORT,
            has_reported_names: false,
            progress: Progress::Scanning,
        }
    }

    fn list(&mut self, folder: ScanFolder) {
        if self.files.canonical(&folder.path).is_some_and(|real| self.listed.insert(real)) {
            self.entries = self.files.list(&folder.path).unwrap_or_default();
            self.includes_subfolders = folder.includes_subfolders;
        }
    }

    fn take_entry(&mut self, path: PathBuf) {
        let name = files::name(&path);
        if name.starts_with('.') || name == "__MACOSX" {
            return;
        }
        if may_be_game(&name) {
            self.unexamined.push(Arc::new(GameCopy::at(path)));
        } else if Extra::of_name(&name).is_some() {
            Arc::make_mut(&mut self.extras).push(path);
        } else if self.includes_subfolders && self.files.is_folder(&path) {
            self.folders.push_back(ScanFolder { path, includes_subfolders: true });
        }
    }

    fn examine(&mut self, mut copy: GameCopy) {
        let metadata = self.files.metadata(&copy.path).unwrap_or_default();
        if metadata.is_folder && self.includes_subfolders {
            self.folders.push_back(ScanFolder { path: copy.path, includes_subfolders: true });
        } else if metadata.is_file && has_extension(&files::name(&copy.path), "zip") {
            self.examine_zip(copy);
        } else if metadata.is_file {
            read_archive_block(self.files, &copy.path.clone(), &mut copy.title);
            self.examined.push(Arc::new(copy));
        }
    }

    /// Adds a zip as one game, or as a game for each of its members if it is a collection itself.
    fn examine_zip(&mut self, mut zip: GameCopy) {
        let (extras, others): (Vec<_>, Vec<_>) = files::members_of_zip(self.files, &zip.path)
            .into_iter()
            .partition(|member| Extra::of_name(&files::name(member)).is_some());
        let is_game = |member: &PathBuf| {
            let name = files::name(member);
            may_be_game(&name) && !is_packed(&name) && !files::is_side_list_name(&name)
        };
        let mut members = Vec::from_iter(others.into_iter().filter(is_game).map(GameCopy::at));
        let Some(first) = members.first() else { return };
        let start = |copy: &GameCopy| String::from_iter(copy.key.chars().take(SHARED_LETTERS));
        let is_tosec = |copy: &GameCopy| copy.title.source >= TitleSource::ReRelease;
        let is_part_of_first = |member: &GameCopy| {
            member.key == first.key || start(member) == start(first) && !is_tosec(member)
        };
        if is_tosec(&zip) || members.iter().all(is_part_of_first) {
            if !is_tosec(&zip) && is_tosec(first) {
                zip.key.clone_from(&first.key);
                zip.title.clone_from(&first.title);
            }
            read_archive_block(self.files, &first.path, &mut zip.title);
            zip.contents = Vec::from_iter(members.iter().map(|it| &it.key[..])).join(" ");
            return self.examined.push(Arc::new(zip));
        }
        if members.len() <= MAX_MEMBERS_READ {
            members
                .iter_mut()
                .for_each(|it| read_archive_block(self.files, &it.path, &mut it.title));
        }
        self.examined.extend(members.into_iter().take(MAX_FILES).map(Arc::new));
        Arc::make_mut(&mut self.extras).extend(extras);
    }

    fn report(&mut self) -> Collection {
        self.next_report = 2 * self.work_done.max(FIRST_REPORT);
        let copies = [&self.examined[..], &self.unexamined].concat();
        Collection::of(copies, Arc::clone(&self.extras), self.progress)
    }
}

impl Iterator for Scan {
    type Item = Option<Collection>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.progress != Progress::Scanning {
            return None;
        }
        if self.examined.len() + self.unexamined.len() > MAX_FILES || self.work_done > MAX_ENTRIES {
            self.progress = Progress::CutShort;
        } else if !self.entries.is_empty() {
            let entries =
                self.entries.split_off(self.entries.len().saturating_sub(ENTRIES_IN_A_STEP));
            self.work_done += entries.len();
            entries.into_iter().for_each(|path| self.take_entry(path));
        } else if let Some(folder) = self.folders.pop_front() {
            self.list(folder);
        } else if !std::mem::replace(&mut self.has_reported_names, true) {
            return Some(Some(self.report()));
        } else if let Some(copy) = self.unexamined.pop() {
            self.work_done += 1;
            self.examine(Arc::unwrap_or_clone(copy));
        } else {
            self.progress = Progress::Whole;
        }
        let is_report_due =
            self.progress != Progress::Scanning || self.work_done >= self.next_report;
        Some(is_report_due.then(|| self.report()))
    }
}

/// Replaces a title that came only from a file's name with the one in the tape at `path`, if it has one.
fn read_archive_block(files: Files, path: &Path, title: &mut Title) {
    let may_have_one =
        matches!(Format::of_name(&files::name(path)), Some(Format::Tzx | Format::Pzx));
    if may_have_one
        && title.source == TitleSource::FileName
        && files::is_quick_to_read(files, path)
        && let Ok(opened) = files::read_media(files, path, &mut Reports::default())
        && let Media::Tape(tape) = opened.media
        && let Some(own) = Title::of_tape(&tape)
    {
        *title = own;
    }
}
