//! Tells the real effects of keys from the noise.
//!
//! Many games take their random numbers from their own timing, so that any key at all sends the
//! enemies another way. What most keys change is therefore put down to that, and left out.

use std::collections::{BTreeMap, BTreeSet};

use super::branches::{Branch, Taking};
use super::cells::CellSet;
use super::custom;
use super::effect::{self, Baseline, Effect, Sample};
use super::experiment::Timing;
use super::response::Response;
use crate::emulator::Input;
use crate::hardware::machine::Key;

pub const KEYS: usize = 40;
/// If this many keys have one and the same effect, it is only the effect of a key's being down. No
/// game gives one meaning to more than two rows of ten keys.
pub const MANY_KEYS: usize = 21;
/// No game has this many meanings for its keys that all change one cell.
const MANY_MEANINGS: usize = 12;
/// The most keys that share a meaning, not counting the odd game that uses two whole rows.
pub const ROW_OF_KEYS: usize = 10;
/// A variable that keys move by more different amounts than this holds random numbers or key codes.
const MOST_AMOUNTS: usize = 8;

/// What keys change in this program even when they mean nothing.
pub struct Noise {
    cells: CellSet,
    /// The number of other cells that a typical key changes.
    stray_cells: usize,
    /// The addresses that could hold the state of the game's controls.
    control_variables: BTreeSet<u16>,
    /// The variables that keys move by many different amounts.
    random_samples: BTreeSet<Sample>,
    /// How many keys left each address changed at the end.
    final_counts: BTreeMap<u16, usize>,
    /// Whether most keys leave no mark of their own in memory.
    is_memory_quiet: bool,
    /// The CPU's timing with each key held. It is empty if most keys have a timing of their own.
    timings: Vec<[Timing; 2]>,
    usual_late_activity: usize,
    /// The branches that too many keys made the program take, for them to belong to one meaning.
    common_branches: BTreeSet<Branch>,
}

impl Noise {
    pub fn among(effects: &[&Effect]) -> Self {
        let mut sorted = effects.to_vec();
        sorted.sort_by_key(|effect| effect.pictures);
        let classes = Vec::from_iter(sorted.chunk_by(|one, other| one.pictures == other.pictures));
        let of_most_keys =
            classes.iter().find(|class| class.len() >= MANY_KEYS).map(|class| class[0].changed);
        let cells = of_most_keys.unwrap_or_default()
            | CellSet::common_to(classes.iter().map(|class| class[0].changed), MANY_MEANINGS);
        let strays = effects.iter().map(|effect| effect.changed.without(cells).len());
        let mut noise = Self {
            cells,
            stray_cells: if classes.len() > MANY_MEANINGS { lower_median(strays) } else { 0 },
            control_variables: control_variables(effects),
            random_samples: random_samples(effects),
            final_counts: counts(effects.iter().flat_map(|it| &it.final_bytes).map(|byte| byte.0)),
            common_branches: common_branches(effects),
            is_memory_quiet: false,
            timings: effects.iter().map(|effect| effect.timing).collect(),
            usual_late_activity: lower_median(effects.iter().map(|it| it.late_activity)),
        };
        let count = |is_so: fn(&Self, &Effect) -> bool| {
            effects.iter().filter(|it| is_so(&noise, it)).count()
        };
        let is_memory_quiet = count(Self::has_own_final_bytes) <= KEYS / 3;
        if count(Self::has_own_timing) > KEYS * 2 / 5 {
            noise.timings.clear();
        }
        Self { is_memory_quiet, ..noise }
    }

    /// The number of bytes of RAM that the program changes in the last part of a run, with most keys.
    pub fn usual_activity(&self) -> usize {
        self.usual_late_activity
    }

    fn has_own_final_bytes(&self, effect: &Effect) -> bool {
        let is_rare =
            |address| self.final_counts.get(address).is_none_or(|&keys| keys <= ROW_OF_KEYS);
        effect.final_bytes.iter().any(|(address, _)| is_rare(address))
    }

