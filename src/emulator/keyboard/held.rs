//! The keys that are down, and the matrix that they make.

use super::{Source, Stroke};
use crate::machine::Keys;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeldKey {
    pub source: Source,
    pub stroke: Stroke,
    /// The frames at which the user pressed it, and at which we acted on that.
    pub arrived: u64,
    pub pressed: u64,
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Matrix,
    /// The editor has taken it, and takes it again when it repeats.
    Editor,
    /// It has done its job, and does nothing more until it is pressed again.
    Spent,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Held(Vec<HeldKey>);

impl Held {
    pub fn get(&self, source: Source) -> Option<HeldKey> {
        self.0.iter().copied().find(|key| key.source == source)
    }

    pub fn newest(&self) -> Option<HeldKey> {
        self.0.last().copied()
    }

    pub fn press(&mut self, key: HeldKey) {
        self.0.push(key);
    }

    pub fn release(&mut self, source: Source) {
        self.0.retain(|key| key.source != source);
    }

    pub fn release_host_keys(&mut self) {
        self.0.retain(|key| matches!(key.source, Source::Script(_)));
    }

    /// For when the keyboard changes hands. Shifts carry over, since alone they type nothing.
    pub fn spend_all(&mut self) {
        for key in &mut self.0 {
            key.reach = if key.stroke.is_shift() { Reach::Matrix } else { Reach::Spent };
        }
    }

    pub fn shifts(&self) -> Keys {
        let shifts = self.0.iter().filter(|key| key.stroke.is_shift());
        shifts.fold(Keys::NONE, |all, key| all | key.stroke.keys)
    }

    /// Built afresh from every key, so that releasing one never lifts another's shift.
    pub fn matrix(&self) -> Keys {
        let strokes =
            || self.0.iter().filter(|key| key.reach == Reach::Matrix).map(|key| key.stroke);
        let shifts_hidden = strokes().any(|stroke| stroke.hides_shifts);
        strokes()
            .filter(|stroke| !(shifts_hidden && stroke.is_shift()))
            .fold(Keys::NONE, |all, stroke| all | stroke.keys)
    }
}
