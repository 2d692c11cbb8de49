//! Finds the other sides of the tape or the disk that is in use.
//!
//! An `.m3u` list says which they are. With no list, they are the files in the same zip or the same
//! folder whose names say that they are other sides of the same game.

mod name;

use std::path::{Path, PathBuf};

pub use name::is_packed;
pub(super) use name::{SideName, starts_with_side, without_extensions};

use super::files::{self, Files};
use crate::emulator::Play;
use crate::formats::Format;

#[derive(Debug, Default)]
pub struct OtherSides {
    /// The sides that come after the one in use, in order.
    pub later: Vec<PathBuf>,
    /// The sides that come before the one in use, in order.
    pub earlier: Vec<PathBuf>,
    /// The other tapes and disks in the same zip, which may be sides or other versions of the game.
    pub in_same_zip: Vec<PathBuf>,
}

impl OtherSides {
    pub fn of(files: Files, play: &Play) -> Self {
        let Some(side) = play.side() else { return Self::default() };
        let in_use = files.absolute(&side.exact_path);
        let mut opened = [side].into_iter().chain(play.game());
        if let Some(listed) = opened.find_map(|file| Self::listed_in(files, &file.path, &in_use)) {
            return listed;
        }
        let file = files.container(&in_use);
        if !files.is_file(file) {
            return Self::default();
        }
        let mut members = files::members_of_zip(files, file);
        let is_side =
            |member: &Path| Format::of_name(&files::name(member)).is_some_and(Format::is_side);
        members.retain(|member| is_side(member) && *member != in_use);
        let mut sides = Self::named_like(&in_use, members.clone());
        let folder = file.parent().and_then(|folder| files.list(folder).ok());
        let neighbours = Self::named_like(file, folder.unwrap_or_default());
        sides.later.extend(neighbours.later);
        sides.earlier.extend(neighbours.earlier);
        members.retain(|member| !sides.later.contains(member) && !sides.earlier.contains(member));
        Self { in_same_zip: members, ..sides }
    }

    /// The other sides in the list at `path`, if that file is a list and has the side `in_use`.
    fn listed_in(files: Files, path: &Path, in_use: &Path) -> Option<Self> {
        let listed = files::listed_sides(files, path).ok()??;
        let mut earlier = Vec::from_iter(listed.iter().map(|side| files.absolute(side)));
        // The list may name a zip, and the side in use is then a path into it.
        let index = earlier.iter().position(|side| in_use.starts_with(side))?;
        let later = earlier.split_off(index + 1);
        earlier.pop();
        Some(Self { later, earlier, in_same_zip: Vec::new() })
    }

    /// Those of `paths` whose names say that they are other sides of `own`.
    fn named_like(own: &Path, paths: Vec<PathBuf>) -> Self {
        let own_name = SideName::of(&files::name(own));
        let mut sides = Vec::new();
        for path in paths.into_iter().filter(|path| is_same_medium(own, path)) {
            let name = SideName::of(&files::name(&path));
            if name.is_other_side_of(&own_name) {
                // Of two copies of a side, the one in the same format comes first.
                sides.push((name.position, path.extension() != own.extension(), path));
            }
        }
        sides.sort();
        let first_later = sides.partition_point(|(position, ..)| *position < own_name.position);
        let mut earlier = Vec::from_iter(sides.into_iter().map(|(.., path)| path));
        Self { later: earlier.split_off(first_later), earlier, in_same_zip: Vec::new() }
    }
}

/// Whether `other` may be a tape if `own` is one, or a disk if `own` is one.
fn is_same_medium(own: &Path, other: &Path) -> bool {
    let format = |path| Format::of_name(&files::name(path));
    match (format(own), format(other)) {
        (Some(own), Some(other)) => other.is_side() && own.disk_system() == other.disk_system(),
        (None, Some(other)) => other.is_side(),
        (_, None) => is_packed(&files::name(other)),
    }
}
