//! What is remembered about a game besides its saves: its `game.toml`, and where it was opened from.
//!
//! When a path gives new bytes, as after an edit or a rebuild, those are a new version of the game
//! that was last opened there. The new version takes on the choices of the old, and lists its saves.

use std::path::PathBuf;

use anyhow::Result;
use toml_edit::{Array, Item, Table, Value};

use super::identity::{id_as_text, id_from_text, no_game};
use super::{Store, TomlFile, legacy};
use crate::emulator::{GameFile, GameId, GameKind};
use crate::formats::digest;

const PATH: &str = "path";
const KIND: &str = "kind";
const KINDS: [(GameKind, &str); 5] = [
    (GameKind::Tape, "tape"),
    (GameKind::Disk, "disk"),
    (GameKind::Snapshot, "snapshot"),
    (GameKind::Listing, "listing"),
    (GameKind::Other, "other"),
];

/// How another id in the store is related to a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// The id is the one under which an earlier release of spectris filed the same game.
    Legacy,
    EarlierVersion,
    /// The id is that of a disk that has been used with the game, such as its second side.
    Disk,
}

impl Relation {
    const ALL: [Self; 3] = [Self::Legacy, Self::EarlierVersion, Self::Disk];

    fn key(self) -> &'static str {
        match self {
            Self::Legacy => "legacy",
            Self::EarlierVersion => "earlier",
            Self::Disk => "disks",
        }
    }
}

/// The contents of a game's `game.toml`.
#[derive(Clone, Default)]
pub struct GameRecord(Table);

impl GameRecord {
    /// The value of the player's per-game setting `name`, such as the machine, or `None` if it is
    /// not set.
    pub fn choice(&self, name: &str) -> Option<&Item> {
        self.0.get(name)
    }

    pub(super) fn related(&self, relation: Relation) -> Vec<GameId> {
        let ids = self.0.get(relation.key()).and_then(Item::as_array).into_iter().flatten();
        ids.filter_map(|id| id_from_text(id.as_str()?)).collect()
    }

    /// Makes a `GameFile` from the path and the kind in this record. Its location and legacy ids
    /// are left empty.
    pub(super) fn file(&self, id: GameId) -> GameFile {
        let text = |key| self.0.get(key).and_then(Item::as_str).unwrap_or_default();
        let kind = KINDS.iter().find(|(_, name)| *name == text(KIND)).map(|(kind, _)| *kind);
        let path = PathBuf::from(text(PATH));
        let kind = kind.unwrap_or(GameKind::Snapshot);
        GameFile { id, kind, exact_path: path.clone(), path, ..GameFile::default() }
    }

    fn relate(&mut self, relation: Relation, id: GameId) {
        let mut ids = self.related(relation);
        if !ids.contains(&id) {
            ids.push(id);
            self.0[relation.key()] = Array::from_iter(ids.into_iter().map(id_as_text)).into();
        }
    }

    /// Copies each of the player's choices in `other` that this record does not have.
    fn take_choices_from(&mut self, other: &Table) {
        for (key, value) in other {
            let is_choice = ![PATH, KIND].contains(&key)
                && Relation::ALL.iter().all(|relation| relation.key() != key);
            if is_choice && !self.0.contains_key(key) {
                self.0[key] = value.clone();
            }
        }
    }
}

impl Store {
    /// The record of a game, or of BASIC if `game` is `None`. It includes whatever the game
    /// inherits from an earlier version of itself, or from an earlier release of spectris.
    pub fn record_of(&self, game: Option<&GameFile>) -> GameRecord {
        let no_game = no_game();
        let game = game.unwrap_or(&no_game);
        let mut record = self.stored_record(game.id);
        if let Some(last) = self.last_opened_at_location_of(game).filter(|&id| id != game.id) {
            let earlier = self.stored_record(last);
            record.take_choices_from(&earlier.0);
            let own = (!self.versions_under(last).is_empty()).then_some(last);
            let others = [Relation::Legacy, Relation::EarlierVersion].map(|it| earlier.related(it));
            for id in own.into_iter().chain(others.concat()).filter(|&id| id != game.id) {
                record.relate(Relation::EarlierVersion, id);
            }
            for disk in earlier.related(Relation::Disk) {
                record.relate(Relation::Disk, disk);
            }
        }
        for &id in &game.legacy_ids {
            record.take_choices_from(&legacy::choices(self, id).unwrap_or_default());
            let is_earlier = record.related(Relation::EarlierVersion).contains(&id);
            if !is_earlier && !self.versions_under(id).is_empty() {
                record.relate(Relation::Legacy, id);
            }
        }
        record
    }

