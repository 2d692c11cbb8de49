//! Paths to media, and atomic writes. Every error names its file.

mod atomic;
pub mod bundled;
#[cfg(feature = "desktop")]
mod copies;
mod destination;
mod growing;
mod watcher;

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use atomic::{claim, write, write_new};
#[cfg(feature = "desktop")]
pub use copies::{CopyFolder, ProgramCopy};
pub use growing::{Addition, GrowingFile};
pub use watcher::Watcher;

use crate::basic::Program;
use crate::console;
use crate::formats::{self, Cheat, Format, Media, Opened, Parsed, SIZE_LIMIT, TooBig};
use crate::machine::Rom;

/// A path that does not exist, and is the bare name of a bundled tape, opens that.
pub fn read_media(path: &Path) -> Result<Opened> {
    match bundled::named(path).filter(|_| path.symlink_metadata().is_err()) {
        Some(tape) => report(path, formats::read(tape.name, Cursor::new(tape.bytes), None)),
        None => read_with(path, formats::read),
    }
}

/// The path by which to open just what `opened` is, even if `path` is a zip of several files.
pub fn exact_path(path: &Path, opened: &Opened) -> PathBuf {
    opened.member.as_ref().map_or(path.to_owned(), |member| container(path).join(member))
}

/// The tapes in a zip, each as a path into it. Any other file has none.
pub fn tapes_in_zip(zip: &Path) -> Vec<PathBuf> {
    let names = File::open(zip).ok().and_then(|file| formats::tapes_in_zip(file).ok());
    names.into_iter().flatten().map(|name| zip.join(name)).collect()
}

pub fn read_listing(path: &Path) -> Result<Program> {
    read_with(path, formats::read_listing)
}

/// From a zip.
pub fn read_cheats(path: &Path) -> Result<Vec<Cheat>> {
    read_with(path, formats::read_cheats)
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| failure(path, &error))
}

pub fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path).map_err(|error| failure(path, &error))
}

/// Makes other instances wait at the same call, until the result is dropped. It guards the reading,
/// changing and writing back of a file that they share. `path` is an empty file, for this only.
pub fn lock(path: &Path) -> Result<File> {
    let file = File::options().append(true).read(true).create(true).open(path);
    file.and_then(|file| file.lock().map(|()| file)).map_err(|error| failure(path, &error))
}

pub fn read_rom(path: &Path) -> Result<Box<Rom>> {
    read_with(path, formats::read_rom)
}

/// The file on the disk. A path may go on into a zip, as in `game.zip/side-b.tzx`.
pub fn container(path: &Path) -> &Path {
    path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(path)
}

fn read_with<T>(
    path: &Path,
    parse: impl FnOnce(&str, File, Option<&str>) -> Result<Parsed<T>>,
) -> Result<T> {
    let container = container(path);
    let inside = path.strip_prefix(container).unwrap_or(Path::new(""));
    let member = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    let file = File::open(container).map_err(|error| failure(path, &error))?;
    report(
        path,
        parse(&path.to_string_lossy(), file, Some(&*member).filter(|name| !name.is_empty())),
    )
}

pub fn write_media(path: &Path, media: &Media, format: Format) -> Result<()> {
    let warnings = atomic::write_with(path, |file| formats::write(media, format, file))?;
    report(path, Ok(Parsed::new((), warnings)))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read_all = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read_all().map_err(|error| failure(path, &error))?;
    ensure!(bytes.len() as u64 <= SIZE_LIMIT, "{}: {TooBig}", path.display());
    Ok(bytes)
}

/// For a file in which only the ASCII matters, whatever else its comments hold.
pub fn read_loose_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.into_owned())
}

/// Decodes UTF-8, or whatever a byte order mark says.
pub fn text(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

fn report<T>(path: &Path, parsed: Result<Parsed<T>>) -> Result<T> {
    let parsed = parsed.map_err(|error| match error.chain().count() {
        1 => error.downcast().map_or_else(|other| other, |error| anyhow!(cause(&error))),
        _ => error,
    });
    let parsed = parsed.with_context(|| path.display().to_string())?;
    for warning in parsed.warnings {
        console::warn(format_args!("{}", warning.in_file(path.display())));
    }
    Ok(parsed.value)
}

/// The context of every error in writing a file, by which a caller knows that the file is named.
#[derive(Debug)]
pub struct Unwritten(PathBuf);

impl fmt::Display for Unwritten {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.display().fmt(formatter)
    }
}

fn write_failure(path: &Path, error: impl Into<anyhow::Error>) -> anyhow::Error {
    let error = error.into();
    let plain = match error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()) {
        Some(system) => io::Error::new(system.kind(), cause(system)).into(),
        None => error,
    };
    plain.context(Unwritten(path.to_owned()))
}

fn failure(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("{}: {}", path.display(), cause(error))
}

fn cause(error: &io::Error) -> String {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound, PermissionDenied};
    match error.kind() {
        NotFound => "no such file or directory".to_owned(),
        kind @ (PermissionDenied | IsADirectory | NotADirectory) => kind.to_string(),
        io::ErrorKind::StorageFull => "the disk is full".to_owned(),
        kind @ (io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::FileTooLarge) => {
            kind.to_string()
        }
        _ => error.to_string(),
    }
}
