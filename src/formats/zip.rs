//! Finds the wanted file in a zip or a gzip, among the notes and scans that come with it.

use std::io::{self, BufRead, BufReader, Read, Seek};

use alphanumeric_sort::compare_str;
use anyhow::{Context, Result, anyhow};
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::foreign::Foreign;
use super::{Format, Parsed, SIZE_LIMIT, TooBig, has_extension};

const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B\x08";
/// macOS adds a twin of each file, with the same extension and none of its content. The twin is in
/// this folder, or has this prefix.
const MACOS_FOLDER: &str = "__MACOSX";
const MACOS_PREFIX: &str = "._";
const DAMAGED: &str = "the zip is damaged";
/// Members that are tried, at most.
const TRIES: usize = 64;
/// Members that a warning names, at most.
const NAMED_OTHERS: usize = 4;

/// What to look for in a zip.
pub struct Wanted<'a> {
    /// Groups of extensions, the best first.
    pub extensions: &'a [&'a [&'a str]],
    pub description: &'a str,
    /// This member, and no other.
    pub member: Option<&'a str>,
}

/// A file's content, from wherever it comes. It may be only as long as `allowance`, unless it
/// is streamed.
pub struct Content<'a> {
    pub name: &'a str,
    /// It comes from a zip, and `name` is its name there.
    pub is_member: bool,
    pub reader: &'a mut dyn BufRead,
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

/// Gives `parse` the file itself or, if that is a zip, its members in turn until one will do.
pub fn read_through<T>(
    name: &str,
    file: impl Read + Seek,
    wanted: &Wanted,
    parse: impl Fn(Content) -> Result<Parsed<T>>,
) -> Result<Parsed<T>> {
    let (mut file, allowance) = (BufReader::new(file), &mut SIZE_LIMIT.clone());
    let start = file.fill_buf()?;
    if SIGNATURES.iter().any(|signature| start.starts_with(signature)) {
        return read_member(ZipArchive::new(file).context(DAMAGED)?, wanted, parse);
    }
    if wanted.member.is_some() {
        return Err(io::Error::from(io::ErrorKind::NotADirectory).into());
    }
    if start.starts_with(GZIP_SIGNATURE) {
        let inner_name = name.rsplit_once('.').filter(|_| has_extension(name, "gz"));
        let name = inner_name.map_or(name, |(inner_name, _)| inner_name);
        let reader = &mut BufReader::new(MultiGzDecoder::new(file));
        return parse(Content { name, is_member: false, reader, allowance });
    }
    parse(Content { name, is_member: false, reader: &mut file, allowance })
}

/// The names of a zip's members that are tapes, by their extensions.
pub fn tapes_in_zip(file: impl Read + Seek) -> Result<Vec<String>> {
    let archive = ZipArchive::new(BufReader::new(file)).context(DAMAGED)?;
    let names = files_in(&archive).into_iter().map(|(name, _)| name);
    Ok(names.filter(|name| Format::of_name(name).is_some_and(Format::is_tape)).collect())
}

/// Each file's name and index, in the order that a person would give them: part 2 before part 10.
fn files_in(archive: &ZipArchive<impl Read + Seek>) -> Vec<(String, usize)> {
    let is_twin = |name: &str| {
        name.split('/').any(|part| part == MACOS_FOLDER || part.starts_with(MACOS_PREFIX))
    };
    let mut files: Vec<(String, usize)> = (0..archive.len())
        .filter_map(|index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index)))
        .filter(|(name, _)| !name.ends_with('/') && !is_twin(name))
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
    let mut members = files_in(&archive);
    members.retain(|(name, _)| wanted.member.is_none_or(|only| name.eq_ignore_ascii_case(only)));
    // A game often comes in two versions, and the 48K is the default.
    members.sort_by_cached_key(|(name, _)| (rank(name), name.contains("128")));
    let best = members.first().map_or(unranked, |(name, _)| rank(name));
    if best < unranked {
        members.retain(|(name, _)| rank(name) == best);
    }

    let (mut allowance, mut first_error) = (SIZE_LIMIT, None);
    let is_foreign = anyhow::Error::is::<Foreign>;
    for (name, index) in members.iter().take(TRIES) {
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
            // Of members that are all unwanted, a disk image or the like explains the most.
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
