//! Each player's joystick for the game that is open, and the user's ways of changing it.

use anyhow::Result;

use super::joystick::{Mapping, PLAYERS, PRESETS, QAOP, SECOND_SINCLAIR};
use super::key_finder::KeyFinder;
use super::key_offer;
use crate::emulator::Input;
use crate::emulator::{Emulator, GameFile, names};
use crate::firmware::sysvars;
use crate::hardware::machine::Key;
use crate::store::files::bundled;
use crate::store::{GameRecord, Store};
use crate::trials::keys::ActiveKeys;
use crate::ui::{Action, HintLine, Menu, MenuEntry, Phrase};

/// The key under which a game's record stores each player's mapping.
const STORED_NAMES: [&str; PLAYERS] = ["player-1", "player-2"];
const DEVICES: [&str; PLAYERS] = ["The arrows, and a gamepad.", "A second gamepad."];
/// The most characters of keys' names that fit in the hint's list of the keys that act.
const LONGEST_KEY_LIST: usize = 33;

pub struct Players {
    /// The joystick mapping that the user has picked for each player in this game, or `None` to use
    /// the default.
    picked: [Option<Mapping>; PLAYERS],
    /// The custom mapping that the user has defined for each player in this game. It stays among
    /// the choices after a preset is picked.
    own_keys: [Option<Mapping>; PLAYERS],
    pub finder: KeyFinder,
}

impl Players {
    pub fn new(record: &GameRecord) -> Self {
        let picked = STORED_NAMES.map(|name| Mapping::from_toml(record.choice(name)?));
        let own_keys = picked.map(|it| it.filter(|&it| !is_preset(it)));
        Self { picked, own_keys, finder: KeyFinder::new(record) }
    }

    /// Each player's choice, which for the first may be Automatic. `usual` is the first player's
    /// default, for a game that has no choice of its own.
    pub fn choices(&self, usual: Mapping, emulator: &Emulator) -> [Mapping; PLAYERS] {
        let first = match (self.picked[0], bundled_keys(emulator)) {
            (None | Some(Mapping::Automatic), Some(keys)) => keys,
            (picked, _) => picked.unwrap_or(usual),
        };
        let second = self.picked[1].filter(|&it| it != Mapping::Automatic);
        [first, second.unwrap_or(SECOND_SINCLAIR)]
    }

    /// What each player's joystick presses just now.
    pub fn mappings(&self, usual: Mapping, emulator: &Emulator) -> [Mapping; PLAYERS] {
        let [first, second] = self.choices(usual, emulator);
        if first != Mapping::Automatic {
            return [first, second];
        }
        let found = self.finder.found();
        let first = match found.controls().map(Mapping::of_found) {
            Some(keys @ Mapping::Keys(_)) if *found.active() != ActiveKeys::Text => keys,
            // The game may be asking the player to define keys.
            _ if *found.active() == ActiveKeys::Any => QAOP,
            Some(Mapping::KempstonWithButtons) => Mapping::KempstonWithButtons,
            None if arrows_would_misfire(found.active(), emulator) => Mapping::of_keys(&[]),
            _ => Mapping::Kempston,
        };
        [first, second]
    }

    /// A line for the hint that describes the first player's joystick if a program is using it, or else
    /// lists the keys that the program would act on. A bundled game has its own hint, so it gets this
    /// line only if the user has picked a mapping.
    pub fn hint(&self, usual: Mapping, emulator: &Emulator) -> Option<HintLine> {
        if self.picked[0].is_none()
            && bundled::holding(sysvars::program(emulator.machine().memory())).is_some()
        {
            return None;
        }
        let [choice, _] = self.choices(usual, emulator);
        let [mapping, _] = self.mappings(usual, emulator);
        let found = self.finder.found();
        if choice != Mapping::Automatic && is_in_use(mapping, emulator) {
            Some(mapping.hint())
        } else if found.is_in_play() {
            Some(mapping.hint_as_found()).filter(|_| choice == Mapping::Automatic)
        } else {
            let is_reading_joystick = emulator.is_reading_joystick();
            list_of_keys(found.active())
                .or_else(|| is_reading_joystick.then(|| Mapping::Kempston.hint()))
        }
    }

