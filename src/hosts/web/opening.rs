//! Opens the files that the user drops, picks or links to.
//!
//! All opened files are stored in one folder, so that the app finds a game's other tape sides or
//! disks, its cheats and the TR-DOS ROM beside the game, as it would on a desktop.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::listings::LISTINGS;
use super::storage::{Contents, LARGEST_FILE};
use super::{DATA, Page};
use crate::basic::listing;
use crate::formats::{Format, LISTING_LIMIT};
use crate::session::Reports;
use crate::store;
use crate::store::files::{self, Storage, bundled};
use crate::store::sides::is_packed;
use crate::text::unicode;
use crate::ui::{Action, Browsing, Menu};

pub const OPENED: &str = "/.opened";
/// The most opened files that the folder keeps, and the most bytes. Beyond either, the oldest are
/// removed. The page reads them all into memory as it starts.
pub const MAX_FILES: usize = 2000;
pub const MAX_BYTES: usize = 64 << 20;
/// The size of the largest file that is copied to the browser's database. A larger file stays only
/// until the next file is opened.
pub const LARGEST_KEPT: usize = 4 << 20;

/// The rank of a file that is a game.
const GAME: u8 = 1;
/// The most files of a batch whose faults are shown.
const MOST_REFUSALS: usize = 3;

/// Files that the user has dropped or picked together, each as its path and its bytes.
#[wasm_bindgen]
#[derive(Default)]
pub struct Batch(Vec<(PathBuf, Vec<u8>)>);

#[wasm_bindgen]
impl Batch {
    pub fn empty() -> Self {
        Self::default()
    }

    /// The number of bytes that the batch still has room for. A larger file is to be refused
    /// without being read.
    pub fn room(&self) -> usize {
        LARGEST_FILE.saturating_sub(self.0.iter().map(|(_, bytes)| bytes.len()).sum())
    }

    /// The error message for a file that is larger than `room` allows.
    #[wasm_bindgen(js_name = tooLarge)]
    pub fn too_large(&self, name: &str) -> String {
        format!("{name}: it is larger than a browser's limit of {} MiB", LARGEST_FILE >> 20)
    }

    /// The text for the editor, if the batch is a single listing. The listing may have mistakes in
    /// it.
    pub fn listing(&self) -> Option<String> {
        let [(path, bytes)] = &self.0[..] else { return None };
        let is_named = Format::of_name(&files::name(path)) == Some(Format::Bas);
        let text =
            std::io::read_to_string(unicode::reader(&bytes[..bytes.len().min(LISTING_LIMIT)]))
                .ok()?;
        let is_text = bytes.len() <= LISTING_LIMIT && !text.contains('\0');
        (is_text && (is_named || listing::is_likely(&text))).then_some(text)
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.push((path_for(name), bytes));
    }
}

#[wasm_bindgen]
impl Page {
    /// Opens the file that is most likely to be the game, and keeps the others beside it. If that cannot
    /// be opened, it is dropped, and the next game among the files is tried.
    pub fn open(&mut self, Batch(mut batch): Batch) -> bool {
        batch.sort_by_cached_key(|(path, _)| (rank(path), files::name(path).to_lowercase()));
        let memory = self.memory;
        let mut replaced: VecDeque<(PathBuf, Option<Contents>)> =
            batch.iter().map(|(path, _)| (path.clone(), memory.get(path))).collect();
        for (path, bytes) in batch {
            memory.restore(&path, Some(memory.dated_now(bytes)));
        }
        let mut refusals = Vec::new();
        while let [(first, _), (next, _), ..] = &replaced.make_contiguous()[..]
            && rank(next) <= GAME
            && let Err(error) = files::read_media(memory, first, &mut Reports::default())
        {
            refusals.push(error);
            replaced.pop_front().into_iter().for_each(|(path, old)| memory.restore(&path, old));
        }
        let Some((first, _)) = replaced.front() else { return false };
        let action = match self.app.menu() {
            Some(Menu::Files { browsing: Browsing::ToChangeSide, .. }) => {
                Action::Insert(first.clone())
            }
            Some(Menu::Files { browsing: Browsing::ForDriveB, .. }) => {
                Action::InsertInDriveB(first.clone())
            }
            _ => Action::Open(first.clone()),
        };
        let was_asking = self.app.is_asking_for_tr_dos();
        let has_opened = self.perform(action);
        refusals.into_iter().take(MOST_REFUSALS).for_each(|error| self.app.complain(error));
        // Also keep the files if a menu has just started to ask for the TR-DOS ROM, because the
        // disk is opened once the ROM is given.
        if has_opened || self.app.is_asking_for_tr_dos() && !was_asking {
            self.keep_opened(&Vec::from_iter(replaced.into_iter().map(|(path, _)| path)));
        } else {
            replaced.into_iter().for_each(|(path, old)| memory.restore(&path, old));
        }
        has_opened
    }

