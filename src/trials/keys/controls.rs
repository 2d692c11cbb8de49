//! Works out which keys move the player, and which fire.
//!
//! Each guess gets a score from what was seen on the screen (`movement`) and from what is customary
//! (`custom`). A guess with too low a score is dropped, since a wrong key is worse than none.

use super::cells::{Axis, CellSet};
use super::custom;
use super::experiment::Moment;
use super::harm;
use super::movement::{self, CLEAR, Evidence, Trace};
use super::survey::{Response, Survey};
use crate::emulator::Input;
use crate::hardware::machine::{Key, Switch};
use crate::trials::task::pause;

/// The lowest scores at which a pair of directions, a lone direction and a fire key are believed.
const SURE_PAIR: i32 = 9;
const SURE_DIRECTION: i32 = 8;
const SURE_FIRE: i32 = 7;
/// The most meanings that a simple game has: four directions, fire, and a few more such as pause.
const FEW_MEANINGS: usize = 8;
/// The fewest keys with one meaning that are taken for a row.
const SHORTEST_ROW: usize = 4;
/// The lowest score from `custom` for a pair of keys that many games use.
const CUSTOMARY: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Up,
    Down,
    Left,
    Right,
    Fire,
    Fire2,
}

impl Control {
    pub const ALL: [Self; 6] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::Fire, Self::Fire2];

    /// The Kempston's switch for this control. The two have the same name.
    pub fn switch(self) -> Switch {
        Switch::ALL[self as usize]
    }
}

/// The input for each control, where there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls(pub [Option<Input>; Control::ALL.len()]);

impl Controls {
    pub fn get(&self, control: Control) -> Option<Input> {
        self.0[control as usize]
    }

    pub fn set(&mut self, control: Control, input: Input) {
        self.0[control as usize] = Some(input);
    }

    /// These controls, with any that they lack taken from `other`. No input is used twice.
    pub fn completed_by(self, other: Self) -> Self {
        let unused = other.0.map(|input| input.filter(|&it| !self.0.contains(&Some(it))));
        Self(std::array::from_fn(|index| self.0[index].or(unused[index])))
    }

    /// Two inputs that move the player in opposite ways: left and right, or else up and down.
    pub fn opposites(&self) -> Option<[Input; 2]> {
        let pair = |first, second| Some([self.get(first)?, self.get(second)?]);
        pair(Control::Left, Control::Right).or(pair(Control::Up, Control::Down))
    }
}

/// The keys that all have one effect.
struct Meaning<'a> {
    keys: Vec<Key>,
    response: &'a Response,
    traces: Vec<Trace>,
}

impl Meaning<'_> {
    /// The key with the highest score, and that score.
    fn best_key(&self, score: impl Fn(Key) -> i32) -> (i32, Key) {
        let scored = self.keys.iter().map(|&key| (score(key), key));
        scored.max_by_key(|(score, _)| *score).unwrap_or((0, Key::SPACE))
    }

    fn may_be_harmful(&self) -> bool {
        self.response.freezes || self.response.effect.leaves_game
    }

    /// Whether the keys are a row, or every other key of one, as many early games have it.
    fn is_row(&self) -> bool {
        self.keys.len() >= SHORTEST_ROW
    }

    /// Whether the keys are so many and so far apart that they only share a stroke of luck.
    fn is_scattered(&self) -> bool {
        self.is_row() && custom::rows_spanned(&self.keys) > 2
    }
}

/// A guess that two meanings are opposite directions.
struct Pair {
    score: i32,
    /// The indexes of the two meanings, and a key for each.
    meanings: [usize; 2],
    keys: [Key; 2],
    evidence: Evidence,
}

