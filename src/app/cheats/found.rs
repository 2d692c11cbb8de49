//! The cheats that a search has found, and remembering them for a game.

use anyhow::Result;
use toml_edit::Item;

use crate::emulator::GameFile;
use crate::formats::{Cheat, pok};
use crate::store::{GameRecord, Store};
use crate::trials::lives::HeldCounter;

/// The key under which a game's record stores its found cheats, as the text of a POK file.
const STORED_NAME: &str = "found-cheats";

pub fn cheat_for(HeldCounter { address, pokes, is_lives, .. }: HeldCounter) -> Cheat {
    let name = if is_lives {
        format!("Infinite lives, at {address}")
    } else {
        format!("Stop the counter at {address}")
    };
    Cheat { name, pokes }
}

pub fn found_in(record: &GameRecord) -> Vec<Cheat> {
    let text = record.choice(STORED_NAME).and_then(Item::as_str);
    text.and_then(|text| pok::read(text.as_bytes()).ok()).map(|it| it.value).unwrap_or_default()
}

/// Adds a cheat to those that are remembered for a game, in place of any that has its name.
pub fn remember(cheat: &Cheat, game: Option<&GameFile>, store: &Store) -> Result<()> {
    let mut cheats = found_in(&store.record_of(game));
    cheats.retain(|other| other.name != cheat.name);
    cheats.push(cheat.clone());
    store.remember(game, STORED_NAME, pok::write(&cheats).into())
}
