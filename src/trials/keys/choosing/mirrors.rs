//! Finds the keys that are each other's opposites in memory, whatever the picture shows.
//!
//! Two opposite directions move the player's position, heading or speed by the same amount, one up and
//! one down. That holds in a view from a cockpit too, where the picture is hard to read. A variable is
//! said to mirror two meanings if they move it in that way, and no other meaning does the same.

use std::collections::{BTreeMap, BTreeSet};

use super::Meaning;
use crate::trials::keys::survey::Survey;

/// A variable that keys move by more different amounts than this holds random numbers or key codes.
const MOST_AMOUNTS: usize = 8;
/// The fewest variables that make two meanings opposites, with no other sign of it.
const SURE_COUNT: usize = 3;

/// The number of variables that mirror each pair of meanings. Meanings are given by their indexes.
pub struct Mirrors(Vec<Vec<usize>>);

impl Mirrors {
    pub fn among(meanings: &[Meaning], survey: &Survey) -> Self {
        let mut amounts: BTreeMap<_, BTreeSet<i8>> = BTreeMap::new();
        let of_keys = survey.responses.iter().filter(|response| response.input.key().is_some());
        for shift in of_keys.flat_map(|response| &response.effect.shifts) {
            amounts.entry((shift.shot, shift.address)).or_default().insert(shift.amount);
        }
        let mut movers: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, meaning) in meanings.iter().enumerate() {
            for shift in &meaning.response.effect.shifts {
                let variable = (shift.shot, shift.address);
                if amounts[&variable].len() <= MOST_AMOUNTS {
                    movers.entry((variable, i16::from(shift.amount))).or_default().push(index);
                }
            }
        }
        let mut counts = vec![vec![0; meanings.len()]; meanings.len()];
        for (&(variable, amount), one_way) in &movers {
            let other_way = movers.get(&(variable, -amount)).map_or(&[][..], Vec::as_slice);
            if let (&[one], &[other]) = (one_way.as_slice(), other_way) {
                counts[one][other] += 1;
            }
        }
        Self(counts)
    }

    /// The most variables that mirror either meaning of a pair with any other meaning.
    fn best_for(&self, pair: [usize; 2]) -> usize {
        pair.iter().flat_map(|&index| &self.0[index]).copied().max().unwrap_or(0)
    }

    /// Whether some variable mirrors a pair, and neither meaning has a much better partner.
    pub fn confirm(&self, pair @ [one, other]: [usize; 2]) -> bool {
        let count = self.0[one][other];
        count > 0 && 2 * count >= self.best_for(pair)
    }

    /// Whether one meaning of a pair is far more clearly the opposite of some third meaning.
    pub fn refute(&self, pair @ [one, other]: [usize; 2]) -> bool {
        let least = 4 * self.0[one][other].max(1);
        let mut stronger = self.opposites().filter(|it| self.0[it[0]][it[1]] >= least);
        stronger.any(|it| pair.contains(&it[0]) != pair.contains(&it[1]))
    }

    pub fn has_opposite(&self, index: usize) -> bool {
        self.opposites().any(|pair| pair.contains(&index))
    }

    /// The pairs of meanings that are each other's best partners, and have several variables in common.
    pub fn opposites(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = (0..self.0.len()).flat_map(|one| (0..one).map(move |other| [other, one]));
        pairs.filter(|&pair @ [one, other]| {
            self.0[one][other] >= SURE_COUNT && self.0[one][other] == self.best_for(pair)
        })
    }
}
