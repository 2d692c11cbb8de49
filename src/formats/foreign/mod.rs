//! Recognises files that spectris cannot open, so that the error can say what they are.
//!
//! These are other computers' files and disks, archives and plain text. Many share an extension
//! or a length with one of the Spectrum's formats, and would otherwise be loaded as nonsense.

mod kinds;
mod layouts;
mod tapes;

use std::fmt;

use kinds::*;
pub use tapes::other_computer;

use super::has_extension;
use crate::text::unicode;

/// The error for a file that is recognised but cannot be opened. It holds the file's description.
#[derive(Debug)]
pub struct Foreign(pub &'static str);

impl fmt::Display for Foreign {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "this is {}, which spectris does not open", self.0)
    }
}

impl std::error::Error for Foreign {}

/// The signatures of formats that spectris cannot open. Each row has the signature's offset in the
/// file, its bytes, and a description of the format.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"UDI!", "a UDI disk image"),
    (0, b"Aley's disk backup", "a SAM Coupé disk image"),
    (0, b"RS-IDE\x1A", "a hard disk image"),
    (0, b"MV - SNA", "a snapshot of an Amstrad CPC"),
    (0, b"C64-TAPE", "a Commodore 64 tape"),
    (0, b"C64 tape image", "a Commodore 64 tape"),
    (0, b"C64S tape", "a Commodore 64 tape"),
    (0, b"C64 CARTRIDGE", "a Commodore 64 cartridge"),
    (0, b"C64File", COMMODORE_PROGRAM),
    (0, b"C16-TAPE", "a Commodore 16 tape"),
    (0, b"\x1F\xA6\xDE\xBA\xCC\x13\x7D\x74", "an MSX tape"),
    (0, b"UUUUUUUUUUUUUUUU\x7F\xD3\xD3", "a Spectravideo tape"),
    (0, b"\x16\x16\x16\x24", "an Oric tape"),
    (0, b"\x16\x16\x16\x16\x24", "an Oric tape"),
    (0, b"UEF File!", "a tape of a BBC Micro or an Electron"),
    (0, b"\xC3KC-TAPE", KC_FILE),
    (0, b"[CPU]\r\nPC ", "a ZX81 snapshot"),
    (0, b"NextV1", NEXT_PROGRAM),
    (32, b"SpectrumProg", "a program for the ZX Evolution"),
    (0, b"ZXAY", "music for the Amiga's own AY players"),
    (0, b"ProTracker 3.", PT3_MUSIC),
    (0, b"Vortex Tracker II", PT3_MUSIC),
    (0, b"ZSF ZEsarUX", "a snapshot in ZEsarUX's own format"),
    (8, b"SNAPfmtz", "a snapshot in the ZXS format"),
    (0, b"SP\x00\xC0\x00\x40", "a snapshot in the SP format"),
    (0, b"ZX\x00\xC0\x00\x40", "a snapshot in the ZX format"),
    (0, b"7z\xBC\xAF", "a 7-Zip archive"),
    (0, b"Rar!\x1A", "a RAR archive"),
    (4, b"1AY&SY", "a bzip2 file"),
    (0, b"\xFD7zXZ", "an xz file"),
    (0, b"fLaC", "FLAC sound"),
    (0, b"OggS", "Ogg sound"),
    (0, b"Creative Voice File", "VOC sound"),
    (0, b"RF64", "a WAV file of over 4 GiB"),
];

/// Signatures that are checked only after a file has failed to match a format that spectris opens,
/// each with a description. A Spectrum file could start with one of them by chance, and a usable file
/// can follow a +3DOS header.
const WEAK_SIGNATURES: &[(&[u8], &str)] =
    &[(crate::hardware::disk::plus_3_dos::SIGNATURE, "a +3DOS disk file"), (b"ID3", "MP3 sound")];

/// The signatures of files that often come in a zip beside the game.
const DOCUMENTS: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip inside another archive"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xFF\xD8\xFF\xE0", "a JPEG picture"),
    (b"\xFF\xD8\xFF\xE1", "a JPEG picture"),
    (b"GIF8", "a GIF picture"),
    (b"%PDF-", "a PDF document"),
];

