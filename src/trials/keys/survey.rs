//! Tries every key at one moment.

use std::collections::BTreeSet;

use super::cells::CellSet;
use super::effect::{Baseline, Effect};
use super::experiment::Moment;
use super::noise::{KEYS, MANY_KEYS, Noise, ROW_OF_KEYS};
use super::response::{NEW_SCENE, Response};
use crate::emulator::Input;

/// The number of keys that must act for "any key" to be the answer. A program may ignore the shifts,
/// and the keys that have already been given a meaning.
const NEARLY_ALL_KEYS: usize = 30;
/// The fewest keys that must have branches of their own, for a key without any to be doubted.
const FEWEST_BRANCHING_KEYS: usize = 3;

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
            usual_activity: noise.usual_activity(),
            is_basic: moment.is_basic,
        })
    }

    /// The responses to the keys, without those to the joystick.
    pub fn keys(&self) -> &[Response] {
        &self.responses[..KEYS]
    }

    /// Whether most keys give a picture of their own, as typed letters do.
    pub fn tells_most_keys_apart(&self) -> bool {
        let pictures = self.keys().iter().map(|response| response.effect.pictures);
        BTreeSet::from_iter(pictures).len() >= MANY_KEYS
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
