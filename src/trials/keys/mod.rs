//! Finds a game's keys, by holding each one on a copy of the machine and seeing what it does.
//!
//! - `experiment` runs the copies, and `effect` measures what one key changes, with `cells`,
//!   `scroll` and `branches`.
//! - `survey` does that for every key, and takes out the `noise`. What is left is each key's `response`.
//! - `menu` picks the keys to offer when the game is not in play.
//! - `choosing` gives keys to the `controls`, by `movement`, `custom` and other clues.
//! - `harm` checks that none of those keys pauses, quits or restarts, and `typing` knows text input.
//! - `tracker` decides when to search again, as a game is played. `game_loop` tells it when play is over.

mod branches;
mod cells;
mod choosing;
mod controls;
mod custom;
mod effect;
mod experiment;
mod game_loop;
mod harm;
mod menu;
mod movement;
mod noise;
mod response;
mod scroll;
mod survey;
#[cfg(test)]
mod tests;
mod tracker;
mod typing;

pub use choosing::Guess;
pub use controls::{Control, Controls};
use experiment::Moment;
use game_loop::GameLoop;
use survey::Survey;
pub use tracker::{KeyTracker, Urgency};

use crate::emulator::{Emulator, Input};

/// The inputs that a program would act on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ActiveKeys {
    #[default]
    None,
    /// Any key will do, as at "press any key" or when the game asks the player to define keys.
    Any,
    /// The program is taking typed text, so every key matters and each does something different.
    Text,
    These(Vec<Input>),
}

impl ActiveKeys {
    /// The inputs that act, if they are only some of the inputs.
    pub fn listed(&self) -> &[Input] {
        if let Self::These(inputs) = self { inputs } else { &[] }
    }

    pub fn lists(&self, input: Input) -> bool {
        self.listed().contains(&input)
    }
}

#[derive(Default)]
pub struct Findings {
    pub active: ActiveKeys,
    /// What moves the player, if the program seems to be in play.
    pub controls: Option<Controls>,
    /// The guesses that were weighed in choosing the controls.
    pub guesses: Vec<Guess>,
    game_loop: GameLoop,
}

/// Finds the keys of the program that `emulator`, a copy, is running.
pub async fn search(emulator: Emulator) -> Findings {
    if !emulator.is_running_program() {
        return Findings { active: ActiveKeys::Text, ..Findings::default() };
    }
    let Some(moment) = Moment::find(emulator).await else { return Findings::default() };
    let Some(survey) = Survey::take(&moment).await else { return Findings::default() };
    if survey.takes_any_key && survey.tells_most_keys_apart() && typing::takes_text(&moment).await {
        return Findings { active: ActiveKeys::Text, ..Findings::default() };
    }
    // A game that gives each control a row of keys also takes any key, so that is no sign of a menu.
    let (controls, guesses) = match choosing::of_joystick(&survey) {
        Some(controls) if !survey.takes_any_key => (Some(controls), Vec::new()),
        _ => choosing::of_keys(&survey, &moment).await,
    };
    let acting = survey.responses.iter().filter(|response| response.acts());
    let inputs = match controls {
        Some(_) => acting.map(|response| response.input).collect(),
        None => menu::choices(&survey),
    };
    let active = if !inputs.is_empty() {
        ActiveKeys::These(inputs)
    } else if survey.takes_any_key && controls.is_none() {
        ActiveKeys::Any
    } else {
        ActiveKeys::None
    };
    Findings { active, controls, guesses, game_loop: GameLoop::at(&moment).await }
}
