//! The customs that Spectrum games follow in choosing their keys.
//!
//! A custom never gives a key a meaning by itself. It is one clue among others, about keys that the
//! program was seen to notice.

use crate::hardware::machine::Key;

/// The rows of the keyboard, with the legends that `Key::legend` gives.
const ROWS: [&[u8; 10]; 4] = [b"1234567890", b"qwertyuiop", b"asdfghjkl\r", b"\x01zxcvbnm\x02 "];

/// The keys for left, right, up and down, and the keys that may fire.
type Set = (&'static [u8; 4], &'static [u8]);

/// The sets of keys that many games share.
const SETS: [Set; 18] = [
    (b"opqa", b"m \x02n"),
    // Sinclair's two joystick sockets, and a cursor joystick.
    (b"6798", b"0"),
    (b"1243", b"5"),
    (b"5876", b"0"),
    (b"adws", b" m"),
    // Near relations of the first set.
    (b"ipqz", b"n"),
    (b"ioqa", b" m"),
    (b"klqa", b" \r"),
    (b"nmaz", b" "),
    (b"nmqa", b" z"),
    (b"902w", b"mz"),
    // Left and right for the left hand.
    (b"zxkm", b"l\r "),
    (b"zxok", b"p "),
    (b"zxpl", b" \r0"),
    (b"zxqa", b" m"),
    (b"qwpl", b" xm"),
    (b"qwok", b"p"),
    // The top row, in the order of an Interface 2's keys.
    (b"qwre", b"t"),
];
/// Other pairs that are often up and down.
const UPRIGHT: [&[u8; 2]; 8] = [b"qa", b"az", b"qz", b"pl", b"ok", b"km", b"ws", b"sx"];
const FIRE_KEYS: &[u8] = b" m0\x02\r\x01nz";
const PAUSE_KEYS: &[u8] = b"hp";

/// A key's column and row on the keyboard.
fn position(key: Key) -> (i32, i32) {
    let in_row = |(row, legends): (i32, &[u8; 10])| {
        Some((legends.iter().position(|&legend| legend == key.legend())? as i32, row))
    };
    (0..).zip(ROWS).find_map(in_row).unwrap_or_default()
}

/// How usual it is for two keys to be opposite directions, from the least usual to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PairCustom {
    /// The key for left is on the right, or the key for up is below.
    Reversed,
    /// Left and right are in two rows, or up and down in one.
    Askew,
    Apart,
    Neighbours,
    /// Many games use the pair.
    Common,
    /// O and P, or the up and down that usually go with the game's left and right.
    Commonest,
}

/// How usual it is for two keys to be left and right.
pub fn of_sideways(pair: [Key; 2]) -> PairCustom {
    let legends = pair.map(Key::legend);
    match way_between(pair) {
        _ if legends == *b"op" => PairCustom::Commonest,
        _ if SETS.iter().any(|(set, _)| set[..2] == legends) => PairCustom::Common,
        (1, 0) => PairCustom::Neighbours,
        (2.., 0) => PairCustom::Apart,
        (_, 0) => PairCustom::Reversed,
        _ => PairCustom::Askew,
    }
}

/// How usual it is for two keys to be up and down, beside these keys for left and right.
pub fn of_vertical(pair: [Key; 2], sideways: Option<[Key; 2]>) -> PairCustom {
    let legends = pair.map(Key::legend);
    match way_between(pair) {
        _ if sets_with(sideways).any(|(set, _)| set[2..] == legends) => PairCustom::Commonest,
        _ if UPRIGHT.contains(&&legends) => PairCustom::Common,
        (-1..=1, 1) => PairCustom::Neighbours,
        (_, 1..) => PairCustom::Apart,
        (_, 0) => PairCustom::Askew,
        _ => PairCustom::Reversed,
    }
}

/// How usual it is for one key to have a meaning, from the least usual to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyCustom {
    /// Games use the key for something else.
    Contrary,
    None,
    Common,
    /// The key usually has this meaning beside the game's other keys.
    OfSet,
}

