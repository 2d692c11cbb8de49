//! The hint for the modern Tetris, whose keys depend on who is playing and on what they have defined.
//!
//! The game keeps a table for us: a mark, the number of people, and a set of keys for each of them.

use crate::hardware::machine::{Key, Memory};

const MARK: &[u8] = b"KEYS";
/// A set has a key for each action, and then a joystick.
const SET_LENGTH: usize = 8;
/// Each action's place in a set.
const RIGHT: usize = 0;
const LEFT: usize = 1;
const SOFT_DROP: usize = 2;
const TURN_RIGHT: usize = 3;
const HARD_DROP: usize = 4;
const TURN_LEFT: usize = 5;
const HOLD: usize = 6;

/// A key is stored as its half-row in the top three bits, and one bit below them for its place there.
const KEYS_IN_A_HALF_ROW: usize = 5;

/// Each line has its keys between stars.
pub enum GameKeys {
    InMenu,
    OnePerson(String),
    TwoPeople([String; 2]),
}

impl GameKeys {
    /// Reads the table at `address`, for lines of `columns`. An earlier version of the game has none.
    pub fn read(memory: &Memory, address: u16, columns: usize) -> Option<Self> {
        let table = Vec::from_iter(memory.bytes(address, MARK.len() + 1 + 2 * SET_LENGTH));
        let (people, sets) = table.strip_prefix(MARK)?.split_first()?;
        let (first, second) = sets.split_at_checked(SET_LENGTH)?;
        match people {
            0 => Some(Self::InMenu),
            1 => Some(Self::OnePerson(line("", first, columns))),
            2 => Some(Self::TwoPeople([
                line("Left: ", first, columns),
                line("Right: ", second, columns),
            ])),
            _ => None,
        }
    }
}

/// Names such as SPACE are cut to two letters if the line would be too long. With a heading there is
/// no room for hold.
fn line(heading: &str, set: &[u8], columns: usize) -> String {
    let with_names_up_to = |letters: usize| {
        let name = |action: usize| String::from_iter(key_name(set[action]).chars().take(letters));
        let pairs = [
            (LEFT, RIGHT, "move"),
            (TURN_LEFT, TURN_RIGHT, "turn"),
            (SOFT_DROP, HARD_DROP, "drop"),
        ];
        let mut phrases = Vec::from(
            pairs.map(|(one, other, verb)| format!("*{} {}* {verb}", name(one), name(other))),
        );
        if heading.is_empty() && stored_key(set[HOLD]).is_some() {
            phrases.push(format!("*{}* hold", name(HOLD)));
        }
        heading.to_owned() + &phrases.join("  ")
    };
    let whole = with_names_up_to(usize::MAX);
    if whole.replace('*', "").len() <= columns { whole } else { with_names_up_to(2) }
}

fn stored_key(byte: u8) -> Option<Key> {
    let half_row = usize::from(byte) >> KEYS_IN_A_HALF_ROW;
    let place = (0..KEYS_IN_A_HALF_ROW).find(|place| byte & 1 << place != 0)?;
    Key::all().nth(KEYS_IN_A_HALF_ROW * half_row + place)
}

fn key_name(byte: u8) -> String {
    match stored_key(byte) {
        None => "-".to_owned(),
        Some(Key::SPACE) => "SPACE".to_owned(),
        Some(Key::CAPS_SHIFT) => "CAPS".to_owned(),
        Some(Key::SYMBOL_SHIFT) => "SYMBOL".to_owned(),
        Some(key) if key.legend().is_ascii_alphanumeric() => {
            char::from(key.legend()).to_ascii_uppercase().to_string()
        }
        Some(_) => "ENTER".to_owned(),
    }
}
