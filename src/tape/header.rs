//! The block that names a file and says how long it is.

pub const NAME_LENGTH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Program,
    Numbers,
    Characters,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub kind: FileKind,
    /// Padded with spaces.
    pub name: [u8; NAME_LENGTH],
    pub length: u16,
    /// The line at which a program starts, the address of code, or an array's name.
    pub parameter: u16,
    /// How much of a program is lines, and not variables.
    pub lines_length: u16,
}

pub fn has_good_parity(bytes: &[u8]) -> bool {
    bytes.len() >= 2 && bytes.iter().fold(0, |parity, byte| parity ^ byte) == 0
}

/// A flag, the data, and their parity.
pub fn saved_block(flag: u8, data: &[u8]) -> Vec<u8> {
    [&[flag], data, &[data.iter().fold(flag, |parity, byte| parity ^ byte)]].concat()
}

impl Header {
    pub const FLAG: u8 = 0x00;
    pub const DATA_FLAG: u8 = 0xFF;
    /// With its flag and its parity.
    pub const BLOCK_LENGTH: usize = 19;

    /// What the ROM leaves in `lines_length` for a file that is not a program.
    pub const UNUSED: u16 = 0x8000;

    pub fn block(&self) -> Vec<u8> {
        let words = [self.length, self.parameter, self.lines_length].map(u16::to_le_bytes);
        saved_block(
            Self::FLAG,
            &[&[self.kind as u8], &self.name[..], words.as_flattened()].concat(),
        )
    }

    /// The header in a block, if the ROM would accept it as one. The ROM stops listening once it has
    /// `BLOCK_LENGTH` bytes, and some tapes have more.
    pub fn in_block(bytes: &[u8]) -> Option<Self> {
        let (heard, unheard) = bytes.split_first_chunk::<{ Self::BLOCK_LENGTH }>()?;
        let [Self::FLAG, fields @ .., _] = heard else { return None };
        // Data that has flag 0 and starts with zeros would pass for the header of an empty file.
        let is_meant = |header: &Self| unheard.is_empty() || header.length > 0;
        Self::from_fields(fields).filter(|header| has_good_parity(heard) && is_meant(header))
    }

    /// From the 17 bytes between the flag and the parity.
    pub fn from_fields(fields: &[u8]) -> Option<Self> {
        let &[kind, name @ .., length_low, length_high, low, high, lines_low, lines_high]: &[u8;
             17] = fields.try_into().ok()?;
        let kinds = [FileKind::Program, FileKind::Numbers, FileKind::Characters, FileKind::Code];
        Some(Self {
            kind: *kinds.get(usize::from(kind))?,
            name,
            length: u16::from_le_bytes([length_low, length_high]),
            parameter: u16::from_le_bytes([low, high]),
            lines_length: u16::from_le_bytes([lines_low, lines_high]),
        })
    }
}
