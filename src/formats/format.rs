//! The list of formats, with their extensions.

use super::disks::hobeta;
use crate::hardware::disk::System;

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
    Dsk,
    Trd,
    Scl,
    Fdi,
    Hobeta,
    Rom,
    Ay,
    Hex,
}

/// Each format, with its extension and its description, in the order of the enum.
pub const FORMATS: [(Format, &str, &str); 21] = [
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
    (Format::Dsk, "dsk", "a DSK disk"),
    (Format::Trd, "trd", "a TRD disk"),
    (Format::Scl, "scl", "an SCL disk"),
    (Format::Fdi, "fdi", "an FDI disk"),
    (Format::Hobeta, "$b", "a Hobeta file"),
    (Format::Rom, "rom", "a cartridge"),
    (Format::Ay, "ay", "an AY file"),
    (Format::Hex, "hex", "an Intel HEX file"),
];

impl Format {
    /// The format that a file name's extension stands for.
    pub fn of_name(name: &str) -> Option<Self> {
        if hobeta::has_extension(name) {
            return Some(Self::Hobeta);
        }
        let found = FORMATS.iter().find(|(_, extension, _)| has_extension(name, extension));
        // `.ihx` is the SDCC compiler's extension for Intel HEX.
        found.map(|row| row.0).or(has_extension(name, "ihx").then_some(Self::Hex))
    }

    pub fn description(self) -> &'static str {
        FORMATS[self as usize].2
    }

    pub fn extension(self) -> &'static str {
        FORMATS[self as usize].1
    }

    /// The disk system whose disks the format holds, or `None` if it is not a disk format.
    pub fn disk_system(self) -> Option<System> {
        match self {
            Self::Dsk => Some(System::Plus3),
            Self::Trd | Self::Scl | Self::Fdi | Self::Hobeta => Some(System::TrDos),
            _ => None,
        }
    }

    /// Whether the format holds a tape or a disk, either of which can be one side of a game.
    pub fn is_side(self) -> bool {
        self.is_tape() || self.disk_system().is_some()
    }

    pub fn is_tape(self) -> bool {
        matches!(self, Self::Tap | Self::Tzx | Self::Pzx | Self::Csw | Self::Wav)
    }
}

/// Whether a file's name ends with a dot and `extension`, ignoring upper and lower case.
pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case(extension))
}
