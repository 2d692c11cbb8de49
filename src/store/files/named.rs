//! Finds a file that another file names, as an `.m3u` list names a game's sides.
//!
//! The naming file may have been downloaded, so it can reach only what lies in or below its own
//! folder, and nothing that is hidden.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::storage::Files;

/// The path of the file that the file at `namer` calls `name`.
pub fn named_by(files: Files, namer: &Path, name: &str) -> Result<PathBuf> {
    let refusal = |reason: &str| format!("it names {name}, which {reason}");
    let outside = || refusal("is not in or below this file's folder");
    ensure!(!name.contains("://"), refusal("is a URL and not a file"));
    let has_drive_letter = name.as_bytes().get(1) == Some(&b':');
    ensure!(!name.starts_with(['/', '\\']) && !has_drive_letter, outside());

    let folder = namer.parent().unwrap_or(Path::new(""));
    let mut path = folder.to_owned();
    for part in name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        ensure!(part != "..", outside());
        ensure!(!part.starts_with('.'), refusal("is hidden"));
        path = entry_in_any_case(files, &path, part);
    }

    let real_folder = files.canonical(&files.absolute(&folder.join("."))).with_context(outside)?;
    let real_file = files.canonical(files.container(&path));
    let real_file = real_file.with_context(|| refusal("does not exist"))?;
    let inside = real_file.strip_prefix(real_folder).ok().with_context(outside)?;
    let is_hidden = inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    ensure!(!is_hidden, refusal("leads to a hidden file"));
    ensure!(files.is_file(&real_file), refusal("is not an ordinary file"));
    Ok(path)
}

/// The entry of `folder` that has this name, or else one whose name differs only in letter case. A
/// list that was written on Windows need not have the case right.
fn entry_in_any_case(files: Files, folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if files.metadata(&exact).is_some() {
        return exact;
    }
    let entries = files.list(&files.absolute(&folder.join("."))).unwrap_or_default();
    let names = entries.iter().map(|entry| super::name(entry));
    let alike = names.filter(|other| other.to_lowercase() == name.to_lowercase()).min();
    alike.map_or(exact, |alike| folder.join(alike))
}
