//! File bytes to values and back, a file or a folder per format. Nothing here touches the disk.

mod bas;
mod csw;
mod detect;
mod encode;
mod fields;
mod foreign;
pub mod gif;
mod mend;
mod plus3dos;
pub mod png;
mod pok;
mod pzx;
pub mod rzx;
mod salvage;
mod sampling;
mod scr;
mod sna;
mod szx;
pub mod tap;
#[cfg(test)]
mod tests;
mod tzx;
pub mod wav;
mod z80;
mod zip;

use std::fmt;
use std::io::{Read, Seek};

use anyhow::{Result, bail};

pub use bas::program_name;
pub use encode::write;
pub use pok::{Cheat, Poke};
pub use rzx::Rzx;
pub use scr::Screen;
use zip::Wanted;
pub use zip::tapes_in_zip;

use crate::basic::{Program, Warning};
use crate::machine::{ROM_LENGTH, Rom, Snapshot};
use crate::tape::Tape;

/// The most that we read of any file but a WAV, or unpack from one.
pub const SIZE_LIMIT: u64 = 32 << 20;
/// Hours of any real tape. A WAV file's are kept in a byte each.
const PULSE_LIMIT: u64 = 150_000_000;

/// A badly damaged file is not described fault by fault.
const WARNING_LIMIT: usize = 5;

const SNAPSHOT_CUT_SHORT: &str = "the snapshot is cut short";
pub const SNAPSHOT_NOT_WHOLE: &str = "the snapshot is cut short: some of its memory is missing";

#[derive(Debug)]
pub struct TooBig;

impl fmt::Display for TooBig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "it is larger than the limit of {} MiB", SIZE_LIMIT >> 20)
    }
}

impl std::error::Error for TooBig {}

/// The warning for a file that is read although its version is later than any that we know.
fn newer_version(format: &str, found: u8, known: u8) -> String {
    format!("this is {format} version {found}, and is read as version {known}")
}

/// What was read from a file, and anything about it that the user should know.
#[derive(Debug)]
pub struct Parsed<T> {
    pub value: T,
    pub warnings: Vec<Warning>,
}

impl<T> Parsed<T> {
    pub fn new(value: T, warnings: impl IntoIterator<Item = impl Into<Warning>>) -> Self {
        Self { value, warnings: warnings.into_iter().map(Into::into).collect() }
    }

    fn clean(value: T) -> Self {
        Self { value, warnings: Vec::new() }
    }

    fn map<U>(self, change: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { value: change(self.value), warnings: self.warnings }
    }
}

#[derive(Debug, PartialEq)]
pub enum Media {
    Tape(Tape),
    Snapshot(Box<Snapshot>),
    Recording(Rzx),
    Program(Program),
    Screen(Screen),
    Cheats(Vec<Cheat>),
}

#[derive(Debug)]
pub struct Opened {
    /// Its name in the zip, if it came from one.
    pub member: Option<String>,
    pub format: Format,
    pub media: Media,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tap,
    Tzx,
    Pzx,
    Csw,
    Wav,
    Szx,
    Z80,
    Sna,
    Rzx,
    Bas,
    Scr,
    Pok,
    Png,
}

const FORMATS: [(Format, &str, &str); 13] = [
    (Format::Tap, "tap", "a TAP tape"),
    (Format::Tzx, "tzx", "a TZX tape"),
    (Format::Pzx, "pzx", "a PZX tape"),
    (Format::Csw, "csw", "a CSW recording"),
    (Format::Wav, "wav", "a WAV recording"),
    (Format::Szx, "szx", "an SZX snapshot"),
    (Format::Z80, "z80", "a Z80 snapshot"),
    (Format::Sna, "sna", "an SNA snapshot"),
    (Format::Rzx, "rzx", "an RZX recording"),
    (Format::Bas, "bas", "a BASIC listing"),
    (Format::Scr, "scr", "an SCR screen"),
    (Format::Pok, "pok", "a POK file"),
    (Format::Png, "png", "a PNG picture"),
];

impl Format {
    pub fn of_name(name: &str) -> Option<Self> {
        FORMATS.iter().find(|(_, extension, _)| has_extension(name, extension)).map(|row| row.0)
    }

    pub fn description(self) -> &'static str {
        FORMATS[self as usize].2
    }

    pub fn is_tape(self) -> bool {
        matches!(self, Self::Tap | Self::Tzx | Self::Pzx | Self::Csw | Self::Wav)
    }
}

/// Whether a file's name ends with a dot and `extension`, in either case.
pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case(extension))
}

/// Reads whatever the file is, bare or zipped. `member` picks one file of a zip.
pub fn read(name: &str, file: impl Read + Seek, member: Option<&str>) -> Result<Parsed<Opened>> {
    let extensions: &[&[&str]] = &[
        &["tap", "tzx", "pzx", "csw"],
        &["szx", "z80", "sna"],
        &["rzx"],
        &["bas"],
        &["wav"],
        &["scr"],
        &["pok"],
    ];
    let wanted = Wanted { extensions, description: "tape or snapshot", member };
    zip::read_through(name, file, &wanted, detect::read)
}

/// Reads text as a listing, whatever it is called and however it starts.
pub fn read_listing(
    name: &str,
    file: impl Read + Seek,
    member: Option<&str>,
) -> Result<Parsed<Program>> {
    let wanted = Wanted { extensions: &[&["bas"]], description: "listing", member };
    zip::read_through(name, file, &wanted, detect::listing)
}

pub fn read_cheats(
    name: &str,
    file: impl Read + Seek,
    member: Option<&str>,
) -> Result<Parsed<Vec<Cheat>>> {
    let wanted = Wanted { extensions: &[&["pok"]], description: "POK file", member };
    zip::read_through(name, file, &wanted, |content| pok::read(&content.bytes()?))
}

/// Reads a ROM image, bare or zipped.
pub fn read_rom(
    name: &str,
    file: impl Read + Seek,
    member: Option<&str>,
) -> Result<Parsed<Box<Rom>>> {
    let wanted = Wanted { extensions: &[&["rom"]], description: ".rom file", member };
    zip::read_through(name, file, &wanted, |content| match content.bytes()?.try_into() {
        Ok(rom) => Ok(Parsed::clean(rom)),
        Err(bytes) => bail!("a 48K ROM has {ROM_LENGTH} bytes, and this has {}", Vec::len(&bytes)),
    })
}