    /// Stores the per-game setting `name` in the game's record, or in BASIC's record if `game` is
    /// `None`.
    pub fn remember(&self, game: Option<&GameFile>, name: &str, value: Value) -> Result<()> {
        self.write_record(game, |record| record.0[name] = value.into())
    }

    /// Records the path that a game has been opened from. Nothing is written for a game that has no
    /// record and no versions.
    pub fn note_opened(&self, game: &GameFile) -> Result<()> {
        if self.record_of(Some(game)).0.is_empty() && self.versions_under(game.id).is_empty() {
            return Ok(());
        }
        self.write_record(Some(game), |_| {})
    }

    /// Makes sure that a game has a record, and adds `disk`, if one is given, to the disks that the
    /// game has used.
    pub(super) fn register(&self, game: Option<&GameFile>, disk: Option<GameId>) -> Result<()> {
        let disk = disk.filter(|&disk| game.is_none_or(|game| game.id != disk));
        self.write_record(game, |record| {
            if let Some(disk) = disk {
                record.relate(Relation::Disk, disk);
            }
        })
    }

    /// A game's record as it is on file. One that is missing or cannot be read counts as empty.
    pub(super) fn stored_record(&self, game: GameId) -> GameRecord {
        let file = TomlFile::read(self.files, &self.record_path(game));
        GameRecord(file.map(|file| file.table().clone()).unwrap_or_default())
    }

    fn write_record(
        &self,
        game: Option<&GameFile>,
        change: impl FnOnce(&mut GameRecord),
    ) -> Result<()> {
        let id = game.map(|game| game.id).unwrap_or_default();
        TomlFile::change(self.files, &self.record_path(id), |table| {
            let mut record = self.record_of(game);
            if let Some(game) = game {
                let is_file = self.files.is_file(self.files.container(&game.path));
                let path =
                    if is_file { self.files.absolute(&game.path) } else { game.path.clone() };
                record.0[PATH] = path.to_string_lossy().into_owned().into();
                let kind = KINDS.iter().find(|(kind, _)| *kind == game.kind);
                record.0[KIND] = kind.map_or("", |(_, name)| name).into();
            }
            change(&mut record);
            for (key, value) in record.0.iter() {
                table[key] = value.clone();
            }
        })?;
        match game.and_then(|game| Some((game, self.location_path(game)?))) {
            Some((game, path)) if self.last_opened_at_location_of(game) != Some(id) => {
                self.files.make_folder(&self.locations_folder())?;
                self.files.write(&path, (id_as_text(id) + "\n").as_bytes())
            }
            _ => Ok(()),
        }
    }

    fn record_path(&self, game: GameId) -> PathBuf {
        self.game_folder(game).join("game.toml")
    }

    fn locations_folder(&self) -> PathBuf {
        self.folder.join("paths")
    }

    /// The path of the file that holds the id of the last game opened from the same location as
    /// `game`.
    fn location_path(&self, game: &GameFile) -> Option<PathBuf> {
        let location = digest(game.location.as_ref()?.as_os_str().as_encoded_bytes());
        Some(self.locations_folder().join(format!("{location:016x}")))
    }

    fn last_opened_at_location_of(&self, game: &GameFile) -> Option<GameId> {
        id_from_text(self.files.read_loose_text(&self.location_path(game)?).ok()?.trim())
    }
}
