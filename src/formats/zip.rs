//! Finds the wanted file in a zip, among the notes and scans that come with it.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, anyhow, ensure};
use zip::ZipArchive;

use super::{Parsed, SIZE_LIMIT, has_extension};

const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
/// macOS adds a twin of each file here, with the same extension and none of its content.
const MACOS_FOLDER: &str = "__MACOSX/";

/// Gives `parse` the file itself or, if that is a zip, its members: first those that have one of
/// `extensions`, in order of name, and failing those the rest.
pub fn read_through<T>(
    name: &str,
    bytes: &[u8],
    extensions: &[&str],
    parse: impl Fn(&str, &[u8]) -> Result<Parsed<T>>,
) -> Result<Parsed<T>> {
    if !SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return parse(name, bytes);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context("the zip is damaged")?;
    let mut members: Vec<(String, usize)> = (0..archive.len())
        .filter_map(|index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index)))
        .filter(|(name, _)| !name.ends_with('/') && !name.starts_with(MACOS_FOLDER))
        .collect();
    members.sort_by_cached_key(|(name, _)| name.to_lowercase());
    let is_named = |name: &str| extensions.iter().any(|extension| has_extension(name, extension));
    let named = members.iter().filter(|(name, _)| is_named(name)).count();
    if named > 0 {
        members.retain(|(name, _)| is_named(name));
    }

    let mut allowance = SIZE_LIMIT;
    let mut first_error = None;
    for (name, index) in &members {
        let content = unpack(&mut archive, *index, &mut allowance).with_context(|| name.clone())?;
        match parse(name, &content) {
            Ok(mut parsed) => {
                if named > 1 {
                    parsed
                        .warnings
                        .push(format!("it holds {named} files to choose from; opened {name}"));
                }
                return Ok(parsed);
            }
            Err(error) => _ = first_error.get_or_insert(error.context(name.clone())),
        }
    }
    let sole_cause = first_error.filter(|_| named > 0 || members.len() == 1);
    Err(sole_cause
        .unwrap_or_else(|| anyhow!("the zip holds no .{} file", extensions.join(" or ."))))
}

fn unpack(
    archive: &mut ZipArchive<Cursor<&[u8]>>,
    index: usize,
    allowance: &mut u64,
) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    let length = archive.by_index(index)?.take(*allowance + 1).read_to_end(&mut content)? as u64;
    ensure!(length <= *allowance, "it unpacks to more than {} MiB", SIZE_LIMIT >> 20);
    *allowance -= length;
    Ok(content)
}
