//! The list of formats, with their extensions.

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

/// Each format, with its extension and its description, in the order of the enum.
pub const FORMATS: [(Format, &str, &str); 13] = [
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
    /// The format that a file name's extension stands for.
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
