//! Each player's joystick for the game that is open, and the user's ways of changing it.

use anyhow::Result;

use super::joystick::{CONTROLS, Mapping, PLAYERS, PRESETS, SECOND_SINCLAIR};
use crate::emulator::{Emulator, GameFile};
use crate::firmware::sysvars;
use crate::hardware::machine::Key;
use crate::store::files::bundled;
use crate::store::{GameRecord, Store};
use crate::ui::HintLine;
use crate::ui::{Action, Menu, MenuEntry, Panel};

/// The key under which a game's record stores each player's mapping.
const STORED_NAMES: [&str; PLAYERS] = ["player-1", "player-2"];
const DEVICES: [&str; PLAYERS] = ["The arrows, and a gamepad.", "A second gamepad."];

pub struct Players {
    /// The joystick mapping that the user has picked for each player in this game, or `None` to use
    /// the default.
    picked: [Option<Mapping>; PLAYERS],
    /// The custom mapping that the user has defined for each player in this game. It stays among
    /// the choices after a preset is picked.
    own_keys: [Option<Mapping>; PLAYERS],
    /// The answers so far in the "Define keys" menu, in the order of `CONTROLS`. `None` is a
    /// skipped control.
    pressed: Vec<Option<Key>>,
}

impl Players {
    pub fn new(record: &GameRecord) -> Self {
        let picked = STORED_NAMES.map(|name| Mapping::from_toml(record.choice(name)?));
        let own_keys =
            picked.map(|it| it.filter(|it| PRESETS.iter().all(|preset| preset.0 != *it)));
        Self { picked, own_keys, pressed: Vec::new() }
    }

    /// Each player's mapping. `usual` is the first player's default, for a game that has no mapping
    /// of its own.
    pub fn mappings(&self, usual: Mapping, emulator: &Emulator) -> [Mapping; PLAYERS] {
        let first = self.picked[0].or_else(|| bundled_keys(emulator)).unwrap_or(usual);
        [first, self.picked[1].unwrap_or(SECOND_SINCLAIR)]
    }

    /// A line for the hint that describes the first player's joystick, if a program is using it. A
    /// bundled game has its own hint, so it gets this line only if the user has picked a mapping.
    pub fn hint(&self, usual: Mapping, emulator: &Emulator) -> Option<HintLine> {
        let [first, _] = self.mappings(usual, emulator);
        let is_bundled =
            || bundled::holding(sysvars::program(emulator.machine().memory())).is_some();
        let is_news = self.picked[0].is_some() || !is_bundled();
        (is_in_use(first, emulator) && is_news).then(|| first.hint())
    }

    /// The mapping that is `step` positions after `present` among the player's choices, wrapping
    /// around at the ends.
    pub fn stepped_mapping(&self, player: usize, present: Mapping, step: isize) -> Mapping {
        let choices: Vec<Mapping> =
            PRESETS.iter().map(|preset| preset.0).chain(self.own_keys[player]).collect();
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
        store.remember(game, STORED_NAMES[player], mapping.to_toml())
    }

    #[cfg(any(test, feature = "web"))]
    pub fn suggest(&mut self, mapping: Mapping) {
        self.picked[0].get_or_insert(mapping);
    }

    /// Starts defining a custom joystick mapping, and returns the panel that asks for its first
    /// key.
    pub fn start_asking(&mut self) -> Panel {
        self.pressed.clear();
        self.question()
    }

    pub fn question(&self) -> Panel {
        let number = self.pressed.len();
        let count = CONTROLS.len();
        let question = format!("Press the game's key for {}", CONTROLS[number % count].1);
        Panel::asking_for_key("Define keys", question)
            .with_subtitle(format!("{} of {count}", number + 1))
    }

    /// Records the key for the next control. Returns the new mapping once every control has been
    /// answered.
    pub fn take_key(&mut self, player: usize, key: Option<Key>) -> Option<Mapping> {
        self.pressed.push(key);
        let is_whole = self.pressed.len() >= CONTROLS.len();
        is_whole.then(|| *self.own_keys[player].insert(Mapping::of_keys(&self.pressed)))
    }
}

/// Whether a program may be using a joystick. Only reads of a Kempston joystick can be detected, so
/// a mapping to keys counts as in use whenever a program is running.
pub fn is_in_use(mapping: Mapping, emulator: &Emulator) -> bool {
    match mapping {
        Mapping::Kempston => emulator.is_reading_joystick(),
        Mapping::Keys(_) => emulator.is_running_program(),
    }
}

/// The rows of the Controls menu that set each player's joystick.
pub fn entries(mappings: [Mapping; PLAYERS]) -> impl Iterator<Item = MenuEntry> {
    mappings.into_iter().enumerate().flat_map(|(player, mapping)| {
        let number = player + 1;
        let step = |step| Action::StepJoystick(player, step);
        let help = format!("{} {}", DEVICES[player], mapping.in_full());
        let choice =
            MenuEntry::new(format!("Player {number}"), mapping.name(), step(1)).with_help(help);
        let define = Action::Show(Menu::DefineKeys(player));
        [
            MenuEntry { sideways: Some([step(-1), step(1)]), ..choice },
            MenuEntry::new(format!("Define player {number}'s keys..."), "", define)
                .with_help("Press the keys that this game wants. They are remembered for it."),
        ]
    })
}

fn bundled_keys(emulator: &Emulator) -> Option<Mapping> {
    let game = bundled::holding(sysvars::program(emulator.machine().memory()))?;
    game.joystick.map(Mapping::Keys)
}
