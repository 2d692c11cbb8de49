//! What the arrows, the fire keys and the gamepads do: work a Kempston joystick, or press keys.

use toml_edit::{Array, Item, Value};

use crate::emulator::names::{key_name, key_named};
use crate::hardware::machine::{Key, Switch};
use crate::ui::{HintLine, Phrase};

pub const PLAYERS: usize = 2;
/// The value in a `Mapping` for a control that presses no key.
const NO_KEY: u8 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoystickControl {
    Up,
    Down,
    Left,
    Right,
    Fire,
    /// A gamepad's second button. It acts as `Fire` unless it has a key of its own.
    SecondFire,
}

/// The controls in the order in which a mapping lists their keys, each with its name.
pub const CONTROLS: [(JoystickControl, &str); 6] = [
    (JoystickControl::Up, "up"),
    (JoystickControl::Down, "down"),
    (JoystickControl::Left, "left"),
    (JoystickControl::Right, "right"),
    (JoystickControl::Fire, "fire"),
    (JoystickControl::SecondFire, "a gamepad's second button"),
];

impl JoystickControl {
    pub fn switch(self) -> Switch {
        match self {
            Self::Up => Switch::Up,
            Self::Down => Switch::Down,
            Self::Left => Switch::Left,
            Self::Right => Switch::Right,
            Self::Fire | Self::SecondFire => Switch::Fire,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mapping {
    #[default]
    Kempston,
    /// The joystick's controls press Spectrum keys. The array has each key's ASCII character, or
    /// `NO_KEY`, in the order of `CONTROLS`.
    Keys([u8; CONTROLS.len()]),
}

/// The built-in joystick mappings, each with its name in settings files and its name in the menu.
pub const PRESETS: [(Mapping, &str, &str); 8] = [
    (Mapping::Kempston, "kempston", "Kempston"),
    (Mapping::Keys(*b"98670\0"), "sinclair", "Sinclair 1"),
    (Mapping::Keys(*b"76580\0"), "cursor", "Cursor"),
    (SECOND_SINCLAIR, "sinclair-2", "Sinclair 2"),
    (Mapping::Keys(*b"wsad \r"), "wsad", "W S A D SPACE"),
    (Mapping::Keys(*b"plzx \r"), "plzx", "P L Z X SPACE"),
    (Mapping::Keys(*b"qaopm "), "qaop-m", "Q A O P M"),
    (Mapping::Keys(*b"qaop m"), "qaop", "Q A O P SPACE"),
];

/// The keys 1 to 5, which the second joystick socket of Sinclair's Interface 2 presses. Games
/// usually read these for a second player.
pub const SECOND_SINCLAIR: Mapping = Mapping::Keys(*b"43125\0");

impl Mapping {
    pub fn of_keys(keys: &[Option<Key>]) -> Self {
        let legend = |at: usize| keys.get(at).copied().flatten().map_or(NO_KEY, Key::legend);
        Self::Keys(std::array::from_fn(legend))
    }

    pub fn key(self, control: JoystickControl) -> Option<Key> {
        let Self::Keys(legends) = self else { return None };
        let key = Key::all().find(|key| key.legend() == legends[control as usize]);
        key.or_else(|| {
            (control == JoystickControl::SecondFire).then(|| self.key(JoystickControl::Fire))?
        })
    }

    /// The mapping's name, as a menu shows it.
    pub fn name(self) -> String {
        match PRESETS.iter().find(|preset| preset.0 == self) {
            Some((.., name)) => (*name).to_owned(),
            None => self.key_names()[..=JoystickControl::Fire as usize].join(" "),
        }
    }

    /// A sentence of help for a menu, which says which key each control presses.
    pub fn in_full(self) -> String {
        if self == Self::Kempston {
            return "Choose Kempston in the game's own menu.".to_owned();
        }
        let [up, down, left, right, fire, second] = self.key_names();
        format!("Up {up}, down {down}, left {left}, right {right}, fire {fire} and {second}.")
    }

    /// A line for the hint, which says what the arrows and the fire key do.
    pub fn hint(self) -> HintLine {
        if self == Self::Kempston {
            let before = "Kempston: *arrows* move, ";
            return Phrase::Fire { before, after: " fires".to_owned() }.into();
        }
        let [moves @ .., fire, _] = self.key_names();
        // Shorten each key's name, such as ENTER, to two letters, so that the hint fits on its
        // line.
        let moves = moves.map(|name| if name.len() > 1 { name[..2].to_owned() } else { name });
        HintLine::tight([
            Phrase::host_keys(format!("*Arrows* {}", moves.join(" "))),
            Phrase::Fire { before: "", after: format!(" fires {fire}") },
        ])
    }

    /// The mapping as it is stored in TOML: a preset's name, or a list of the keys' names.
    pub fn to_toml(self) -> Value {
        match PRESETS.iter().find(|preset| preset.0 == self) {
            Some(&(_, name, _)) => name.into(),
            None => Array::from_iter(self.key_names()).into(),
        }
    }

    pub fn from_toml(item: &Item) -> Option<Self> {
        if let Some(name) = item.as_str() {
            return PRESETS.iter().find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0);
        }
        let keys: Vec<_> = item.as_array()?.iter().map(|name| key_named(name.as_str()?)).collect();
        Some(Self::of_keys(&keys))
    }

    fn key_names(self) -> [String; CONTROLS.len()] {
        CONTROLS.map(|(control, _)| self.key(control).map_or("-".to_owned(), key_name))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_keys_are_stored_and_read_back_and_fit_the_hint(
            keys in prop::array::uniform6(prop::option::of(prop::sample::select(Vec::from_iter(Key::all())))),
        ) {
            let mapping = Mapping::of_keys(&keys);
            let read = Mapping::from_toml(&mapping.to_toml().into()).unwrap();
            prop_assert_eq!(CONTROLS.map(|it| read.key(it.0)), CONTROLS.map(|it| mapping.key(it.0)));
            prop_assert!(mapping.hint().columns() <= 40);
        }
    }
}
