//! A game's cheats: those in its POK file, those that a search has found, and those that the user
//! has typed.
//!
//! A cheat is on while memory holds its bytes. So the menu stays true after a rewind or a reset.

mod found;
pub mod pok_files;
mod typed;

use anyhow::{Context, Error, Result, ensure};

pub use typed::{POKE_QUESTION, remember_typed};
use typed::{typed_cheat, typed_in};

use crate::emulator::{Emulator, GameFile, Past};
use crate::formats::{Cheat, Poke};
use crate::session::{Session, poked_byte};
use crate::store::{GameRecord, Store};
use crate::trials::Spawn;
use crate::trials::job::Job;
use crate::trials::lives::{self, HeldCounter, Sought};
use crate::ui::{Action, Menu, MenuEntry, Panel};

pub struct Cheats {
    list: Vec<Switchable>,
    search: Option<(Sought, Job<Vec<HeldCounter>>)>,
}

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
    /// The cheats from a game's POK file, and then those that were found or typed for it in earlier runs.
    pub fn new(from_file: Vec<Cheat>, record: &GameRecord) -> Self {
        let typed = typed_in(record).into_iter().filter_map(|text| typed_cheat(&text).ok());
        let remembered = found::found_in(record).into_iter().chain(typed);
        let list = remembered.map(|cheat| Switchable { cheat, answer: None }).collect();
        let mut cheats = Self { list, search: None };
        cheats.add_from_file(from_file);
        cheats
    }

    /// Puts the cheats of a POK file at the start of the list. The file may have been saved from this
    /// list, so a cheat that is listed already is not added.
    pub fn add_from_file(&mut self, mut cheats: Vec<Cheat>) {
        cheats.retain(|cheat| self.names().all(|name| name != cheat.name));
        self.list.splice(..0, cheats.into_iter().map(|cheat| Switchable { cheat, answer: None }));
    }

    pub fn all(&self) -> Vec<Cheat> {
        self.list.iter().map(|it| it.cheat.clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|it| it.cheat.name.as_str())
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
        let find = |label: &str, sought, help: &str| {
            let is_searching = self.search.as_ref().is_some_and(|search| search.0 == sought);
            let note = if is_searching { "looking..." } else { "" };
            MenuEntry::new(label, note, Action::FindCheat(sought)).with_help(help)
        };
        let mut entries = Vec::from_iter(self.list.iter().enumerate().map(entry));
        entries.extend([
            find(
                "I just lost a life",
                Sought::Lives,
                "Finds the counter of lives in your play so far, and stops it.",
            ),
            find(
                "Something else ran down",
                Sought::Other,
                "Does the same for time, energy or ammunition.",
            ),
            MenuEntry::new("Type a POKE...", "", Action::Show(Menu::Poke)),
        ]);
        if !self.is_empty() {
            entries.push(MenuEntry::new("Save as a .pok file", "", Action::SaveCheats));
        }
        Panel::list("Cheats", entries, 0)
    }

    pub fn start_search(&mut self, past: Past, sought: Sought, spawn: Spawn) {
        self.search = Some((sought, Job::start(spawn, move || lives::search(past, sought))));
    }

    /// Does a step of the search, if no other thread is doing it. Returns whether there is more.
    pub fn step_search(&mut self) -> bool {
        self.search.as_mut().is_some_and(|(_, search)| search.step())
    }

    /// Once a search has ended, turns on the best cheat that is not on yet, and remembers it for
    /// `game`. Returns a message to show.
    pub fn follow_search(
        &mut self,
        game: Option<&GameFile>,
        store: &Store,
        session: &mut Session,
    ) -> Option<Result<String>> {
        let counters = self.search.as_mut()?.1.take_result()?;
        let (sought, _) = self.search.take()?;
        let wanted = counters.into_iter().filter(|it| it.is_lives || sought == Sought::Other);
        let is_new = |cheat: &Cheat| {
            cheat.pokes.iter().any(|poke| poke.value != Some(poked_byte(session.emulator(), poke)))
        };
        let Some(cheat) = wanted.map(found::cheat_for).find(is_new) else {
            let advice = match sought {
                Sought::Lives => "The lives cannot be told yet. Lose another, and ask again",
                Sought::Other => {
                    "No counter can be told yet. Let it run down further, and ask again"
                }
            };
            return Some(Ok(advice.to_owned()));
        };
        let index = self.put(cheat.clone());
        let done =
            self.turn_on(index, None, session).and_then(|()| found::remember(&cheat, game, store));
        Some(done.map(|()| format!("Turned on: {}", cheat.name)))
    }

    /// Adds a cheat to the list, in place of any that has its name and other POKEs. Returns its index.
    fn put(&mut self, cheat: Cheat) -> usize {
        let effect =
            |cheat: &Cheat| Vec::from_iter(cheat.pokes.iter().map(|it| (it.address, it.value)));
        match self.list.iter().position(|it| it.cheat.name == cheat.name) {
            Some(index) if effect(&self.list[index].cheat) == effect(&cheat) => index,
            Some(index) => {
                self.list[index].cheat = cheat;
                index
            }
            None => {
                self.list.push(Switchable { cheat, answer: None });
                self.list.len() - 1
            }
        }
    }

    pub fn toggle(&mut self, index: usize, session: &mut Session) -> Result<()> {
        let it = self.list.get(index).context("There is no such cheat")?;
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
        let it = self.list.get_mut(index).context("There is no such cheat")?;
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
        let index = self.put(cheat);
        self.turn_on(index, None, session).map(|()| name)
    }
}