    fn has_own_timing(&self, effect: &Effect) -> bool {
        // A scan of the keyboard may take its own time for each of the five columns, of eight keys.
        let alike = self.timings.iter().filter(|&&timing| timing == effect.timing).count();
        !self.timings.is_empty() && alike <= 5
    }

    pub fn filter(&self, input: Input, effect: Effect, baseline: &Baseline) -> Response {
        let cells = effect.changed.without(self.cells);
        let is_flicker = cells.len() == 1
            && !cells.overlaps(effect.changed_at_end | effect.changed_when_released);
        let addresses = effect.early_bytes.iter().map(|byte| byte.0);
        let shifts = effect.shifts.iter().copied();
        let is_own = |taking: &Taking| !self.common_branches.contains(&taking.branch);
        let takings = Vec::from_iter(effect.branches.iter().copied().filter(is_own));
        let busy = baseline.late_activity.min(self.usual_late_activity);
        Response {
            input,
            cells,
            is_visible: cells.len() > 2 * self.stray_cells && !is_flicker || effect.leaves_game,
            variables: addresses
                .filter(|address| self.control_variables.contains(address))
                .collect(),
            shifts: shifts.filter(|(sample, _)| !self.random_samples.contains(sample)).collect(),
            branches: takings.iter().map(|taking| taking.branch).collect(),
            test: takings.first().copied(),
            is_ignored: false,
            is_tested: self.has_own_timing(&effect),
            is_remembered: self.is_memory_quiet && self.has_own_final_bytes(&effect),
            freezes: effect::is_frozen(effect.late_activity, busy),
            effect,
        }
    }
}

/// The addresses that keys change in only a few ways. That leaves out a byte that holds the code of any
/// key, one that only says that some key is down, and a copy of one half-row of the keyboard.
fn control_variables(effects: &[&Effect]) -> BTreeSet<u16> {
    let mut changes: BTreeMap<u16, Vec<(usize, u8)>> = BTreeMap::new();
    for (key, effect) in effects.iter().enumerate() {
        for &(address, bits) in &effect.early_bytes {
            changes.entry(address).or_default().push((key, bits));
        }
    }
    changes.retain(|_, changes| {
        let ways = BTreeSet::from_iter(changes.iter().map(|(_, bits)| bits)).len();
        let is_half_row =
            changes.len() == 5 && changes.iter().all(|(key, _)| key / 5 == changes[0].0 / 5);
        ways <= ROW_OF_KEYS
            && !is_half_row
            && (changes.len() < MANY_KEYS || ways >= 4 && changes.len() < KEYS - 2)
    });
    changes.into_keys().collect()
}

fn random_samples(effects: &[&Effect]) -> BTreeSet<Sample> {
    let shifts = BTreeSet::from_iter(effects.iter().flat_map(|effect| &effect.shifts));
    let amounts = counts(shifts.into_iter().map(|(sample, _)| *sample));
    amounts.into_iter().filter(|(_, count)| *count > MOST_AMOUNTS).map(|(it, _)| it).collect()
}

/// The branches that many keys make the program take. Two whole rows of keys may still be one control.
fn common_branches(effects: &[&Effect]) -> BTreeSet<Branch> {
    let mut takers: BTreeMap<Branch, Vec<Key>> = BTreeMap::new();
    for (key, effect) in Input::all().filter_map(Input::key).zip(effects) {
        for taking in &effect.branches {
            takers.entry(taking.branch).or_default().push(key);
        }
    }
    takers.retain(|_, keys| keys.len() > ROW_OF_KEYS + 2 && !custom::are_two_rows(keys));
    takers.into_keys().collect()
}

/// The number that two fifths of the numbers are below. Over half of the keys can have a meaning.
fn lower_median(numbers: impl Iterator<Item = usize>) -> usize {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers[2 * numbers.len() / 5]
}

fn counts<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
