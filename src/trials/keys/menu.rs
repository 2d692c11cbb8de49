//! Picks the keys to offer at a menu.

use super::custom;
use super::effect::Effect;
use super::noise::MANY_KEYS;
use super::response::{NEW_SCENE, Response};
use super::survey::Survey;
use crate::emulator::Input;
use crate::hardware::machine::Key;

/// The fewest branches of its own that show a key to choose something in a menu.
const BRANCHES_OF_A_CHOICE: usize = 20;

/// The inputs that choose something. There are none if the program ignores all keys, or treats all alike.
pub fn choices(survey: &Survey) -> Vec<Input> {
    if survey.takes_any_key {
        let ways = [with_own_pictures, with_own_code, one_of_each_row];
        ways.into_iter().map(|way| way(survey.keys())).find(|it| !it.is_empty()).unwrap_or_default()
    } else {
        noticed(&survey.responses)
    }
}

/// The inputs that a program notices, when it ignores the others. A choice that has already been made
/// changes nothing, but is still offered. If no input changes anything, the program may be slow to show it.
fn noticed(responses: &[Response]) -> Vec<Input> {
    let inputs_that = |is_so: fn(&Response) -> bool| {
        Vec::from_iter(responses.iter().filter(|it| is_so(it)).map(|it| it.input))
    };
    let choices = inputs_that(|it| it.acts() || it.branches.len() >= BRANCHES_OF_A_CHOICE);
    if choices.is_empty() { inputs_that(|it| !it.branches.is_empty()) } else { choices }
}

/// The keys that do more than the others, or something else. Any key stops the tune in many menus, and
/// that changes the picture a little.
fn with_own_pictures(keys: &[Response]) -> Vec<Input> {
    let usual_by = |is_alike: fn(&Effect, &Effect) -> bool| {
        let is_usual =
            |one: &&Effect| keys.iter().filter(|it| is_alike(one, &it.effect)).count() >= MANY_KEYS;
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

/// The keys that run much code of their own, in a menu that any other key redraws or leaves. ENTER
/// is added to stand for those others.
fn with_own_code(keys: &[Response]) -> Vec<Input> {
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

/// A key from each row of the keyboard, if the rows are the menu's choices.
fn one_of_each_row(keys: &[Response]) -> Vec<Input> {
    let outcome = |key: Key| {
        keys.iter().find(|it| it.input == Input::Key(key)).map(|it| it.effect.changed_at_end)
    };
    let mut choices: Vec<Key> = Vec::new();
    for row in custom::rows() {
        // The second key is never a shift.
        let key = row[1];
        if row.iter().any(|&other| outcome(other) != outcome(key)) {
            return Vec::new();
        }
        if choices.iter().all(|&other| outcome(other) != outcome(key)) {
            choices.push(key);
        }
    }
    if choices.len() > 1 { choices.into_iter().map(Input::Key).collect() } else { Vec::new() }
}
