//! The keyboard: forty keys, wired as a matrix of eight half-rows of five.
//!
//! Each half-row hangs on one of the top eight address lines, and each of its keys on one of five
//! data lines. A program reads the ULA's port with an address line low, and each key that is down
//! in that half-row pulls its data line low. There are two shift keys, CAPS SHIFT and SYMBOL SHIFT.

use std::ops::BitOr;

const KEYS_PER_HALF_ROW: u8 = 5;
const HALF_ROWS: u8 = 8;
const HALF_ROW_MASK: u8 = (1 << KEYS_PER_HALF_ROW) - 1;

/// The character on each key, in keyboard matrix order: by half-row, and then by data line. CAPS
/// SHIFT is given the code 1, and SYMBOL SHIFT the code 2.
const LEGENDS: &[u8; 40] = b"\x01zxcvasdfgqwert1234509876poiuy\rlkjh \x02mnb";

/// One of the forty keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

impl Key {
    pub const CAPS_SHIFT: Self = Self(0);
    pub const ENTER: Self = Self(30);
    pub const SPACE: Self = Self(35);
    pub const SYMBOL_SHIFT: Self = Self(36);

    /// The key with this letter (upper or lower case) or digit on it. `None` for any other character.
    pub fn with_letter_or_digit(legend: u8) -> Option<Self> {
        Self::from_legend(legend.is_ascii_alphanumeric().then(|| legend.to_ascii_lowercase())?)
    }

    /// The key for which `legend` returns this byte, which may be ENTER, SPACE or a shift.
    pub fn from_legend(legend: u8) -> Option<Self> {
        Self::all().find(|key| key.legend() == legend)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..LEGENDS.len() as u8).map(Self)
    }

    /// The key's small letter, digit, space or carriage return. A shift gives a control code.
    pub fn legend(self) -> u8 {
        LEGENDS[usize::from(self.0)]
    }

    pub fn shares_data_line_with(self, other: Self) -> bool {
        self.0 % KEYS_PER_HALF_ROW == other.0 % KEYS_PER_HALF_ROW
    }

    pub fn is_shift(self) -> bool {
        self == Self::CAPS_SHIFT || self == Self::SYMBOL_SHIFT
    }
}

/// A set of keys that are down together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u64);

impl Keys {
    pub const NONE: Self = Self(0);
    pub const BREAK: Self = Self(1 << Key::CAPS_SHIFT.0 | 1 << Key::SPACE.0);
    pub const EXTENDED_MODE: Self = Self(1 << Key::CAPS_SHIFT.0 | 1 << Key::SYMBOL_SHIFT.0);

    pub fn contains(self, key: Key) -> bool {
        self.0 & 1 << key.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::all().filter(move |&key| self.contains(key))
    }

    /// The first key that is not a shift.
    pub fn main_key(self) -> Option<Key> {
        self.iter().find(|key| !key.is_shift())
    }

    /// Returns the five keyboard bits of a port read, in which a 0 means that a key is down.
    /// `selection` is the port's high byte, and has a 0 bit for each half-row that is to be read.
    pub fn scan(self, selection: u8) -> u8 {
        if self == Self::NONE {
            return HALF_ROW_MASK;
        }
        let selected = (0..HALF_ROWS).filter(|half_row| selection & 1 << half_row == 0);
        let down =
            selected.fold(0, |down, half_row| down | self.0 >> (half_row * KEYS_PER_HALF_ROW));
        !(down as u8) & HALF_ROW_MASK
    }
}

impl From<Key> for Keys {
    fn from(key: Key) -> Self {
        Self(1 << key.0)
    }
}

impl<Other: Into<Keys>> BitOr<Other> for Keys {
    type Output = Self;

    fn bitor(self, other: Other) -> Self {
        Self(self.0 | other.into().0)
    }
}
