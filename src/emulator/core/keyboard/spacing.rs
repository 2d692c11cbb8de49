//! Spaces out keys that come faster than a Spectrum can read them. Times are in frames.
//!
//! The ROM scans once a frame and tracks two keys, each until five scans after it was last seen.
//! Keys at a player's speed are never held back.

use super::held::HeldKey;
use super::stroke::Source;
use crate::hardware::machine::Key;

/// The longest key press, in frames, that counts as rushed. Such a press comes from software or
/// from a very fast typist.
const BRIEF_PRESS: u64 = 2;
const FROM_KEY_TO_KEY: u64 = 3;
const GAP_BEFORE_SAME_KEY: u64 = 4;
/// The number of frames for which keys are held back after a command's ENTER. Most commands finish
/// in that time, so the whole of the next line goes to the editor.
const AFTER_ENTER: u64 = 15;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeySpacing {
    /// The first frame at which another key may go down. `same_key_from` holds the last key
    /// released, and the first frame at which that key may go down again.
    any_key_from: u64,
    same_key_from: Option<(Key, u64)>,
}

impl KeySpacing {
    pub fn may_press(&self, source: Source, key: Option<Key>, now: u64) -> bool {
        let too_soon_again =
            self.same_key_from.is_some_and(|(last, from)| key == Some(last) && now < from);
        matches!(source, Source::Script(_)) || now >= self.any_key_from && !too_soon_again
    }

    /// Whether a key has been down long enough for the Spectrum to see it. `arrived` is the frame
    /// at which the user released it.
    pub fn may_release(key: &HeldKey, arrived: u64, now: u64) -> bool {
        let least = match key.source {
            Source::Host(_) if arrived - key.arrived != 1 => BRIEF_PRESS,
            _ => 1,
        };
        now >= key.pressed + least
    }

    /// Records the release of `key`, and delays the next keys if this press was brief or was itself
    /// delayed. `arrived` is the frame at which the user released it. `is_typing` means that the
    /// ROM's editor is reading, which needs a gap after every key.
    pub fn note_release(&mut self, key: &HeldKey, arrived: u64, now: u64, is_typing: bool) {
        let was_rushed = arrived - key.arrived <= BRIEF_PRESS || key.pressed > key.arrived;
        if (was_rushed || is_typing) && !key.stroke.is_shift() {
            self.any_key_from = self.any_key_from.max(key.pressed + FROM_KEY_TO_KEY);
            self.same_key_from =
                key.stroke.keys.main_key().map(|key| (key, now + GAP_BEFORE_SAME_KEY));
        }
    }

    /// Holds back the next key for a while, since a command has just been entered.
    pub fn note_enter(&mut self, now: u64) {
        self.any_key_from = now + AFTER_ENTER;
    }
}
