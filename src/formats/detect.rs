//! Works out a file's format, and reads it.
//!
//! Files in archives are often misnamed, so the content decides. Signatures are tried first, and
//! then the layouts of the formats that have none. The name only breaks a tie, or chooses the error
//! for a file that is refused.

use std::io::BufReader;

use anyhow::{Context, Result, bail, ensure};

use super::digest::{DigestReader, digest};
use super::disks::{self, dsk, fdi, hobeta, scl, trd};
use super::zip::Content;
use super::{
    Format, Media, Opened, Parsed, SIZE_LIMIT, ay, bas, csw, fitting, foreign, has_extension, hex,
    png, pok, pzx, rzx, scr, sna, szx, tap, tzx, wav, z80,
};
use crate::basic::Listing;
use crate::hardware::disk::tr_dos;
use crate::hardware::machine::ROM_LENGTH;

const SIGNATURES: [(&[u8], Format); 9] = [
    (dsk::STANDARD_SIGNATURE, Format::Dsk),
    (dsk::EXTENDED_SIGNATURE, Format::Dsk),
    (scl::SIGNATURE, Format::Scl),
    (ay::SIGNATURE, Format::Ay),
    (rzx::SIGNATURE, Format::Rzx),
    (tzx::SIGNATURE, Format::Tzx),
    (pzx::SIGNATURE, Format::Pzx),
    (csw::SIGNATURE, Format::Csw),
    (szx::SIGNATURE, Format::Szx),
];

/// The formats that have no signature, in the order in which they are tried: the format least likely
/// to match by chance is first. TAP is tried after all of these, since almost any bytes can pass for
/// a TAP.
const BY_STRENGTH: [Format; 7] =
    [Format::Trd, Format::Hobeta, Format::Bas, Format::Pok, Format::Z80, Format::Sna, Format::Scr];

pub fn read(content: Content) -> Result<Parsed<Opened>> {
    let member = content.is_member.then(|| content.name.to_owned());
    if wav::is_wav(content.reader.fill_buf()?) {
        let mut reader = BufReader::new(DigestReader::new(content.reader));
        let parsed = wav::read(&mut reader)?.map(Media::Tape);
        let digest = reader.into_inner().finish(SIZE_LIMIT);
        return Ok(parsed.map(|media| Opened { member, format: Format::Wav, digest, media }));
    }
    let name = content.name;
    let bytes = content.bytes()?;
    // A PNG in a zip is a game's cover, or a picture of it in play.
    if png::is_png(&bytes) && member.is_none() {
        let parsed = fitting::read(&bytes).context("this is a PNG picture")?.map(Media::Screen);
        let digest = digest(&bytes);
        return Ok(parsed.map(|media| Opened { member, format: Format::Png, digest, media }));
    }
    let format = format_of(&bytes, name, Format::of_name(name))?;
    let mut parsed = read_as(format, name, &bytes).map_err(|error| {
        let dialect = (format == Format::Bas).then(|| foreign::dialect(&bytes)).flatten();
        dialect.map_or(error, anyhow::Error::from)
    })?;
    parsed.warnings.extend(other_computer_warning(name, &parsed.value).map(Into::into));
    Ok(parsed.map(|media| Opened { member, format, digest: digest(&bytes), media }))
}

/// Warns of a file that is in a Spectrum format, but seems to be for another computer. Such a file
/// is not refused, since it can still be described and converted.
fn other_computer_warning(name: &str, media: &Media) -> Option<String> {
    let kind = match media {
        Media::Tape(tape) => foreign::other_computer(tape)?,
        Media::Snapshot(_) if has_extension(name, "snx") => "a snapshot for the Spectrum Next",
        _ => return None,
    };
    Some(format!("this seems to be {kind}, which may not work on an ordinary Spectrum"))
}

/// Reads a file that should be a listing, whatever its name.
pub fn listing(content: Content) -> Result<Parsed<Listing>> {
    let name = content.name;
    let bytes = content.bytes()?;
    match format_of(&bytes, name, Some(Format::Bas))? {
        Format::Bas => bas::read(name, &bytes),
        other => bail!("this is {}, and not a listing", other.description()),
    }
}

