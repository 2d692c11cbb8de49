//! A file on a disk, in the same form whichever system wrote it.

/// What a file holds, as far as its system records that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// A BASIC program: `lines_length` bytes of lines, and then the variables.
    Program {
        lines_length: u16,
        autostart: Option<u16>,
    },
    /// Bytes that load at this address.
    Code(u16),
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiskFile {
    /// The name by which BASIC loads the file, without the spaces that pad it.
    pub name: Vec<u8>,
    pub contents: Contents,
    pub data: Vec<u8>,
}

impl DiskFile {
    pub fn is_program(&self) -> bool {
        matches!(self.contents, Contents::Program { .. })
    }

    pub fn starts_itself(&self) -> bool {
        matches!(self.contents, Contents::Program { autostart: Some(_), .. })
    }
}

/// The line at which a program starts, or `None` if the stored number is one of the large values
/// that mean "no line".
pub fn autostart_line(stored: u16) -> Option<u16> {
    const FIRST_IMPOSSIBLE_LINE: u16 = 0x4000;
    (stored < FIRST_IMPOSSIBLE_LINE).then_some(stored)
}