/// The controls that a Kempston joystick gives, if the game responds to one.
pub fn of_joystick(survey: &Survey) -> Option<Controls> {
    let response = |control: Control| survey.of(Input::Joystick(control.switch()));
    let moves = |[first, second]: [Control; 2]| {
        response(first).zip(response(second)).is_some_and(|(first, second)| {
            (first.is_visible || second.is_visible)
                && first.effect.pictures != second.effect.pictures
        })
    };
    if !moves([Control::Left, Control::Right]) && !moves([Control::Up, Control::Down]) {
        return None;
    }
    let mut controls =
        Controls(Control::ALL.map(|control| Some(Input::Joystick(control.switch()))));
    // An old game may take the sixth bit for anything, or for a sign that there is no interface.
    let has_second_button = response(Control::Fire2).is_some_and(|second| {
        second.is_visible
            && !second.freezes
            && !second.changes_scene()
            && Control::ALL[..5]
                .iter()
                .filter_map(|&it| response(it))
                .all(|other| other.effect.pictures != second.effect.pictures)
    });
    if !has_second_button {
        controls.0[Control::Fire2 as usize] = None;
    }
    Some(controls)
}

/// The keys that control the player. Returns `None` unless two opposite directions are found.
pub async fn of_keys(survey: &Survey, moment: &Moment) -> Option<Controls> {
    let meanings = meanings(survey);
    pause().await;
    let mut search = Search {
        meanings,
        taken: Vec::new(),
        sideways: None,
        origin: None,
        shared: Vec::new(),
        controls: Controls::default(),
    };
    if let Some(pair) = search.best_sideways() {
        search.take_pair(pair, [Control::Left, Control::Right]);
    }
    pause().await;
    let vertical = search.pairs(Axis::Vertical).into_iter().next();
    let opposites = match (search.controls.opposites(), &vertical) {
        (Some(sideways), _) => sideways,
        (None, vertical) => vertical.as_ref()?.keys.map(Input::Key),
    };
    match vertical {
        Some(pair)
            if pair.evidence.score >= CLEAR
                || are_harmless(&pair.keys, opposites, moment).await =>
        {
            search.take_pair(pair, [Control::Up, Control::Down]);
        }
        _ => {
            search.take_best(Control::Up, opposites, moment).await;
            search.take_best(Control::Down, opposites, moment).await;
        }
    }
    search.take_best(Control::Fire, opposites, moment).await;
    if search.controls.get(Control::Fire).is_some() {
        search.take_best(Control::Fire2, opposites, moment).await;
    }
    search.controls.opposites().map(|_| search.controls)
}

async fn are_harmless(keys: &[Key], opposites: [Input; 2], moment: &Moment) -> bool {
    for &key in keys {
        if !opposites.contains(&Input::Key(key))
            && harm::is_harmful(Input::Key(key), opposites, moment).await
        {
            return false;
        }
    }
    true
}

/// Groups the keys that the program notices by their effects.
fn meanings(survey: &Survey) -> Vec<Meaning<'_>> {
    let mut meanings: Vec<Meaning> = Vec::new();
    for response in &survey.responses {
        let Some(key) = response.input.key() else { continue };
        let is_same = |meaning: &&mut Meaning| {
            let (own, other) = (&response.effect, &meaning.response.effect);
            own.pictures == other.pictures
                && (response.is_visible
                    || (&response.variables, response.is_tested)
                        == (&meaning.response.variables, meaning.response.is_tested)
                        && own.early_bytes == other.early_bytes
                        && (!response.is_tested || own.timing == other.timing))
        };
        if let Some(meaning) = meanings.iter_mut().find(is_same) {
            meaning.keys.push(key);
        } else if response.acts() || response.is_tested || !response.variables.is_empty() {
            meanings.push(Meaning {
                keys: vec![key],
                response,
                traces: movement::traces(response),
            });
        }
    }
    meanings
}

struct Search<'a> {
    meanings: Vec<Meaning<'a>>,
    /// The indexes of the meanings that have been given to a control.
    taken: Vec<usize>,
    /// The keys for left and right, once they are known.
    sideways: Option<[Key; 2]>,
    /// The traces of the first pair of directions, which show where the player is.
    origin: Option<[Trace; 2]>,
    /// The addresses that both keys of the first pair change. A game usually gathers its controls
    /// in one byte, so another key that changes such a byte is a control too.
    shared: Vec<u16>,
    controls: Controls,
}

