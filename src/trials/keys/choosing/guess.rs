//! Weighs rival guesses about the same controls against each other, and against there being none.

use super::clues::{Clue, Question};
use crate::hardware::machine::Key;
use crate::trials::keys::controls::Control;

/// A meaning, by its index, given to a control through one of its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub control: Control,
    pub meaning: usize,
    pub key: Key,
}

/// One possible answer to a question, with the clues for and against it.
#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub question: Question,
    pub assignments: Vec<Assignment>,
    /// The clues that were found, and the strength of each, which is mostly 1.
    pub clues: Vec<(Clue, f32)>,
    /// The chance that the guess is right, once `rank` has compared it with its rivals.
    pub chance: f32,
}

impl Guess {
    pub fn new(question: Question, assignments: Vec<Assignment>) -> Self {
        Self { question, assignments, clues: vec![(Clue::Guessed, 1.0)], chance: 0.0 }
    }

    pub fn note(&mut self, clue: Clue, strength: impl Into<f32>) {
        let strength = strength.into();
        if strength != 0.0 {
            self.clues.push((clue, strength));
        }
    }

    pub fn has(&self, clue: Clue) -> bool {
        self.clues.iter().any(|(own, _)| *own == clue)
    }

    pub fn has_any(&self, clues: &[Clue]) -> bool {
        clues.iter().any(|&clue| self.has(clue))
    }

    /// How many times likelier the guess is than that the game has no such controls.
    fn odds(&self) -> f32 {
        let weighed = self.clues.iter().map(|&(it, strength)| it.weight(self.question) * strength);
        weighed.sum::<f32>().exp()
    }
}

/// Gives each of some rival guesses its chance, and puts the likeliest first.
pub fn rank(mut guesses: Vec<Guess>) -> Vec<Guess> {
    let total = 1.0 + guesses.iter().map(Guess::odds).sum::<f32>();
    for guess in &mut guesses {
        guess.chance = guess.odds() / total;
    }
    guesses.sort_by(|one, other| other.chance.total_cmp(&one.chance));
    guesses
}

/// The chance that a control has a meaning, over all the ranked guesses that say so.
pub fn chance_of(assignment: Assignment, guesses: &[Guess]) -> f32 {
    let is_same =
        |it: &Assignment| it.control == assignment.control && it.meaning == assignment.meaning;
    guesses.iter().filter(|it| it.assignments.iter().any(is_same)).map(|it| it.chance).sum()
}
