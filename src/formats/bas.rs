//! BAS: a BASIC program in a file of its own.
//!
//! The extension is used for three things: a listing in text, a program's bytes as they are in
//! memory, and those bytes behind a +3DOS header. The content shows which one a file is.

use anyhow::{Result, bail, ensure};

use super::{Parsed, foreign, plus3dos};
use crate::basic::keywords::{SPECTRUM, STATEMENTS};
use crate::basic::{LARGEST, LAST_LINE, Listing, Program, charset, listing, stored, variables};
use crate::hardware::tape::NAME_LENGTH;
use crate::text::unicode;

/// The size limit for a listing, in bytes. It has room for the largest program with every byte
/// escaped, and for many comments.
pub const LISTING_LIMIT: usize = 2 << 20;
/// How many bytes at the start of a file are examined to tell whether the file is a listing. The
/// sample is long enough to get past the comments at the top.
const SAMPLE_LENGTH: usize = 1 << 14;
/// The bytes that may follow a stored program: the ROM's end marker, and the fillers with which
/// disks and transfer programs pad a file.
const PADDING: [u8; 4] = [0x80, 0x00, 0x1A, 0xE5];

pub fn is_likely(bytes: &[u8]) -> bool {
    let is_keyword = |code: &u8| STATEMENTS.contains(code);
    plus3dos::program(bytes).is_some()
        || first_stored_line(bytes).is_some_and(|body| body.iter().any(is_keyword))
        || listing::is_likely(&unicode::decode(&bytes[..bytes.len().min(SAMPLE_LENGTH)]).text)
}

/// The body of the first BASIC line, if the file starts with a tokenised line as a program in memory
/// does. Otherwise `None`.
fn first_stored_line(bytes: &[u8]) -> Option<&[u8]> {
    let line = stored::lines(bytes).next()?;
    (line.number <= LAST_LINE && line.is_regular() && !foreign::is_text(bytes)).then(|| line.body())
}

/// Reads a stored program that has no header. Its variables are whatever follows its last line.
fn read_bare(bytes: &[u8]) -> Parsed<Program> {
    let lines = stored::lines(bytes).take_while(|line| line.is_regular());
    let (lines, rest) = bytes.split_at(lines.map(|line| line.stored.len()).sum());
    let unpadded = rest.iter().rposition(|byte| !PADDING.contains(byte)).map_or(0, |last| last + 1);
    let (variables, rest) = rest.split_at(variables::length(rest, unpadded));
    let warning = (variables.len() < unpadded)
        .then(|| format!("the last {} bytes are not BASIC, and are left out", rest.len()));
    let program =
        Program { lines: lines.to_vec(), variables: variables.to_vec(), ..Program::default() };
    Parsed::new(program, warning)
}

/// Warns of a program for a later BASIC, such as the Spectrum Next's. Those use the codes of the
/// graphics characters as tokens for new statements.
fn other_dialect(program: &Program) -> Option<String> {
    let is_other = |statement: &[u8]| {
        statement.first().is_some_and(|code| (*charset::BLOCKS.start()..SPECTRUM).contains(code))
    };
    let line =
        stored::lines(&program.lines).find(|line| stored::statements(line.body()).any(is_other))?;
    Some(format!(
        "line {} has a statement of another BASIC, such as the Spectrum Next's",
        line.number
    ))
}

/// Reads a listing, a stored program, or a +3DOS file. A program with no name of its own is named
/// after the file.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Parsed<Listing>> {
    let stored = plus3dos::program(bytes).map(Parsed::clean);
    let mut parsed = match stored.or_else(|| first_stored_line(bytes).map(|_| read_bare(bytes))) {
        Some(mut stored) => {
            stored.warnings.extend(other_dialect(&stored.value).map(Into::into));
            stored.map(Listing::from)
        }
        None => read_text(bytes)?,
    };
    let programs = &mut parsed.value.programs;
    ensure!(programs.iter().any(|program| program.size() > 0), "it has no lines of BASIC");
    for program in programs {
        let size = program.size();
        ensure!(
            size <= LARGEST,
            "the program takes {size} bytes, and a 48K has room for {LARGEST}"
        );
        program.name.get_or_insert_with(|| program_name(file_name));
    }
    Ok(parsed)
}

fn read_text(bytes: &[u8]) -> Result<Parsed<Listing>> {
    ensure!(
        bytes.len() <= LISTING_LIMIT,
        "it is larger than a listing's limit of {} MiB",
        LISTING_LIMIT >> 20
    );
    let unicode::Decoded { text, encoding, has_errors } = unicode::decode(bytes);
    let is_wrong =
        |character| character == '\0' || has_errors && character == char::REPLACEMENT_CHARACTER;
    if let Some(offset) = text.find(is_wrong) {
        let line = 1 + text[..offset].matches('\n').count();
        bail!("line {line} is not valid {encoding} text; save the listing as UTF-8");
    }
    let (listing, warnings) = listing::read_all(&text)?;
    Ok(Parsed { value: listing, warnings })
}

/// A name for a program, made from the first ten characters of its file's name.
pub fn program_name(file_name: &str) -> Vec<u8> {
    let name = file_name.rsplit(['/', std::path::MAIN_SEPARATOR]).next().unwrap_or(file_name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.chars()
        .take(NAME_LENGTH)
        .map(|character| charset::from_unicode(character).unwrap_or(b'?'))
        .collect()
}
