//! Turns keys into the codes that the ROM's editor takes, and back.
//!
//! Forty keys give some 250 characters, keywords and editing codes. Which of them a key gives
//! depends on the two shifts and on the editor's mode.

use super::addresses::tables::*;
use super::editor::Mode;
use super::rom::AMSTRAD_48;
use crate::basic::charset::control::EXTENDED_MODE;
use crate::basic::charset::{BLOCKS, USER_GRAPHICS};
use crate::hardware::machine::{Key, Keys};

const SYMBOL_DIGITS: &[u8; 10] = b"_!@#$%&'()";
/// The code for PAPER 0, which the 0 key gives in extended mode. With CAPS SHIFT it gives
/// `INK_BLACK`. The keys 1 to 7 count up from these codes.
const PAPER_BLACK: u8 = 0x10;
const INK_BLACK: u8 = 0x18;
/// The code for BRIGHT 0, which the 8 key gives in extended mode. With CAPS SHIFT it gives
/// `FLASH_OFF`. The 9 key gives the next code, which turns the effect on.
const BRIGHT_OFF: u8 = 0x02;
const FLASH_OFF: u8 = 0x00;

/// The code that the ROM's editor gets for `keys` in `mode`, or `None` if they give none. A letter
/// stays a letter, even where the K cursor would make it a keyword.
pub fn decode(keys: Keys, mode: Mode) -> Option<u8> {
    let caps = keys.contains(Key::CAPS_SHIFT);
    let symbol = keys.contains(Key::SYMBOL_SHIFT);
    let Some(key) = keys.main_key() else {
        return (caps && symbol).then_some(EXTENDED_MODE);
    };
    let table = |start: usize, index: u8| AMSTRAD_48[start + usize::from(index)];
    let shifted = caps || symbol;
    Some(match key.legend() {
        _ if caps && symbol => return None,
        letter @ b'a'..=b'z' => match mode {
            Mode::Letters if symbol => table(SYMBOL_LETTERS, letter - b'a'),
            Mode::Letters if caps => letter.to_ascii_uppercase(),
            Mode::Letters => letter,
            Mode::Extended if shifted => table(EXTENDED_SHIFTED_LETTERS, letter - b'a'),
            Mode::Extended => table(EXTENDED_LETTERS, letter - b'a'),
            Mode::Graphics => USER_GRAPHICS.start() + (letter - b'a'),
        },
        legend @ b'0'..=b'9' => match (mode, legend - b'0') {
            (Mode::Letters, digit) if symbol => SYMBOL_DIGITS[usize::from(digit)],
            (Mode::Letters, digit) if caps => table(CAPS_DIGITS, digit),
            (Mode::Letters, _) => legend,
            (Mode::Extended, digit) if symbol => table(EXTENDED_SYMBOL_DIGITS, digit),
            (Mode::Extended, digit @ ..8) => digit + if caps { INK_BLACK } else { PAPER_BLACK },
            (Mode::Extended, digit) => digit - 8 + if caps { FLASH_OFF } else { BRIGHT_OFF },
            (Mode::Graphics, digit @ (0 | 9)) => table(CAPS_DIGITS, digit),
            (Mode::Graphics, digit) if shifted => BLOCKS.end() - digit % 8,
            (Mode::Graphics, digit) => BLOCKS.start() + digit % 8,
        },
        space_or_enter => space_or_enter,
    })
}

/// The keys that type `code`, and the mode that they need.
pub fn encode(code: u8) -> Option<(Keys, Mode)> {
    let caps = Key::CAPS_SHIFT.into();
    let symbol = Key::SYMBOL_SHIFT.into();
    let ways = [
        (Keys::NONE, Mode::Letters),
        (caps, Mode::Letters),
        (symbol, Mode::Letters),
        (symbol, Mode::Extended),
    ];
    ways.into_iter()
        .flat_map(|(shift, mode)| Key::all().map(move |key| (shift | key, mode)))
        .find(|&(keys, mode)| decode(keys, mode) == Some(code))
}
