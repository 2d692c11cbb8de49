//! The file browser: recent files, the bundled tapes, and one folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::bundled;
use crate::formats::{Format, has_extension};
use crate::ui::{Action, Entry, Menu, Panel};

pub fn panel(folder: &Path, recent: Option<Vec<PathBuf>>, only_tapes: bool) -> Result<Panel> {
    let is_wanted = |name: &str| match Format::of_name(name) {
        Some(format) => format.is_tape() || !only_tapes && format != Format::Png,
        None => has_extension(name, "zip") || has_extension(name, "gz"),
    };
    let file = |path: PathBuf, note: &str| {
        Entry::new(
            name(&path),
            note,
            if only_tapes { Action::InsertTape(path) } else { Action::Open(path) },
        )
    };
    let into = |label: String, folder: PathBuf| {
        Entry::new(label, "", Action::Show(Menu::Files { folder: Some(folder), only_tapes }))
    };

    let mut entries = Vec::new();
    if let Some(recent) = recent {
        entries.extend(
            recent
                .into_iter()
                .filter(|path| is_wanted(&name(path)))
                .map(|path| file(path, "recent")),
        );
        entries.extend(bundled::all().map(|tape| file(tape.name.into(), "built in")));
    }
    entries.extend(folder.parent().map(|parent| into("../".to_owned(), parent.to_owned())));
    let listing = std::fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let paths =
        listing.flatten().map(|entry| entry.path()).filter(|path| !name(path).starts_with('.'));
    let mut paths: Vec<(bool, String, PathBuf)> =
        paths.map(|path| (!path.is_dir(), name(&path).to_lowercase(), path)).collect();
    paths.sort();
    entries.extend(paths.into_iter().filter_map(|(is_file, own_name, path)| match is_file {
        true => is_wanted(&own_name).then(|| file(path, "")),
        false => Some(into(name(&path) + "/", path)),
    }));
    Ok(Panel::list(folder.display().to_string(), entries, 0))
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
