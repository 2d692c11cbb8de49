//! Gathers all the versions that belong to a game, and says which of them count as its current ones.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::record::Relation;
use super::version::{Slot, Version, VersionKind};
use super::versions::sort_newest_first;
use super::{Store, files, legacy};
use crate::emulator::{GameFile, GameId, GameKind, Play, PlayedGame};
use crate::hardware::disk::{Disk, Origin};

/// A resume point with at least this much time played always counts as real play, and is never
/// ranked last as a short visit.
const REAL_PLAY: Duration = Duration::from_secs(120);
/// The rate for converting the emulator's count of frames played to the seconds that the store
/// records.
const FRAMES_PER_SECOND: u64 = 50;

/// All the stored versions of one game: its saves, resume points, written disks and saved tapes.
pub struct Catalogue {
    /// The game that the versions belong to, or `None` for versions that were made at BASIC with
    /// nothing opened.
    game: Option<Arc<GameFile>>,
    /// The ids of earlier builds of the game, whose saves are listed with its own.
    earlier: Vec<GameId>,
    /// The id of the earlier build of the game that is in memory, if a loaded save has brought one
    /// back.
    running_earlier: Option<GameId>,
    /// The file name, by id, of each disk that has been used with the game, other than the game's
    /// own file.
    disk_names: BTreeMap<GameId, String>,
    /// The versions, newest first.
    versions: Vec<Version>,
}

/// A game for which the store has at least one save, resume point, written disk or saved tape.
pub struct SavedGame {
    pub id: GameId,
    /// The name of the game's file. It is empty for what was saved with no game open.
    pub name: String,
    pub last_saved: SystemTime,
}

impl Catalogue {
    /// Every version, the newest first.
    pub fn versions(&self) -> &[Version] {
        &self.versions
    }

    pub fn game(&self) -> Option<&Arc<GameFile>> {
        self.game.as_ref()
    }

    pub fn is_from_earlier_version(&self, version: &Version) -> bool {
        self.earlier.contains(&version.game)
    }

    /// The file name of the disk image that `version` is a written copy of. Returns `None` if
    /// `version` belongs to the game's own file, or the name is not known.
    pub fn disk_name(&self, version: &Version) -> Option<&str> {
        self.disk_names.get(&version.game).map(String::as_str)
    }

    /// The versions of a slot, starting with the one that the slot now holds.
    pub fn slot_history(&self, slot: Slot) -> Vec<&Version> {
        let is_in_slot = |version: &&Version| version.kind == VersionKind::Slot(slot);
        let mut history: Vec<&Version> = self.versions.iter().filter(is_in_slot).collect();
        history.sort_by_key(|version| !self.is_from_running_version(version));
        history
    }

    /// The game's resume points, starting with the one that Resume loads. Those from only a short
    /// time of play come after the others, and those of earlier builds come last.
    pub fn resume_points(&self) -> Vec<&Version> {
        if !can_resume(self.game.as_deref()) {
            return Vec::new();
        }
        let points = self.versions.iter().filter(|version| version.kind.is_resume_point());
        let (own, earlier): (Vec<_>, Vec<_>) =
            points.partition(|it| self.is_from_running_version(it));
        [real_play_first(own), real_play_first(earlier)].concat()
    }

    /// The resume point from which the game is to go on without being asked, if there is one. A point
    /// from after a reset, or from an earlier build of the game, is not such a one.
    pub fn point_to_continue_from(&self) -> Option<&Version> {
        let point = self.resume_points().first().copied()?;
        (point.kind != VersionKind::AfterReset && !self.is_from_earlier_version(point))
            .then_some(point)
    }

    /// The game and the time played that apply once `version` has been loaded.
    pub(super) fn played_game(&self, version: &Version) -> PlayedGame {
        PlayedGame {
            game: self.game.clone(),
            earlier_version: self.is_from_earlier_version(version).then_some(version.game),
            frames_played: version.played.unwrap_or(REAL_PLAY).as_secs() * FRAMES_PER_SECOND,
        }
    }

    fn is_from_running_version(&self, version: &Version) -> bool {
        match self.running_earlier {
            Some(id) => version.game == id,
            None => !self.is_from_earlier_version(version),
        }
    }
}

/// Whether resume points are kept for a game. They are not kept for a listing, because its file is
/// the master copy.
pub fn can_resume(game: Option<&GameFile>) -> bool {
    game.is_some_and(|it| matches!(it.kind, GameKind::Tape | GameKind::Disk | GameKind::Snapshot))
}

pub fn time_played(play: &Play) -> Duration {
    Duration::from_secs(play.frames_played() / FRAMES_PER_SECOND)
}

