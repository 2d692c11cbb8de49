//! Tries every key at one moment, and tells the real effects from the noise.
//!
//! Many games take their random numbers from their own timing, so that any key at all sends the
//! enemies another way. What most keys change is therefore put down to that, and left out.

use std::collections::{BTreeMap, BTreeSet};

use super::branches::{Branch, Taking};
use super::cells::{CELLS, CellSet};
use super::effect::{Baseline, Effect};
use super::experiment::{Moment, Timing};
use crate::emulator::Input;
use crate::hardware::machine::Key;

const KEYS: usize = 40;
/// If this many keys have one and the same effect, it is only the effect of a key's being down. No
/// game gives one meaning to more than two rows of ten keys.
const MANY_KEYS: usize = 21;
/// No game has this many meanings for its keys that all change one cell.
const MANY_MEANINGS: usize = 12;
/// The most keys that share a meaning, not counting the odd game that uses two whole rows.
const ROW_OF_KEYS: usize = 10;
/// The number of keys that must act for "any key" to be the answer. A program may ignore the shifts,
/// and the keys that have already been given a meaning.
const NEARLY_ALL_KEYS: usize = 30;
/// The fewest keys that must have branches of their own, for a key without any to be doubted.
const FEWEST_BRANCHING_KEYS: usize = 3;
/// The fewest branches of its own that show a key to choose something in a menu.
const BRANCHES_OF_A_CHOICE: usize = 20;
/// The number of changed cells that makes a new scene.
const NEW_SCENE: usize = CELLS / 3;

/// What one input does, with the noise taken out.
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

pub struct Survey {
    pub responses: Vec<Response>,
    /// Whether nearly every key does something, as at "press any key" or when a name is typed.
    pub takes_any_key: bool,
    /// The number of bytes of RAM that the program changes in the last part of a run.
    pub usual_activity: usize,
    pub is_basic: bool,
}

impl Survey {
    /// Returns `None` if the program is about to end by itself. Keys would then seem to act, by being typed.
    pub async fn take(moment: &Moment) -> Option<Self> {
        let baseline = Baseline::measure(moment).await;
        if baseline.ends {
            return None;
        }
        let mut effects = Vec::new();
        for input in Input::all().filter(|input| input.key().is_some() || moment.reads_joystick) {
            effects.push((input, Effect::measure(&[input], moment, &baseline).await));
        }
        let of_keys = Vec::from_iter(effects[..KEYS].iter().map(|(_, effect)| effect));
        let takes_any_key = takes_any_key(&of_keys, &baseline);
        let noise = Noise::among(&of_keys);
        let responses =
            effects.into_iter().map(|(input, effect)| noise.filter(input, effect, &baseline));
        let mut responses = Vec::from_iter(responses);
        trust_branches(&mut responses[..KEYS]);
        Some(Self {
            responses,
            takes_any_key,
            usual_activity: noise.usual_late_activity,
            is_basic: moment.is_basic,
        })
    }

    /// The keys that stand out, in a program in which every key does something.
    ///
    /// Any key stops the tune in many menus, and that changes the picture a little. The keys that choose
    /// something are those that do more, or do something else.
    pub fn exceptional_keys(&self) -> Vec<Input> {
        let by_pictures = self.keys_with_own_pictures();
        if by_pictures.is_empty() { self.keys_with_own_code() } else { by_pictures }
    }

    /// The keys that run much code of their own, in a menu that any other key redraws or leaves. ENTER
    /// is added to stand for those others.
    fn keys_with_own_code(&self) -> Vec<Input> {
        let keys = &self.responses[..KEYS];
        let choices =
            Vec::from_iter(keys.iter().filter(|it| it.branches.len() >= BRANCHES_OF_A_CHOICE));
        let is_menu = choices.len() > 1
            && choices.iter().any(|it| it.changes_scene() || it.effect.replaces_picture)
            && keys.iter().filter(|it| it.branches.is_empty()).count() >= MANY_KEYS;
        let is_offered = |it: &&Response| {
            it.branches.len() >= BRANCHES_OF_A_CHOICE || it.input == Input::Key(Key::ENTER)
        };
        keys.iter().filter(|it| is_menu && is_offered(it)).map(|response| response.input).collect()
    }

