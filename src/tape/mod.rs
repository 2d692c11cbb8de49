//! A tape as immutable blocks, a cursor that turns them into pulses, and the deck that plays it.

mod cursor;
mod deck;

pub use deck::Deck;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    pub blocks: Vec<Block>,
}

/// A block as the ROM saves it: a flag byte, the data, and a parity byte. None of that is
/// enforced, because real tapes break every rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub bytes: Vec<u8>,
}

/// What a header announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Program,
    Array,
    Code,
}

const HEADER_FLAG: u8 = 0x00;
const HEADER_LENGTH: usize = 19;

impl Block {
    /// The bytes between the flag and the parity byte.
    pub fn data(&self) -> &[u8] {
        match self.bytes.as_slice() {
            [_, data @ .., _] => data,
            _ => &[],
        }
    }

    pub fn has_good_parity(&self) -> bool {
        self.bytes.len() >= 2 && self.bytes.iter().fold(0, |parity, byte| parity ^ byte) == 0
    }

    /// What kind of file follows, if this is a header that the ROM would accept.
    pub fn announces(&self) -> Option<FileKind> {
        if self.bytes.len() != HEADER_LENGTH || !self.has_good_parity() {
            return None;
        }
        match self.bytes[..2] {
            [HEADER_FLAG, 0] => Some(FileKind::Program),
            [HEADER_FLAG, 1 | 2] => Some(FileKind::Array),
            [HEADER_FLAG, 3] => Some(FileKind::Code),
            _ => None,
        }
    }

    #[cfg(test)]
    pub fn saved(flag: u8, data: &[u8]) -> Self {
        let parity = data.iter().fold(flag, |parity, byte| parity ^ byte);
        Self { bytes: [&[flag], data, &[parity]].concat() }
    }
}
