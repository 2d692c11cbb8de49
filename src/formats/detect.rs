//! Works out what a file is. Its content decides; its name only breaks a tie, or picks the words
//! in which it is refused.

use anyhow::{Result, bail, ensure};

use super::zip::Content;
use super::{
    Format, Media, Opened, Parsed, bas, csw, foreign, has_extension, pok, pzx, rzx, scr, sna, szx,
    tap, tzx, wav, z80,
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

/// The formats with no signature, from the one whose marks are least likely to be chance. TAP comes
/// after them all, as almost any bytes can pass for it.
const BY_STRENGTH: [Format; 5] = [Format::Bas, Format::Pok, Format::Z80, Format::Sna, Format::Scr];

pub fn read(content: Content) -> Result<Parsed<Opened>> {
    let member = content.is_member.then(|| content.name.to_owned());
    if wav::is_wav(content.reader.fill_buf()?) {
        let parsed = wav::read(content.reader)?.map(Media::Tape);
        return Ok(parsed.map(|media| Opened { member, format: Format::Wav, media }));
    }
    let name = content.name;
    let bytes = content.bytes()?;
    let format = format_of(&bytes, name, Format::of_name(name))?;
    let mut parsed = read_as(format, name, &bytes).map_err(|error| {
        let dialect = (format == Format::Bas).then(|| foreign::dialect(&bytes)).flatten();
        dialect.map_or(error, anyhow::Error::from)
    })?;
    parsed.warnings.extend(doubt(name, &parsed.value).map(Into::into));
    Ok(parsed.map(|media| Opened { member, format, media }))
}

/// The warning for a file that is in one of the Spectrum's formats, and yet is for another
/// computer. It is not refused, since it can still be described and converted.
fn doubt(name: &str, media: &Media) -> Option<String> {
    let kind = match media {
        Media::Tape(tape) => foreign::other_computer(tape)?,
        Media::Snapshot(_) if has_extension(name, "snx") => "a snapshot for the Spectrum Next",
        _ => return None,
    };
    Some(format!("this seems to be {kind}, which may not work on an ordinary Spectrum"))
}

pub fn listing(content: Content) -> Result<Parsed<Program>> {
    let name = content.name;
    let bytes = content.bytes()?;
    match format_of(&bytes, name, Some(Format::Bas))? {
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

fn format_of(bytes: &[u8], name: &str, named: Option<Format>) -> Result<Format> {
    ensure!(!bytes.is_empty(), "the file is empty");
    if let Some(format) = signed_format(bytes) {
        return Ok(format);
    }
    if foreign::is_text(bytes) {
        return format_of_text(bytes, named);
    }
    if let Some(kind) = foreign::certain(bytes) {
        bail!(kind);
    }
    if let Some(kind) = foreign::bystander(bytes) {
        // As plain words, so that it is never given as the reason for refusing a whole zip.
        bail!("{}", foreign::Foreign(kind));
    }
    if tap::is_certain(bytes) {
        return Ok(Format::Tap);
    }
    let mut likely =
        Vec::from_iter(BY_STRENGTH.into_iter().filter(|&format| is_likely(format, bytes)));
    // These two are known only by their lengths, which say less than another computer's extension.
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
    if let Some(kind) = foreign::likely(name, bytes) {
        bail!(kind);
    }
    if tap::is_likely(bytes, named == Some(Format::Tap)) {
        return Ok(Format::Tap);
    }
    // Whatever is tried now will most likely fail, and say why.
    match likely.first().copied().or(named) {
        Some(format) if BY_STRENGTH.contains(&format) || format == Format::Tap => Ok(format),
        Some(Format::Png) | None => {
            bail!("this is not a tape, a snapshot, a listing, a screen or a POK file")
        }
        Some(format) => bail!("this does not start as {} does", format.description()),
    }
}

fn format_of_text(bytes: &[u8], named: Option<Format>) -> Result<Format> {
    let named = named.filter(|format| matches!(format, Format::Bas | Format::Pok));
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
        Format::Bas => bas::read(name, bytes)?.map(Media::Program),
        Format::Scr => Parsed::clean(Media::Screen(scr::read(bytes)?)),
        Format::Pok => pok::read(bytes)?.map(Media::Cheats),
        _ => tape(bytes)?.map(Media::Tape),
    })
}
