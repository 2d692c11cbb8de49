//! Typing on the keyboard that is shown below the picture, with the mouse or a gamepad.

use crate::emulator::{Command, Emulator, Source, Stroke};
use crate::hardware::machine::{Key, Keys};
use crate::session::Session;
use crate::ui::Input;
use crate::ui::keyboard::{Pressed, key_beside};

/// The `Source` of the on-screen keyboard's key presses. No PC key has this number.
const SCREEN_KEYBOARD_SOURCE: Source = Source::Host(u32::MAX - 2);

#[derive(Default)]
pub struct ScreenKeyboard {
    /// The shift keys that have been tapped on the on-screen keyboard, and will be pressed with the
    /// next key.
    shifts: Keys,
    /// The key under the gamepad's cursor, or `None` if no gamepad is typing.
    pub cursor: Option<Key>,
}

impl ScreenKeyboard {
    /// A keyboard with a cursor for a gamepad. The cursor starts on the 1 key, since most games'
    /// menus are numbered.
    pub fn for_gamepad() -> Self {
        Self { shifts: Keys::NONE, cursor: Key::with_letter_or_digit(b'1') }
    }

    pub fn pressed(&self, emulator: &Emulator) -> Pressed {
        Pressed {
            down: self.shifts | emulator.machine().keys(),
            cursor: self.cursor,
            active: Keys::NONE,
        }
    }

    pub fn handle_gamepad(&mut self, input: Input, session: &mut Session) {
        let Some(key) = self.cursor else { return };
        match input {
            Input::Move(down @ (-1 | 1)) => self.cursor = Some(key_beside(key, 0, down)),
            Input::Left => self.cursor = Some(key_beside(key, -1, 0)),
            Input::Right => self.cursor = Some(key_beside(key, 1, 0)),
            Input::Enter => self.tap(key, session),
            _ => {}
        }
    }

    /// Taps a key. A tapped shift key is held back and pressed with the next key.
    pub fn tap(&mut self, key: Key, session: &mut Session) {
        let before = std::mem::take(&mut self.shifts);
        let keys = before | key;
        if key.is_shift() && keys != Keys::EXTENDED_MODE {
            self.shifts = if before == keys { Keys::NONE } else { keys };
        } else {
            session.apply(Command::KeyDown(SCREEN_KEYBOARD_SOURCE, Stroke::keys(keys)));
            session.apply(Command::KeyUp(SCREEN_KEYBOARD_SOURCE));
        }
    }
}