    /// The choice that is `step` positions after `present` among the player's choices, wrapping
    /// around at the ends. Only the first player's can be Automatic.
    pub fn stepped_choice(&self, player: usize, present: Mapping, step: isize) -> Mapping {
        let mut choices =
            Vec::from_iter(PRESETS.iter().map(|preset| preset.0).chain(self.own_keys[player]));
        choices.retain(|&choice| player == 0 || choice != Mapping::Automatic);
        let index = choices.iter().position(|&choice| choice == present).unwrap_or(0);
        choices[(index + choices.len()).saturating_add_signed(step) % choices.len()]
    }

    pub fn pick(
        &mut self,
        player: usize,
        mapping: Mapping,
        game: Option<&GameFile>,
        store: &Store,
    ) -> Result<()> {
        self.picked[player] = Some(mapping);
        if !is_preset(mapping) {
            self.own_keys[player] = Some(mapping);
        }
        store.remember(game, STORED_NAMES[player], mapping.to_toml())
    }

    #[cfg(any(test, feature = "web"))]
    pub fn suggest(&mut self, mapping: Mapping) {
        self.picked[0].get_or_insert(mapping);
    }

    /// The rows of the Controls menu that set each player's joystick in this game.
    pub fn entries(&self, usual: Mapping, emulator: &Emulator) -> Vec<MenuEntry> {
        let found = self.finder.found().controls().map(Mapping::of_found);
        let mut entries = Vec::new();
        for (player, choice) in self.choices(usual, emulator).into_iter().enumerate() {
            let (name, described) = match found {
                Some(found) if choice == Mapping::Automatic => {
                    (format!("Automatic: {}", found.name()), found)
                }
                _ => (choice.name(), choice),
            };
            let number = player + 1;
            let step = |step| Action::StepJoystick(player, step);
            let help = format!("{} {}", DEVICES[player], described.in_full());
            let row = MenuEntry::new(format!("Player {number} in this game"), name, step(1))
                .with_help(help);
            entries.push(row.with_sideways([step(-1), step(1)]));
            let define = Action::Show(Menu::DefineKeys(player));
            entries.push(
                MenuEntry::new(format!("Define player {number}'s keys..."), "", define)
                    .with_help("Press the keys that this game wants. They are remembered for it."),
            );
        }
        entries
    }
}

/// Whether the arrows, as cursor keys, would work only by their CAPS SHIFT, which pauses many games.
fn arrows_would_misfire(active: &ActiveKeys, emulator: &Emulator) -> bool {
    let mut digits = b"5678".iter().filter_map(|&legend| Key::with_letter_or_digit(legend));
    active.lists(Input::Key(Key::CAPS_SHIFT))
        && !digits.any(|digit| active.lists(Input::Key(digit)))
        && !emulator.is_reading_joystick()
}

fn is_preset(mapping: Mapping) -> bool {
    PRESETS.iter().any(|preset| preset.0 == mapping)
}

/// Whether a program may be using a joystick. Only reads of a Kempston joystick can be detected, so
/// a mapping to keys counts as in use whenever a program is running.
pub fn is_in_use(mapping: Mapping, emulator: &Emulator) -> bool {
    if mapping.is_keys() { emulator.is_running_program() } else { emulator.is_reading_joystick() }
}

/// A line for the hint that lists the keys which act, if there are some and they fit.
fn list_of_keys(active: &ActiveKeys) -> Option<HintLine> {
    let keys = key_offer::offered(active).into_iter().filter_map(|input| input.key());
    let list = Vec::from_iter(keys.map(names::key_name)).join(" ");
    (1..=LONGEST_KEY_LIST)
        .contains(&list.len())
        .then(|| Phrase::words(format!("Keys: *{list}*")).into())
}

fn bundled_keys(emulator: &Emulator) -> Option<Mapping> {
    let game = bundled::holding(sysvars::program(emulator.machine().memory()))?;
    game.joystick.map(Mapping::Keys)
}
