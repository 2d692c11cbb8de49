//! The keys of the PC's keyboard that work the first player's joystick.
//!
//! The arrows always do. A player can choose a second set as well, such as W A S D.

use toml_edit::{Array, Item, Value};

use crate::trials::keys::Control;
use crate::ui::HostKey;

/// A PC key for each control, in the order of `Control::ALL`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PcKeys(pub [Option<HostKey>; Control::ALL.len()]);

const WASD: PcKeys = {
    use HostKey::{Main, Space};
    PcKeys([
        Some(Main(b'w')),
        Some(Main(b's')),
        Some(Main(b'a')),
        Some(Main(b'd')),
        Some(Space),
        Some(Main(b'e')),
    ])
};

/// The built-in sets, each with its name in the settings file.
pub const PC_PRESETS: [(PcKeys, &str); 2] = [(PcKeys([None; _]), "arrows"), (WASD, "wasd")];

impl PcKeys {
    /// The control that `key` works in this set.
    pub fn control(&self, key: HostKey) -> Option<Control> {
        Control::ALL.into_iter().find(|&control| self.0[control as usize] == Some(key))
    }

    /// The set's name, as a menu shows it.
    pub fn name(&self) -> String {
        match *self {
            WASD => "arrows and W A S D".to_owned(),
            _ if *self == Self::default() => "arrows".to_owned(),
            _ => format!("arrows and {}", self.key_names()[..4].join(" ")),
        }
    }

    /// The set as it is stored in TOML: a preset's name, or a list of the keys' names.
    pub fn to_toml(self) -> Value {
        match PC_PRESETS.iter().find(|preset| preset.0 == self) {
            Some(&(_, name)) => name.into(),
            None => Array::from_iter(self.key_names()).into(),
        }
    }

    pub fn from_toml(item: &Item) -> Option<Self> {
        if let Some(name) = item.as_str() {
            return PC_PRESETS.iter().find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0);
        }
        let mut keys = Self::default();
        for (key, name) in keys.0.iter_mut().zip(item.as_array()?) {
            let name = name.as_str()?;
            *key = if name == "-" { None } else { Some(HostKey::named(name)?) };
        }
        Some(keys)
    }

    fn key_names(&self) -> [String; Control::ALL.len()] {
        self.0.map(|key| key.map_or("-".to_owned(), |key| key.to_string()))
    }
}

/// The control that one of the arrows or the usual fire keys works. No letter is used, since the
/// letters' positions depend on the keyboard's layout.
pub fn usual_control(key: HostKey) -> Option<Control> {
    match key {
        HostKey::Up => Some(Control::Up),
        HostKey::Down => Some(Control::Down),
        HostKey::Left => Some(Control::Left),
        HostKey::Right => Some(Control::Right),
        HostKey::Tab | HostKey::RightCtrl => Some(Control::Fire),
        HostKey::End => Some(Control::Fire2),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_keys_are_stored_and_read_back() {
        use HostKey::*;
        let own = [
            Some(Main(b'i')),
            Some(Keypad(b'2')),
            None,
            Some(Other(59)),
            Some(LeftCtrl),
            Some(PageUp),
        ];
        for keys in [PcKeys::default(), WASD, PcKeys(own)] {
            assert_eq!(PcKeys::from_toml(&keys.to_toml().into()), Some(keys));
        }
        assert_eq!(PcKeys::from_toml(&Value::from(Array::from_iter(["no such key"])).into()), None);
    }
}
