//! Works out which keys move the player, and which fire.
//!
//! Keys that do the same thing are grouped as one `meaning`. Left and right are chosen first, then up
//! and down, and then the buttons. Each possible choice is a `guess`, for which `pairs` or `singles`
//! gathers `clues`: from the picture, from variables (`mirrors`), from the code that reads the keys
//! (`reading`) and from custom. The clues give each guess its chance of being right. A guess without a
//! good chance is dropped, since a wrong key is worse than none.

mod clues;
mod guess;
mod meaning;
mod mirrors;
mod pairs;
mod reading;
mod singles;

use clues::Clue;
use guess::Assignment;
pub use guess::Guess;
use meaning::{Meaning, meanings};
use mirrors::Mirrors;
use reading::ControlByte;

use super::cells::Axis;
use super::controls::{Control, Controls};
use super::experiment::Moment;
use super::movement::Paths;
use super::response::Response;
use super::survey::Survey;
use super::{custom, harm};
use crate::emulator::Input;
use crate::hardware::machine::Key;
use crate::trials::task::pause;

/// The least chance at which a direction is believed.
const SURE_DIRECTION: f32 = 0.7;
/// The least chance for a button. A harmless key that is not the game's fire costs the player little.
const SURE_BUTTON: f32 = 0.35;
/// The chance of some left and right above which a game is not taken to have only up and down.
const LIKELY_SIDEWAYS: f32 = 0.35;
/// The most times that a choice is made, as keys turn out to be harmful.
const MOST_ATTEMPTS: usize = 3;
/// The number of meanings that a game has with four directions and fire.
const USUAL_MEANINGS: f32 = 5.0;
/// The most meanings that a simple game has: four directions, fire, and a few more such as pause.
const FEW_MEANINGS: usize = 8;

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

/// The keys that control the player, or `None` unless two opposite directions are found. Also returns
/// every guess that was weighed.
pub async fn of_keys(survey: &Survey, moment: &Moment) -> (Option<Controls>, Vec<Guess>) {
    let meanings = meanings(survey);
    if let Some(controls) = of_compass(&meanings) {
        return (Some(controls), Vec::new());
    }
    pause().await;
    let mut search = Search::new(meanings, survey);
    search.choose_sideways(moment).await;
    pause().await;
    if search.assigned.is_empty() {
        search.choose_vertical_alone(moment).await;
    }
    let Some(opposites) = search.controls().opposites() else { return (None, search.weighed) };
    let checker = harm::Checker::new(opposites, moment).await;
    if search.sideways_meanings().is_some() {
        search.choose(Search::vertical_guesses, SURE_DIRECTION, &checker).await;
    }
    search.choose(|search| search.button_guesses(Control::Fire), SURE_BUTTON, &checker).await;
    if search.controls().get(Control::Fire).is_some() {
        search.choose(|search| search.button_guesses(Control::Fire2), SURE_BUTTON, &checker).await;
    }
    (Some(search.controls()), search.weighed)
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
    let sizes = responses.iter().map(|response| response.branches.len());
    let are_alike = sizes.clone().max() < sizes.min().map(|least| 2 * least);
    let is_seen = responses.iter().any(|response| response.acts());
    (are_alike && is_seen).then_some(Controls([up, down, left, right, fire, None]))
}

/// Whether memory alone proves left and right, in a game that has no more keys than its controls.
fn is_plain_in_memory(guess: &Guess) -> bool {
    let signs = [Clue::BestMirror, Clue::TestedInTurn, Clue::Visible];
    let doubts = [Clue::Contradicted, Clue::AskewKeys, Clue::ManyMeanings];
    signs.into_iter().all(|clue| guess.has(clue)) && !guess.has_any(&doubts) && !is_doubtful(guess)
}

/// Whether a pair may be two choices of a menu, two of an isometric game's diagonals, or misread.
fn is_doubtful(guess: &Guess) -> bool {
    guess.has_any(&[Clue::NeighbouringDigits, Clue::MenuDigits, Clue::Rows, Clue::ReversedKeys])
}

struct Search<'a> {
    meanings: Vec<Meaning<'a>>,
    mirrors: Mirrors,
    control_bytes: Vec<ControlByte>,
    is_basic: bool,
    takes_any_key: bool,
    /// 0 for a game with the usual number of meanings, and 2 for one that tells every key apart.
    crowding: f32,
    /// 0 for a program that leaves its memory alone, and 1 for one that changes 150 bytes of it.
    activity: f32,
    assigned: Vec<Assignment>,
    /// The indexes of the meanings that were found to pause, quit or restart the game.
    harmful: Vec<usize>,
    /// The traces of the first pair of directions, which show where the player is.
    paths: Option<Paths>,
    weighed: Vec<Guess>,
}

impl<'a> Search<'a> {
    fn new(meanings: Vec<Meaning<'a>>, survey: &Survey) -> Self {
        Self {
            mirrors: Mirrors::among(&meanings),
            control_bytes: reading::control_bytes(&meanings),
            is_basic: survey.is_basic,
            takes_any_key: survey.takes_any_key,
            crowding: (meanings.len() as f32 / USUAL_MEANINGS).max(1.0).ln(),
            activity: (survey.usual_activity as f32).ln_1p() / 5.0,
            meanings,
            assigned: Vec::new(),
            harmful: Vec::new(),
            paths: None,
            weighed: Vec::new(),
        }
    }

    async fn choose_sideways(&mut self, moment: &Moment) {
        let guesses = guess::rank(self.pair_guesses(Axis::Horizontal));
        if let Some(best) = guesses.first()
            && (self.is_believed(best, best.chance >= SURE_DIRECTION) || is_plain_in_memory(best))
            // While the player defines keys, the game tests for those already defined, but ignores them.
            && (!self.takes_any_key || best.has(Clue::Visible))
        {
            self.take_first_pair(best, Axis::Horizontal, moment).await;
        }
        self.weighed.extend(guesses);
    }

