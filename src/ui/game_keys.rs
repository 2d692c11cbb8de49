//! The hint for the built-in tetris-modern.tap, whose keys depend on the number of players and on
//! the keys that they have defined.
//!
//! The game keeps a table in memory for spectris to read: a marker, the number of human players,
//! and a set of keys for each of them.

use super::phrase::{HintLine, Phrase};
use crate::emulator::names;
use crate::hardware::machine::{Key, Memory};

const MARK: &[u8] = b"KEYS";
/// The number of bytes in a player's set of keys: one for each action's key, and then one for a
/// joystick.
const SET_LENGTH: usize = 8;
/// This constant and the next six are the index of each action's key in a player's set of keys.
const RIGHT: usize = 0;
const LEFT: usize = 1;
const SOFT_DROP: usize = 2;
const TURN_RIGHT: usize = 3;
const HARD_DROP: usize = 4;
const TURN_LEFT: usize = 5;
const HOLD: usize = 6;

/// The number of keys in a half-row of the keyboard. The game stores a key as one byte: the top three
/// bits are its half-row, and one of the low five bits is set for its position in that half-row.
const KEYS_IN_A_HALF_ROW: usize = 5;

/// How many people are playing the built-in modern Tetris, with a hint line that lists each
/// person's keys.
pub enum GameKeys {
    InMenu,
    OnePerson(HintLine),
    TwoPeople([HintLine; 2]),
}

impl GameKeys {
    /// Reads the table at `address`, and makes lines that fit in `columns`.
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

/// The hint line for one player's set of keys. Names such as SPACE are cut to two letters if the
/// line would be too long. A line with a heading has no room for the hold key.
fn line(heading: &str, set: &[u8], columns: usize) -> HintLine {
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
        phrases[0].insert_str(0, heading);
        HintLine::tight(phrases.into_iter().map(Phrase::words))
    };
    let whole = with_names_up_to(usize::MAX);
    if whole.columns() <= columns { whole } else { with_names_up_to(2) }
}

fn stored_key(byte: u8) -> Option<Key> {
    let half_row = usize::from(byte) >> KEYS_IN_A_HALF_ROW;
    let position = (0..KEYS_IN_A_HALF_ROW).find(|position| byte & 1 << position != 0)?;
    Key::all().nth(KEYS_IN_A_HALF_ROW * half_row + position)
}

fn key_name(byte: u8) -> String {
    stored_key(byte).map_or("-".to_owned(), names::key_name)
}
