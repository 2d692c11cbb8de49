//! Works out what a file is. Its content decides; its name only breaks a tie, or picks the words
//! in which it is refused.

use anyhow::{Result, bail, ensure};

use super::zip::Content;
use super::{
    Format, Media, Opened, Parsed, bas, csw, plus3dos, pok, pzx, rzx, scr, sna, szx, tap, tzx, wav,
    z80,
};
use crate::basic::Program;
use crate::tape::Tape;

const SIGNATURES: [(&[u8], Format); 5] = [
    (rzx::SIGNATURE, Format::Rzx),
    (tzx::SIGNATURE, Format::Tzx),
    (pzx::SIGNATURE, Format::Pzx),
    (csw::SIGNATURE, Format::Csw),
    (szx::SIGNATURE, Format::Szx),
];

/// Files that people will try and that we cannot open, by the bytes that they start with.
const UNSUPPORTED: [(&[u8], &str); 16] = [
    (plus3dos::SIGNATURE, "a +3DOS disk file"),
    (b"MV - CPC", "a disk image"),
    (b"EXTENDED CPC", "a disk image"),
    (b"SINCLAIR", "a TR-DOS disk image"),
    (b"MV - SNA", "a snapshot of an Amstrad CPC"),
    (b"C64-TAPE", "a Commodore 64 tape"),
    (b"NextV1", "a program for the Spectrum Next"),
    (b"7z\xBC\xAF", "a 7-Zip archive"),
    (b"Rar!\x1A", "a RAR archive"),
    (b"BZh9", "a bzip2 file"),
    (b"PK\x03\x04", "a zip inside another archive"),
    (b"fLaC", "FLAC sound"),
    (b"OggS", "Ogg sound"),
    (b"ID3", "MP3 sound"),
    (b"\x89PNG", "a PNG picture"),
    (b"RF64", "a WAV file of over 4 GiB"),
];

pub fn read(content: Content) -> Result<Parsed<Opened>> {
    if content.reader.fill_buf()?.starts_with(wav::SIGNATURE) {
        let Parsed { value, warnings } = wav::read(content.reader)?;
        return Ok(Parsed {
            value: Opened { format: Format::Wav, media: Media::Tape(value) },
            warnings,
        });
    }
    let name = content.name;
    let bytes = content.bytes()?;
    let format = format_of(&bytes, Format::of_name(name))?;
    Ok(read_as(format, name, &bytes)?.map(|media| Opened { format, media }))
}

pub fn listing(content: Content) -> Result<Parsed<Program>> {
    let name = content.name;
    let bytes = content.bytes()?;
    match format_of(&bytes, Some(Format::Bas))? {
        Format::Bas => bas::read(name, &bytes),
        other => bail!("this is {}, and not a listing", other.description()),
    }
}

/// A tape that is part of another file.
pub fn tape(bytes: &[u8]) -> Result<Parsed<Tape>> {
    match signed_format(bytes) {
        Some(Format::Tzx) => tzx::read(bytes),
        Some(Format::Pzx) => pzx::read(bytes),
        Some(Format::Csw) => csw::read(bytes),
        _ => tap::read(bytes),
    }
}

fn signed_format(bytes: &[u8]) -> Option<Format> {
    SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)).map(|&(_, format)| format)
}

fn format_of(bytes: &[u8], named: Option<Format>) -> Result<Format> {
    ensure!(!bytes.is_empty(), "the file is empty");
    if let Some(format) = signed_format(bytes) {
        return Ok(format);
    }
    let is_likely = |format: &Format| match format {
        Format::Tap => tap::is_likely(bytes, named == Some(Format::Tap)),
        Format::Z80 => z80::is_likely(bytes),
        Format::Sna => sna::is_likely(bytes),
        Format::Scr => scr::is_likely(bytes),
        Format::Pok => pok::is_likely(bytes),
        Format::Bas if named == Some(Format::Bas) && plus3dos::program(bytes).is_some() => true,
        Format::Bas => bas::is_likely(bytes),
        _ => false,
    };
    if tap::is_certain(bytes) {
        return Ok(Format::Tap);
    }
    // A name counts for little with TAP, which almost any bytes can pass for.
    if let Some(format) = named.filter(|&format| format != Format::Tap).filter(is_likely) {
        return Ok(format);
    }
    if is_likely(&Format::Bas) {
        return Ok(Format::Bas);
    }
    let unsupported = UNSUPPORTED.iter().find(|(start, _)| bytes.starts_with(start));
    if let Some((_, kind)) = unsupported.filter(|_| !scr::is_likely(bytes)) {
        bail!("this is {kind}, which spectris does not open");
    }
    let by_strength = [Format::Pok, Format::Z80, Format::Sna, Format::Scr, Format::Tap];
    let likely: Vec<Format> = by_strength.into_iter().filter(is_likely).collect();
    let readable = likely.iter().find(|&&format| read_as(format, "", bytes).is_ok());
    if let Some(&format) = readable.or(likely.first()) {
        return Ok(format);
    }
    ensure!(!is_web_page(bytes), "this is a web page, so its download may have failed");
    match named {
        Some(format) if by_strength.contains(&format) || format == Format::Bas => Ok(format),
        Some(Format::Png) | None => {
            bail!("this is not a tape, a snapshot, a listing, a screen or a POK file")
        }
        Some(format) => bail!("this does not start as {} does", format.description()),
    }
}

fn is_web_page(bytes: &[u8]) -> bool {
    let start = bytes[..bytes.len().min(256)].to_ascii_lowercase();
    start.windows(5).any(|word| word == b"<html" || word == b"<!doc")
}

fn read_as(format: Format, name: &str, bytes: &[u8]) -> Result<Parsed<Media>> {
    let snapshot = |snapshot| Media::Snapshot(Box::new(snapshot));
    Ok(match format {
        Format::Szx => szx::read(bytes)?.map(snapshot),
        Format::Z80 => Parsed::clean(snapshot(z80::read(bytes)?)),
        Format::Sna => Parsed::clean(snapshot(sna::read(bytes)?)),
        Format::Rzx => Parsed::clean(Media::Recording(rzx::read(bytes)?)),
        Format::Bas => bas::read(name, bytes)?.map(Media::Program),
        Format::Scr => Parsed::clean(Media::Screen(scr::read(bytes)?)),
        Format::Pok => Parsed::clean(Media::Cheats(pok::read(bytes)?)),
        _ => tape(bytes)?.map(Media::Tape),
    })
}
