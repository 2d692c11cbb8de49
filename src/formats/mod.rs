//! File bytes to values and back, a file per format. Nothing here touches the disk.

pub mod png;
pub mod tap;
pub mod wav;
mod z80;
mod zip;

use anyhow::{Result, bail, ensure};

use crate::machine::{ROM_LENGTH, Rom, Snapshot};
use crate::tape::{Block, Tape};

/// The most that we read of any file, or unpack from a zip.
pub const SIZE_LIMIT: u64 = 32 << 20;

/// What was read from a file, and anything about it that the user should know.
#[derive(Debug)]
pub struct Parsed<T> {
    pub value: T,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub enum Media {
    Tape(Tape),
    Snapshot(Snapshot),
}

/// Files that people will try and that we cannot open, by the bytes that they start with.
const UNSUPPORTED: [(&[u8], &str); 7] = [
    (b"ZXTape!", "a TZX tape"),
    (b"PZXT", "a PZX tape"),
    (b"Compressed Square Wave", "a CSW recording"),
    (b"RIFF", "a WAV recording"),
    (b"ZXST", "an SZX snapshot"),
    (b"RZX!", "an RZX recording"),
    (b"PLUS3DOS", "a +3DOS disk file"),
];

/// Whether a file's name ends with a dot and `extension`, in either case.
pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case(extension))
}

/// Reads a tape or a snapshot, bare or zipped. The content decides; the name only breaks a tie.
pub fn read_media(name: &str, bytes: &[u8]) -> Result<Parsed<Media>> {
    zip::read_through(name, bytes, &["tap", "z80"], |name, bytes| {
        ensure!(!bytes.is_empty(), "the file is empty");
        if let Some((_, kind)) = UNSUPPORTED.iter().find(|(start, _)| bytes.starts_with(start)) {
            bail!("this is {kind}, and spectris opens only TAP tapes and Z80 snapshots");
        }
        let tape = tap::read(bytes, has_extension(name, "tap"));
        let is_surely_tape = tape.as_ref().is_ok_and(|tape| {
            let blocks = &tape.value.blocks;
            tape.warnings.is_empty() && blocks.iter().all(Block::has_good_parity)
                || blocks.iter().any(|block| block.announces().is_some())
        });
        if !is_surely_tape && (z80::is_likely(bytes) || has_extension(name, "z80")) {
            return Ok(Parsed { value: Media::Snapshot(z80::read(bytes)?), warnings: Vec::new() });
        }
        tape.map(|Parsed { value, warnings }| Parsed { value: Media::Tape(value), warnings })
    })
}

/// Reads a ROM image, bare or zipped.
pub fn read_rom(name: &str, bytes: &[u8]) -> Result<Parsed<Box<Rom>>> {
    zip::read_through(name, bytes, &["rom"], |_, bytes| match bytes.to_vec().try_into() {
        Ok(value) => Ok(Parsed { value, warnings: Vec::new() }),
        Err(_) => bail!("a 48K ROM has {ROM_LENGTH} bytes, and this has {}", bytes.len()),
    })
}
