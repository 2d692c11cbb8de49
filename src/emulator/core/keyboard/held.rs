//! The keys that are down, and the matrix that they make.

use super::stroke::{Source, Stroke};
use crate::hardware::machine::Keys;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeldKey {
    pub source: Source,
    pub stroke: Stroke,
    /// The frame at which the user pressed the key. `pressed` is the frame at which the press took
    /// effect.
    pub arrived: u64,
    pub pressed: u64,
    pub destination: Destination,
}

/// Which part of the Spectrum receives a key that is held down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Matrix,
    /// The editor has taken the key, and takes it again when it repeats.
    Editor,
    /// The key has had its effect, and does nothing more until it is pressed again.
    Spent,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeldKeys(Vec<HeldKey>);

impl HeldKeys {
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

    /// Makes the held keys have no further effect, so that the ENTER that ends a command does not
    /// also reach the program that it starts. Held shifts stay in the matrix, since alone they type
    /// nothing.
    pub fn spend_all(&mut self) {
        for key in &mut self.0 {
            key.destination =
                if key.stroke.is_shift() { Destination::Matrix } else { Destination::Spent };
        }
    }

    pub fn shifts(&self) -> Keys {
        let shifts = self.0.iter().filter(|key| key.stroke.is_shift());
        shifts.fold(Keys::NONE, |all, key| all | key.stroke.keys)
    }

    /// The Spectrum keys that are down. They are worked out afresh from all the held keys, so that
    /// releasing one key never lifts a shift that another needs.
    pub fn matrix(&self) -> Keys {
        let strokes = || {
            self.0.iter().filter(|key| key.destination == Destination::Matrix).map(|key| key.stroke)
        };
        let shifts_hidden = strokes().any(|stroke| stroke.hides_shifts);
        strokes()
            .filter(|stroke| !(shifts_hidden && stroke.is_shift()))
            .fold(Keys::NONE, |all, stroke| all | stroke.keys)
    }
}