/// Reorders resume points so that the short visits come last. A visit is short if its time played
/// is less than `REAL_PLAY`, and less than half the longest time played among `points`.
pub fn real_play_first(mut points: Vec<&Version>) -> Vec<&Version> {
    let played = |version: &Version| version.played.unwrap_or(REAL_PLAY);
    let longest = points.iter().map(|point| played(point)).max().unwrap_or_default();
    points.sort_by_key(|point| played(point) < REAL_PLAY.min(longest / 2));
    points
}

impl Store {
    /// The versions of the game that is being played.
    pub fn catalogue(&self, play: &Play) -> Catalogue {
        let PlayedGame { game, earlier_version, .. } = play.played_game();
        Catalogue { running_earlier: earlier_version, ..self.catalogue_of_file(game) }
    }

    /// The versions of any game in the store, whether or not its file can still be found.
    pub fn catalogue_of(&self, id: GameId) -> Catalogue {
        if id == GameId::default() {
            return self.catalogue_of_file(None);
        }
        let mut file = self.stored_record(id).file(id);
        if let Some(name) = legacy::games(self).remove(&id) {
            file.path = name.into();
        }
        self.catalogue_of_file(Some(Arc::new(file)))
    }

    /// The versions of the game in a file, or of BASIC if `game` is `None`.
    pub fn catalogue_of_file(&self, game: Option<Arc<GameFile>>) -> Catalogue {
        let record = self.record_of(game.as_deref());
        let own = game.as_ref().map(|game| game.id).unwrap_or_default();
        let earlier = record.related(Relation::EarlierVersion);
        let mut ids = BTreeSet::from([own]);
        ids.extend(record.related(Relation::Legacy).iter().chain(&earlier));
        let mut versions: Vec<_> = ids.iter().flat_map(|&id| self.versions_under(id)).collect();
        let mut disk_names = BTreeMap::new();
        for disk in record.related(Relation::Disk) {
            let record = self.stored_record(disk);
            let name = files::name(&record.file(disk).path);
            for id in [disk].into_iter().chain(record.related(Relation::Legacy)) {
                if ids.insert(id) {
                    let copies = self.versions_under(id).into_iter();
                    versions.extend(copies.filter(|version| version.kind.is_copy_of_image()));
                    disk_names.extend((!name.is_empty()).then(|| (id, name.clone())));
                }
            }
        }
        sort_newest_first(&mut versions);
        Catalogue { game, earlier, running_earlier: None, disk_names, versions }
    }

    /// Every game that has a version, starting with the one that was saved last.
    pub fn saved_games(&self) -> Vec<SavedGame> {
        let mut games: BTreeMap<GameId, SavedGame> = BTreeMap::new();
        let mut add = |id: GameId, name: &str, versions: Vec<Version>| {
            if let Some(newest) = versions.first() {
                let last_saved = newest.date;
                let game =
                    games.entry(id).or_insert(SavedGame { id, name: name.into(), last_saved });
                game.last_saved = game.last_saved.max(last_saved);
            }
        };
        // Files from an earlier release of spectris are listed under the game whose record names
        // their id, if there is such a game.
        let mut legacy_games = legacy::games(self);
        let mut owners =
            BTreeMap::from([(legacy::no_game_id(), (GameId::default(), String::new()))]);
        for id in self.game_ids() {
            let record = self.stored_record(id);
            let name = files::name(&record.file(id).path);
            if !legacy_games.contains_key(&id) {
                add(id, &name, self.versions_in_folder(id));
            }
            for legacy_id in record.related(Relation::Legacy) {
                owners.insert(legacy_id, (id, name.clone()));
            }
        }
        while let Some((legacy_id, name)) = legacy_games.pop_first() {
            let (id, name) = owners.remove(&legacy_id).unwrap_or((legacy_id, name));
            add(id, &name, self.versions_under(legacy_id));
        }
        let mut games: Vec<SavedGame> = games.into_values().collect();
        games.sort_by_key(|game| Reverse(game.last_saved));
        games
    }

    /// The stored copies, with the player's writes, of the disk image `file`, newest first.
    /// `running` holds names of running games, under which an earlier release may have filed a copy
    /// of an empty disk.
    pub(super) fn copies_of(
        &self,
        file: &GameFile,
        disk: &Disk,
        running: &[String],
    ) -> Vec<Version> {
        let mut copies = self.versions_in_folder(file.id);
        if let Origin::Image { crc, .. } = disk.origin {
            // All copies of one blank disk have the same CRC, so only the name can tell them apart.
            let id = legacy::disk_id(crc);
            let name = legacy::games(self).remove(&id).unwrap_or_default();
            if !disk.is_empty() || name == files::stem(&file.path) || running.contains(&name) {
                copies.extend(self.versions_under(id));
            }
        }
        copies.retain(|version| version.kind.is_copy_of_image());
        sort_newest_first(&mut copies);
        copies
    }
}
