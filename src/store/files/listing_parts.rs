//! Finds the screen and the machine code that a listing names.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::named::named_by;
use super::storage::Files;
use crate::basic::{Listing, Mistakes, Warning, listing};
use crate::formats::{LISTING_LIMIT, parts};
use crate::text::unicode;

/// A tape, a disk or a snapshot has a zero among this many of its first bytes.
const SAMPLE_LENGTH: usize = 256;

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
    let Some(text) = possible_listing(files, path) else { return Vec::new() };
    let named = listing::outlines(&text).into_iter().flat_map(|outline| outline.named_files);
    let path_of = |name: &str| {
        named_by(files, path, name).unwrap_or_else(|_| path.with_file_name("").join(name))
    };
    named.map(|file| path_of(&file.name)).collect()
}

/// The text of a file that could be a listing, by its size and its first bytes. A pipe is not looked
/// at, since it can be read only once.
pub fn possible_listing(files: Files, path: &Path) -> Option<String> {
    files.metadata(path).filter(|it| it.is_file && it.length <= LISTING_LIMIT as u64)?;
    let bytes = files.read(path).ok()?;
    let start = unicode::decode(&bytes[..bytes.len().min(SAMPLE_LENGTH)]).text;
    (!start.contains('\0')).then(|| unicode::decode(&bytes).text)
}
