//! Finds the game's keys in the time that is left between frames, and remembers them for the game.

use std::time::Duration;

use anyhow::Result;
use toml_edit::{Array, Item};

use super::allowance::Allowance;
use crate::emulator::names::{input_name, input_named};
use crate::emulator::{Emulator, GameFile};
use crate::store::{GameRecord, Store};
use crate::trials::keys::{Control, Controls, KeyTracker, Urgency};

/// The key under which a game's record stores the controls that were found.
const STORED_NAME: &str = "found-controls";
const SHARE_OF_CORE: f64 = 0.01;
/// The most seconds of work that can be saved up. A game starts with this many, which is enough for a
/// slow browser to get through several menus and into play.
const FULL_ALLOWANCE: f64 = 6.0;
/// Routine work leaves this much of the allowance for the searches that a change prompts.
const RESERVE: f64 = 3.5;
/// A search for a missing control leaves this much. The game may well have no such control.
const RESERVE_IN_PLAY: f64 = 1.0;

pub struct KeyFinder {
    tracker: KeyTracker,
    allowance: Allowance,
    stored: Option<Controls>,
}

impl KeyFinder {
    pub fn new(record: &GameRecord) -> Self {
        Self::knowing(record.choice(STORED_NAME).and_then(controls_from_toml))
    }

    /// Makes a finder that starts with controls that were found on an earlier day.
    pub fn knowing(stored: Option<Controls>) -> Self {
        Self {
            tracker: KeyTracker::new(stored),
            allowance: Allowance::new(FULL_ALLOWANCE, SHARE_OF_CORE),
            stored,
        }
    }

    pub fn found(&self) -> &KeyTracker {
        &self.tracker
    }

    /// Searches again if that can be paid for, because the player has tried a control that has no key.
    pub fn look_for_missing_control(&mut self) {
        if self.allowance.seconds() > RESERVE_IN_PLAY {
            self.tracker.look_for_missing_control();
        }
    }

    /// Follows the frame that has just run, and starts any work that is due and can be paid for.
    /// `is_awaited` is true if the player has pressed a button that needs the answer.
    pub fn follow_frame(&mut self, is_awaited: bool, emulator: &Emulator) {
        if !emulator.is_running_program()
            || emulator.playback().is_some()
            || emulator.machine().deck().is_playing()
        {
            return self.tracker.stand_down(emulator);
        }
        self.allowance.earn_frame();
        let seconds = self.allowance.seconds();
        self.tracker.watch(emulator);
        let is_affordable = match self.tracker.due(emulator) {
            Some(Urgency::Prompted) => seconds > 0.0 || is_awaited,
            Some(Urgency::Routine) => {
                seconds > RESERVE || self.tracker.is_in_play() && seconds > 0.0
            }
            None => false,
        };
        if is_affordable && !self.tracker.is_working() {
            self.tracker.start(emulator);
        }
    }

    /// Works until `clock` reaches `deadline`, or there is no more to do.
    pub fn work(&mut self, deadline: Duration, clock: &dyn Fn() -> Duration) {
        if self.tracker.is_working() {
            self.allowance.spend(deadline, clock, || {
                self.tracker.step();
                self.tracker.is_working()
            });
        }
    }

    /// Stores the controls in the game's record, if they are new. Those of a menu, which has no left
    /// and right, are not worth keeping.
    pub fn remember(&mut self, game: &GameFile, store: &Store) -> Result<()> {
        let Some(controls) = self.tracker.controls() else { return Ok(()) };
        if controls.get(Control::Left).is_none() || self.stored.replace(controls) == Some(controls)
        {
            return Ok(());
        }
        store.remember(Some(game), STORED_NAME, controls_to_toml(controls).into())
    }
}

/// The names of the inputs for up, down, left, right and the two buttons, with "-" for none.
pub fn controls_to_toml(controls: Controls) -> Array {
    controls.0.iter().map(|input| input.map_or("-".to_owned(), input_name)).collect()
}

pub fn controls_from_toml(item: &Item) -> Option<Controls> {
    let names = item.as_array()?;
    let controls = Controls(std::array::from_fn(|index| input_named(names.get(index)?.as_str()?)));
    controls.opposites().map(|_| controls)
}
