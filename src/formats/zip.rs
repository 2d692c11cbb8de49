//! Opens a file that may be inside a zip or a gzip.
//!
//! A zip from an archive site often holds instructions, scanned covers and several versions of a
//! game. The members are ranked by extension, and tried in turn until one can be read.

use std::io::{self, BufRead, BufReader, Read, Seek};

use alphanumeric_sort::compare_str;
use anyhow::{Context, Result, anyhow};
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::foreign::Foreign;
use super::{Parsed, SIZE_LIMIT, TooBig, has_extension};

const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B\x08";
/// macOS adds a metadata file for each real one, with the same extension. Such a file is in this
/// folder, or its name has this prefix.
const MACOS_FOLDER: &str = "__MACOSX";
const MACOS_PREFIX: &str = "._";
/// The most members of a zip that are tried in looking for one that can be read.
const MAX_MEMBERS_TRIED: usize = 64;
/// The most alternative members that are listed in the warning about which member of a zip was
/// opened.
const NAMED_OTHERS: usize = 4;

/// What to look for in a zip.
pub struct Wanted<'a> {
    /// The extensions to look for, in groups of equal rank, with the best group first.
    pub extensions: &'a [&'a [&'a str]],
    /// A description of the wanted file, for the error when the zip has none.
    pub description: &'a str,
    /// The name of the one member to open, if the user gave one.
    pub member: Option<&'a str>,
}

/// A file to be read, whether it is bare, gzipped or in a zip.
pub struct Content<'a> {
    pub name: &'a str,
    /// Whether the file is in a zip. If so, `name` is its name there.
    pub is_member: bool,
    pub reader: &'a mut dyn BufRead,
    /// How many more bytes may be read into memory. All the members of a zip share this limit.
    allowance: &'a mut u64,
}

impl Content<'_> {
    pub fn bytes(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let length = self.reader.take(*self.allowance + 1).read_to_end(&mut bytes)? as u64;
        *self.allowance = self.allowance.checked_sub(length).ok_or(TooBig)?;
        Ok(bytes)
    }
}

/// Calls `parse` on the file. If that is a zip, calls it on each likely member until one succeeds.
pub fn read_through<T>(
    name: &str,
    file: impl Read + Seek,
    wanted: &Wanted,
    parse: impl Fn(Content) -> Result<Parsed<T>>,
) -> Result<Parsed<T>> {
    let mut file = BufReader::new(file);
    let allowance = &mut SIZE_LIMIT.clone();
    let start = file.fill_buf()?;
    if SIGNATURES.iter().any(|signature| start.starts_with(signature)) {
        return read_member(open_archive(file)?, wanted, parse);
    }
    if wanted.member.is_some() {
        return Err(io::Error::from(io::ErrorKind::NotADirectory).into());
    }
    if start.starts_with(GZIP_SIGNATURE) {
        let name = match name.rsplit_once('.') {
            Some((inner_name, _)) if has_extension(name, "gz") => inner_name,
            _ => name,
        };
        let reader = &mut BufReader::new(MultiGzDecoder::new(file));
        return parse(Content { name, is_member: false, reader, allowance });
    }
    parse(Content { name, is_member: false, reader: &mut file, allowance })
}

/// A zip's list of files is at its end, so one that has no list has most likely lost its end. An error
/// from the operating system, such as a failing disk's, says nothing about the zip, and is passed on.
fn open_archive<File: Read + Seek>(file: File) -> Result<ZipArchive<File>> {
    ZipArchive::new(file).map_err(|error| match error {
        ZipError::Io(error) if error.raw_os_error().is_some() => error.into(),
        _ => anyhow!("the zip is damaged or cut short: its list of files cannot be read"),
    })
}

/// The names of a zip's members.
pub fn members_of_zip(file: impl Read + Seek) -> Result<Vec<String>> {
    let archive = open_archive(BufReader::new(file))?;
    Ok(files_in(&archive, None).into_iter().map(|(name, _)| name).collect())
}

/// Each member's name and index, in natural order, so that part 2 comes before part 10. With
/// `only`, just the members of that name are given.
fn files_in(archive: &ZipArchive<impl Read + Seek>, only: Option<&str>) -> Vec<(String, usize)> {
    let is_metadata = |name: &str| {
        name.split('/').any(|part| part == MACOS_FOLDER || part.starts_with(MACOS_PREFIX))
    };
    let mut files: Vec<(String, usize)> = (0..archive.len())
        .filter_map(|index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index)))
        .filter(|(name, _)| !name.ends_with('/') && !is_metadata(name))
        .filter(|(name, _)| only.is_none_or(|only| name.eq_ignore_ascii_case(only)))
        .collect();
    files.sort_by(|(one, _), (other, _)| compare_str(one.to_lowercase(), other.to_lowercase()));
    files
}

fn read_member<T>(
    mut archive: ZipArchive<impl Read + Seek>,
    wanted: &Wanted,
    parse: impl Fn(Content) -> Result<Parsed<T>>,
) -> Result<Parsed<T>> {
    let unranked = wanted.extensions.len();
    let rank = |name: &str| {
        let has_one =
            |group: &&[&str]| group.iter().any(|extension| has_extension(name, extension));
        wanted.extensions.iter().position(has_one).unwrap_or(unranked)
    };
    let mut members = files_in(&archive, wanted.member);
    // Among members of equal rank, try those with "128" in their names last. A game often comes in
    // 48K and 128K versions, and the 48K version is the default.
    members.sort_by_cached_key(|(name, _)| (rank(name), name.contains("128")));
    let best = members.first().map_or(unranked, |(name, _)| rank(name));
    if best < unranked {
        members.retain(|(name, _)| rank(name) == best);
    }

    let mut allowance = SIZE_LIMIT;
    let mut first_error = None;
    let is_foreign = anyhow::Error::is::<Foreign>;
    for (name, index) in members.iter().take(MAX_MEMBERS_TRIED) {
        let parsed = archive.by_index(*index).map_err(anyhow::Error::from).and_then(|member| {
            let reader = &mut BufReader::new(member);
            parse(Content { name, is_member: true, reader, allowance: &mut allowance })
        });
        match parsed.with_context(|| name.clone()) {
            Ok(mut parsed) => {
                if best < unranked && members.len() > 1 {
                    parsed.warnings.push(choice(name, &members).into());
                }
                return Ok(parsed);
            }
            Err(error) if error.is::<TooBig>() => return Err(error),
            // If no member has a wanted extension, the most useful error is one that names a
            // foreign format, such as a Microdrive cartridge.
            Err(error)
                if best == unranked
                    && is_foreign(&error)
                    && !first_error.as_ref().is_some_and(is_foreign) =>
            {
                first_error = Some(error)
            }
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    let sole_cause =
        first_error.filter(|error| best < unranked || members.len() == 1 || is_foreign(error));
    let missing = wanted.member.unwrap_or(wanted.description);
    Err(sole_cause.unwrap_or_else(|| anyhow!("the zip holds no {missing}")))
}

/// The warning that says which member was opened, and how to pick another.
fn choice(opened: &str, members: &[(String, usize)]) -> String {
    let others = members.iter().map(|(name, _)| name.as_str()).filter(|&name| name != opened);
    let others: Vec<&str> = others.take(NAMED_OTHERS).collect();
    format!(
        "it holds {} files to choose from; opened {opened}. For another, add /NAME to the path: {}{}",
        members.len(),
        others.join(", "),
        if members.len() > NAMED_OTHERS + 1 { ", ..." } else { "" },
    )
}
