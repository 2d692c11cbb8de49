//! The Spectrum's character set.
//!
//! | Codes | Meaning |
//! |---|---|
//! | 0x00 to 0x1F | Control codes |
//! | 0x20 to 0x7F | ASCII, but with `↑`, `£` and `©` at 0x5E, 0x60 and 0x7F |
//! | 0x80 to 0x8F | Block graphics: each way of filling the four quarters of a character |
//! | 0x90 to 0xA4 | User-defined graphics, whose shapes a program sets |
//! | 0xA5 to 0xFF | BASIC's keywords |

use std::ops::RangeInclusive;

/// The codes of the characters that are in a font, from the space to `©`.
pub const PRINTABLE: RangeInclusive<u8> = 0x20..=0x7F;
/// The block graphics. Bits 0 to 3 of the code fill the top right, top left, bottom right and
/// bottom left quarters.
pub const BLOCKS: RangeInclusive<u8> = 0x80..=0x8F;
pub const USER_GRAPHICS: RangeInclusive<u8> = 0x90..=0xA4;

const SIGNS: [(u8, char); 3] = [(0x5E, '↑'), (0x60, '£'), (0x7F, '©')];
const BLOCK_SHAPES: [char; 16] =
    [' ', '▝', '▘', '▀', '▗', '▐', '▚', '▜', '▖', '▞', '▌', '▛', '▄', '▟', '▙', '█'];

/// Shown in place of a shape that has no Unicode character.
pub const UNKNOWN_SHAPE: char = '▒';

/// Control codes, as the editor and PRINT understand them.
pub mod control {
    pub const TRUE_VIDEO: u8 = 0x04;
    pub const INVERSE_VIDEO: u8 = 0x05;
    pub const CAPS_LOCK: u8 = 0x06;
    pub const EDIT: u8 = 0x07;
    pub const LEFT: u8 = 0x08;
    pub const RIGHT: u8 = 0x09;
    pub const DOWN: u8 = 0x0A;
    pub const UP: u8 = 0x0B;
    pub const DELETE: u8 = 0x0C;
    pub const ENTER: u8 = 0x0D;
    pub const EXTENDED_MODE: u8 = 0x0E;
    pub const GRAPHICS_MODE: u8 = 0x0F;
    /// The control code for INK. The next five codes are PAPER, FLASH, BRIGHT, INVERSE and OVER.
    pub const INK: u8 = 0x10;
    pub const INVERSE: u8 = 0x14;
    pub const AT: u8 = 0x16;
    pub const TAB: u8 = 0x17;

    /// How many bytes follow `code` as its operands, such as the colour after INK.
    pub fn operands(code: u8) -> usize {
        match code {
            INK..AT => 1,
            AT | TAB => 2,
            _ => 0,
        }
    }
}

pub fn to_unicode(code: u8) -> Option<char> {
    if let Some(&(_, sign)) = SIGNS.iter().find(|(sign_code, _)| *sign_code == code) {
        Some(sign)
    } else if BLOCKS.contains(&code) {
        Some(BLOCK_SHAPES[usize::from(code - BLOCKS.start())])
    } else {
        PRINTABLE.contains(&code).then(|| code.into())
    }
}

/// The Spectrum's code for a Unicode character, or `None` if it has no such character. `^` and the
/// backquote keep their ASCII codes, and so become `↑` and `£`.
pub fn from_unicode(character: char) -> Option<u8> {
    match character {
        ' '..='~' => Some(character as u8),
        '▀'..='▟' => BLOCKS.into_iter().find(|&code| to_unicode(code) == Some(character)),
        _ => SIGNS.iter().find(|&&(_, sign)| sign == character).map(|&(code, _)| code),
    }
}

/// The circled letter, such as `Ⓐ`, that stands for a user-defined graphic in one column of text.
/// Returns `None` for any other code.
pub fn to_circled(code: u8) -> Option<char> {
    USER_GRAPHICS.zip('Ⓐ'..).find(|&(graphic, _)| graphic == code).map(|(_, circled)| circled)
}

pub fn from_circled(character: char) -> Option<u8> {
    USER_GRAPHICS.zip('Ⓐ'..).find(|&(_, circled)| circled == character).map(|(code, _)| code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signs_and_blocks_are_those_of_the_manual() {
        let codes: Vec<_> = "↑^£`©▝▘▗▖▚█".chars().map(from_unicode).collect();
        assert_eq!(codes, [94, 94, 96, 96, 127, 129, 130, 132, 136, 134, 143].map(Some));
        assert_eq!(from_unicode('é'), None);
        assert_eq!(from_unicode('\n'), None);
    }

    #[test]
    fn every_visible_character_round_trips() {
        for code in (32..=143).filter(|&code| code != 128) {
            assert_eq!(to_unicode(code).and_then(from_unicode), Some(code));
        }
    }
}
