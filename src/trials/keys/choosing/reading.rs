//! Finds the keys that a program reads together, whatever the picture shows.
//!
//! A game reads all its controls in one routine, and its other keys elsewhere. That routine tests the
//! keys one after another, with opposites next to each other. It often gathers them in one byte with a
//! bit for each, and often in the order of a Kempston joystick's bits, so that both can share the rest
//! of the code.

use std::collections::{BTreeMap, BTreeSet};

use super::Meaning;

/// The fewest meanings that must have a bit each in a byte, for it to hold the game's controls.
const FEWEST_BITS: usize = 3;
/// The distance in bytes or instructions from the test of one key to that of the next, at most.
const NEXT_TEST: f32 = 10.0;

/// A byte in which a program gathers its controls: the bit of each meaning, by the meaning's index.
pub type ControlByte = BTreeMap<usize, u8>;

pub fn control_bytes(meanings: &[Meaning]) -> Vec<ControlByte> {
    let mut changes: BTreeMap<u16, ControlByte> = BTreeMap::new();
    for (index, meaning) in meanings.iter().enumerate() {
        for &(address, bits) in &meaning.response.effect.early_bytes {
            if meaning.response.variables.binary_search(&address).is_ok() {
                changes.entry(address).or_default().insert(index, bits);
            }
        }
    }
    // One meaning may break the pattern, as a second key for fire or a key that pauses does.
    let as_control_byte = |mut byte: ControlByte| {
        let changing = byte.len();
        byte.retain(|_, bits| bits.is_power_of_two());
        let different = BTreeSet::from_iter(byte.values()).len();
        let fits = different >= FEWEST_BITS && different + 1 >= byte.len();
        (fits && byte.len() + 1 >= changing).then_some(byte)
    };
    changes.into_values().filter_map(as_control_byte).collect()
}

/// The number of instructions from the test of the one meaning to that of the other.
pub fn time_between([one, other]: [&Meaning; 2]) -> Option<i64> {
    Some(i64::from(other.response.test?.time) - i64::from(one.response.test?.time))
}

/// 1 if the tests of two meanings are next to each other in memory, falling to 0 some 500 bytes apart.
pub fn nearness_in_code([one, other]: [&Meaning; 2]) -> f32 {
    let tests = one.response.test.zip(other.response.test);
    tests.map_or(0.0, |(one, other)| nearness(one.address().abs_diff(other.address()).into()))
}

/// 1 if two meanings are tested one straight after the other, falling to 0 some 500 instructions apart.
pub fn nearness_in_time(pair: [&Meaning; 2]) -> f32 {
    time_between(pair).map_or(0.0, |time| nearness(time.unsigned_abs()))
}

fn nearness(distance: u64) -> f32 {
    (1.0 - (distance as f32 / NEXT_TEST).ln() / 4.0).clamp(0.0, 1.0)
}

/// Whether both meanings are tested, and no other is tested between them.
pub fn are_tested_in_turn(pair: [&Meaning; 2], all: &[Meaning]) -> bool {
    let [Some(one), Some(other)] = pair.map(|meaning| meaning.response.test) else { return false };
    let between = one.time.min(other.time) + 1..one.time.max(other.time);
    !all.iter().filter_map(|meaning| meaning.response.test).any(|it| between.contains(&it.time))
}

/// The share of two meanings' own branches that both take.
pub fn share_of_code([one, other]: [&Meaning; 2]) -> f32 {
    let [one, other] = [one, other].map(|meaning| &meaning.response.branches);
    one.intersection(other).count() as f32 / one.union(other).count().max(1) as f32
}
