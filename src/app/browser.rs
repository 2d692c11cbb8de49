//! The file browser: a tape's other sides, recent files, the bundled tapes, and one folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::formats::Format;
use crate::store::files::{self, Files, bundled, name};
use crate::store::sides::{OtherSides, is_packed};
use crate::ui::{Action, Menu, MenuEntry, Panel, Preview};

const PARENT: &str = "../";

/// The other sides and the recent files, which the file browser lists above the folder's own files.
pub struct Shortcuts {
    pub other_sides: OtherSides,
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
        None => is_packed(name) || files::is_side_list_name(name),
    };
    let entry = |label: String, note: &str, path| {
        MenuEntry::new(label, note, action_for(files, path, only_sides))
    };
    let file = |path: PathBuf, note: &str| entry(name(&path), note, path);

    let mut entries = Vec::new();
    if let Some(Shortcuts { other_sides, mut recent }) = shortcuts {
        let OtherSides { later, earlier, in_same_zip } = other_sides;
        let sides = [later, earlier].concat();
        recent.retain(|path| is_wanted(&name(path)) && !sides.contains(path));
        entries.extend(sides.into_iter().map(|path| file(path, "other side")));
        entries.extend(in_same_zip.into_iter().map(|path| file(path, "same zip")));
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
