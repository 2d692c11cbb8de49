//! Gathers the clues about two meanings' being opposite directions.

use std::cmp::Reverse;

use super::clues::{Clue, Question};
use super::guess::{Assignment, Guess};
use super::{Meaning, Search, reading};
use crate::hardware::machine::Key;
use crate::trials::keys::cells::Axis;
use crate::trials::keys::controls::Control;
use crate::trials::keys::custom::{self, PairCustom};
use crate::trials::keys::movement::{self, Paths};

/// The most cells that a sprite changes at once. It may be all that there is on the screen.
const LARGEST_SPRITE: usize = 20;

impl Search<'_> {
    /// A guess for each two free meanings, as the two directions of `axis`.
    pub fn pair_guesses(&self, axis: Axis) -> Vec<Guess> {
        let free = self.free_meanings();
        let pairs = free.iter().flat_map(|&one| free.iter().map(move |&other| [one, other]));
        // The player may be unable to go up or down just now, but one of left and right must be noticed.
        let is_possible = |&[one, other]: &[usize; 2]| {
            let [first, second] = [one, other].map(|index| self.meanings[index].response);
            let is_noticed = first.acts() || second.acts() || first.test.is_some();
            one != other && (is_noticed || axis == Axis::Vertical)
        };
        pairs.filter(is_possible).filter_map(|indexes| self.pair_guess(axis, indexes)).collect()
    }

    fn pair_guess(&self, axis: Axis, indexes: [usize; 2]) -> Option<Guess> {
        let pair @ [first, second] = indexes.map(|index| &self.meanings[index]);
        let custom_of = |keys: &[Key; 2]| match axis {
            Axis::Horizontal => custom::of_sideways(*keys),
            Axis::Vertical => custom::of_vertical(*keys, self.sideways_keys()),
        };
        let handiness = |keys: &[Key; 2]| {
            let is_letter = keys[0].legend().is_ascii_alphabetic();
            (custom_of(keys), is_letter, Reverse(custom::column(keys[0])))
        };
        let keys = first.key_pairs_with(second).max_by_key(handiness)?;
        let (question, controls) = match axis {
            Axis::Horizontal => (Question::Sideways, [Control::Left, Control::Right]),
            Axis::Vertical => (Question::Vertical, [Control::Up, Control::Down]),
        };
        let assign = |end: usize| Assignment {
            control: controls[end],
            meaning: indexes[end],
            key: keys[end],
        };
        let mut guess = Guess::new(question, vec![assign(0), assign(1)]);
        guess.note(Clue::ManyMeanings, self.crowding);
        // Any two rows hold a customary pair by chance.
        if first.is_row() && second.is_row() || first.alternates_with(second) {
            note_rows(pair, &mut guess);
        } else {
            self.note_custom(custom_of(&keys), keys, &mut guess);
        }
        guess.note(Clue::LikeNumberOfKeys, likeness(pair.map(|it| it.keys.len())));
        note_picture(axis, pair, &mut guess);
        self.note_memory(indexes, controls, &mut guess);
        self.note_code(pair, &mut guess);
        match axis {
            Axis::Horizontal => self.note_other_keys(first, keys, &mut guess),
            Axis::Vertical => self.note_beside_sideways(indexes, &mut guess),
        }
        Some(guess)
    }

    fn note_custom(&self, custom: PairCustom, keys: [Key; 2], guess: &mut Guess) {
        guess.note(Clue::ReversedKeys, custom == PairCustom::Reversed);
        guess.note(Clue::AskewKeys, custom == PairCustom::Askew);
        guess.note(Clue::NeighbouringKeys, custom == PairCustom::Neighbours);
        guess.note(Clue::CommonKeys, custom == PairCustom::Common);
        guess.note(Clue::CommonestKeys, custom == PairCustom::Commonest);
        if custom >= PairCustom::Common {
            guess.note(Clue::CommonAmongMany, self.crowding);
        } else {
            guess.note(Clue::KeyOfOtherUse, keys.into_iter().any(custom::nearly_always_fires));
        }
        let are_digits = keys.iter().all(|key| key.legend().is_ascii_digit());
        guess.note(Clue::Digits, are_digits);
        guess.note(Clue::NeighbouringDigits, are_digits && custom::way_between(keys).0.abs() == 1);
    }

    fn note_memory(&self, indexes: [usize; 2], controls: [Control; 2], guess: &mut Guess) {
        guess.note(Clue::Mirrored, (self.mirrors.count(indexes) as f32).ln_1p());
        guess.note(Clue::BestMirror, self.mirrors.are_best_partners(indexes));
        let [first, second] = indexes;
        let bits = Vec::from_iter(
            self.control_bytes.iter().filter_map(|it| Some([*it.get(&first)?, *it.get(&second)?])),
        );
        let are_neighbours = |&[one, other]: &[u8; 2]| one >> 1 == other || other >> 1 == one;
        guess.note(Clue::NeighbouringBits, bits.iter().any(are_neighbours));
        guess.note(Clue::KempstonBits, bits.contains(&controls.map(|it| it.switch() as u8)));
    }

    fn note_code(&self, pair: [&Meaning; 2], guess: &mut Guess) {
        guess.note(Clue::TestedNearby, reading::nearness_in_code(pair));
        guess.note(Clue::TestedInTurn, reading::are_tested_in_turn(pair, &self.meanings));
        let order = reading::time_between(pair).map_or(0.0, |time| time.signum() as f32);
        guess.note(Clue::TestedInOrder, order * reading::nearness_in_time(pair));
        guess.note(Clue::LikeAmountOfCode, likeness(pair.map(|it| it.response.branches.len())));
        guess.note(Clue::SharedCode, reading::share_of_code(pair));
    }

    /// Notes what the program's other keys say about its being in play, with this left and right.
    fn note_other_keys(&self, left: &Meaning, keys: [Key; 2], guess: &mut Guess) {
        let meaning_of = |key: Key| self.meanings.iter().find(|it| it.keys.contains(&key));
        let wholeness = |[up, down]: [Key; 2]| {
            let set = [keys[0], keys[1], up, down];
            let is_apart = |it: &&Meaning| {
                !it.may_be_harmful() && set.iter().filter(|key| it.keys.contains(key)).count() == 1
            };
            let nearness =
                |key| Some(reading::nearness_in_time([left, meaning_of(key).filter(is_apart)?]));
            Some(0.5 + 0.5 * nearness(up)?.min(nearness(down)?))
        };
        if !left.is_row() {
            let sets = custom::uprights_for(keys).filter_map(wholeness);
            guess.note(Clue::WholeSet, sets.fold(0.0, f32::max));
        }
        let low_digits = b"123".iter().filter_map(|&it| meaning_of(Key::from_legend(it)?));
        let choices = low_digits.filter(|it| it.keys.len() == 1 && it.response.test.is_some());
        guess.note(Clue::MenuDigits, choices.count() as f32 / 3.0);
        let shows_other_screen = |it: &Meaning| {
            it.response.effect.replaces_picture && it.response.effect.most_changed > LARGEST_SPRITE
        };
        guess.note(Clue::OtherScreens, self.meanings.iter().any(shows_other_screen));
        guess.note(Clue::Busy, self.activity);
    }

    /// Whether the tests of two meanings are as many instructions apart as those of left and right.
    pub fn are_tested_in_step(&self, indexes: [usize; 2]) -> bool {
        let step = |indexes: [usize; 2]| {
            reading::time_between(indexes.map(|index| &self.meanings[index])).map(i64::abs)
        };
        let usual = self.sideways_meanings().and_then(step);
        usual > Some(0) && step(indexes) == usual
    }

    fn note_beside_sideways(&self, indexes: [usize; 2], guess: &mut Guess) {
        for (end, index) in indexes.into_iter().enumerate() {
            self.note_read_with_sideways(index, 0.5, guess);
            guess.note(Clue::Outreaches, 0.5 * f32::from(self.outreaches_sideways(index, end)));
        }
        guess.note(Clue::TestedInStep, self.are_tested_in_step(indexes));
    }
}

