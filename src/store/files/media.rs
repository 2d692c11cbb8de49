//! Reads and writes tapes, snapshots and the other media by path. A path may go on into a zip.

use std::io::Cursor;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::bundled;
use super::listing_parts::read_parts;
use super::side_list::listed_sides;
use super::storage::{Files, Metadata, ReadAndSeek, failure, plain_cause};
use crate::basic::{Listing, Warning};
use crate::formats::{self, Format, Media, Opened, Parsed};
use crate::session::Reports;
use crate::text::diagnostics::InFile;

/// Reads a file of any kind. A list of sides gives its first side.
pub fn read_media(files: Files, path: &Path, reports: &mut Reports) -> Result<Opened> {
    read_first_side(files, path, reports).map(|(_, opened)| opened)
}

/// Does what `read_media` does, and also returns the path of the file that was read. The bare name
/// of a bundled tape gives that tape, unless a real file has the same name.
pub fn read_first_side(
    files: Files,
    path: &Path,
    reports: &mut Reports,
) -> Result<(PathBuf, Opened)> {
    if let Some(tape) = bundled::named(path)
        && files.metadata(path).is_none()
    {
        return Ok((path.to_owned(), parse_media(path, tape.bytes, reports)?));
    }
    let listed = listed_sides(files, path)?.and_then(|sides| sides.into_iter().next());
    let side = listed.unwrap_or_else(|| path.to_owned());
    let mut opened = read_as(formats::read, files, &side, reports)?;
    if let Media::Listing(mut listing) = opened.media {
        let inner = opened.member.as_ref().map(|member| files.container(&side).join(member));
        add_parts(files, &inner.unwrap_or(side.clone()), &mut listing, reports)?;
        // The same text with other code is another game.
        for part in listing.programs.iter().flat_map(|program| &program.parts) {
            opened.digest =
                formats::digest(&[&opened.digest.to_le_bytes(), &part.bytes[..]].concat());
        }
        opened.media = listing.into();
    }
    Ok((side, opened))
}

/// Reads a file that should be a listing, whatever its name, and the files that it names.
pub fn read_listing(files: Files, path: &Path, reports: &mut Reports) -> Result<Listing> {
    let mut listing = read_as(formats::read_listing, files, path, reports)?;
    add_parts(files, path, &mut listing, reports).map(|()| listing)
}

fn add_parts(
    files: Files,
    path: &Path,
    listing: &mut Listing,
    reports: &mut Reports,
) -> Result<()> {
    let warnings = read_parts(files, path, listing).with_context(|| InFile::new(path))?;
    warn_of(path, warnings, reports);
    Ok(())
}

/// Reads a file of any kind from its bytes.
pub fn parse_media(path: &Path, bytes: &[u8], reports: &mut Reports) -> Result<Opened> {
    let parsed = formats::read(&path.to_string_lossy(), Cursor::new(bytes), None);
    let opened = name_file(path, parsed, reports)?;
    if let Media::Listing(listing) = &opened.media
        && let Some(file) = listing.named_files.first()
    {
        let reason = format!("it needs {}, so it must be opened from its folder", file.name);
        return Err(InFile::new(path).says(reason));
    }
    Ok(opened)
}

/// Reads a file with one of the readers in `formats`, such as `read_listing`.
pub fn read_as<T>(
    reader: impl FnOnce(&str, Box<dyn ReadAndSeek>, Option<&str>) -> Result<Parsed<T>>,
    files: Files,
    path: &Path,
    reports: &mut Reports,
) -> Result<T> {
    let container = files.container(path);
    let inside = path.strip_prefix(container).unwrap_or(Path::new(""));
    let member = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    let member = Some(member.as_str()).filter(|name| !name.is_empty());
    let file = files.open(container).map_err(|error| failure(path, &error))?;
    name_file(path, reader(&path.to_string_lossy(), file, member), reports)
}

/// The files in a zip, each as a path into it. The list is empty for a file that is not a zip.
pub fn members_of_zip(files: Files, zip: &Path) -> Vec<PathBuf> {
    let names = files.open(zip).ok().and_then(|file| formats::members_of_zip(file).ok());
    // A member's name may be anything, and must not lead out of the zip.
    let is_inside =
        |name: &String| Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
    names.into_iter().flatten().filter(is_inside).map(|name| zip.join(name)).collect()
}

/// Reads the bytes of a file, which may be in a zip.
pub fn read_bytes(files: Files, path: &Path) -> Result<Vec<u8>> {
    read_as(formats::read_bytes, files, path, &mut Reports::default())
}

/// Whether a file can be read with no delay that anyone would notice. A pipe may never end, and a
/// larger file than this is a recording of sound.
pub fn is_quick_to_read(files: Files, path: &Path) -> bool {
    const LARGEST_FILE: u64 = 4 << 20;
    let is_quick = |file: Metadata| file.is_file && file.length <= LARGEST_FILE;
    let is_in_zip = files.container(path) != path;
    let is_sound = Format::of_name(&path.to_string_lossy()) == Some(Format::Wav);
    if is_in_zip { !is_sound } else { files.metadata(path).is_none_or(is_quick) }
}

pub fn write_media(
    files: Files,
    path: &Path,
    media: &Media,
    format: Format,
    reports: &mut Reports,
) -> Result<()> {
    let mut warnings = Vec::new();
    files.write_with(path, &mut |file| {
        formats::write(media, format, file).map(|it| warnings = it)
    })?;
    name_file(path, Ok(Parsed::new((), warnings)), reports)
}

/// Unwraps `parsed`, reporting its warnings. The error and each warning get the name of the file at
/// `path`.
fn name_file<T>(path: &Path, parsed: Result<Parsed<T>>, reports: &mut Reports) -> Result<T> {
    let parsed = parsed.map_err(|error| match error.downcast_ref() {
        Some(system) if error.chain().count() == 1 => plain_cause(system),
        _ => error,
    });
    let Parsed { value, warnings } = parsed.with_context(|| InFile::new(path))?;
    warn_of(path, warnings, reports);
    Ok(value)
}

pub fn warn_of(path: &Path, warnings: Vec<Warning>, reports: &mut Reports) {
    for warning in warnings {
        let position = warning.position.map(|at| format!("{}:{}", at.line, at.column));
        reports.remark(InFile { position, ..InFile::new(path) }.says(warning.text));
    }
}