    fn keys_with_own_pictures(&self) -> Vec<Input> {
        let keys = &self.responses[..KEYS];
        let usual_by = |is_alike: fn(&Effect, &Effect) -> bool| {
            let is_usual = |one: &&Effect| {
                keys.iter().filter(|it| is_alike(one, &it.effect)).count() >= MANY_KEYS
            };
            let usual = keys.iter().map(|it| &it.effect).find(is_usual)?;
            let others = Vec::from_iter(keys.iter().filter(|it| !is_alike(usual, &it.effect)));
            let moves_on =
                usual.most_changed >= NEW_SCENE || usual.replaces_picture || usual.leaves_game;
            (!moves_on).then_some(others)
        };
        let by_pictures = usual_by(|one, other| one.pictures == other.pictures);
        let by_cells = || usual_by(|one, other| one.changed_at_end == other.changed_at_end);
        let exceptions = match by_pictures {
            // A key that has already been defined is the exception in doing nothing.
            Some(others) if others.iter().any(|it| !it.effect.changed.is_empty()) => others,
            Some(_) => Vec::new(),
            // The name of a key that is being defined may be long, but it is never a new scene.
            None => by_cells()
                .filter(|others| others.iter().any(|it| it.changes_scene()))
                .unwrap_or_default(),
        };
        // The ROM takes no notice of a shift by itself.
        let is_idle_shift = |it: &Response| {
            it.effect.changed.is_empty()
                && matches!(it.input.key(), Some(Key::CAPS_SHIFT | Key::SYMBOL_SHIFT))
        };
        exceptions.iter().filter(|it| !is_idle_shift(it)).map(|response| response.input).collect()
    }

    pub fn of(&self, input: Input) -> Option<&Response> {
        self.responses.iter().find(|response| response.input == input)
    }
}

/// Decides by their branches which keys are tested, if the program has branches for several keys.
///
/// A key with no branch of its own can then matter only by setting a bit for later. If many keys do
/// that, the program is just scanning the whole keyboard, and whatever else they change is luck.
fn trust_branches(keys: &mut [Response]) {
    let has_branches = |key: &Response| !key.branches.is_empty();
    if keys.iter().filter(|key| has_branches(key)).count() < FEWEST_BRANCHING_KEYS {
        return;
    }
    let others = keys.iter().filter(|key| !has_branches(key) && !key.variables.is_empty());
    let is_scanning = others.count() > ROW_OF_KEYS;
    for key in keys {
        key.is_tested = has_branches(key);
        key.is_ignored = !key.is_tested && (is_scanning || key.variables.is_empty());
    }
}

fn takes_any_key(effects: &[&Effect], baseline: &Baseline) -> bool {
    let count = |is_so: &dyn Fn(&Effect) -> bool| effects.iter().filter(|it| is_so(it)).count();
    let common = CellSet::common_to(effects.iter().map(|it| it.changed_at_end), NEARLY_ALL_KEYS);
    let is_echoed = !common.without(baseline.animated.grown().grown()).is_empty();
    let is_still = baseline.animated.len() <= 2;
    is_echoed
        || common.len() >= NEW_SCENE
        || is_still && count(&|effect| !effect.changed.is_empty()) >= NEARLY_ALL_KEYS
        || count(&|effect| effect.leaves_game) >= NEARLY_ALL_KEYS
}

/// What keys change in this program even when they mean nothing.
struct Noise {
    cells: CellSet,
    /// The number of other cells that a typical key changes.
    stray_cells: usize,
    /// The addresses that could hold the state of the game's controls.
    control_variables: BTreeSet<u16>,
    /// How many keys left each address changed at the end.
    final_counts: BTreeMap<u16, usize>,
    /// Whether most keys leave no mark of their own in memory.
    is_memory_quiet: bool,
    /// The CPU's timing with each key held. It is empty if most keys have a timing of their own.
    timings: Vec<[Timing; 2]>,
    usual_late_activity: usize,
    /// How many keys made the program take each branch.
    branch_counts: BTreeMap<Branch, usize>,
}

impl Noise {
    fn among(effects: &[&Effect]) -> Self {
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
            final_counts: counts(effects.iter().flat_map(|it| &it.final_bytes).map(|byte| byte.0)),
            branch_counts: counts(effects.iter().flat_map(|it| &it.branches).map(|it| it.branch)),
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

    fn filter(&self, input: Input, effect: Effect, baseline: &Baseline) -> Response {
        let cells = effect.changed.without(self.cells);
        let is_flicker = cells.len() == 1
            && !cells.overlaps(effect.changed_at_end | effect.changed_when_released);
        let addresses = effect.early_bytes.iter().map(|byte| byte.0);
        let is_rare = |taking: &Taking| {
            self.branch_counts.get(&taking.branch).is_none_or(|&keys| keys <= ROW_OF_KEYS + 2)
        };
        let takings = Vec::from_iter(effect.branches.iter().copied().filter(is_rare));
        let busy = baseline.late_activity.min(self.usual_late_activity);
        Response {
            input,
            cells,
            is_visible: cells.len() > 2 * self.stray_cells && !is_flicker || effect.leaves_game,
            variables: addresses
                .filter(|address| self.control_variables.contains(address))
                .collect(),
            branches: takings.iter().map(|taking| taking.branch).collect(),
            test: takings.first().copied(),
            is_ignored: false,
            is_tested: self.has_own_timing(&effect),
            is_remembered: self.is_memory_quiet && self.has_own_final_bytes(&effect),
            freezes: busy >= 12 && 4 * effect.late_activity < busy,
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
