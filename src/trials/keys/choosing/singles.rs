//! Scores one key as fire, or as the only one of up and down, once a pair has shown where the player is.

use super::{Meaning, Search, are_harmless};
use crate::emulator::Input;
use crate::hardware::machine::Key;
use crate::trials::keys::cells::{Axis, CellSet};
use crate::trials::keys::controls::Control;
use crate::trials::keys::custom;
use crate::trials::keys::experiment::Moment;
use crate::trials::keys::movement::{self, Trace};

/// The lowest scores at which a lone direction and a fire key are believed.
const SURE_DIRECTION: i32 = 8;
const SURE_FIRE: i32 = 7;
/// The number of new branches that shows a key to have started something, such as a shot.
const BRANCHES_OF_A_SHOT: usize = 30;

impl Search<'_> {
    /// Gives `control` the likeliest key that is left, if one is likely enough and does no harm.
    pub async fn take_best(&mut self, control: Control, opposites: [Input; 2], moment: &Moment) {
        let candidate = |(index, meaning): (usize, &Meaning)| {
            let ((score, key), least) = match control {
                Control::Up | Control::Down
                    if !meaning.response.is_visible
                        || self.is_like_direction(meaning)
                        || self.mirrors.has_opposite(index) =>
                {
                    return None;
                }
                Control::Up => (self.as_vertical(meaning, 0), SURE_DIRECTION),
                Control::Down => (self.as_vertical(meaning, 1), SURE_DIRECTION),
                Control::Fire2 if !self.may_be_second_button(meaning) => return None,
                _ => (self.as_fire(meaning), SURE_FIRE),
            };
            (score >= least).then_some((score, key, index))
        };
        let mut likely = Vec::from_iter(self.free_meanings().filter_map(candidate));
        likely.sort_by_key(|(score, ..)| -score);
        for (_, key, index) in likely.into_iter().take(2) {
            if are_harmless(&[key], opposites, moment).await {
                self.taken.push(index);
                return self.controls.set(control, Input::Key(key));
            }
        }
    }

    /// Whether a meaning is only another key for a direction that already has one.
    fn is_like_direction(&self, meaning: &Meaning) -> bool {
        let response = meaning.response;
        self.taken.iter().any(|&index| {
            let other = self.meanings[index].response;
            let common = (other.cells & response.cells).len();
            response.is_visible
                && !response.effect.changed_at_end.is_empty()
                && 10 * common >= 9 * other.cells.len().max(response.cells.len())
                && other.effect.changed_at_end == response.effect.changed_at_end
                && other.effect.bounds_in(other.cells) == response.effect.bounds_in(response.cells)
        })
    }

    /// Whether a meaning changes the player, and either is soon over or has a key that is seldom anything
    /// but a button. A game can do without its second button, so no risk is worth taking for one.
    fn may_be_second_button(&self, meaning: &Meaning) -> bool {
        let has_usual_key = meaning.keys.iter().any(|key| b" m".contains(&key.legend()));
        self.trace_at_player(meaning).is_some()
            && (has_usual_key || meaning.response.effect.changed_at_end.is_empty())
    }

    /// The trace that a meaning leaves where the player is, if it leaves one.
    fn trace_at_player<'m>(&self, meaning: &'m Meaning) -> Option<&'m Trace> {
        let place = self.player_cells()?.grown();
        meaning.traces.iter().find(|trace| trace.cells.overlaps(place))
    }

    /// Whether the largest change that a meaning makes is a lasting one, away from the player. That
    /// is usually a choice of weapon or item on a panel.
    fn changes_panel(&self, meaning: &Meaning) -> bool {
        let largest = meaning.traces.first().zip(self.player_cells());
        largest
            .is_some_and(|(trace, player)| trace.lasts() && !trace.cells.overlaps(player.grown()))
    }

    fn player_cells(&self) -> Option<CellSet> {
        let [first, second] = self.origin?;
        Some(first.cells.grown() & second.cells | first.cells & second.cells.grown())
    }

    /// The score for a meaning's being up (`end` 0) or down (`end` 1), and the key to use for it.
    fn as_vertical(&self, meaning: &Meaning, end: usize) -> (i32, Key) {
        let (customary, key) = meaning.best_key(|key| custom::of_vertical(key, end, self.sideways));
        let towards_end = if end == 0 { -1 } else { 1 };
        let mut seen = -5 * towards_end * movement::scrolled(Axis::Vertical, meaning.response);
        if let (Some(trace), Some([first, second]), true) =
            (self.trace_at_player(meaning), self.origin, meaning.response.is_visible)
        {
            let reach = |trace: &Trace| towards_end * trace.bounds.y[end];
            let player = first.cells & second.cells;
            // A missile goes up too, but leaves most of the player as it was.
            let has_left_place = 2 * (trace.cells & player).len() > player.len();
            let has_gone_far = reach(trace) - reach(&first).max(reach(&second)) >= 4;
            seen += match (has_gone_far, has_left_place) {
                (true, true) => 8,
                (true, false) | (false, true) => 2,
                (false, false) => 0,
            };
        }
        let is_heeded_custom = customary > 0 && self.is_noticed(meaning);
        let is_one_of_many = seen.min(customary) <= 0 && !self.has_few_meanings();
        // Many games have only up, as a jump or a thrust, on any key. Few have only down.
        let is_odd_down = end == 1 && customary <= 0;
        let may_fire = meaning.keys.iter().any(|&key| custom::nearly_always_fires(key));
        let score = seen + customary + 2 * i32::from(is_heeded_custom)
            - 8 * i32::from(meaning.response.changes_scene())
            - 4 * i32::from(is_one_of_many || is_odd_down || may_fire || meaning.is_row());
        (score, key)
    }

    /// The score for a meaning's being fire, and the key to use for it.
    fn as_fire(&self, meaning: &Meaning) -> (i32, Key) {
        let up = self.controls.get(Control::Up).and_then(Input::key);
        let (customary, key) = meaning.best_key(|key| custom::of_fire(key, self.sideways, up));
        let response = meaning.response;
        let seen = match self.trace_at_player(meaning) {
            _ if !response.is_visible => {
                2 * i32::from(response.is_remembered || response.is_tested)
            }
            Some(_) if self.changes_panel(meaning) => 2,
            None if self.changes_panel(meaning) => -2,
            Some(_) => 7,
            None => 3,
        };
        // A shot or a blow is soon over.
        let is_brief = response.is_visible && response.effect.changed_at_end.is_empty();
        let is_sure_to_act = customary >= 7 && response.branches.len() >= BRANCHES_OF_A_SHOT;
        let score = seen + customary + 4 * i32::from(is_brief) + 2 * i32::from(is_sure_to_act)
            - 3 * i32::from((1..=2).contains(&response.branches.len()))
            + 3 * i32::from(self.is_read_with_directions(meaning))
            - 5 * i32::from(response.changes_scene())
            - 9 * i32::from(self.is_like_direction(meaning))
            - 5 * i32::from(customary < 3 && !self.has_few_meanings());
        (score, key)
    }
}
