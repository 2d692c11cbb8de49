//! Finds the keys that are each other's opposites in memory, whatever the picture shows.
//!
//! Two opposite directions move the player's position, heading or speed by the same amount, one up and
//! one down. That holds in a view from a cockpit too, where the picture is hard to read. A variable is
//! said to mirror two meanings if they move it in that way, and no other meaning does the same.

use std::collections::BTreeMap;

use super::Meaning;

/// The number of variables that mirror each pair of meanings. Meanings are given by their indexes.
pub struct Mirrors(Vec<Vec<usize>>);

impl Mirrors {
    pub fn among(meanings: &[Meaning]) -> Self {
        let mut movers: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, meaning) in meanings.iter().enumerate() {
            for (&variable, &amount) in &meaning.response.shifts {
                movers.entry((variable, i16::from(amount))).or_default().push(index);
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

    pub fn count(&self, [one, other]: [usize; 2]) -> usize {
        self.0[one][other]
    }

    /// Whether some variable mirrors a pair, and neither meaning has a better partner.
    pub fn are_best_partners(&self, pair: [usize; 2]) -> bool {
        let count = self.count(pair);
        count > 0 && pair.iter().flat_map(|&index| &self.0[index]).all(|&other| other <= count)
    }
}
