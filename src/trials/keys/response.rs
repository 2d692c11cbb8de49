//! What one input does to a program, with the noise taken out.

use std::collections::{BTreeMap, BTreeSet};

use super::branches::{Branch, Taking};
use super::cells::{CELLS, CellSet};
use super::effect::{Effect, Sample};
use crate::emulator::Input;

/// The number of changed cells that makes a new scene.
pub const NEW_SCENE: usize = CELLS / 3;

pub struct Response {
    pub input: Input,
    pub effect: Effect,
    /// The cells that this input changed, and that the others mostly did not.
    pub cells: CellSet,
    /// Whether the input has an effect that a player would see.
    pub is_visible: bool,
    /// The addresses that differ soon after this input is pressed, and that could hold the state of
    /// the game's controls.
    pub variables: Vec<u16>,
    /// How far the input raised or lowered each variable, leaving out those that change at random.
    pub shifts: BTreeMap<Sample, i8>,
    /// Whether the CPU takes a path of its own for this input, in a program that ignores most keys.
    pub is_tested: bool,
    /// The branches that this input made the program take, and that most keys did not.
    pub branches: BTreeSet<Branch>,
    /// The first of those branches, which is where the program tells this input from the others.
    pub test: Option<Taking>,
    /// Whether the program's branches show that this key is not a control, whatever else it changed.
    pub is_ignored: bool,
    /// Whether the input left a lasting mark in memory, in a program that most keys leave alone.
    pub is_remembered: bool,
    /// Whether the input almost stopped an otherwise busy program, as a pause key does.
    pub freezes: bool,
}

impl Response {
    /// Whether the input replaces the picture with another, or ends the game.
    pub fn changes_scene(&self) -> bool {
        self.effect.leaves_game
            || self.effect.most_changed >= NEW_SCENE && self.effect.scroll == (0, 0)
    }

    pub fn acts(&self) -> bool {
        self.is_visible || self.is_remembered || self.freezes
    }
}
