//! Spaces out keys that come faster than a Spectrum can read them. Times are in frames.
//!
//! The ROM scans once a frame and tracks two keys, each until five scans after it was last seen.
//! Keys at a player's speed are never held back.

use super::held::HeldKey;
use super::stroke::Source;
use crate::hardware::machine::Key;

/// A key held no longer than this was typed by a machine, or by someone very fast.
const BRIEF_PRESS: u64 = 2;
const FROM_KEY_TO_KEY: u64 = 3;
const GAP_BEFORE_SAME_KEY: u64 = 4;
/// Most commands are over this long after their ENTER. Keys wait until then, so that the next line
/// goes to the editor whole.
const AFTER_ENTER: u64 = 15;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeySpacing {
    /// The first frame at which any key may go down, and at which the last key may go down again.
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

    /// Holds back the next keys if this one was rushed. If `is_typing` is true, the ROM's editor is
    /// reading, and a gap is left after every key.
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
