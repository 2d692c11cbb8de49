//! The 128K's menus and full-screen editor, seen from outside. It takes keywords as letters.

use crate::basic::charset::control::{DOWN, ENTER, UP};
use crate::machine::Memory;

/// Its variables are in bank 7, which is paged in whenever it waits for a key.
const MENU_CHOICE: u16 = 0xEC0C;
const FLAGS: u16 = 0xEC0D;
const MODE: u16 = 0xEC0E;
const MENU_TABLE: u16 = 0xF6EA;

const MENU_IS_SHOWN: u8 = 0x02;
const LINE_IS_ALTERED: u8 = 0x08;
const CALCULATOR: u8 = 4;
/// In the 128K's ROM, and in the +2's.
const MAIN_MENU_TABLES: [u16; 2] = [0x2744, 0x2763];
const TAPE_LOADER: u8 = 0;
const BASIC: u8 = 1;

/// Keys of the 128K's keypad.
pub const END_OF_PROGRAM: u8 = 0xA5;
pub const DELETE_TO_END: u8 = 0xB0;
pub const DELETE_TO_START: u8 = 0xB1;
/// It clears a report, and is then ignored.
const NO_KEY: u8 = 0;

/// What is waiting for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Report,
    MainMenu {
        choice: u8,
    },
    /// Its first choice leads back to the editor.
    OptionsMenu {
        choice: u8,
    },
    Editor {
        is_free: bool,
    },
}

impl Place {
    /// To be called at `Landmark::ScreenKeyWanted`.
    pub fn of(memory: &Memory) -> Self {
        let (flags, choice) = (memory.byte(FLAGS), memory.byte(MENU_CHOICE));
        if flags & MENU_IS_SHOWN == 0 {
            Self::Editor {
                is_free: flags & LINE_IS_ALTERED == 0 && memory.byte(MODE) != CALCULATOR,
            }
        } else if MAIN_MENU_TABLES.contains(&memory.word(MENU_TABLE)) {
            Self::MainMenu { choice }
        } else {
            Self::OptionsMenu { choice }
        }
    }

    /// The key that has to come before `code`. Typing at a menu goes to 128 BASIC.
    pub fn key_before(self, code: u8) -> Option<u8> {
        match self {
            Self::Report => Some(NO_KEY),
            Self::MainMenu { choice } if code > b' ' => Some(key_towards(BASIC, choice)),
            Self::OptionsMenu { choice } if code > b' ' => Some(key_towards(0, choice)),
            _ => None,
        }
    }

    /// Nothing, away from the main menu.
    pub fn keys_for_tape_loader(self) -> Option<impl Iterator<Item = u8>> {
        let Self::MainMenu { choice } = self else { return None };
        Some((TAPE_LOADER..=choice).rev().map(|choice| key_towards(TAPE_LOADER, choice)))
    }
}

fn key_towards(wanted: u8, choice: u8) -> u8 {
    match choice.cmp(&wanted) {
        std::cmp::Ordering::Less => DOWN,
        std::cmp::Ordering::Equal => ENTER,
        std::cmp::Ordering::Greater => UP,
    }
}