/// How usual it is for a key to be up (`end` 0) or down (`end` 1), in a game that has only that one.
pub fn of_lone_vertical(key: Key, end: usize, sideways: Option<[Key; 2]>) -> KeyCustom {
    let legend = key.legend();
    // A key in the bottom row that takes the player up is a jump, which belongs on fire.
    let is_jump = end == 0 && position(key).1 == 3;
    if legend == b"qa"[end] || sets_with(sideways).any(|(set, _)| set[2 + end] == legend) {
        KeyCustom::OfSet
    } else if is_jump || FIRE_KEYS.contains(&legend) {
        KeyCustom::Contrary
    } else {
        KeyCustom::None
    }
}

/// How usual it is for a key to fire, beside these keys for left and right and this one for up.
pub fn of_fire(key: Key, sideways: Option<[Key; 2]>, up: Option<Key>) -> KeyCustom {
    let legend = key.legend();
    let mut sets = sets_with(sideways).filter(|(set, _)| up.is_none_or(|up| up.legend() == set[2]));
    if sets.any(|(_, fire)| fire.contains(&legend)) {
        KeyCustom::OfSet
    } else if FIRE_KEYS[..3].contains(&legend) {
        KeyCustom::Common
    } else if legend.is_ascii_digit() || PAUSE_KEYS.contains(&legend) {
        KeyCustom::Contrary
    } else {
        KeyCustom::None
    }
}

/// A key's place among the keys that often fire. The handiest is first, and any other key is last.
pub fn rank_as_fire(key: Key) -> usize {
    FIRE_KEYS.iter().position(|&legend| legend == key.legend()).unwrap_or(FIRE_KEYS.len())
}

/// Whether games use this key for fire and hardly ever for a direction.
pub fn nearly_always_fires(key: Key) -> bool {
    b" 0\r".contains(&key.legend())
}

/// How many keys to the right of the first key the second is, and how many rows below.
pub fn way_between(pair: [Key; 2]) -> (i32, i32) {
    let [(first_column, first_row), (second_column, second_row)] = pair.map(position);
    (second_column - first_column, second_row - first_row)
}

/// The usual pairs of keys for up and down that go with these keys for left and right.
pub fn uprights_for(sideways: [Key; 2]) -> impl Iterator<Item = [Key; 2]> {
    let keys = |(set, _): Set| {
        Some([Key::with_letter_or_digit(set[2])?, Key::with_letter_or_digit(set[3])?])
    };
    sets_with(Some(sideways)).filter_map(keys)
}

/// The eight keys round S, which many games use as a compass, and the keys for left, right, up, down
/// and fire among them.
pub fn compass() -> (impl Iterator<Item = Key>, [Option<Key>; 5]) {
    (b"qweadzxc".iter().copied().filter_map(Key::from_legend), b"adwxs".map(Key::from_legend))
}

/// How far a key is from the left of the keyboard, in keys.
pub fn column(key: Key) -> i32 {
    position(key).0
}

/// The number of the keyboard's rows that hold any of the keys.
pub fn rows_spanned(keys: &[Key]) -> usize {
    ROWS.iter().filter(|row| keys.iter().any(|key| row.contains(&key.legend()))).count()
}

/// The keys of each row, from the top.
pub fn rows() -> [Vec<Key>; 4] {
    ROWS.map(|row| row.iter().copied().filter_map(Key::from_legend).collect())
}

/// Whether the keys are all those of two rows.
pub fn are_two_rows(keys: &[Key]) -> bool {
    keys.len() == 2 * ROWS[0].len() && rows_spanned(keys) == 2
}

fn sets_with(sideways: Option<[Key; 2]>) -> impl Iterator<Item = Set> {
    let legends = sideways.map(|keys| keys.map(Key::legend));
    SETS.into_iter().filter(move |(set, _)| legends.is_some_and(|legends| set[..2] == legends))
}
