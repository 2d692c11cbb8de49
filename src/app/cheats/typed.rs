//! The POKEs that the user types, and remembering them for a game.

use anyhow::{Context, Result, bail};
use toml_edit::{Array, Item};

use crate::emulator::GameFile;
use crate::formats::{Cheat, Poke};
use crate::hardware::machine::RAM_START;
use crate::store::{GameRecord, Store};

pub const POKE_QUESTION: &str = "An address and a byte, such as 35899,0";
/// The key under which a game's record stores the POKEs that the user typed for it.
const STORED_NAME: &str = "pokes";

/// Adds a typed cheat, by its name, to those that are remembered for a game.
pub fn remember_typed(name: &str, game: Option<&GameFile>, store: &Store) -> Result<()> {
    let mut names = typed_in(&store.record_of(game));
    if !names.iter().any(|other| other == name) {
        names.push(name.to_owned());
    }
    store.remember(game, STORED_NAME, Array::from_iter(names).into())
}

pub fn typed_in(record: &GameRecord) -> Vec<String> {
    let names = record.choice(STORED_NAME).and_then(Item::as_array).into_iter().flatten();
    names.filter_map(|name| Some(name.as_str()?.to_owned())).collect()
}

/// Parses typed POKEs into a cheat. The cheat's name is those POKEs written as BASIC statements.
pub fn typed_cheat(text: &str) -> Result<Cheat> {
    let pokes =
        typed_pokes(text).with_context(|| format!("A POKE is {}", POKE_QUESTION.to_lowercase()))?;
    let in_rom = pokes.iter().find(|poke| poke.address < RAM_START);
    if let Some(Poke { address, .. }) = in_rom {
        bail!("{address} is in the ROM, which cannot be changed");
    }
    let pair = |poke: &Poke| format!("{},{}", poke.address, poke.value.unwrap_or(0));
    let name = format!("POKE {}", pokes.iter().map(pair).collect::<Vec<_>>().join(": "));
    Ok(Cheat { name, pokes })
}

/// Reads `POKE 35899,0: POKE 35900,0`, with or without the keywords and the punctuation.
fn typed_pokes(text: &str) -> Option<Vec<Poke>> {
    let text = text.to_ascii_lowercase().replace("poke", " ");
    let number = |word: &str| match word.strip_prefix("0x").or(word.strip_prefix(['$', '#'])) {
        Some(digits) => u16::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    };
    let words = text.split([' ', ',', ':', ';']).filter(|word| !word.is_empty());
    let numbers: Vec<u16> = words.map(number).collect::<Option<_>>()?;
    let (pairs @ [_, ..], []) = numbers.as_chunks() else { return None };
    let poke = |&[address, value]: &[u16; 2]| {
        Some(Poke { bank: None, address, value: Some(value.try_into().ok()?), original: None })
    };
    pairs.iter().map(poke).collect()
}
