//! Reads what earlier releases kept. Their files are offered where they lie, and are never changed.
//!
//! Those releases filed a game under a key that was its name and its size, such as `tetris-1735`.
//! Each key is given an id here, so that its files look like the versions of a game. A real game
//! takes on that id when it is opened with the same name and size, and keeps it if it is renamed.
//!
//! | File | What it is |
//! |---|---|
//! | `quick/KEY.szx` | The quick save |
//! | `saves/KEY/1.szx` to `5.szx` | The slots |
//! | `saves/KEY/left-a.szx`, `left-b.szx` | The last two resume points |
//! | `games.toml` | A table for each key, with the game's machine and controls |
//! | `disks/NAME-CRC.dsk`, `NAME-CRC.previous.dsk` | A written copy of the image with that CRC-32, and its backup |

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use toml_edit::Table;

use super::files::{self, Files, bundled};
use super::version::{Slot, Version, VersionKind, WrittenDisk};
use super::{Store, TomlFile};
use crate::emulator::GameId;
use crate::formats::digest;

/// For each bundled tape: its name, the size in bytes in the key that earlier releases filed it
/// under, and its real size in the last release that used keys.
const BUNDLED_SIZES: [(&str, u64, u64); 2] =
    [("tetris.tap", 1735, 1735), ("tetris-modern.tap", 4873, 10_971)];
const NO_GAME: &str = "spectris-0";
const BACKUP_SUFFIX: &str = ".previous";

fn id_of_key(key: &str) -> GameId {
    GameId(digest(format!("key {key}").as_bytes()))
}

pub fn no_game_id() -> GameId {
    id_of_key(NO_GAME)
}

/// The id for the key under which an earlier release filed the game at `path`.
pub fn game_id(files: Files, path: &Path) -> GameId {
    let size = files.metadata(files.container(path)).map(|metadata| metadata.length);
    let name = files::name(path);
    let bundled = BUNDLED_SIZES.iter().find(|(own, ..)| name.eq_ignore_ascii_case(own));
    let filed_size = match (bundled, size) {
        (Some(&(_, filed, _)), None) if bundled::named(path).is_some() => filed,
        (Some(&(_, filed, last)), Some(size)) if size == last => filed,
        _ => size.unwrap_or(0),
    };
    id_of_key(&format!("{}-{filed_size}", files::stem(path)))
}

/// The id that stands for an earlier release's written copies of the disk image with this CRC-32.
pub fn disk_id(crc: u32) -> GameId {
    GameId(digest(format!("disk {crc:08x}").as_bytes()))
}

/// A file or a folder that an earlier release stored under one game's key or one disk's CRC.
struct LegacyFiles {
    id: GameId,
    /// The name of the game, without its size or its CRC.
    name: String,
    /// A file or, for slots and resume points, a folder.
    path: PathBuf,
    kind: Option<VersionKind>,
}

fn all_legacy_files(store: &Store) -> Vec<LegacyFiles> {
    let list = |folder| store.files.list(&store.folder.join(folder)).unwrap_or_default();
    let by_key = |key: String, path, kind| {
        let name = key.rsplit_once('-')?.0.to_owned();
        Some(LegacyFiles { id: id_of_key(&key), name, path, kind })
    };
    let quick = list("quick").into_iter().filter_map(|path| {
        let key = files::name(&path).strip_suffix(".szx")?.to_owned();
        by_key(key, path, Some(VersionKind::Slot(Slot::Quick)))
    });
    let saves = list("saves").into_iter().filter_map(|path| by_key(files::name(&path), path, None));
    let disks = list("disks").into_iter().filter_map(|path| {
        let stem = files::stem(&path);
        let (name, crc) = stem.trim_end_matches(BACKUP_SUFFIX).rsplit_once('-')?;
        if crc.len() != 8 {
            return None;
        }
        let crc = u32::from_str_radix(crc, 16).ok()?;
        let kind = Some(VersionKind::Disk(WrittenDisk::default()));
        Some(LegacyFiles { id: disk_id(crc), name: name.to_owned(), path, kind })
    });
    quick.chain(saves).chain(disks).collect()
}

/// The id and the name of each game for which an earlier release stored files.
pub fn games(store: &Store) -> BTreeMap<GameId, String> {
    all_legacy_files(store).into_iter().map(|filed| (filed.id, filed.name)).collect()
}

pub fn versions(store: &Store, game: GameId) -> Vec<Version> {
    let mut found: Vec<(PathBuf, VersionKind)> = Vec::new();
    for LegacyFiles { path, kind, .. } in
        all_legacy_files(store).into_iter().filter(|it| it.id == game)
    {
        match kind {
            Some(kind) => found.push((path, kind)),
            None => {
                let paths = store.files.list(&path).unwrap_or_default().into_iter();
                found.extend(paths.filter_map(|path| kind_in_saves(&path).map(|it| (path, it))));
            }
        }
    }
    let newest_copy =
        found.iter().filter(|it| !is_backup(&it.0)).map(|it| date(store, &it.0)).max();
    let version = |(path, kind): (PathBuf, VersionKind)| {
        let mut date = date(store, &path);
        // Date a backup before its main copy, since it was written first. Copying the data folder
        // may have changed the files' times.
        if is_backup(&path)
            && let Some(copy) = newest_copy
        {
            date = date.min(copy.checked_sub(Duration::from_millis(1)).unwrap_or(copy));
        }
        Version { game, path, kind, date, played: None, digest: None }
    };
    found.into_iter().filter(|(path, _)| store.files.is_file(path)).map(version).collect()
}

fn is_backup(path: &Path) -> bool {
    files::stem(path).ends_with(BACKUP_SUFFIX)
}

fn date(store: &Store, path: &Path) -> SystemTime {
    store.files.metadata(path).and_then(|it| it.modified).unwrap_or(SystemTime::UNIX_EPOCH)
}

fn kind_in_saves(path: &Path) -> Option<VersionKind> {
    match files::name(path).strip_suffix(".szx")? {
        "left-a" | "left-b" => Some(VersionKind::Left),
        number => Some(VersionKind::Slot(Slot::Numbered(number.parse().ok()?))),
    }
}

/// The machine and the controls that an earlier release's `games.toml` records for this game, if
/// any.
pub fn choices(store: &Store, game: GameId) -> Option<Table> {
    let file = TomlFile::read(store.files, &store.folder.join("games.toml")).ok()?;
    let (_, table) = file.table().iter().find(|(key, _)| id_of_key(key) == game)?;
    table.clone().into_table().ok()
}

/// The two switches in `settings.toml` that the setting `filter` has replaced, each named as the
/// filter that it turned on. The first won if both were on.
pub const FORMER_FILTER_SETTINGS: [&str; 2] = ["television", "scanlines"];

/// The filter that an earlier release's settings turn on, if any.
pub fn former_filter(settings: &Table) -> Option<&'static str> {
    FORMER_FILTER_SETTINGS.into_iter().find(|name| {
        settings
            .iter()
            .any(|(key, value)| key.eq_ignore_ascii_case(name) && value.as_bool() == Some(true))
    })
}