const EXTENSIONS: &[(&[&str], &str)] = &[
    (&["mgt", "sad"], MGT_DISK),
    (&["td0"], TELEDISK),
    (&["opd", "opu"], "an Opus Discovery disk image"),
    (&["d40", "d80"], "a Didaktik disk image"),
    (&["ipf"], "an IPF disk image"),
    (&["hfe"], "an HFE disk image"),
    (&["pt3"], PT3_MUSIC),
    (&["pt2"], "a Pro Tracker 2 (PT2) music module"),
    (&["stc"], "a Sound Tracker (STC) music module"),
    (&["mdr"], MICRODRIVE),
    (&["dck"], "a Timex cartridge"),
    (&["nex"], NEXT_PROGRAM),
    (&["snp"], "a snapshot in the SNP format"),
    (&["spc", "sta", "ltp"], "a tape in the SPC, STA or LTP format"),
    (&["p", "81", "p81"], ZX81_PROGRAM),
    (&["80"], ZX80_PROGRAM),
    (&["ace"], "a Jupiter Ace snapshot"),
    (&["prg"], COMMODORE_PROGRAM),
    (&["d64"], COMMODORE_DISK),
    (&["kcc"], KC_FILE),
    (&["cas"], "another computer's tape"),
    (&["mp3"], "MP3 sound"),
];

/// Recognises a file that spectris certainly cannot open, by a signature or a layout that no
/// supported file would have.
pub fn certain(bytes: &[u8]) -> Option<Foreign> {
    let is_there = |&&(offset, signature, _): &&(usize, &[u8], &str)| {
        bytes.get(offset..).is_some_and(|rest| rest.starts_with(signature))
    };
    let by_signature = SIGNATURES.iter().find(is_there).map(|row| row.2);
    by_signature.or_else(|| layouts::certain(bytes)).map(Foreign)
}

/// Guesses what a file is from weaker evidence, once it has failed to pass as a Spectrum file.
pub fn likely(name: &str, bytes: &[u8]) -> Option<Foreign> {
    let by_content = starting(WEAK_SIGNATURES, bytes).or_else(|| layouts::likely(bytes));
    by_content.map(Foreign).or_else(|| named(name))
}

/// Recognises a format that spectris cannot open, from the extension of the file's name alone.
pub fn named(name: &str) -> Option<Foreign> {
    let matches_name = |extension: &&str| has_extension(name, extension);
    EXTENSIONS.iter().find(|row| row.0.iter().any(matches_name)).map(|row| Foreign(row.1))
}

/// Recognises a listing in another computer's BASIC, to explain why it could not be read.
pub fn dialect(bytes: &[u8]) -> Option<Foreign> {
    /// Keywords as a Sinclair QL lists them: the part that need not be typed is in small letters.
    const QL_KEYWORDS: [&[u8]; 3] = [b" REMark", b" DEFine", b" REPeat"];
    let is_there = |keyword: &[u8]| bytes.windows(keyword.len()).any(|word| word == keyword);
    QL_KEYWORDS.into_iter().any(is_there).then_some(Foreign("a listing for the Sinclair QL"))
}

/// Recognises a picture, a document or a nested zip.
pub fn document(bytes: &[u8]) -> Option<&'static str> {
    starting(DOCUMENTS, bytes)
}

fn starting(table: &[(&[u8], &'static str)], bytes: &[u8]) -> Option<&'static str> {
    table.iter().find(|(start, _)| bytes.starts_with(start)).map(|row| row.1)
}

/// Whether the file is lines of text, in any encoding that is mostly ASCII.
pub fn is_text(bytes: &[u8]) -> bool {
    const SAMPLE_LENGTH: usize = 1 << 16;
    const LAYOUT: [char; 6] = ['\t', '\n', '\x0C', '\r', '\x1A', '\x1B'];
    let text = unicode::decode(&bytes[..bytes.len().min(SAMPLE_LENGTH)]).text;
    let is_control = |character: char| character.is_ascii_control() && !LAYOUT.contains(&character);
    let undecoded = text.matches(char::REPLACEMENT_CHARACTER).count();
    // A screen's bytes can all happen to be letters, but will then have no spaces or line ends.
    text.contains([' ', '\n'])
        && text.contains(char::is_alphanumeric)
        && !text.contains(is_control)
        && undecoded < bytes.len() / 2
}

pub fn is_web_page(bytes: &[u8]) -> bool {
    let start = bytes[..bytes.len().min(256)].to_ascii_lowercase();
    start.windows(5).any(|word| word == b"<html" || word == b"<!doc")
}
