//! The kinds of Spectrum that a file can name. Those that we can run have a `Model`.

use super::Model;

/// The banks that a 48K's RAM would be in a 128K, from the bottom up.
pub const BANKS_48K: [usize; 3] = [5, 2, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hardware {
    Spectrum16,
    Spectrum48,
    Spectrum128,
    Plus2,
    Plus2A,
    Plus3,
    Pentagon,
    /// A machine of which a snapshot keeps only the registers and this name.
    Other(&'static str),
}

impl Hardware {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spectrum16 => "16K Spectrum",
            Self::Spectrum48 => "48K Spectrum",
            Self::Spectrum128 => "128K Spectrum",
            Self::Plus2 => "Spectrum +2",
            Self::Plus2A => "Spectrum +2A",
            Self::Plus3 => "Spectrum +3",
            Self::Pentagon => "Pentagon",
            Self::Other(name) => name,
        }
    }

    pub const fn banks(self) -> &'static [usize] {
        match self {
            Self::Other(_) => &[],
            Self::Spectrum16 => &[BANKS_48K[0]],
            Self::Spectrum48 => &BANKS_48K,
            _ => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }

    pub const fn has_paging(self) -> bool {
        self.banks().len() > BANKS_48K.len()
    }

    pub fn frame_length(self) -> u32 {
        match self {
            Self::Pentagon => 71_680,
            _ if self.has_paging() => Model::SPECTRUM_128K.frame_length(),
            _ => Model::SPECTRUM_48K.frame_length(),
        }
    }
}
