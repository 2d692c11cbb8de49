//! Finds a game's keys, by holding each one on a copy of the machine and seeing what it does.
//!
//! - `experiment` runs the copies, and `effect` measures what one key changes, with `cells`,
//!   `scroll` and `branches`.
//! - `survey` does that for every key, and takes out the noise.
//! - `choosing` gives keys to the `controls`, by `movement` and `custom`.
//! - `harm` checks that none of those keys pauses, quits or restarts, and `typing` knows text input.
//! - `tracker` decides when to search again, as a game is played.

mod branches;
mod cells;
mod choosing;
mod controls;
mod custom;
mod effect;
mod experiment;
mod harm;
mod movement;
mod scroll;
mod survey;
#[cfg(test)]
mod tests;
mod tracker;
mod typing;

pub use controls::{Control, Controls};
use experiment::Moment;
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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub active: ActiveKeys,
    /// What moves the player, if the program seems to be in play.
    pub controls: Option<Controls>,
}

/// Finds the keys of the program that `emulator`, a copy, is running.
pub async fn search(emulator: Emulator) -> Findings {
    if !emulator.is_running_program() {
        return Findings { active: ActiveKeys::Text, controls: None };
    }
    let Some(moment) = Moment::find(emulator).await else { return Findings::default() };
    let survey = Survey::take(&moment).await;
    if survey.takes_any_key {
        let active = match survey.exceptional_keys() {
            _ if typing::takes_text(&moment).await => ActiveKeys::Text,
            keys if keys.is_empty() => ActiveKeys::Any,
            keys => ActiveKeys::These(keys),
        };
        return Findings { active, controls: None };
    }
    let controls = match choosing::of_joystick(&survey) {
        Some(controls) => Some(controls),
        None => choosing::of_keys(&survey, &moment).await,
    };
    let acting = survey.responses.iter().filter(|response| response.acts());
    let inputs = Vec::from_iter(acting.map(|response| response.input));
    let active = if inputs.is_empty() { ActiveKeys::None } else { ActiveKeys::These(inputs) };
    Findings { active, controls }
}
