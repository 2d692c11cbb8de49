//! The Spectrum's keys on a touch screen, where each finger holds one.
//!
//! A shift can be held with one finger while another types. At the editor it can also be tapped,
//! and then waits for the next key. In a game it never waits, since it may mean left or fire.

use crate::emulator::{Command, Source, Stroke};
use crate::hardware::machine::{Key, Keys};

/// The first `Source` number for the touch screen's keys. No PC key has a number in this range.
const FIRST_TOUCH_SOURCE: u32 = 0x2000;

#[derive(Default)]
pub struct TouchKeys {
    held: Vec<Key>,
    /// The shift key that a finger is holding, if no other key has been pressed with it yet.
    unused_shift: Option<Key>,
    /// The shift key that was tapped, if any. It will be pressed with the next key.
    pub waiting_shift: Option<Key>,
}

impl TouchKeys {
    /// Returns the commands for a finger that presses or releases a key. `is_editing` is true while
    /// the ROM's editor is reading the keyboard.
    pub fn follow(&mut self, key: Key, is_down: bool, is_editing: bool) -> Vec<Command> {
        match (is_down, self.held.contains(&key)) {
            (true, false) => vec![self.press(key, is_editing)],
            (false, true) => {
                self.held.retain(|&other| other != key);
                if self.unused_shift.take_if(|shift| *shift == key).is_some() && is_editing {
                    self.waiting_shift = Some(key);
                }
                vec![Command::KeyUp(source(key))]
            }
            _ => Vec::new(),
        }
    }

    pub fn release_all(&mut self) -> Vec<Command> {
        std::mem::take(self).held.into_iter().map(|key| Command::KeyUp(source(key))).collect()
    }

    fn press(&mut self, key: Key, is_editing: bool) -> Command {
        let tapped_shift = self.waiting_shift.take();
        let waiting = if is_editing { tapped_shift } else { None };
        // A shift that is pressed while another is waiting does not itself wait. Tapping the same
        // shift twice therefore cancels it, and tapping both gives extended mode.
        let is_alone = waiting.is_none() && self.held.is_empty();
        self.unused_shift = Some(key).filter(|key| key.is_shift() && is_alone);
        self.held.push(key);
        Command::KeyDown(source(key), Stroke::keys(waiting.map_or(Keys::NONE, Keys::from) | key))
    }
}

fn source(key: Key) -> Source {
    Source::Host(FIRST_TOUCH_SOURCE + u32::from(key.legend()))
}