    /// Finds the controls of a game that has only up and down, as one with a bat has. Keys that move a
    /// mark through a menu look much the same, so the picture has to leave no doubt.
    async fn choose_vertical_alone(&mut self, moment: &Moment) {
        let may_go_sideways =
            self.weighed.iter().map(|it| it.chance).sum::<f32>() > LIKELY_SIDEWAYS;
        if may_go_sideways {
            return;
        }
        let guesses = guess::rank(self.pair_guesses(Axis::Vertical));
        if let Some(best) = guesses.first()
            && self.is_plain_to_see(best)
        {
            self.take_first_pair(best, Axis::Vertical, moment).await;
        }
    }

    /// Whether the best of some guesses is taken. Oddly placed keys are too often wrong to be taken
    /// unless the picture bears them out.
    fn is_believed(&self, guess: &Guess, is_likely: bool) -> bool {
        let doubts = [Clue::Contradicted, Clue::AskewKeys, Clue::ReversedKeys];
        let is_in_doubt = guess.has_any(&doubts) && !guess.has(Clue::ClearlySeen);
        is_likely && !is_in_doubt || self.is_plain_to_see(guess)
    }

    /// Whether the picture alone proves a pair in a game with few keys, however odd they are. The weights
    /// would undervalue such a pair, because they come from games that mostly follow custom.
    fn is_plain_to_see(&self, guess: &Guess) -> bool {
        guess.has(Clue::ClearlySeen) && self.meanings.len() <= FEW_MEANINGS && !is_doubtful(guess)
    }

    /// Takes a pair of directions, unless one replaces the scene and in doing so undoes what the other did.
    async fn take_first_pair(&mut self, guess: &Guess, axis: Axis, moment: &Moment) {
        let &[first, second] = &guess.assignments[..] else { return };
        let inputs = [first, second].map(|assignment| Input::Key(assignment.key));
        if guess.has(Clue::NewScene) && harm::either_restarts(inputs, moment).await {
            return;
        }
        let traces = [first, second].map(|it| &self.meanings[it.meaning].traces[..]);
        self.paths = Paths::along(axis, traces);
        self.assigned = vec![first, second];
    }

    fn vertical_guesses(&self) -> Vec<Guess> {
        let mut guesses = self.pair_guesses(Axis::Vertical);
        guesses.extend(self.lone_vertical_guesses());
        let buttons = guess::rank(self.button_guesses(Control::Fire));
        for guess in &mut guesses {
            let as_fire = |&it: &Assignment| Assignment { control: Control::Fire, ..it };
            let chances =
                guess.assignments.iter().map(|it| guess::chance_of(as_fire(it), &buttons));
            guess.note(Clue::WouldFire, chances.sum::<f32>());
        }
        guesses
    }

    /// Takes the likeliest of some guesses, if it is likely enough and does no harm. A pair needs only
    /// one key that is likely enough, since that key may also be guessed by itself.
    async fn choose(
        &mut self,
        make_guesses: impl Fn(&Self) -> Vec<Guess>,
        least_chance: f32,
        checker: &harm::Checker<'_>,
    ) {
        for _ in 0..MOST_ATTEMPTS {
            let guesses = guess::rank(make_guesses(self));
            let Some(best) = guesses.first().cloned() else { return };
            let chances = best.assignments.iter().map(|&it| guess::chance_of(it, &guesses));
            let chance = chances.fold(0.0, f32::max);
            self.weighed.extend(guesses);
            if !self.is_believed(&best, chance >= least_chance) {
                return;
            }
            let mut harmful = Vec::new();
            for assignment in best.assignments.iter().filter(|_| !best.has(Clue::ClearlySeen)) {
                match checker.is_harmful(self.meanings[assignment.meaning].response).await {
                    Some(false) => {}
                    Some(true) => harmful.push(assignment.meaning),
                    None if !best.has_any(&[Clue::NewScene, Clue::Freezes]) => {}
                    None => return,
                }
            }
            if harmful.is_empty() {
                return self.assigned.extend(best.assignments);
            }
            self.harmful.extend(harmful);
            pause().await;
        }
    }

    /// The indexes of the meanings that can still be given to a control.
    fn free_meanings(&self) -> Vec<usize> {
        let is_free = |&index: &usize| {
            let meaning = &self.meanings[index];
            let is_taken = self
                .assigned
                .iter()
                .any(|it| it.meaning == index || meaning.looks_like(&self.meanings[it.meaning]));
            // Left and right are not checked for harm, so they must be above suspicion.
            let is_harmful = self.harmful.contains(&index)
                || meaning.response.effect.leaves_game
                || meaning.response.freezes && self.assigned.is_empty();
            !(is_taken || is_harmful || meaning.is_scattered())
        };
        (0..self.meanings.len()).filter(is_free).collect()
    }

    fn controls(&self) -> Controls {
        let mut controls = Controls::default();
        for assignment in &self.assigned {
            controls.set(assignment.control, Input::Key(assignment.key));
        }
        controls
    }

    fn sideways(&self) -> Option<[Assignment; 2]> {
        let of = |control| self.assigned.iter().copied().find(|it| it.control == control);
        Some([of(Control::Left)?, of(Control::Right)?])
    }

    fn sideways_keys(&self) -> Option<[Key; 2]> {
        self.sideways().map(|pair| pair.map(|assignment| assignment.key))
    }

    fn sideways_meanings(&self) -> Option<[usize; 2]> {
        self.sideways().map(|pair| pair.map(|assignment| assignment.meaning))
    }
}
