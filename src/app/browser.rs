//! The file browser: a tape's other sides, recent files, the bundled tapes, and one folder.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::formats::{Format, has_extension};
use crate::store::files::{self, Files, bundled, name};
use crate::ui::{Action, Menu, MenuEntry, Panel, Preview};

const PARENT: &str = "../";
/// The most tapes from the same folder that are offered as other sides.
const MAX_NEIGHBOURS: usize = 6;
/// In a folder of many tapes, two files count as sides of one game only if at least this many
/// characters at the start of their names match.
const SHORTEST_TITLE: usize = 3;

/// The other sides and the recent files, which the file browser lists above the folder's own files.
pub struct Shortcuts {
    pub other_sides: Vec<PathBuf>,
    pub recent: Vec<PathBuf>,
}

/// The file browser's panel, which lists any shortcuts and then `folder`. The row for `current` is
/// selected: the running game, or the folder that the user has just left. With `only_sides`, the
/// browser offers tapes and disks to insert.
pub fn panel(
    files: Files,
    folder: &Path,
    shortcuts: Option<Shortcuts>,
    current: Option<&Path>,
    only_sides: bool,
) -> Result<Panel> {
    let is_wanted = |name: &str| match Format::of_name(name) {
        Some(format) => format.is_side() || !only_sides && format != Format::Png,
        None => has_extension(name, "zip") || has_extension(name, "gz"),
    };
    let entry = |label: String, note: &str, path| {
        MenuEntry::new(label, note, action_for(files, path, only_sides))
    };
    let file = |path: PathBuf, note: &str| entry(name(&path), note, path);

    let mut entries = Vec::new();
    if let Some(Shortcuts { other_sides, mut recent }) = shortcuts {
        recent.retain(|path| is_wanted(&name(path)) && !other_sides.contains(path));
        entries.extend(other_sides.into_iter().map(|path| file(path, "other side")));
        entries.extend(recent.into_iter().map(|path| file(path, "recent")));
        entries.extend(bundled::all().map(|tape| file(tape.name.into(), "built in")));
    }
    entries.extend(folder.parent().map(|parent| entry(PARENT.to_owned(), "", parent.to_owned())));
    let listing = files.list(folder).map_err(|error| files::failure(folder, &error))?;
    let paths = listing.into_iter().filter(|path| !name(path).starts_with('.'));
    let mut paths: Vec<(bool, String, PathBuf)> =
        paths.map(|path| (!files.is_folder(&path), name(&path).to_lowercase(), path)).collect();
    paths.sort();
    entries.extend(paths.into_iter().filter_map(|(is_file, own_name, path)| {
        if is_file {
            is_wanted(&own_name).then(|| file(path, ""))
        } else {
            Some(entry(name(&path) + "/", "", path))
        }
    }));
    let is_current = |entry: &MenuEntry| match &entry.action {
        Action::Open(path) | Action::Show(Menu::Files { folder: Some(path), .. }) => {
            Some(path.as_path()) == current && entry.label != PARENT
        }
        _ => false,
    };
    let selected = entries.iter().rposition(is_current).unwrap_or(0);
    let mut panel = Panel::list(if only_sides { "Change" } else { "Open" }, entries, selected);
    panel.preview = Preview::Blank;
    Ok(panel.with_subtitle(folder.to_string_lossy()))
}

/// The tapes or disks that may be the other sides of `tape`, the likeliest first. The sides in the
/// same zip file come first, in order, starting with the one after `tape`. Then come the files in
/// the same folder whose names are most like its name.
pub fn other_sides(files: Files, tape: &Path) -> Vec<PathBuf> {
    let tape = files.absolute(tape);
    let file = files.container(&tape);
    if !files.is_file(file) {
        return Vec::new();
    }
    let mut sides = files::sides_in_zip(files, file);
    if let Some(index) = sides.iter().position(|side| *side == tape) {
        sides.remove(index);
        sides.rotate_left(index);
    }

    let is_side = |path: &PathBuf| {
        let is_packed = ["zip", "gz"].iter().any(|extension| has_extension(&name(path), extension));
        path != file && (is_packed || Format::of_name(&name(path)).is_some_and(Format::is_side))
    };
    let listing = file.parent().and_then(|folder| files.list(folder).ok());
    let mut neighbours: Vec<PathBuf> = listing.into_iter().flatten().filter(is_side).collect();
    let own = name(file).to_lowercase();
    let likeness = |path: &Path| {
        let other = name(path).to_lowercase();
        own.chars().zip(other.chars()).take_while(|(own, other)| own == other).count()
    };
    // Sort by likeness of name. Among equally alike names, those that sort after this tape's come
    // first, since side B follows side A.
    neighbours.sort_by_cached_key(|path| {
        let other = name(path).to_lowercase();
        (Reverse(likeness(path)), other < own, other)
    });
    // In a large collection, only the names that are most alike can be of the same game.
    let is_collection = neighbours.len() > MAX_NEIGHBOURS;
    let best = neighbours.first().map_or(0, |path| likeness(path));
    neighbours.retain(|path| !is_collection || best >= SHORTEST_TITLE && likeness(path) == best);
    sides.extend(neighbours.into_iter().take(MAX_NEIGHBOURS));
    sides
}

/// The action for choosing `path` in the file browser: enter it if it is a folder, insert it as a
/// tape or disk if `only_sides` is true, and otherwise open it.
pub fn action_for(files: Files, path: PathBuf, only_sides: bool) -> Action {
    if files.is_folder(&path) {
        Action::Show(Menu::Files { folder: Some(path), only_sides })
    } else if only_sides {
        Action::Insert(path)
    } else {
        Action::Open(path)
    }
}