fn format_of(bytes: &[u8], name: &str, named: Option<Format>) -> Result<Format> {
    ensure!(!bytes.is_empty(), "the file is empty");
    let signed = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)).map(|row| row.1);
    // A disk format's signature is ordinary words, with which a text file could also start. So only
    // the other formats' signatures are trusted before the test for text.
    if let Some(format) = signed.filter(|format| format.disk_system().is_none()) {
        return Ok(format);
    }
    if foreign::is_text(bytes) || hex::is_likely(bytes) {
        return format_of_text(bytes, named);
    }
    if let Some(format) = signed.or(fdi::is_likely(bytes).then_some(Format::Fdi)) {
        return Ok(format);
    }
    if let Some(kind) = foreign::certain(bytes) {
        bail!(kind);
    }
    if let Some(kind) = foreign::document(bytes) {
        // The error is a plain string and not a `Foreign`. The zip reader prefers to report a
        // `Foreign` error, and a scanned cover should never be its reason for refusing a whole zip.
        bail!("{}", foreign::Foreign(kind));
    }
    if tap::is_certain(bytes) {
        return Ok(Format::Tap);
    }
    if named == Some(Format::Rom) && bytes.len() == ROM_LENGTH {
        return Ok(Format::Rom);
    }
    let mut likely =
        Vec::from_iter(BY_STRENGTH.into_iter().filter(|&format| is_likely(format, bytes)));
    // If the file has the extension of another computer's format, rule out SNA and SCR. Those two are
    // recognised only by their lengths, which is weaker evidence than the extension.
    if foreign::named(name).is_some() {
        likely.retain(|format| !matches!(format, Format::Sna | Format::Scr));
    }
    if let Some(format) = named.filter(|format| likely.contains(format)) {
        return Ok(format);
    }
    if let Some(&format) =
        likely.iter().find(|&&format| format == Format::Bas || read_as(format, "", bytes).is_ok())
    {
        return Ok(format);
    }
    // Accept a `.trd` file of whole tracks by its name alone, because a game's disk may lack the
    // TR-DOS sector that describes the disk.
    if named == Some(Format::Trd) && bytes.len().is_multiple_of(tr_dos::TRACK_LENGTH) {
        return Ok(Format::Trd);
    }
    if let Some(kind) = foreign::likely(name, bytes) {
        bail!(kind);
    }
    if tap::is_likely(bytes, named == Some(Format::Tap)) {
        return Ok(Format::Tap);
    }
    // No format matched. Pick the closest one anyway: its reader will probably fail, but with a
    // useful error.
    match likely.first().copied().or(named) {
        Some(format) if BY_STRENGTH.contains(&format) || format == Format::Tap => Ok(format),
        Some(Format::Rom) => {
            bail!("a cartridge has {ROM_LENGTH} bytes, and this has {}", bytes.len())
        }
        Some(Format::Png) | None => {
            bail!("this is not a tape, a disk, a snapshot, a listing, a screen or a POK file")
        }
        Some(format) => bail!("this does not start as {} does", format.description()),
    }
}

fn format_of_text(bytes: &[u8], named: Option<Format>) -> Result<Format> {
    if hex::is_likely(bytes) {
        return Ok(Format::Hex);
    }
    let named = named.filter(|format| matches!(format, Format::Bas | Format::Pok | Format::Hex));
    let mut formats = named.into_iter().chain([Format::Bas, Format::Pok]);
    if let Some(format) = formats.find(|&format| is_likely(format, bytes)) {
        return Ok(format);
    }
    ensure!(!foreign::is_web_page(bytes), "this is a web page, so its download may have failed");
    match (named, foreign::certain(bytes)) {
        (Some(format), _) => Ok(format),
        (_, Some(kind)) => bail!(kind),
        _ => bail!("this is plain text, and neither a BASIC listing nor a POK file"),
    }
}

fn is_likely(format: Format, bytes: &[u8]) -> bool {
    match format {
        Format::Trd => trd::is_likely(bytes),
        Format::Hobeta => hobeta::is_likely(bytes),
        Format::Z80 => z80::is_likely(bytes),
        Format::Sna => sna::is_likely(bytes),
        Format::Scr => scr::is_likely(bytes),
        Format::Pok => pok::is_likely(bytes),
        Format::Bas => bas::is_likely(bytes),
        _ => false,
    }
}

fn read_as(format: Format, name: &str, bytes: &[u8]) -> Result<Parsed<Media>> {
    let snapshot = |snapshot| Media::Snapshot(Box::new(snapshot));
    Ok(match format {
        Format::Szx => szx::read(bytes)?.map(snapshot),
        Format::Z80 => z80::read(bytes)?.map(snapshot),
        Format::Sna => sna::read(bytes)?.map(snapshot),
        Format::Rzx => rzx::read(bytes)?.map(Media::Recording),
        Format::Bas => bas::read(name, bytes)?.map(Media::from),
        Format::Scr => Parsed::clean(Media::Screen(scr::read(bytes)?)),
        Format::Pok => pok::read(bytes)?.map(Media::Cheats),
        Format::Dsk | Format::Trd | Format::Scl | Format::Fdi | Format::Hobeta => {
            disks::read(format, bytes)?.map(Media::Disk)
        }
        Format::Rom => Parsed::clean(Media::Cartridge(Box::new(bytes.try_into()?))),
        Format::Hex => Parsed::clean(Media::Code(hex::read(bytes)?)),
        Format::Ay => ay::read(bytes)?.map(Media::Music),
        Format::Tzx => tzx::read(bytes)?.map(Media::Tape),
        Format::Pzx => pzx::read(bytes)?.map(Media::Tape),
        Format::Csw => csw::read(bytes)?.map(Media::Tape),
        _ => tap::read(bytes)?.map(Media::Tape),
    })
}
