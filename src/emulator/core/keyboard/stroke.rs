//! One press of the user's keyboard, and what it means to a Spectrum.
//!
//! A PC's keys do not match the Spectrum's. A game wants the Spectrum key in the same place, but
//! someone who is typing wants the character on the key's cap. A stroke carries both meanings.

use std::collections::VecDeque;

use crate::firmware::editor::{self, Mode};
use crate::firmware::key_codes;
use crate::firmware::sysvars::CAPS_LOCK;
use crate::hardware::machine::{Key, Keys, Memory};

/// Identifies the host key or script key that went down, so that its release can be matched to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A key of the PC, identified by any number that the host chooses. Its events can arrive at
    /// any speed.
    Host(u32),
    /// A script's key, whose timing is kept exactly.
    Script(Key),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyEvent {
    Down(Source, Stroke),
    Up(Source),
    /// A key, with its shifts, that the user has already pressed and released on the host's keyboard,
    /// and that has yet to reach the Spectrum.
    Typed(Stroke),
}

/// The events that have yet to be acted on, oldest first, each paired with the frame at which it
/// arrived.
pub type KeyQueue = VecDeque<(u64, KeyEvent)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    /// The Spectrum keys that go down in the matrix.
    pub(super) keys: Keys,
    /// Whether held shift keys are left out of the matrix during this stroke. The PC's Shift may
    /// have been needed to type the character, and must not then also press CAPS SHIFT.
    pub(super) hides_shifts: bool,
    /// The code that the editor gets, or `None` if it gets the code that `keys` decode to.
    pub(super) code: Option<u8>,
    /// The Spectrum keys that match the PC key's own letter or digit. They are used instead of
    /// `code` at the E and G cursors.
    pub(super) in_place: Option<Keys>,
}

impl Stroke {
    /// A press of these Spectrum keys, together with any shifts that are down.
    pub fn keys(keys: impl Into<Keys>) -> Self {
        Self { keys: keys.into(), hides_shifts: false, code: None, in_place: None }
    }

    /// Makes a stroke that types a character or an editing code. Returns `None` if the Spectrum's
    /// keyboard cannot type that code. `key` is the Spectrum key with the same letter or digit as
    /// the PC's key.
    pub fn typing(code: u8, key: Option<Key>) -> Option<Self> {
        // The matrix gets the lower-case letter's key, and only the editor sees the case. The PC's
        // Caps Lock therefore cannot stop a game's keys from working.
        let (keys, _) = key_codes::encode(code.to_ascii_lowercase())?;
        let hides_shifts = code > b' ' && !code.is_ascii_alphabetic();
        Some(Self { keys, hides_shifts, code: Some(code), in_place: key.map(Keys::from) })
    }

    /// Makes a stroke that types the character `code`. A character that has no key, such as a block
    /// graphic, reaches the editor as itself, but presses SPACE in the matrix.
    pub fn character(code: u8) -> Self {
        Self::typing(code, None).unwrap_or(Self { code: Some(code), ..Self::keys(Key::SPACE) })
    }

    pub fn is_shift(&self) -> bool {
        self.keys.main_key().is_none() && self.keys != Keys::EXTENDED_MODE
    }

    pub(super) fn with_shifts(self, shifts: Keys) -> Self {
        let keys = if self.hides_shifts { self.keys } else { self.keys | shifts };
        Self { keys, in_place: self.in_place.map(|keys| keys | shifts), ..self }
    }

    /// The code that this stroke types, given the editor's mode and its caps lock.
    pub(super) fn editor_code(&self, memory: &Memory) -> Option<u8> {
        let mode = editor::mode(memory);
        let code = match (self.in_place, self.code) {
            (Some(keys), _) if mode != Mode::Letters => key_codes::decode(keys, mode)?,
            (_, Some(code)) => code,
            (_, None) => key_codes::decode(self.keys, mode)?,
        };
        Some(if CAPS_LOCK.is_set(memory) { code.to_ascii_uppercase() } else { code })
    }

    /// Converts this stroke for use with key assist off. Returns the stroke that types the same
    /// character through the matrix, and true if extended mode has to be entered first.
    pub(super) fn for_bare_editor(self, mode: Mode) -> (Self, bool) {
        match (self.in_place, self.code.and_then(key_codes::encode)) {
            (Some(keys), _) if mode != Mode::Letters => (Self::keys(keys), false),
            (_, Some((keys, needs))) => {
                let stroke = Self { hides_shifts: true, ..Self::keys(keys) };
                (stroke, needs == Mode::Extended && mode != Mode::Extended)
            }
            (_, None) => (self, false),
        }
    }
}