impl Search<'_> {
    fn free_meanings(&self) -> impl Iterator<Item = (usize, &Meaning<'_>)> {
        let all = self.meanings.iter().enumerate();
        all.filter(|(index, meaning)| {
            !self.taken.contains(index) && !meaning.may_be_harmful() && !meaning.is_scattered()
        })
    }

    fn is_read_with_directions(&self, meaning: &Meaning) -> bool {
        meaning.response.variables.iter().any(|address| self.shared.contains(address))
    }

    /// Whether the program notices both keys, and tells them apart.
    fn has_meanings_for(&self, keys: [Key; 2]) -> bool {
        let [first, second] = keys.map(|key| {
            self.meanings.iter().position(|it| it.keys.contains(&key) && self.is_noticed(it))
        });
        first.is_some() && second.is_some() && first != second
    }

    /// Whether the program notices only a few keys. A pair that looks right is then unlikely to do so by chance.
    fn has_few_meanings(&self) -> bool {
        self.meanings.iter().filter(|it| self.is_noticed(it)).count() <= FEW_MEANINGS
    }

    /// The likeliest keys for left and right. A pair is likelier if it leaves a good pair for up and down.
    fn best_sideways(&self) -> Option<Pair> {
        let vertical = self.pairs(Axis::Vertical);
        let total = |pair: &Pair| {
            let is_apart =
                |other: &&Pair| other.meanings.iter().all(|it| !pair.meanings.contains(it));
            let is_of_whole_set =
                custom::rest_of_set(pair.keys).is_some_and(|rest| self.has_meanings_for(rest));
            2 * pair.score
                + vertical.iter().find(is_apart).map_or(0, |other| other.score)
                + 6 * i32::from(is_of_whole_set)
        };
        let best = self.pairs(Axis::Horizontal).into_iter().rev().max_by_key(total)?;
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
        let [first, second] = pair.map(|meaning| meaning.response);
        let visible = usize::from(first.is_visible) + usize::from(second.is_visible);
        let is_among_few = self.has_few_meanings();
        let is_clear = evidence.score >= CLEAR && visible == 2;
        if customary < CUSTOMARY {
            // A menu's digits move a mark from line to line, as keys for up and down would.
            if self.taken.is_empty() && keys.iter().all(|key| key.legend().is_ascii_digit()) {
                return 0;
            }
            // A missile and a step the other way also look like a pair, and so can any two of many keys.
            let may_fire = keys.iter().any(|&key| custom::nearly_always_fires(key));
            let least_evidence = match customary {
                2.. => CLEAR / 2,
                0..2 => CLEAR - 3,
                _ => CLEAR,
            };
            if may_fire
                || evidence.score < least_evidence
                || !is_among_few && (customary < 4 || !is_clear)
            {
                return 0;
            }
        }
        if is_clear {
            return evidence.score + 2 + customary;
        }
        // Any two rows hold a customary pair, so custom says nothing about them.
        if evidence.score <= 0 && !self.taken.is_empty() && pair.iter().any(|it| it.is_row()) {
            return 0;
        }
        let mut score = evidence.score + customary;
        if self.taken.is_empty() {
            // The digits of a menu are neighbours too, and each changes the screen.
            let are_digits = keys.iter().all(|key| key.legend().is_ascii_digit());
            let are_read_together = first.variables.iter().any(|it| second.variables.contains(it));
            let are_both_read = are_read_together
                || pair.iter().all(|it| it.response.is_visible || it.response.is_tested);
            score += match visible {
                2 => i32::from(is_among_few),
                1 if are_both_read => 0,
                _ => -9,
            } - 2 * i32::from(are_digits);
        } else {
            for meaning in pair {
                score += match (meaning.response.is_visible, self.is_read_with_directions(meaning))
                {
                    (true, true) => 1,
                    _ if self.is_noticed(meaning) => 0,
                    _ => -4,
                };
            }
            score += if is_among_few { 3 } else { 1 };
        }
        score
    }

    /// Whether the program was seen to take any notice of a meaning.
    fn is_noticed(&self, meaning: &Meaning) -> bool {
        meaning.response.acts()
            || meaning.response.is_tested
            || self.is_read_with_directions(meaning)
    }

    fn take_pair(&mut self, pair: Pair, controls: [Control; 2]) {
        if self.taken.is_empty() {
            let [first, second] =
                pair.meanings.map(|index| &self.meanings[index].response.variables);
            self.shared =
                first.iter().copied().filter(|address| second.contains(address)).collect();
            self.origin = pair.evidence.traces;
        }
        if controls[0] == Control::Left {
            self.sideways = Some(pair.keys);
        }
        self.taken.extend(pair.meanings);
        for (control, key) in controls.into_iter().zip(pair.keys) {
            self.controls.set(control, Input::Key(key));
        }
    }

    /// Gives `control` the likeliest key that is left, if one is likely enough and does no harm.
    async fn take_best(&mut self, control: Control, opposites: [Input; 2], moment: &Moment) {
        let scored = self.free_meanings().map(|(index, meaning)| match control {
            Control::Up => (self.as_vertical(meaning, 0), SURE_DIRECTION, index),
            Control::Down => (self.as_vertical(meaning, 1), SURE_DIRECTION, index),
            Control::Fire2 if self.trace_at_player(meaning).is_none() => {
                (self.as_fire(meaning), i32::MAX, index)
            }
            _ => (self.as_fire(meaning), SURE_FIRE, index),
        });
        let mut likely = Vec::from_iter(scored.filter(|((score, _), least, _)| score >= least));
        likely.sort_by_key(|((score, _), ..)| -score);
        for ((_, key), _, index) in likely.into_iter().take(2) {
            if are_harmless(&[key], opposites, moment).await {
                self.taken.push(index);
                return self.controls.set(control, Input::Key(key));
            }
        }
    }

    /// The trace that a meaning leaves where the player is, if it leaves one.
    fn trace_at_player<'m>(&self, meaning: &'m Meaning) -> Option<&'m Trace> {
        let place = self.player_cells()?.grown();
        meaning.traces.iter().find(|trace| trace.cells.overlaps(place))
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
        let is_control = self.is_noticed(meaning);
        let scene = i32::from(meaning.response.changes_scene());
        let is_one_of_many = seen.min(customary) <= 0 && !self.has_few_meanings();
        let may_fire = meaning.keys.iter().any(|&key| custom::nearly_always_fires(key));
        (
            seen + customary + 2 * i32::from(is_control && customary > 0)
                - 8 * scene
                - 4 * i32::from(is_one_of_many || may_fire),
            key,
        )
    }

    /// The score for a meaning's being fire, and the key to use for it.
    fn as_fire(&self, meaning: &Meaning) -> (i32, Key) {
        let (customary, key) = meaning.best_key(|key| custom::of_fire(key, self.sideways));
        let response = meaning.response;
        let seen = match self.trace_at_player(meaning) {
            _ if !response.is_visible => {
                2 * i32::from(response.is_remembered || response.is_tested)
            }
            Some(_) => 7,
            None => 3,
        };
        // A second key for a direction that already has one is not fire.
        let is_like_direction = self.taken.iter().any(|&index| {
            let other = self.meanings[index].response;
            let common = (other.cells & response.cells).len();
            response.is_visible
                && 10 * common >= 9 * other.cells.len().max(response.cells.len())
                && other.effect.changed_at_end == response.effect.changed_at_end
                && other.effect.bounds_in(other.cells) == response.effect.bounds_in(response.cells)
        });
        let score = seen + customary + 3 * i32::from(self.is_read_with_directions(meaning))
            - 5 * i32::from(response.changes_scene())
            - 9 * i32::from(is_like_direction);
        (score, key)
    }
}