    /// Opens the stored copy of a file that was opened before. Returns false if there is none.
    #[wasm_bindgen(js_name = openStored)]
    pub fn open_stored(&mut self, name: &str) -> bool {
        let path = path_for(name);
        self.memory.is_file(&path) && self.perform(Action::Open(path))
    }

    /// Goes back to the game that the tab had before a reload, at the moment that it was left if that was
    /// kept. Returns false if the game is no longer there, or no longer opens.
    #[wasm_bindgen(js_name = returnTo)]
    pub fn return_to(&mut self, game: &str) -> bool {
        let path = Path::new(game);
        if files::read_media(self.memory, path, &mut Reports::default()).is_err() {
            return false;
        }
        self.app.open_quietly(path, &mut self.session);
        if self.app.can_resume() {
            self.perform(Action::Resume);
        } else if path.starts_with(LISTINGS) {
            self.session.run_when_loaded(None);
        }
        true
    }

    /// Opens a built-in tape as the page starts. It shows no message, which could hide the error
    /// about a linked file that failed to open.
    #[wasm_bindgen(js_name = openFirst)]
    pub fn open_first(&mut self, name: &str) {
        self.app.open_quietly(name.as_ref(), &mut self.session);
    }

    /// Opens a tape that is built in. Returns false if none has this name.
    #[wasm_bindgen(js_name = openBundled)]
    pub fn open_bundled(&mut self, name: &str) -> bool {
        bundled::named(name.as_ref())
            .is_some_and(|tape| self.perform(Action::Open(tape.name.into())))
    }
}

impl Page {
    /// Marks the files in `newest` to be copied to the browser's database, unless they are too
    /// large. Removes older opened files that exceed the limits on size or number, except for the
    /// running game and the favourites.
    pub(super) fn keep_opened(&mut self, newest: &[PathBuf]) {
        let files = self.memory.newest_under(OPENED.as_ref());
        let mut in_use = store::Store::new(self.memory, DATA.as_ref()).favourites();
        in_use.extend(self.app.game().map(Path::to_owned));
        let newest = BTreeSet::from_iter(newest);
        let mut bytes_kept = 0;
        for (index, (path, contents)) in files.into_iter().enumerate() {
            let is_small = contents.bytes.len() <= LARGEST_KEPT;
            let is_in_use = in_use.iter().any(|game| game.starts_with(&path));
            bytes_kept += if is_small { contents.bytes.len() } else { 0 };
            if newest.contains(&path) {
                if is_small {
                    self.memory.mark_changed(&path);
                }
            } else if !is_in_use && (!is_small || index >= MAX_FILES || bytes_kept > MAX_BYTES) {
                self.session.reports().tolerate(self.memory.remove(&path));
            }
        }
    }
}

/// The path at which to store an opened file called `name`. The name is sanitised, because it may
/// come from a link.
pub fn path_for(name: &str) -> PathBuf {
    let name = name.replace('/', "_");
    Path::new(OPENED).join(if matches!(&name[..], "" | "." | "..") { "file" } else { &name })
}

/// The sort key that decides which file of a batch is opened. A list of sides comes first, then
/// games, then the files that may go with a game (cheats, ROMs and screens), and then anything else.
fn rank(path: &Path) -> u8 {
    let name = files::name(path);
    match Format::of_name(&name) {
        _ if files::is_side_list_name(&name) => 0,
        Some(Format::Pok | Format::Rom | Format::Scr) => 2,
        Some(Format::Png) => 3,
        None if !is_packed(&name) => 3,
        _ => GAME,
    }
}
