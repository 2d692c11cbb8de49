//! The Spectrum's character set: ASCII, but for three signs, and then sixteen block graphics.

use std::ops::RangeInclusive;

/// The characters that a font has a shape for.
pub const PRINTABLE: RangeInclusive<u8> = 0x20..=0x7F;
/// Bits 0 to 3 fill the top right, top left, bottom right and bottom left quarters.
pub const BLOCKS: RangeInclusive<u8> = 0x80..=0x8F;
pub const USER_GRAPHICS: RangeInclusive<u8> = 0x90..=0xA4;

const SIGNS: [(u8, char); 3] = [(0x5E, '↑'), (0x60, '£'), (0x7F, '©')];
const BLOCK_SHAPES: [char; 16] =
    [' ', '▝', '▘', '▀', '▗', '▐', '▚', '▜', '▖', '▞', '▌', '▛', '▄', '▟', '▙', '█'];

/// Stands for a shape that is no character.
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
    /// PAPER, FLASH, BRIGHT, INVERSE and OVER follow it.
    pub const INK: u8 = 0x10;
    pub const INVERSE: u8 = 0x14;
    pub const AT: u8 = 0x16;
    pub const TAB: u8 = 0x17;

    /// How many bytes after `code` belong to it.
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

/// `^` and the backquote give `↑` and `£`, which have their codes.
pub fn from_unicode(character: char) -> Option<u8> {
    match character {
        ' '..='~' => Some(character as u8),
        _ => PRINTABLE.chain(BLOCKS).find(|&code| to_unicode(code) == Some(character)),
    }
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
