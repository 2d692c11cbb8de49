//! The customs that Spectrum games follow in choosing their keys.
//!
//! A custom never gives a key a meaning by itself. It decides between keys that were seen to do
//! something, where the picture does not show clearly what that was. Each function gives a score, on
//! the scale on which clear movement on the screen is worth 10.

use super::cells::Axis;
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
/// The pairs that are most often left and right, after O and P.
const SIDEWAYS: [&[u8; 2]; 3] = [b"zx", b"qw", b"nm"];
/// Other pairs that are often up and down.
const UPRIGHT: [&[u8; 2]; 7] = [b"az", b"qz", b"pl", b"ok", b"km", b"ws", b"sx"];
const FIRE_KEYS: &[u8] = b" m0\x02\r\x01nz";

/// A key's column and row on the keyboard.
fn position(key: Key) -> (i32, i32) {
    let in_row = |(row, legends): (i32, &[u8; 10])| {
        Some((legends.iter().position(|&legend| legend == key.legend())? as i32, row))
    };
    (0..).zip(ROWS).find_map(in_row).unwrap_or_default()
}

/// How usual it is for two keys to be left and right, or up and down. `sideways` is the keys for
/// left and right, if they are known.
pub fn of_pair(axis: Axis, pair: [Key; 2], sideways: Option<[Key; 2]>) -> i32 {
    let legends = pair.map(Key::legend);
    let [(first_column, first_row), (second_column, second_row)] = pair.map(position);
    let across = second_column - first_column;
    let down = second_row - first_row;
    match axis {
        Axis::Horizontal if legends == *b"op" => 9,
        Axis::Horizontal if SIDEWAYS.contains(&&legends) => 7,
        Axis::Horizontal if SETS.iter().any(|(set, _)| set[..2] == legends) => 6,
        Axis::Horizontal => match (across, down) {
            (1, 0) => 4,
            (2..=3, 0) => 2,
            (1.., 0) => 1,
            (..=0, 0) => -3,
            _ => -1,
        },
        Axis::Vertical if sets_with(sideways).any(|(set, _)| set[2..] == legends) => 9,
        Axis::Vertical if legends == *b"qa" => 8,
        Axis::Vertical if UPRIGHT.contains(&&legends) => 5,
        Axis::Vertical => match (across, down) {
            (-1..=1, 1) => 3,
            (_, 1..) => 1,
            (_, 0) => 0,
            _ => -3,
        },
    }
}

/// Whether two keys are among the few pairs that most games use for left and right.
pub fn is_commonest_sideways(pair: [Key; 2]) -> bool {
    let legends = pair.map(Key::legend);
    legends == *b"op" || SIDEWAYS.contains(&&legends)
}

/// How usual it is for a key to be up (`end` 0) or down (`end` 1), in a game that has only that one.
pub fn of_vertical(key: Key, end: usize, sideways: Option<[Key; 2]>) -> i32 {
    let is_in_set_at =
        |index: usize| sets_with(sideways).any(|(set, _)| set[index] == key.legend());
    match key.legend() {
        _ if is_in_set_at(2 + end) && sets_with(sideways).count() > 1 => 4,
        _ if is_in_set_at(2 + end) => 6,
        _ if is_in_set_at(3 - end) => -6,
        legend if legend == b"qa"[end] => 4,
        legend if FIRE_KEYS.contains(&legend) => -4,
        // A key in the bottom row that takes the player up is a jump, which belongs on fire.
        _ if end == 0 && position(key).1 == 3 => -4,
        _ => 0,
    }
}

/// How usual it is for a key to fire, beside these keys for left and right and this one for up.
pub fn of_fire(key: Key, sideways: Option<[Key; 2]>, up: Option<Key>) -> i32 {
    let rank = FIRE_KEYS.iter().position(|&legend| legend == key.legend());
    let mut sets = sets_with(sideways).filter(|(set, _)| up.is_none_or(|up| up.legend() == set[2]));
    let place = sets.find_map(|(_, fire)| fire.iter().position(|&legend| legend == key.legend()));
    if let Some(place) = place {
        return if place == 0 || matches!(rank, Some(0..=2)) { 8 } else { 7 };
    }
    match rank {
        Some(0..=2) => 5,
        Some(_) => 3,
        None => i32::from(position(key).1 == 3),
    }
}

/// Whether games use this key for fire and hardly ever for a direction.
pub fn nearly_always_fires(key: Key) -> bool {
    b" 0".contains(&key.legend())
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

/// Each two keys that are side by side, below the row of digits.
pub fn neighbouring_letters() -> impl Iterator<Item = [Key; 2]> {
    let pairs = ROWS[1..].iter().flat_map(|row| row.windows(2));
    pairs.filter_map(|pair| Some([Key::from_legend(pair[0])?, Key::from_legend(pair[1])?]))
}

/// How far a key is from the left of the keyboard, in keys.
pub fn column(key: Key) -> i32 {
    position(key).0
}

/// The number of the keyboard's rows that hold any of the keys.
pub fn rows_spanned(keys: &[Key]) -> usize {
    ROWS.iter().filter(|row| keys.iter().any(|key| row.contains(&key.legend()))).count()
}

fn sets_with(sideways: Option<[Key; 2]>) -> impl Iterator<Item = Set> {
    let legends = sideways.map(|keys| keys.map(Key::legend));
    SETS.into_iter().filter(move |(set, _)| legends.is_some_and(|legends| set[..2] == legends))
}
