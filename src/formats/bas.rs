//! BAS: a BASIC listing as text or, from a disk, a program as it is stored.

use anyhow::{Result, bail, ensure};
use encoding_rs::UTF_8;

use super::{Parsed, plus3dos};
use crate::basic::{LARGEST, Program, charset, listing};
use crate::tape::NAME_LENGTH;

/// Room for the largest program with every byte escaped, and many comments.
const SIZE_LIMIT: usize = 2 << 20;
/// Enough to get past the comments at the top.
const SAMPLE_LENGTH: usize = 1 << 14;

pub fn is_likely(bytes: &[u8]) -> bool {
    listing::is_likely(&UTF_8.decode(&bytes[..bytes.len().min(SAMPLE_LENGTH)]).0)
}

/// A program that its listing does not name is named after the file.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Parsed<Program>> {
    let mut parsed = plus3dos::program(bytes)
        .map_or_else(|| read_text(bytes), |stored| Ok(Parsed::clean(stored)))?;
    let size = parsed.value.size();
    ensure!(size > 0, "it has no lines of BASIC");
    ensure!(size <= LARGEST, "the program takes {size} bytes, and a 48K has room for {LARGEST}");
    parsed.value.name.get_or_insert_with(|| program_name(file_name));
    Ok(parsed)
}

fn read_text(bytes: &[u8]) -> Result<Parsed<Program>> {
    ensure!(
        bytes.len() <= SIZE_LIMIT,
        "it is larger than a listing's limit of {} MiB",
        SIZE_LIMIT >> 20
    );
    let (text, encoding, has_errors) = UTF_8.decode(bytes);
    let is_wrong =
        |character| character == '\0' || has_errors && character == char::REPLACEMENT_CHARACTER;
    if let Some(place) = text.find(is_wrong) {
        let line = 1 + text[..place].matches('\n').count();
        bail!("line {line} is not valid {} text; save the listing as UTF-8", encoding.name());
    }
    let (program, warnings) = listing::read(&text)?;
    Ok(Parsed { value: program, warnings })
}

pub fn program_name(file_name: &str) -> Vec<u8> {
    let name = file_name.rsplit(['/', std::path::MAIN_SEPARATOR]).next().unwrap_or(file_name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.chars()
        .take(NAME_LENGTH)
        .map(|character| charset::from_unicode(character).unwrap_or(b'?'))
        .collect()
}
