//! Works out which game a file is.
//!
//! A game is known by the digest of its bytes, after any zip has been unpacked. An empty disk is
//! known by its path too, because people keep several copies of one blank disk.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{self, Files, bundled};
use super::legacy;
use crate::emulator::{GameFile, GameId, GameKind};
use crate::formats::{Media, Opened, digest};
use crate::hardware::disk::Origin;
use crate::session::{MediaFile, Reports};

/// Reads a file of any kind, and works out which game it is.
pub fn read_game(files: Files, path: &Path, reports: &mut Reports) -> Result<MediaFile> {
    let (side, opened) = files::read_first_side(files, path, reports)?;
    let mut game = identify(files, &side, opened);
    // A list of sides is the same game as its first side, but it is the list that is opened again.
    game.file.path = path.to_owned();
    Ok(game)
}

/// Works out which game a file is, given what has been read from it.
pub fn identify(files: Files, path: &Path, opened: Opened) -> MediaFile {
    let container = files.container(path);
    let within = |file: &Path| match &opened.member {
        Some(member) => file.join(member),
        None => file.to_owned(),
    };
    let canonical = within(&files.canonical(container).unwrap_or_else(|| container.to_owned()));
    let is_bundled = bundled::named(path).is_some() && files.metadata(path).is_none();
    let location = if is_bundled {
        Some(PathBuf::from(files::name(path).to_ascii_lowercase()))
    } else {
        // A link may be pointed at each new build, so the location is the link's own path and not
        // its target's.
        files.keeps_its_path(container).then(|| within(&files.absolute(container)))
    };
    let mut file = GameFile {
        id: GameId(opened.digest),
        kind: kind_of(&opened.media),
        path: path.to_owned(),
        exact_path: within(container),
        location,
        legacy_ids: vec![legacy::game_id(files, path)],
    };
    let mut media = opened.media;
    if let Media::Disk(disk) = &mut media
        && let Origin::Image { crc, .. } = disk.origin
    {
        if disk.is_empty() {
            let path = canonical.as_os_str().as_encoded_bytes();
            file.id = GameId(digest(&[&opened.digest.to_le_bytes(), path].concat()));
        }
        disk.origin = Origin::Image { crc, id: Some(file.id.0) };
        file.legacy_ids.push(legacy::disk_id(crc));
    }
    MediaFile { file, media }
}

fn kind_of(media: &Media) -> GameKind {
    match media {
        Media::Tape(_) => GameKind::Tape,
        Media::Disk(_) => GameKind::Disk,
        Media::Snapshot(_) | Media::Cartridge(_) => GameKind::Snapshot,
        Media::Program(_) | Media::Listing(_) => GameKind::Listing,
        Media::Recording(_)
        | Media::Music(_)
        | Media::Screen(_)
        | Media::Code(_)
        | Media::Cheats(_) => GameKind::Other,
    }
}

/// The placeholder game that is used while the user is at BASIC with nothing opened.
pub fn no_game() -> GameFile {
    GameFile { legacy_ids: vec![legacy::no_game_id()], ..GameFile::default() }
}

/// The id under which the versions of a disk are kept. Returns `None` for a disk that was put in
/// blank.
pub fn disk_id(origin: Origin) -> Option<GameId> {
    match origin {
        Origin::Image { id: Some(id), .. } => Some(GameId(id)),
        Origin::Image { crc, id: None } => Some(legacy::disk_id(crc)),
        Origin::Blank(_) => None,
    }
}

pub fn id_as_text(id: GameId) -> String {
    format!("{:016x}", id.0)
}

pub fn id_from_text(text: &str) -> Option<GameId> {
    u64::from_str_radix(text, 16).ok().map(GameId)
}
