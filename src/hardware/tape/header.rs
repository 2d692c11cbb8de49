//! The blocks in which the ROM saves a file.
//!
//! SAVE writes two blocks: a header, which names the file and gives its length, and then the data.
//! Each block starts with a flag byte, 0 for a header and 255 for data. Each ends with a parity
//! byte, which is the XOR of all the bytes before it.

pub const NAME_LENGTH: usize = 10;

/// What a file holds: a BASIC program, an array of numbers or characters, or plain bytes.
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
    /// The file's name, padded with spaces.
    pub name: [u8; NAME_LENGTH],
    pub length: u16,
    /// The header's first parameter: the autostart line of a program, the load address of code, or
    /// the variable name of an array.
    pub parameter: u16,
    /// For a program, the length of its lines. The rest of the data is its variables.
    pub lines_length: u16,
}

pub fn has_good_parity(bytes: &[u8]) -> bool {
    bytes.len() >= 2 && bytes.iter().fold(0, |parity, byte| parity ^ byte) == 0
}

/// The bytes that the ROM would save: `flag`, then `data`, then the parity byte.
pub fn saved_block(flag: u8, data: &[u8]) -> Vec<u8> {
    [&[flag], data, &[data.iter().fold(flag, |parity, byte| parity ^ byte)]].concat()
}

impl Header {
    pub const FLAG: u8 = 0x00;
    pub const DATA_FLAG: u8 = 0xFF;
    /// The length of a header's block, including the flag and the parity byte.
    pub const BLOCK_LENGTH: usize = 19;

    /// What the ROM leaves in `lines_length` for a file that is not a program.
    pub const UNUSED: u16 = 0x8000;
    /// The lowest `parameter` that means that a program does not start by itself.
    pub const NO_AUTOSTART: u16 = 0x8000;

    /// The header as the bytes of a block.
    pub fn block(&self) -> Vec<u8> {
        let words = [self.length, self.parameter, self.lines_length].map(u16::to_le_bytes);
        saved_block(
            Self::FLAG,
            &[&[self.kind as u8], &self.name[..], words.as_flattened()].concat(),
        )
    }

    /// Reads the header in a block, if the ROM would accept it as one. The block may be longer than
    /// `BLOCK_LENGTH`, as on some real tapes, since the ROM ignores the rest.
    pub fn in_block(bytes: &[u8]) -> Option<Self> {
        let (heard, unheard) = bytes.split_first_chunk::<{ Self::BLOCK_LENGTH }>()?;
        let [Self::FLAG, fields @ .., _] = heard else { return None };
        // Reject an over-long block whose header gives a length of zero. It is probably data that has
        // flag 0 and starts with zeros, which would otherwise pass for the header of an empty file.
        let is_meant = |header: &Self| unheard.is_empty() || header.length > 0;
        Self::from_fields(fields).filter(|header| has_good_parity(heard) && is_meant(header))
    }

    /// Reads a header from the 17 bytes between the flag and the parity byte.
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
