//! The menus and the full-screen editor of 128 BASIC, seen from outside.
//!
//! A 128K starts at a menu, whose first two choices are Tape Loader and 128 BASIC. Unlike the
//! editor of 48 BASIC, this editor has keywords typed out in letters.

use super::addresses::MAIN_MENU_TABLES;
use super::sysvars::on_128k::{EDITOR_FLAGS, EDITOR_MODE, MENU_CHOICE, MENU_TABLE};
use crate::basic::charset::control::{DOWN, ENTER, UP};
use crate::hardware::machine::Memory;

/// The bit of the 128K editor's flags that is set while a menu is showing.
const MENU_IS_SHOWN: u8 = 0x02;
const LINE_IS_ALTERED: u8 = 0x08;
/// The value of `EDITOR_MODE` while the editor is running as the main menu's Calculator.
const CALCULATOR: u8 = 4;
/// The index of Tape Loader in the main menu, counted from 0 at the top.
const TAPE_LOADER: u8 = 0;
const BASIC: u8 = 1;

/// The editing code that moves to the end of the program. Only the 128K's optional keypad has keys
/// for this code and the next two.
pub const END_OF_PROGRAM: u8 = 0xA5;
pub const DELETE_TO_END: u8 = 0xB0;
pub const DELETE_TO_START: u8 = 0xB1;
/// A key code that makes 128 BASIC clear a report from the screen, and has no other effect.
const NO_KEY: u8 = 0;

/// What 128 BASIC is showing while it waits for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt128 {
    Report,
    MainMenu {
        choice: u8,
    },
    /// The editor's own menu, whose first choice leads back to the editor.
    OptionsMenu {
        choice: u8,
    },
    Editor {
        /// Whether a new line can be typed: no line is half edited, and this is not the Calculator.
        is_free: bool,
    },
}

impl Prompt128 {
    /// Finds out what 128 BASIC is showing. Call it at `Landmark::ScreenKeyWanted`.
    pub fn of(memory: &Memory) -> Self {
        let flags = memory.byte(EDITOR_FLAGS);
        let choice = memory.byte(MENU_CHOICE);
        if flags & MENU_IS_SHOWN == 0 {
            Self::Editor {
                is_free: flags & LINE_IS_ALTERED == 0 && memory.byte(EDITOR_MODE) != CALCULATOR,
            }
        } else if MAIN_MENU_TABLES.contains(&memory.word(MENU_TABLE)) {
            Self::MainMenu { choice }
        } else {
            Self::OptionsMenu { choice }
        }
    }

    /// The key that has to be pressed before `code` can be typed, if any. A report must be cleared
    /// first. If a printable character is typed at a menu, the key is the next one on the way to
    /// the editor.
    pub fn key_before(self, code: u8) -> Option<u8> {
        match self {
            Self::Report => Some(NO_KEY),
            Self::MainMenu { choice } if code > b' ' => Some(key_towards(BASIC, choice)),
            Self::OptionsMenu { choice } if code > b' ' => Some(key_towards(0, choice)),
            _ => None,
        }
    }

    /// The keys that choose Tape Loader. Returns `None` unless the main menu is showing.
    pub fn keys_for_tape_loader(self) -> Option<impl Iterator<Item = u8>> {
        let Self::MainMenu { choice } = self else { return None };
        Some((TAPE_LOADER..=choice).rev().map(|choice| key_towards(TAPE_LOADER, choice)))
    }
}

/// The next key to press in order to pick `wanted` from a menu whose cursor is at `choice`.
fn key_towards(wanted: u8, choice: u8) -> u8 {
    match choice.cmp(&wanted) {
        std::cmp::Ordering::Less => DOWN,
        std::cmp::Ordering::Equal => ENTER,
        std::cmp::Ordering::Greater => UP,
    }
}
