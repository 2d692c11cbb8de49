//! Gathers the clues about one meaning's being fire, or the only one of up and down, once left and right
//! have shown where the player is and where the game reads its controls.

use std::cmp::Reverse;

use super::clues::{Clue, Question};
use super::guess::{Assignment, Guess};
use super::{Meaning, Search, reading};
use crate::emulator::Input;
use crate::hardware::machine::Key;
use crate::trials::keys::cells::Axis;
use crate::trials::keys::controls::Control;
use crate::trials::keys::custom::{self, KeyCustom};
use crate::trials::keys::movement::Trace;

impl Search<'_> {
    /// A guess for each free meaning as up with no down, and as down with no up.
    pub fn lone_vertical_guesses(&self) -> impl Iterator<Item = Guess> {
        let free = self.free_meanings().into_iter();
        free.flat_map(move |index| {
            (0..2).filter_map(move |end| self.lone_vertical_guess(index, end))
        })
    }

    fn lone_vertical_guess(&self, index: usize, end: usize) -> Option<Guess> {
        let meaning = &self.meanings[index];
        let custom_of = |&key: &Key| custom::of_lone_vertical(key, end, self.sideways_keys());
        let key = meaning.keys.iter().copied().max_by_key(custom_of)?;
        let control = [Control::Up, Control::Down][end];
        let assignment = Assignment { control, meaning: index, key };
        let mut guess = self.single_guess(Question::LoneVertical, assignment, custom_of(&key));
        guess.note(Clue::OnlyDown, control == Control::Down);
        guess.note(Clue::Outreaches, self.outreaches_sideways(index, end));
        let heading = self.trace_at_player(meaning).map_or(0.0, |it| it.heading(Axis::Vertical));
        guess.note(Clue::Drift, if control == Control::Up { -heading } else { heading });
        Some(guess)
    }

    /// A guess for each free meaning that could be this button.
    pub fn button_guesses(&self, control: Control) -> Vec<Guess> {
        let is_possible = |&index: &usize| {
            control == Control::Fire || self.may_be_second_button(&self.meanings[index])
        };
        let possible = self.free_meanings().into_iter().filter(is_possible);
        possible.filter_map(|index| self.button_guess(control, index)).collect()
    }

    fn button_guess(&self, control: Control, index: usize) -> Option<Guess> {
        let meaning = &self.meanings[index];
        let up = self.controls().get(Control::Up).and_then(Input::key);
        let custom_of = |key| custom::of_fire(key, self.sideways_keys(), up);
        let handiness = |&key: &Key| (custom_of(key), Reverse(custom::rank_as_fire(key)));
        let key = meaning.keys.iter().copied().max_by_key(handiness)?;
        let assignment = Assignment { control, meaning: index, key };
        let mut guess = self.single_guess(Question::Fire, assignment, custom_of(key));
        let is_beside = |it: &Assignment| {
            let (right, down) = custom::way_between([it.key, key]);
            right.abs() <= 1 && down.abs() <= 1
        };
        guess.note(Clue::NeighbouringKeys, self.assigned.iter().any(is_beside));
        let is_next = |it: &Assignment| {
            reading::are_tested_in_turn([meaning, &self.meanings[it.meaning]], &self.meanings)
        };
        guess.note(Clue::TestedInTurn, self.assigned.iter().any(is_next));
        let is_in_step = |it: &Assignment| self.are_tested_in_step([index, it.meaning]);
        guess.note(Clue::TestedInStep, self.assigned.iter().any(is_in_step));
        // BASIC runs in the ROM, whose branches are not recorded. There, what is seen has to stand for the code.
        if self.is_basic {
            guess.note(Clue::MuchCode, self.trace_at_player(meaning).is_some());
        } else {
            guess.note(Clue::MuchCode, (meaning.response.branches.len() as f32).ln_1p() / 4.0);
        }
        guess.note(Clue::ChangesPanel, self.changes_panel(meaning));
        Some(guess)
    }

    /// A guess with the clues that count for any one key.
    fn single_guess(&self, question: Question, assignment: Assignment, custom: KeyCustom) -> Guess {
        let index = assignment.meaning;
        let meaning = &self.meanings[index];
        let mut guess = Guess::new(question, vec![assignment]);
        guess.note(Clue::ManyMeanings, self.crowding);
        guess.note(Clue::CommonestKeys, custom == KeyCustom::OfSet);
        guess.note(Clue::CommonKeys, custom == KeyCustom::Common);
        guess.note(Clue::KeyOfOtherUse, custom == KeyCustom::Contrary);
        guess.note(Clue::Rows, meaning.is_row());
        guess.note(Clue::Visible, meaning.response.is_visible);
        guess.note(Clue::NewScene, meaning.response.changes_scene());
        guess.note(Clue::Freezes, meaning.response.freezes);
        guess.note(Clue::KempstonBits, self.has_kempston_bit(assignment));
        self.note_read_with_sideways(index, 1.0, &mut guess);
        guess
    }

    /// Notes the signs that a meaning is read along with left and right. Each has this share of a
    /// clue's full strength.
    pub fn note_read_with_sideways(&self, index: usize, share: f32, guess: &mut Guess) {
        let Some(sideways) = self.sideways_meanings() else { return };
        let meaning = &self.meanings[index];
        let [left, right] = sideways.map(|index| &self.meanings[index]);
        let nearness = [left, right].map(|other| reading::nearness_in_code([meaning, other]));
        guess.note(Clue::TestedNearSideways, share * nearness[0].max(nearness[1]));
        let mut common = left.response.branches.intersection(&right.response.branches);
        let shares_code = common.any(|branch| meaning.response.branches.contains(branch));
        guess.note(Clue::InCodeOfSideways, share * f32::from(shares_code));
    }

    /// Whether a meaning takes the player further up (`end` 0) or down (`end` 1) than left and right do.
    pub fn outreaches_sideways(&self, index: usize, end: usize) -> bool {
        let paths = self.paths.zip(self.trace_at_player(&self.meanings[index]));
        paths.is_some_and(|(paths, trace)| paths.is_outreached_by(trace, end))
    }

    /// Whether a byte of controls has left and right in its lowest two bits, and this control where a
    /// Kempston joystick has it.
    fn has_kempston_bit(&self, assignment: Assignment) -> bool {
        let Some([left, right]) = self.sideways_meanings() else { return false };
        self.control_bytes.iter().any(|byte| {
            let bit_of = |index| byte.get(&index).copied().unwrap_or(0);
            matches!([bit_of(left), bit_of(right)], [1, 2] | [2, 1])
                && bit_of(assignment.meaning) == assignment.control.switch() as u8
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
        let player = self.paths?.player();
        meaning.traces.iter().find(|trace| trace.cells.overlaps(player))
    }

    /// Whether the largest change that a meaning makes is a lasting one, away from the player. That
    /// is usually a choice of weapon or item on a panel.
    fn changes_panel(&self, meaning: &Meaning) -> bool {
        let largest = meaning.traces.first().zip(self.paths);
        largest.is_some_and(|(trace, paths)| trace.lasts() && !trace.cells.overlaps(paths.player()))
    }
}
