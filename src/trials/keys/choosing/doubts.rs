//! The reasons to drop a pair of directions that has scored well.
//!
//! Custom and a misread picture can give a good score to the wrong keys. A pair that memory confirms is
//! kept. Any other is dropped in the kinds of game in which such a guess is often wrong.

use super::pairs::{Pair, are_digits};
use super::{SOME_MEANINGS, Search, have_like_code};
use crate::trials::keys::custom;
use crate::trials::keys::movement::FAIRLY_CLEAR;

impl Search<'_> {
    pub fn doubts_sideways(&self, pair: &Pair) -> bool {
        if self.mirrors.confirm(pair.meanings) {
            return false;
        }
        let responses = pair.meanings.map(|index| self.meanings[index].response);
        let is_seen = pair.evidence.score >= FAIRLY_CLEAR;
        let has_like_code = have_like_code(&responses);
        let is_invisible = !responses.iter().any(|response| response.is_visible);
        if !is_seen && !has_like_code && (is_invisible || self.has_rival(pair)) {
            return true;
        }
        if custom::is_commonest_sideways(pair.keys) {
            self.has_row(pair) && !is_seen || self.has_many_meanings() && !has_like_code
        } else {
            self.has_row(pair) || self.has_many_meanings() || self.mirrors.refute(pair.meanings)
        }
    }

    pub fn doubts_vertical(&self, pair: &Pair) -> bool {
        // Nothing but the picture says which of two letters in one row is up, and scrolling misleads.
        let is_side_by_side = custom::rows_spanned(&pair.keys) == 1 && !are_digits(pair.keys);
        !self.mirrors.confirm(pair.meanings)
            && (is_side_by_side || self.has_row(pair) || self.has_many_meanings())
    }

    /// Whether either direction has a row of keys. Any two rows hold a customary pair by chance.
    fn has_row(&self, pair: &Pair) -> bool {
        pair.meanings.iter().any(|&index| self.meanings[index].is_along_row())
    }

    /// Whether the program has so many keys that a customary pair is among them by chance.
    pub fn has_many_meanings(&self) -> bool {
        self.meanings.len() > SOME_MEANINGS
    }

    /// Whether two other letters, side by side, have a like amount of code, as left and right would.
    fn has_rival(&self, pair: &Pair) -> bool {
        let index_of = |key| self.meanings.iter().position(|it| it.keys.contains(&key));
        custom::neighbouring_letters().any(|keys| {
            let [Some(one), Some(other)] = keys.map(index_of) else { return false };
            one != other
                && !keys.iter().any(|key| pair.keys.contains(key))
                && have_like_code(&[self.meanings[one].response, self.meanings[other].response])
        })
    }
}
