//! A game's cheats: those in its POK file, and the POKEs that the user has typed.
//!
//! A cheat is on while memory holds its bytes. So the menu stays true after a rewind or a reset.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use toml_edit::{Array, Item};

use crate::emulator::{Emulator, GameFile};
use crate::formats::{self, Cheat, Media, Poke, has_extension};
use crate::hardware::machine::RAM_START;
use crate::session::{Reports, Session, poked_byte};
use crate::store::files::{self, Files};
use crate::store::{GameRecord, Store};
use crate::ui::{Action, Menu, MenuEntry, Panel};

pub const POKE_QUESTION: &str = "An address and a byte, such as 35899,0";
/// The key under which a game's record stores the POKEs that the user typed for it.
const STORED_NAME: &str = "pokes";

pub struct Cheats(Vec<Switchable>);

struct Switchable {
    cheat: Cheat,
    /// The byte that the user typed, for a cheat whose POK file leaves a poke's value to the user.
    answer: Option<u8>,
}

impl Switchable {
    fn is_on(&self, emulator: &Emulator) -> bool {
        let holds = |poke: &Poke| poke.value.or(self.answer) == Some(poked_byte(emulator, poke));
        self.cheat.pokes.iter().all(holds)
    }

    /// A copy of the cheat in which each poke's value is replaced by the result of `value`.
    fn with_values(&self, value: impl Fn(&Poke) -> Option<u8>) -> Cheat {
        let pokes = self.cheat.pokes.iter().map(|poke| Poke { value: value(poke), ..*poke });
        Cheat { name: self.cheat.name.clone(), pokes: pokes.collect() }
    }
}

impl Cheats {
    /// The cheats from a game's POK file, and then the POKEs that were typed for it in earlier runs.
    pub fn new(from_file: Vec<Cheat>, record: &GameRecord) -> Self {
        let typed = typed_in(record).into_iter().filter_map(|text| typed_cheat(&text).ok());
        let cheats = from_file.into_iter().chain(typed);
        Self(cheats.map(|cheat| Switchable { cheat, answer: None }).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.cheat.name.as_str())
    }

    pub fn panel(&self, emulator: &Emulator) -> Panel {
        let entry = |(index, it): (usize, &Switchable)| {
            let is_on = it.is_on(emulator);
            let asks = it.cheat.pokes.iter().any(|it| it.value.is_none());
            let action = if asks && !is_on {
                Action::Show(Menu::CheatValue(index))
            } else {
                Action::Cheat(index)
            };
            let entry =
                MenuEntry::new(&it.cheat.name, if is_on { "on" } else { "off" }, action.clone());
            entry.with_sideways([action.clone(), action])
        };
        let poke = MenuEntry::new("Type a POKE...", "", Action::Show(Menu::Poke));
        let entries = self.0.iter().enumerate().map(entry).chain([poke]).collect();
        let subtitle = if self.is_empty() { "There is no .pok file beside this game" } else { "" };
        Panel::list("Cheats", entries, 0).with_subtitle(subtitle)
    }

    pub fn toggle(&mut self, index: usize, session: &mut Session) -> Result<()> {
        let it = self.0.get(index).context("There is no such cheat")?;
        if !it.is_on(session.emulator()) {
            return self.turn_on(index, None, session);
        }
        let undoing = it.with_values(|poke| poke.original.or(poke.value));
        let is_known = it.cheat.pokes.iter().any(|poke| poke.original.is_some());
        ensure!(
            is_known,
            "This cheat cannot be turned off: it was on already, so the original bytes are not known"
        );
        session.apply_cheat(&undoing).map_err(Error::msg)
    }

    /// Applies a cheat. `answer` is the value for any poke whose value is left to the user.
    pub fn turn_on(
        &mut self,
        index: usize,
        answer: Option<u8>,
        session: &mut Session,
    ) -> Result<()> {
        let it = self.0.get_mut(index).context("There is no such cheat")?;
        let replaced: Vec<u8> =
            it.cheat.pokes.iter().map(|poke| poked_byte(session.emulator(), poke)).collect();
        session.apply_cheat(&it.with_values(|poke| poke.value.or(answer))).map_err(Error::msg)?;
        it.answer = answer;
        for (poke, byte) in it.cheat.pokes.iter_mut().zip(replaced) {
            // Remember the replaced byte as the original only if it differs, since another cheat
            // may already have made the same poke.
            if poke.value.or(answer) != Some(byte) {
                poke.original = Some(byte);
            }
        }
        Ok(())
    }

    /// Applies the POKEs in `text`, such as `POKE 35899,0: POKE 35900,0`, and adds them to the list
    /// as one cheat. Returns the cheat's name.
    pub fn add_typed(&mut self, text: &str, session: &mut Session) -> Result<String> {
        let cheat = typed_cheat(text)?;
        let name = cheat.name.clone();
        let index = self.0.iter().position(|it| it.cheat.name == name).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(Switchable { cheat, answer: None });
        }
        self.turn_on(index, None, session).map(|()| name)
    }
}

/// Adds a typed cheat, by its name, to those that are remembered for a game.
pub fn remember_typed(name: &str, game: Option<&GameFile>, store: &Store) -> Result<()> {
    let mut names = typed_in(&store.record_of(game));
    if !names.iter().any(|other| other == name) {
        names.push(name.to_owned());
    }
    store.remember(game, STORED_NAME, Array::from_iter(names).into())
}

fn typed_in(record: &GameRecord) -> Vec<String> {
    let names = record.choice(STORED_NAME).and_then(Item::as_array).into_iter().flatten();
    names.filter_map(|name| Some(name.as_str()?.to_owned())).collect()
}

/// Parses typed POKEs into a cheat. The cheat's name is those POKEs written as BASIC statements.
fn typed_cheat(text: &str) -> Result<Cheat> {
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

/// Reads the game's cheats from a POK file in the same folder with the same name, ignoring case, or
/// else from one inside the game's zip. Returns `None` if there is none.
pub fn read_beside(files: Files, game: &Path, reports: &mut Reports) -> Option<Vec<Cheat>> {
    let game = files.absolute(files.container(game));
    let is_its_own = |path: &PathBuf| {
        has_extension(&files::name(path), "pok")
            && path
                .file_stem()
                .zip(game.file_stem())
                .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    if let Some(path) = files.list(game.parent()?).ok()?.into_iter().find(is_its_own) {
        let opened = files::read_media(files, &path, reports);
        if let Media::Cheats(cheats) = reports.tolerate(opened)?.media {
            return Some(cheats);
        }
    }
    let is_zip = has_extension(&files::name(&game), "zip");
    is_zip.then(|| files::read_as(formats::read_cheats, files, &game, reports).ok())?
}
