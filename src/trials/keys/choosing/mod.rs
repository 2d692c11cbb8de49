//! Works out which keys move the player, and which fire.
//!
//! Each guess gets a score from what was seen on the screen (`movement`) and from what is customary
//! (`custom`). A guess with too low a score is dropped, since a wrong key is worse than none. `pairs`
//! scores two keys as opposite directions, and `singles` scores one key as fire, up or down. `mirrors`
//! finds opposites in memory, and `doubts` has the reasons to drop a pair in spite of its score.

mod doubts;
mod meaning;
mod mirrors;
mod pairs;
mod singles;

use meaning::{Meaning, meanings};
use mirrors::Mirrors;
use pairs::Pair;

use super::controls::{Control, Controls};
use super::experiment::Moment;
use super::movement::{CLEAR, Trace};
use super::survey::{Response, Survey};
use super::{custom, harm};
use crate::emulator::Input;
use crate::hardware::machine::Key;
use crate::trials::task::pause;

/// The most meanings that a simple game has: four directions, fire, and a few more such as pause.
const FEW_MEANINGS: usize = 8;
/// The most meanings among which a whole customary set of keys is unlikely to be found by chance.
const SOME_MEANINGS: usize = 13;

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
    if let Some(controls) = of_compass(&meanings) {
        return Some(controls);
    }
    pause().await;
    let mut search = Search {
        mirrors: Mirrors::among(&meanings, survey),
        meanings,
        taken: Vec::new(),
        sideways: None,
        origin: None,
        shared: Vec::new(),
        controls: Controls::default(),
    };
    if let Some(pair) = search.sideways_pair()
        && !search.may_restart(&pair, moment).await
    {
        search.take_pair(pair, [Control::Left, Control::Right]);
    }
    pause().await;
    let mut vertical = search.best_vertical();
    let is_vertical_doubted = vertical.take_if(|pair| search.doubts_vertical(pair)).is_some();
    let opposites = match (search.controls.opposites(), &vertical) {
        (Some(sideways), _) => sideways,
        (None, vertical) => vertical.as_ref()?.keys.map(Input::Key),
    };
    match vertical {
        Some(pair)
            if pair.evidence.score >= CLEAR
                || search.completes_set(&pair)
                    && !harm::can_be_checked(opposites, moment).await
                || are_harmless(&pair.keys, opposites, moment).await =>
        {
            search.take_pair(pair, [Control::Up, Control::Down]);
        }
        // One key of a doubtful pair is no likelier to be right by itself.
        _ if is_vertical_doubted => {}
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

/// The controls of a game that moves in eight directions, with the keys round S. Any two of those
/// look like a pair, but they are known by having code of their own that is all of much the same size.
fn of_compass(meanings: &[Meaning]) -> Option<Controls> {
    let (ring, keys) = custom::compass();
    let response_to = |key: Key| {
        let meaning = meanings.iter().find(|it| it.keys.contains(&key) && it.keys.len() <= 2)?;
        Some(meaning.response)
    };
    let responses: Vec<&Response> = ring.map(response_to).collect::<Option<_>>()?;
    let [left, right, up, down, fire] =
        keys.map(|key| key.filter(|&it| response_to(it).is_some()).map(Input::Key));
    have_like_code(&responses).then_some(Controls([up, down, left, right, fire, None]))
}

/// Whether each key has branches of its own, and none has twice as many as another.
fn have_like_code(responses: &[&Response]) -> bool {
    let sizes = responses.iter().map(|response| response.branches.len());
    sizes.clone().max() < sizes.min().map(|least| 2 * least)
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

struct Search<'a> {
    meanings: Vec<Meaning<'a>>,
    mirrors: Mirrors,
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

    /// Whether the program notices only a few keys. A pair that looks right is then unlikely to do so by chance.
    fn has_few_meanings(&self) -> bool {
        self.meanings.iter().filter(|it| self.is_noticed(it)).count() <= FEW_MEANINGS
    }

    /// Whether the program was seen to take any notice of a meaning.
    fn is_noticed(&self, meaning: &Meaning) -> bool {
        meaning.response.acts()
            || meaning.response.is_tested
            || self.is_read_with_directions(meaning)
    }

    /// Whether one of a pair replaces the scene, and in doing so undoes what the other did.
    async fn may_restart(&self, pair: &Pair, moment: &Moment) -> bool {
        pair.meanings.iter().any(|&index| self.meanings[index].response.changes_scene())
            && harm::either_restarts(pair.keys.map(Input::Key), moment).await
    }

    /// Whether a pair is the up and down of a customary set whose left and right are known, and the
    /// program has a like amount of code for each, which leaves the scene alone. Such a pair is
    /// believed even while the player cannot walk, when no key could pass the check for harm.
    fn completes_set(&self, pair: &Pair) -> bool {
        let responses = pair.meanings.map(|index| self.meanings[index].response);
        self.sideways
            .is_some_and(|sideways| custom::uprights_for(sideways).any(|it| it == pair.keys))
            && have_like_code(&responses)
            && !responses.iter().any(|response| response.changes_scene())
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
}
