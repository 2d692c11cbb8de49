//! Paths to media, and atomic writes. Every error names its file.

mod atomic;
pub mod bundled;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use atomic::{PendingFile, write};

use crate::console;
use crate::formats::{self, Media, Parsed, SIZE_LIMIT};
use crate::machine::Rom;

/// A path that does not exist, and is the bare name of a bundled tape, opens that.
pub fn read_media(path: &Path) -> Result<Media> {
    let built_in = bundled::named(path).filter(|_| path.symlink_metadata().is_err());
    let bytes = match built_in {
        Some(tape) => tape.bytes.to_vec(),
        None => read(path)?,
    };
    report(path, formats::read_media(&path.to_string_lossy(), &bytes))
}

pub fn read_rom(path: &Path) -> Result<Box<Rom>> {
    report(path, formats::read_rom(&path.to_string_lossy(), &read(path)?))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read_all = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read_all().map_err(|error| failure(path, &error))?;
    ensure!(
        bytes.len() as u64 <= SIZE_LIMIT,
        "{}: the file is larger than the limit of {} MiB",
        path.display(),
        SIZE_LIMIT >> 20
    );
    Ok(bytes)
}

/// Decodes UTF-8, or whatever a byte order mark says.
pub fn text(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

fn report<T>(path: &Path, parsed: Result<Parsed<T>>) -> Result<T> {
    let parsed = parsed.with_context(|| path.display().to_string())?;
    for warning in parsed.warnings {
        console::warn(format_args!("{}: {warning}", path.display()));
    }
    Ok(parsed.value)
}

fn failure(path: &Path, error: &io::Error) -> anyhow::Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file or directory".to_owned(),
        kind @ (io::ErrorKind::PermissionDenied | io::ErrorKind::IsADirectory) => kind.to_string(),
        _ => error.to_string(),
    };
    anyhow!("{}: {cause}", path.display())
}
