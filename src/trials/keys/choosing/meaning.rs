//! Groups the keys that do the same thing.

use crate::hardware::machine::Key;
use crate::trials::keys::custom;
use crate::trials::keys::movement::{self, Trace};
use crate::trials::keys::response::Response;
use crate::trials::keys::survey::Survey;

/// The fewest keys with one meaning that are taken for a row.
const SHORTEST_ROW: usize = 4;
const HALF_ROW: usize = 5;
/// The most branches that it takes to test for a key, before the code that does the key's job.
const BRANCHES_OF_A_TEST: usize = 4;

/// The keys that all have one effect.
pub struct Meaning<'a> {
    pub keys: Vec<Key>,
    pub response: &'a Response,
    pub traces: Vec<Trace>,
}

impl Meaning<'_> {
    /// Each of this meaning's keys, paired with each of `other`'s.
    pub fn key_pairs_with(&self, other: &Self) -> impl Iterator<Item = [Key; 2]> {
        self.keys.iter().flat_map(|&own| other.keys.iter().map(move |&others| [own, others]))
    }

    pub fn may_be_harmful(&self) -> bool {
        self.response.freezes || self.response.effect.leaves_game
    }

    /// The column of the leftmost key.
    pub fn first_column(&self) -> Option<i32> {
        self.keys.iter().map(|&key| custom::column(key)).min()
    }

    /// Whether the keys are a row, a part of one, or every other key of one, as many early games have it.
    pub fn is_row(&self) -> bool {
        self.keys.len() >= SHORTEST_ROW
            || self.keys.len() > 2 && custom::rows_spanned(&self.keys) == 1
    }

    /// Whether this meaning's keys and `other`'s take turns along one row.
    pub fn alternates_with(&self, other: &Self) -> bool {
        let ways = Vec::from_iter(self.key_pairs_with(other).map(custom::way_between));
        (self.is_row() || other.is_row())
            && ways.iter().all(|&(_, down)| down == 0)
            && ways.contains(&(1, 0))
            && ways.contains(&(-1, 0))
    }

    /// Whether this is only another key for what `other` does to the picture.
    pub fn looks_like(&self, other: &Self) -> bool {
        let [own, others] = [self.response, other.response];
        let common = (own.cells & others.cells).len();
        own.is_visible
            && own.effect.scroll == others.effect.scroll
            && own.effect.bounds_in(own.cells) == others.effect.bounds_in(others.cells)
            && !own.effect.changed_at_end.is_empty()
            && 10 * common >= 9 * own.cells.len().max(others.cells.len())
            && own.effect.changed_at_end == others.effect.changed_at_end
    }

    /// Whether the keys are so many and so far apart that they only share a stroke of luck.
    pub fn is_scattered(&self) -> bool {
        self.keys.len() > 2 * HALF_ROW && custom::rows_spanned(&self.keys) > 2
    }
}

/// Groups the keys that the program notices by their effects.
pub fn meanings(survey: &Survey) -> Vec<Meaning<'_>> {
    let mut meanings: Vec<Meaning> = Vec::new();
    for response in survey.responses.iter().filter(|response| !response.is_ignored) {
        let Some(key) = response.input.key() else { continue };
        let is_in_row = is_read_as_row(response, survey);
        let is_same = |it: &&mut Meaning| {
            are_alike(response, it.response)
                || are_twins(response, it.response)
                || is_in_row && response.branches == it.response.branches
        };
        if let Some(meaning) = meanings.iter_mut().find(is_same) {
            meaning.keys.push(key);
        } else if response.acts() || response.is_tested || !response.variables.is_empty() {
            meanings.push(Meaning {
                keys: vec![key],
                response,
                traces: movement::traces(response),
            });
        }
    }
    // The ROM scans the whole keyboard, and so leaves some mark in memory for any key.
    if survey.is_basic {
        meanings.retain(|meaning| meaning.response.acts());
    }
    meanings
}

/// Whether the program takes the same branches for most of the letters in this key's half-row. Their
/// pictures may still differ, since a loop over the row's bits takes longer for some.
fn is_read_as_row(response: &Response, survey: &Survey) -> bool {
    let mut half_rows = survey.responses.chunks(HALF_ROW);
    let own = half_rows.find(|row| row.iter().any(|it| it.input == response.input));
    let is_alike = |other: &&Response| {
        other.branches == response.branches
            && other.input.key().is_some_and(|key| !key.legend().is_ascii_digit())
    };
    !response.branches.is_empty()
        && own.into_iter().flatten().filter(is_alike).count() >= SHORTEST_ROW
}

/// Whether two keys give the same pictures or, if those show nothing, the same signs inside the machine.
fn are_alike(one: &Response, other: &Response) -> bool {
    let has_same_memory =
        one.variables == other.variables && one.effect.early_bytes == other.effect.early_bytes;
    let has_same_path = one.is_tested == other.is_tested
        && one.branches == other.branches
        && (!one.is_tested || !one.branches.is_empty() || one.effect.timing == other.effect.timing);
    one.effect.pictures == other.effect.pictures
        && (one.is_visible || has_same_memory && has_same_path)
}

/// Whether two keys are tested in different places, and then lead to the same code with the same result.
/// Their pictures may differ a little, since the one test takes longer than the other.
fn are_twins(one: &Response, other: &Response) -> bool {
    let common = one.branches.intersection(&other.branches).count();
    let [own, others] = [one, other].map(|response| response.branches.len() - common);
    if own.max(others) > BRANCHES_OF_A_TEST || common <= own + others {
        return false;
    }
    let shifts_of_both =
        one.shifts.iter().filter_map(|(sample, &own)| Some((own, *other.shifts.get(sample)?)));
    let shifts = Vec::from_iter(shifts_of_both);
    let has_same_shifts = !shifts.is_empty() && shifts.iter().all(|(own, others)| own == others);
    let has_opposite_shift = shifts.iter().any(|&(own, others)| own.checked_neg() == Some(others));
    let has_same_cells = 10 * (one.cells & other.cells).len() > 9 * (one.cells | other.cells).len();
    has_same_shifts || has_same_cells && !has_opposite_shift
}
