//! A game's saved positions: its quick save, its numbered slots, and where it was last left.
//!
//! Each is a plain SZX file. Its picture is the screen inside it, and its time is the file's.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use super::home::Home;
use super::preview;
use crate::formats::Format;
use crate::session::{Reports, Session};
use crate::store::files::{self, Files};
use crate::ui::{Action, Entry, Panel, Preview};

const SLOTS: usize = 5;
/// The places where the game was left. They are written in turn, so that a quick look at a game
/// does not lose a long one.
const LEFT: [&str; 2] = ["left-a.szx", "left-b.szx"];

pub struct Saves {
    files: Files,
    pub quick: PathBuf,
    folder: PathBuf,
    now: SystemTime,
}

impl Saves {
    pub fn of_game(game: Option<&Path>, home: &Home, now: SystemTime) -> Self {
        Self { files: home.files, quick: home.quick_save(game), folder: home.saves(game), now }
    }

    pub fn write(&self, path: &Path, session: &mut Session) -> Result<()> {
        path.parent().map_or(Ok(()), |folder| self.files.make_folder(folder))?;
        files::save(self.files, path, Format::Szx, session)
    }

    /// Keeps the place where the game is being left.
    pub fn write_left(&self, session: &mut Session) -> Result<()> {
        let [_, older] = self.left();
        self.write(&older, session)
    }

    /// Where the game was last left, and how long ago.
    pub fn last_left(&self) -> Option<(PathBuf, String)> {
        let [newer, _] = self.left();
        self.age(&newer).map(|age| (newer, age))
    }

    /// The slots to save in, open at the first empty one or else the oldest.
    pub fn save_panel(&self) -> Panel {
        let slots = self.slots();
        let oldest = (1..slots.len()).min_by_key(|&slot| self.time(&slots[slot].1));
        let entries = slots.into_iter().map(|slot| self.entry(slot, Action::SaveSlot));
        Panel::list("Save", entries.collect(), oldest.unwrap_or(0))
    }

    /// All that there is to load, open at the newest.
    pub fn load_panel(&self) -> Panel {
        let names = ["Where you left off", "The time before"].map(str::to_owned);
        let mut saves: Vec<_> = names.into_iter().zip(self.left()).chain(self.slots()).collect();
        saves.retain(|(_, path)| self.files.is_file(path));
        let newest = (0..saves.len()).max_by_key(|&save| self.time(&saves[save].1));
        let mut entries: Vec<_> =
            saves.into_iter().map(|it| self.entry(it, Action::LoadSlot)).collect();
        if entries.is_empty() {
            entries.push(Entry::new("This game has no saves yet", "", Action::Back));
        }
        Panel::list("Load", entries, newest.unwrap_or(0))
    }

    fn slots(&self) -> Vec<(String, PathBuf)> {
        let slot = |number| (format!("Slot {number}"), self.folder.join(format!("{number}.szx")));
        let quick = ("Quick save".to_owned(), self.quick.clone());
        [quick].into_iter().chain((1..=SLOTS).map(slot)).collect()
    }

    /// The two files of `LEFT`, the newer first.
    fn left(&self) -> [PathBuf; 2] {
        let [one, other] = LEFT.map(|name| self.folder.join(name));
        if self.time(&one) > self.time(&other) { [one, other] } else { [other, one] }
    }

    fn entry(&self, (name, path): (String, PathBuf), action: fn(PathBuf) -> Action) -> Entry {
        let opened = files::read_media(self.files, &path, &mut Reports::default()).ok();
        let preview = opened.and_then(|it| preview::stored_in(&it.media));
        let entry = Entry::new(name, self.age(&path).unwrap_or("empty".to_owned()), action(path));
        Entry { preview: preview.map_or(Preview::Blank, Preview::Of), ..entry }
    }

    fn time(&self, path: &Path) -> Option<SystemTime> {
        self.files.metadata(path).map(|it| it.modified.unwrap_or(SystemTime::UNIX_EPOCH))
    }

    fn age(&self, path: &Path) -> Option<String> {
        let age = self.now.duration_since(self.time(path)?).unwrap_or_default();
        Some(ago(age.as_secs()))
    }
}

fn ago(seconds: u64) -> String {
    const DAY: u64 = 24 * 3600;
    let units = [
        (365 * DAY, "year"),
        (30 * DAY, "month"),
        (DAY, "day"),
        (3600, "hour"),
        (60, "minute"),
        (1, "second"),
    ];
    match units.into_iter().find(|&(length, _)| seconds >= 2 * length) {
        Some((length, unit)) => format!("{} {unit}s ago", seconds / length),
        None => "just now".to_owned(),
    }
}
