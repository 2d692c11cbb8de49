//! Scores two keys as opposite directions.

use super::{Meaning, Search};
use crate::hardware::machine::Key;
use crate::trials::keys::cells::Axis;
use crate::trials::keys::custom;
use crate::trials::keys::movement::{self, CLEAR, Evidence, FAIRLY_CLEAR};

/// The lowest score at which a pair is believed.
const SURE_PAIR: i32 = 9;
/// The lowest score from `custom` for a pair of keys that many games use.
const CUSTOMARY: i32 = 5;
/// The greatest distance along a row between two letters that memory alone makes left and right.
const FARTHEST_LETTERS: i32 = 3;

/// A guess that two meanings are opposite directions.
pub struct Pair {
    pub score: i32,
    /// The indexes of the two meanings, and a key for each.
    pub meanings: [usize; 2],
    pub keys: [Key; 2],
    pub evidence: Evidence,
}

impl Search<'_> {
    /// Whether some key has a small effect on the picture, and no digit has any, as it would at a menu.
    fn seems_in_play(&self) -> bool {
        let mut visible = self.meanings.iter().filter(|it| it.response.is_visible);
        let is_digit = |it: &Meaning| it.keys.iter().any(|key| key.legend().is_ascii_digit());
        !visible.clone().any(is_digit)
            && visible.any(|it| !it.response.changes_scene() && !it.may_be_harmful())
    }

    /// The keys for left and right, if any can be believed.
    pub fn sideways_pair(&self) -> Option<Pair> {
        let best = self.best_sideways().filter(|pair| !self.doubts_sideways(pair));
        best.or_else(|| self.sideways_by_memory())
    }

    /// The likeliest keys for up and down.
    pub fn best_vertical(&self) -> Option<Pair> {
        self.pairs(Axis::Vertical).into_iter().find(|pair| !self.mirrors.refute(pair.meanings))
    }

    /// The one pair of opposites in memory whose keys are in one row. The key that is further left is
    /// taken for left, unless the picture clearly says the opposite.
    fn sideways_by_memory(&self) -> Option<Pair> {
        let is_free =
            |index| self.free_meanings().any(|it| it.0 == index && it.1.response.is_visible);
        let as_sideways = |mut indexes: [usize; 2]| {
            let leftmost =
                |index: usize| self.meanings[index].best_key(|key| -custom::column(key)).1;
            indexes.sort_by_key(|&index| custom::column(leftmost(index)));
            let keys = indexes.map(leftmost);
            let pair = indexes.map(|index| &self.meanings[index]);
            let [evidence, vertical] = [Axis::Horizontal, Axis::Vertical]
                .map(|axis| movement::of_pair(axis, pair.map(|it| (it.response, &it.traces[..]))));
            // Digits that are side by side may step through a menu. Letters for left and right are close.
            let distance = custom::column(keys[1]) - custom::column(keys[0]);
            let are_well_placed = if are_digits(keys) {
                distance > 1
            } else {
                distance <= FARTHEST_LETTERS || pair.iter().all(|it| it.is_row())
            };
            let is_sideways = indexes.into_iter().all(is_free)
                && custom::rows_spanned(&[&pair[0].keys[..], &pair[1].keys].concat()) == 1
                && vertical.score.abs() <= evidence.score.abs()
                && evidence.score > -CLEAR
                && are_well_placed;
            is_sideways.then_some(Pair { score: SURE_PAIR, meanings: indexes, keys, evidence })
        };
        let mut pairs = self.mirrors.opposites().filter_map(as_sideways);
        let only = pairs.next()?;
        (pairs.next().is_none() && !self.has_many_meanings()).then_some(only)
    }

    /// The likeliest keys for left and right. A pair is likelier if it leaves a good pair for up and down.
    fn best_sideways(&self) -> Option<Pair> {
        let vertical = self.pairs(Axis::Vertical);
        let total = |pair: &Pair| {
            let is_apart =
                |other: &&Pair| other.meanings.iter().all(|it| !pair.meanings.contains(it));
            let is_of_whole_set = self.has_whole_set(pair.keys);
            2 * pair.score
                + vertical.iter().find(is_apart).map_or(0, |other| other.score)
                + 6 * i32::from(is_of_whole_set)
        };
        let mut pairs = self.pairs(Axis::Horizontal);
        pairs.sort_by_key(|pair| -total(pair));
        let mut pairs = pairs.into_iter();
        let best = pairs.next()?;
        let is_unclear = best.evidence.score < CLEAR && !self.has_few_meanings();
        if is_unclear
            && pairs.any(|other| other.evidence.score > 0 && other.score >= best.score - 1)
        {
            return None;
        }
        // A pair that is better explained as up and down is not left and right.
        let is_rival = |other: &Pair| other.meanings.iter().any(|it| best.meanings.contains(it));
        let is_outdone =
            vertical.first().is_some_and(|other| is_rival(other) && other.score > best.score + 3);
        (!is_outdone).then_some(best)
    }

    /// The pairs of free meanings that are believable as the two directions of `axis`, the likeliest first.
    fn pairs(&self, axis: Axis) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (first_index, first) in self.free_meanings() {
            for (second_index, second) in self.free_meanings().filter(|it| it.0 != first_index) {
                let evidence = movement::of_pair(
                    axis,
                    [first, second].map(|it| (it.response, &it.traces[..])),
                );
                let keys = first
                    .keys
                    .iter()
                    .flat_map(|&one| second.keys.iter().map(move |&other| [one, other]));
                let scored = keys.map(|keys| (custom::of_pair(axis, keys, self.sideways), keys));
                let Some((customary, keys)) = scored.max_by_key(|(score, _)| *score) else {
                    continue;
                };
                let score = self.score_of_pair(evidence, customary, [first, second], keys);
                if score >= SURE_PAIR {
                    pairs.push(Pair {
                        score,
                        meanings: [first_index, second_index],
                        keys,
                        evidence,
                    });
                }
            }
        }
        pairs.sort_by_key(|pair| -pair.score);
        pairs
    }

    fn score_of_pair(
        &self,
        evidence: Evidence,
        customary: i32,
        pair: [&Meaning; 2],
        keys: [Key; 2],
    ) -> i32 {
        let is_heeded = |it: &&Meaning| it.response.acts() || it.response.is_tested;
        let is_first_pair = self.taken.is_empty();
        let is_unbelievable =
            customary < CUSTOMARY && !self.is_odd_pair_believable(evidence, customary, pair, keys);
        // A missile and a step the other way also look like a pair.
        if is_unbelievable || pair.iter().any(|it| it.keys.contains(&Key::SPACE) && !it.is_row()) {
            0
        } else if evidence.score >= CLEAR && pair.iter().all(|it| it.response.is_visible) {
            evidence.score + 2 + customary
        } else if is_first_pair && self.has_only_set(keys) {
            // Large scenery that scrolls in strips can be misread, and the set leaves little doubt.
            evidence.score.max(0) + customary + 5
        } else if evidence.score <= 0 && pair.iter().any(|it| it.is_along_row()) {
            // Any two rows hold a customary pair, so custom says nothing about them.
            0
        } else if is_first_pair {
            evidence.score + customary + self.support_for_first_pair(evidence, pair, keys)
        } else if pair[0].is_row() != pair[1].is_row() {
            // A game that gives a row to one direction gives one to its opposite too.
            0
        } else if self.has_many_meanings() && !pair.iter().all(is_heeded) {
            // A program that scans the whole keyboard leaves some mark in memory for any pair.
            0
        } else {
            evidence.score + customary + self.support_for_second_pair(pair)
        }
    }

    /// Whether the picture is enough to make a pair of two keys that games seldom use together.
    fn is_odd_pair_believable(
        &self,
        evidence: Evidence,
        customary: i32,
        pair: [&Meaning; 2],
        keys: [Key; 2],
    ) -> bool {
        // A menu's digits move a mark from line to line, as keys for up and down would.
        let may_be_menu = self.taken.is_empty() && are_digits(keys);
        let may_fire = keys.into_iter().any(custom::nearly_always_fires);
        // Whole rows are mostly for an isometric game's diagonals, any two of which look like a pair.
        let has_row = pair.iter().any(|it| it.is_row());
        // A picture that was misread is likelier than a game that has P for left and O for right.
        let is_reversed = [Axis::Horizontal, Axis::Vertical]
            .into_iter()
            .any(|axis| custom::of_pair(axis, [keys[1], keys[0]], None) >= CUSTOMARY);
        let least_evidence = match customary {
            4.. => CLEAR / 2,
            0..4 => FAIRLY_CLEAR,
            _ => CLEAR,
        };
        !(may_be_menu || may_fire || has_row || is_reversed)
            && evidence.score >= least_evidence
            && self.has_few_meanings()
    }

    /// What the program's other keys add to the score of a pair whose movement is not clear.
    fn support_for_first_pair(
        &self,
        evidence: Evidence,
        pair: [&Meaning; 2],
        keys: [Key; 2],
    ) -> i32 {
        const UNBELIEVABLE: i32 = -9;
        let [first, second] = pair.map(|meaning| meaning.response);
        let is_among_few = self.has_few_meanings();
        let is_of_set = self.has_whole_set(keys)
            && (is_among_few || !self.has_many_meanings())
            && !are_digits(keys);
        let are_both_read = first.variables.iter().any(|it| second.variables.contains(it))
            || pair.iter().all(|it| it.response.is_visible || it.response.is_tested);
        let is_plausible = is_among_few || evidence.score >= CLEAR / 2;
        let support = match usize::from(first.is_visible) + usize::from(second.is_visible) {
            2 if is_plausible || is_of_set => i32::from(is_among_few) + 3 * i32::from(is_of_set),
            1 if is_of_set => 3,
            1 if is_plausible && are_both_read => 0,
            // The player may be unable to move just now, while the game reads its keys all the same.
            0 if is_of_set && self.seems_in_play() => 3,
            _ => UNBELIEVABLE,
        };
        // The digits of a menu are neighbours too, and each changes the screen.
        support - 2 * i32::from(are_digits(keys))
    }

    /// The score for up and down being read by the same code as left and right.
    fn support_for_second_pair(&self, pair: [&Meaning; 2]) -> i32 {
        let support = |meaning: &Meaning| {
            if self.is_noticed(meaning) {
                i32::from(meaning.response.is_visible && self.is_read_with_directions(meaning))
            } else {
                -4
            }
        };
        pair.into_iter().map(support).sum::<i32>() + if self.has_few_meanings() { 3 } else { 1 }
    }

    /// Whether a program with few keys has code for each key of a customary set that has this left and
    /// right, and visibly acts on those two. A menu's digits would start at 1.
    fn has_only_set(&self, keys: [Key; 2]) -> bool {
        let meaning_of = |key: Key| self.meanings.iter().find(|it| it.keys.contains(&key));
        let is_seen = |&key: &Key| {
            meaning_of(key)
                .is_some_and(|it| it.response.is_visible && it.response.is_tested && !it.is_row())
        };
        let may_be_menu = are_digits(keys) && Key::from_legend(b'1').and_then(meaning_of).is_some();
        self.has_few_meanings()
            && self.has_whole_set(keys)
            && keys.iter().all(is_seen)
            && !may_be_menu
    }

    /// Whether the program tells apart all four keys of a customary set that has this left and right.
    fn has_whole_set(&self, [left, right]: [Key; 2]) -> bool {
        custom::uprights_for([left, right]).any(|[up, down]| {
            let keys = [left, right, up, down];
            let is_apart =
                |it: &Meaning| keys.iter().filter(|key| it.keys.contains(key)).count() == 1;
            // A program that scans the whole keyboard leaves some mark in memory for every key.
            let is_heeded = |it: &Meaning| !self.has_many_meanings() || it.response.is_visible;
            keys.iter().all(|key| {
                let mut harmless = self.meanings.iter().filter(|it| !it.may_be_harmful());
                harmless.any(|it| it.keys.contains(key) && is_apart(it) && is_heeded(it))
            })
        })
    }
}

pub fn are_digits(keys: [Key; 2]) -> bool {
    keys.iter().all(|key| key.legend().is_ascii_digit())
}
