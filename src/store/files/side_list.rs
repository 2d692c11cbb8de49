//! Reads an `.m3u` file, which lists a game's tapes or disks, one to a line.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::named::named_by;
use super::storage::{Files, failure};
use crate::formats::has_extension;
use crate::text::diagnostics::InFile;
use crate::text::unicode;

const SIGNATURE: &str = "#EXTM3U";
/// Enough bytes for the signature in any encoding, after a byte order mark and a few blank lines.
const START_LENGTH: u64 = 64;
const MAX_SIDES: usize = 100;
const MAX_LENGTH: u64 = 64 << 10;

/// Whether a file's name is that of a list of sides.
pub fn is_side_list_name(name: &str) -> bool {
    has_extension(name, "m3u") || has_extension(name, "m3u8")
}

/// The sides that the file at `path` lists, of which there is at least one. Returns `None` if the
/// file is not a list of sides.
pub fn listed_sides(files: Files, path: &Path) -> Result<Option<Vec<PathBuf>>> {
    // A pipe could not be read a second time.
    if !files.is_file(path) {
        return Ok(None);
    }
    let start = read_start(files, path, START_LENGTH)?;
    let text = unicode::decode(&start).text;
    let is_signed = text.trim_start().to_ascii_uppercase().starts_with(SIGNATURE);
    // A tape that has the wrong extension is still a tape.
    let is_text = !text.chars().any(|it| it.is_control() && !it.is_whitespace());
    let is_named_as_list = is_text && is_side_list_name(&super::name(path));
    if !is_signed && !is_named_as_list {
        return Ok(None);
    }
    let bytes = read_start(files, path, MAX_LENGTH + 1)?;
    parse(files, path, &bytes).map(Some).with_context(|| InFile::new(path))
}

fn read_start(files: Files, path: &Path, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = files.open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| failure(path, &error))
}

fn parse(files: Files, path: &Path, bytes: &[u8]) -> Result<Vec<PathBuf>> {
    let limit = MAX_LENGTH >> 10;
    ensure!(bytes.len() as u64 <= MAX_LENGTH, "a list of sides can be at most {limit} KiB long");
    let text = unicode::decode(bytes).text;
    let lines = text.split(['\r', '\n']).map(str::trim);
    let names = Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#')));
    ensure!(!names.is_empty(), "this list names no tape or disk");
    ensure!(names.len() <= MAX_SIDES, "a list can name at most {MAX_SIDES} tapes or disks");
    names.into_iter().map(|name| named_by(files, path, file_name_in(name))).collect()
}

/// The file's name in a line of the list. RetroArch's lists may have a label after a bar.
fn file_name_in(line: &str) -> &str {
    let name = line.split_once('|').map_or(line, |(name, _)| name.trim_end());
    name.trim_matches('"')
}
