//! The file browser, which lists one folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::formats::Format;
use crate::store::files::{self, Files, name};
use crate::store::sides::is_packed;
use crate::ui::{Action, Beside, Browsing, Menu, MenuEntry, Panel};

const PARENT: &str = "../";

/// The files from elsewhere that the browser lists when the tape or the disk is to be changed, each
/// with a note that says why. The game's other sides come before the folder's own files.
#[derive(Default)]
pub struct Shortcuts {
    pub before: Vec<(PathBuf, &'static str)>,
    pub after: Vec<(PathBuf, &'static str)>,
}

/// The file browser's panel. The row for `current` is selected: the running game, or the folder that
/// the user has just left.
pub fn panel(
    files: Files,
    folder: &Path,
    shortcuts: Shortcuts,
    current: Option<&Path>,
    browsing: Browsing,
) -> Result<Panel> {
    let entry = |label: String, note: &str, path| {
        MenuEntry::new(label, note, action_for(files, path, browsing))
    };
    let file = |(path, note): (PathBuf, &str)| {
        is_wanted(&name(&path), browsing).then(|| entry(name(&path), note, path))
    };

    let mut entries = Vec::from_iter(shortcuts.before.into_iter().filter_map(file));
    if browsing == Browsing::ForLibrary {
        let choose = MenuEntry::new("Use this folder", "", Action::Open(folder.to_owned()));
        entries.push(choose.with_help("The library shows every game in it and in its subfolders."));
    }
    entries.extend(folder.parent().map(|parent| entry(PARENT.to_owned(), "", parent.to_owned())));
    let listing = files.list(folder).map_err(|error| files::failure(folder, &error))?;
    let paths = listing.into_iter().filter(|path| !name(path).starts_with('.'));
    let mut paths: Vec<(bool, String, PathBuf)> =
        paths.map(|path| (!files.is_folder(&path), name(&path).to_lowercase(), path)).collect();
    paths.sort();
    entries.extend(paths.into_iter().filter_map(|(is_file, _, path)| {
        if is_file { file((path, "")) } else { Some(entry(name(&path) + "/", "", path)) }
    }));
    for entry in shortcuts.after.into_iter().filter_map(file) {
        if entries.iter().all(|other| other.action != entry.action) {
            entries.push(entry);
        }
    }
    let is_current = |entry: &MenuEntry| match &entry.action {
        Action::Open(path) | Action::Show(Menu::Files { folder: Some(path), .. }) => {
            Some(path.as_path()) == current && entry.label != PARENT
        }
        _ => false,
    };
    let selected = entries.iter().rposition(is_current).unwrap_or(0);
    let title = match browsing {
        Browsing::ToOpen => "Open",
        Browsing::ToChangeSide => "Change",
        Browsing::ForDriveB => "Drive B",
        Browsing::ForLibrary => "Library folder",
    };
    let mut panel = Panel::list(title, entries, selected);
    panel.beside = Beside::Selection;
    Ok(panel.with_subtitle(folder.to_string_lossy()))
}

fn is_wanted(name: &str, browsing: Browsing) -> bool {
    match (browsing, Format::of_name(name)) {
        (Browsing::ForLibrary, _) | (_, Some(Format::Png | Format::Pok)) => false,
        (Browsing::ForDriveB, Some(format)) => format.disk_system().is_some(),
        (_, Some(format)) => format.is_side() || browsing == Browsing::ToOpen,
        (_, None) => is_packed(name) || files::is_side_list_name(name),
    }
}

/// The action for choosing `path` in the file browser.
pub fn action_for(files: Files, path: PathBuf, browsing: Browsing) -> Action {
    match browsing {
        _ if files.is_folder(&path) => Action::Show(Menu::Files { folder: Some(path), browsing }),
        Browsing::ToChangeSide => Action::Insert(path),
        Browsing::ForDriveB => Action::InsertInDriveB(path),
        Browsing::ToOpen | Browsing::ForLibrary => Action::Open(path),
    }
}

/// The path that the user means by `text`, when they type it in `folder`. A `~` at its start is `home`.
pub fn typed_path(text: &str, folder: &Path, home: Option<&Path>) -> PathBuf {
    match (Path::new(text).strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.iter().chain(rest).collect(),
        _ => folder.join(text),
    }
}
