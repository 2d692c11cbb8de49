//! Finds the screen and the machine code that a listing names.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::named::named_by;
use super::storage::Files;
use crate::basic::{Listing, Mistakes, Warning, listing};
use crate::formats::{LISTING_LIMIT, parts};

/// Reads the files that the listing at `path` names into its programs.
pub fn read_parts(
    files: Files,
    path: &Path,
    listing: &mut Listing,
) -> Result<Vec<Warning>, Mistakes> {
    parts::attach(listing, &mut |name| {
        let path = named_by(files, path, name)?;
        if files.container(&path) == path {
            files.read(&path)
        } else {
            super::read_bytes(files, &path)
        }
    })
}

/// The paths of the files that `path` names, if it is a listing. They need not exist yet.
pub fn paths_of_parts(files: Files, path: &Path) -> Vec<PathBuf> {
    let is_small =
        files.metadata(path).is_some_and(|it| it.is_file && it.length <= LISTING_LIMIT as u64);
    let Some(Ok(text)) = is_small.then(|| files.read_loose_text(path)) else { return Vec::new() };
    let named = listing::outlines(&text).into_iter().flat_map(|outline| outline.named_files);
    let path_of = |name: &str| {
        named_by(files, path, name).unwrap_or_else(|_| path.with_file_name("").join(name))
    };
    named.map(|file| path_of(&file.name)).collect()
}
