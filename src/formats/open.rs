//! The public functions that read a file. Each function chooses which extensions to look for if the
//! file is a zip, and which parser to use.

use std::io::{Read, Seek};

use anyhow::{Result, bail};

use super::zip::{self, Wanted};
use super::{Cheat, Opened, Parsed, detect, pok};
use crate::basic::Listing;
use crate::hardware::machine::{ROM_LENGTH, Rom};

/// Reads a file of any format, which may be zipped. `member` picks one file from a zip.
pub fn read(name: &str, file: impl Read + Seek, member: Option<&str>) -> Result<Parsed<Opened>> {
    let extensions: &[&[&str]] = &[
        &["tap", "tzx", "pzx", "csw"],
        &["szx", "z80", "sna"],
        &["dsk", "trd", "scl", "fdi"],
        &["$b"],
        &["rzx"],
        &["bas"],
        &["wav"],
        &["ay"],
        &["rom"],
        &["scr"],
        &["pok"],
        &["hex", "ihx"],
    ];
    let wanted = Wanted { extensions, description: "tape or snapshot", member };
    zip::read_through(name, file, &wanted, detect::read)
}

/// Reads a text file as a listing, whatever its name and however it starts.
pub fn read_listing(
    name: &str,
    file: impl Read + Seek,
    member: Option<&str>,
) -> Result<Parsed<Listing>> {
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
        Err(bytes) => bail!(
            "a 48K ROM has {ROM_LENGTH} bytes, as TR-DOS does, and this has {}",
            Vec::len(&bytes)
        ),
    })
}

/// Reads a file's bytes, or those of one member of a zip.
pub fn read_bytes(
    name: &str,
    file: impl Read + Seek,
    member: Option<&str>,
) -> Result<Parsed<Vec<u8>>> {
    let wanted = Wanted { extensions: &[], description: "file", member };
    zip::read_through(name, file, &wanted, |content| content.bytes().map(Parsed::clean))
}
