//! What the arrows, the fire keys and the gamepads do: work a Kempston joystick, or press keys.

use toml_edit::{Array, Item, Value};

use crate::emulator::Input;
use crate::emulator::names::{key_name, key_named};
use crate::hardware::machine::{Key, Switch};
use crate::trials::keys::{Control, Controls};
use crate::ui::{HintLine, Phrase};

pub const PLAYERS: usize = 2;
/// The value in a `Mapping` for a control that presses no key.
const NO_KEY: u8 = 0;

/// The name of each control, in the order of `Control::ALL`.
pub const CONTROL_NAMES: [&str; Control::ALL.len()] =
    ["up", "down", "left", "right", "fire", "the second fire button"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mapping {
    /// The controls press whatever has been found to work the game. This is only a choice, and
    /// `Players::mappings` turns it into one of the others.
    #[default]
    Automatic,
    /// A Kempston joystick, on which every button is fire.
    Kempston,
    /// A Kempston joystick with the four separate buttons that modern games use.
    KempstonWithButtons,
    /// The controls press Spectrum keys. The array has each key's ASCII character, or `NO_KEY`, in the
    /// order of `Control::ALL`.
    Keys([u8; Control::ALL.len()]),
}

/// The built-in joystick mappings, each with its name in settings files and its name in the menu.
pub const PRESETS: [(Mapping, &str, &str); 10] = [
    (Mapping::Automatic, "automatic", "Automatic"),
    (Mapping::Kempston, "kempston", "Kempston"),
    (Mapping::KempstonWithButtons, "kempston-4", "Kempston, 4 buttons"),
    (Mapping::Keys(*b"98670\0"), "sinclair", "Sinclair 1"),
    (Mapping::Keys(*b"76580\0"), "cursor", "Cursor"),
    (SECOND_SINCLAIR, "sinclair-2", "Sinclair 2"),
    (Mapping::Keys(*b"wsad \r"), "wsad", "W S A D SPACE"),
    (Mapping::Keys(*b"plzx \r"), "plzx", "P L Z X SPACE"),
    (QAOP, "qaop-m", "Q A O P M"),
    (Mapping::Keys(*b"qaop m"), "qaop", "Q A O P SPACE"),
];

/// The keys 1 to 5, which the second joystick socket of Sinclair's Interface 2 presses. Games
/// usually read these for a second player.
pub const SECOND_SINCLAIR: Mapping = Mapping::Keys(*b"43125\0");
/// The commonest keys, which are given to a game that asks the player to define some.
pub const QAOP: Mapping = Mapping::Keys(*b"qaopm ");

impl Mapping {
    pub fn of_keys(keys: &[Option<Key>]) -> Self {
        let legend = |at: usize| keys.get(at).copied().flatten().map_or(NO_KEY, Key::legend);
        Self::Keys(std::array::from_fn(legend))
    }

    pub fn of_found(controls: Controls) -> Self {
        match (controls.opposites(), controls.get(Control::Fire2)) {
            (Some([Input::Key(_), _]), _) => Self::of_keys(&controls.0.map(|input| input?.key())),
            (_, Some(_)) => Self::KempstonWithButtons,
            (_, None) => Self::Kempston,
        }
    }

    pub fn is_keys(self) -> bool {
        matches!(self, Self::Keys(_))
    }

    /// What a direction or a button of the joystick presses. A mapping with fewer than four buttons
    /// gives the third the key of the first, and the fourth the key of the second.
    pub fn input(self, switch: Switch) -> Option<Input> {
        let is_further_button = matches!(switch, Switch::Fire2 | Switch::Fire3 | Switch::Fire4);
        match (self, switch) {
            (Self::Automatic | Self::Kempston, _) if is_further_button => {
                Some(Input::Joystick(Switch::Fire))
            }
            (Self::Automatic | Self::Kempston | Self::KempstonWithButtons, _) => {
                Some(Input::Joystick(switch))
            }
            (Self::Keys(_), Switch::Fire3) => self.input(Switch::Fire),
            (Self::Keys(_), Switch::Fire2 | Switch::Fire4) => {
                self.key(Control::Fire2).or(self.key(Control::Fire)).map(Input::Key)
            }
            (Self::Keys(_), _) => {
                self.key(Control::ALL.into_iter().find(|it| it.switch() == switch)?).map(Input::Key)
            }
        }
    }

    /// Whether the second fire button does something that the first does not.
    pub fn has_second_button(self) -> bool {
        self.input(Switch::Fire2) != self.input(Switch::Fire)
    }

    fn key(self, control: Control) -> Option<Key> {
        let Self::Keys(legends) = self else { return None };
        Key::from_legend(legends[control as usize])
    }

    /// The mapping's name, as a menu shows it.
    pub fn name(self) -> String {
        match PRESETS.iter().find(|preset| preset.0 == self) {
            Some((.., name)) => (*name).to_owned(),
            None => self.key_names()[..=Control::Fire as usize].join(" "),
        }
    }

    /// A sentence of help for a menu, which says which key each control presses.
    pub fn in_full(self) -> String {
        let [up, down, left, right, fire, second] = self.key_names();
        match self {
            Self::Automatic => {
                "spectris tries the keys, and finds the ones that the game uses.".to_owned()
            }
            Self::Kempston | Self::KempstonWithButtons => {
                "Choose Kempston in the game's own menu.".to_owned()
            }
            Self::Keys(_) => format!(
                "Up {up}, down {down}, left {left}, right {right}, fire {fire} and {second}."
            ),
        }
    }

    /// A line for the hint, which says what the arrows and the fire key do.
    pub fn hint(self) -> HintLine {
        if !self.is_keys() {
            let before = "Kempston: *arrows* move, ";
            return Phrase::Fire { before, after: " fires".to_owned() }.into();
        }
        let [moves @ .., fire, _] = self.key_names();
        HintLine::tight([
            Phrase::host_keys(format!("*Arrows* {}", moves.map(shortened).join(" "))),
            Phrase::Fire { before: "", after: format!(" fires {fire}") },
        ])
    }

    /// A line for the hint that names the keys which were found, such as "Q A O P, M fires".
    pub fn hint_as_found(self) -> HintLine {
        if !self.is_keys() {
            return self.hint();
        }
        let moves = Control::ALL[..4].iter().filter_map(|&control| self.key(control));
        let moves = Vec::from_iter(moves.map(key_name).map(shortened)).join(" ");
        match self.key(Control::Fire).map(key_name) {
            Some(fire) => HintLine::tight([
                Phrase::words(format!("*{moves}*, *{fire}* fires")),
                Phrase::Fire { before: "*arrows*, ", after: String::new() },
            ]),
            None => HintLine::tight([
                Phrase::words(format!("*{moves}* move")),
                Phrase::host_keys("or *arrows*"),
            ]),
        }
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

    fn key_names(self) -> [String; Control::ALL.len()] {
        let key = |control: Control| self.input(control.switch())?.key();
        Control::ALL.map(|control| key(control).map_or("-".to_owned(), key_name))
    }
}

/// A key's name, such as ENTER, cut to two letters so that the hint fits on its line.
fn shortened(name: String) -> String {
    name.chars().take(2).collect()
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
            prop_assert_eq!(Switch::ALL.map(|it| read.input(it)), Switch::ALL.map(|it| mapping.input(it)));
            prop_assert!(mapping.hint().columns() <= 40 && mapping.hint_as_found().columns() <= 40);
        }
    }
}