fn note_rows([first, second]: [&Meaning; 2], guess: &mut Guess) {
    let ways = Vec::from_iter(first.key_pairs_with(second).map(custom::way_between));
    guess.note(Clue::Rows, true);
    if first.alternates_with(second) {
        guess.note(Clue::AlternateKeys, true);
        let is_left_first = first.first_column() < second.first_column();
        guess.note(Clue::LeftComesFirst, if is_left_first { 1.0 } else { -1.0 });
    }
    guess.note(Clue::RowsStacked, ways.iter().all(|&(_, down)| down == 1));
    let is_reversed = ways.iter().all(|&(right, down)| down < 0 || down == 0 && right < 0);
    guess.note(Clue::ReversedKeys, is_reversed);
}

fn note_picture(axis: Axis, pair: [&Meaning; 2], guess: &mut Guess) {
    let [first, second] = pair.map(|meaning| meaning.response);
    let paths_along = |axis| Paths::along(axis, pair.map(|meaning| &meaning.traces[..]));
    let paths = paths_along(axis);
    let separation = paths.map_or(0.0, |paths| paths.separation);
    guess.note(Clue::PathsApart, separation.abs());
    guess.note(Clue::PathsInOrder, separation);
    guess.note(Clue::PathsAcross, paths_along(axis.other()).map_or(0.0, |it| it.separation.abs()));
    let traces = paths.map_or(pair.map(|it| it.traces.first().copied()), |it| it.traces.map(Some));
    let headings = |axis| traces.map(|trace| trace.map_or(0.0, |it| it.heading(axis)));
    let [one, other] = headings(axis);
    let drift = (other - one) / 2.0;
    guess.note(Clue::Drift, drift);
    guess.note(Clue::DriftAcross, mean_size(headings(axis.other())));
    let scrolls = |axis| [first, second].map(|response| movement::scrolled(axis, response));
    // One input may move the sprite back across the screen, while the other scrolls.
    let [one, other] = scrolls(axis);
    let scroll = (one - other) / 2.0;
    guess.note(Clue::Scroll, scroll);
    guess.note(Clue::ScrollAcross, mean_size(scrolls(axis.other())));
    guess.note(
        Clue::ClearlySeen,
        drift == 1.0 && separation == 1.0 && scroll >= 0.0 || scroll == 1.0,
    );
    guess.note(Clue::Contradicted, drift == -1.0 && separation < 0.0 && scroll <= 0.0);
    guess.note(Clue::Visible, first.is_visible || second.is_visible);
    if first.is_visible && second.is_visible {
        guess.note(Clue::LikeAmountSeen, likeness([first.cells.len(), second.cells.len()]));
    }
    guess.note(Clue::NewScene, first.changes_scene() || second.changes_scene());
    guess.note(Clue::Freezes, first.freezes || second.freezes);
}

/// The mean of two movements, whichever way each goes.
fn mean_size([one, other]: [f32; 2]) -> f32 {
    (one.abs() + other.abs()) / 2.0
}

/// The lesser of two amounts as a share of the greater.
fn likeness([one, other]: [usize; 2]) -> f32 {
    one.min(other) as f32 / one.max(other).max(1) as f32
}
