//! The names by which users call the machines and the keys, in options, scripts, files and menus.

use super::core::MachineChoice;
use super::input::Input;
use crate::hardware::machine::{Key, Model, Switch};

pub struct MachineName {
    pub choice: MachineChoice,
    /// The name that is written in files and shown in help.
    pub name: &'static str,
    /// Other spellings that are accepted.
    pub aliases: &'static [&'static str],
    /// The name in a menu.
    pub label: &'static str,
}

impl MachineName {
    /// Whether the machine is a variant that few programs need.
    pub fn is_advanced(&self) -> bool {
        let model = self.choice.model;
        Model::of(model.hardware) != Some(model)
    }
}

const fn machine(
    model: Model,
    name: &'static str,
    aliases: &'static [&'static str],
    label: &'static str,
) -> MachineName {
    MachineName { choice: MachineChoice::fixed(model), name, aliases, label }
}

#[rustfmt::skip]
pub static MACHINES: [MachineName; 14] = [
    machine(Model::SPECTRUM_16K, "16", &["16k"], "16K Spectrum"),
    machine(Model::SPECTRUM_48K, "48", &["48k"], "48K Spectrum"),
    machine(Model::SPECTRUM_128K, "128", &["128k"], "128K Spectrum"),
    machine(Model::PLUS_2, "plus2", &["+2"], "Spectrum +2"),
    machine(Model::PLUS_2A, "plus2a", &["+2a"], "Spectrum +2A"),
    machine(Model::PLUS_3, "plus3", &["+3"], "Spectrum +3"),
    machine(Model::PENTAGON, "pentagon", &[], "Pentagon 128"),
    machine(Model::PENTAGON_512, "pentagon512", &[], "Pentagon 512"),
    machine(Model::PENTAGON_1024, "pentagon1024", &[], "Pentagon 1024"),
    machine(Model::TC2048, "2048", &["tc2048"], "Timex TC2048"),
    machine(Model::SPECTRUM_48K.with_quirks(true, false), "issue2", &[], "48K Spectrum, Issue 2"),
    machine(Model::SPECTRUM_48K.with_quirks(false, true), "late", &[], "48K Spectrum, late timings"),
    machine(Model::SPECTRUM_128K.in_usr_0_mode(), "usr0", &[], "128K Spectrum, USR 0 mode"),
    MachineName { choice: MachineChoice::AUTOMATIC, name: "auto", aliases: &[], label: "Automatic" },
];

/// The names of the keys that are not a letter or a digit. A key's first name is the one displayed.
const NAMED_KEYS: [(Key, &[&str]); 4] = [
    (Key::SPACE, &["SPACE"]),
    (Key::ENTER, &["ENTER"]),
    (Key::CAPS_SHIFT, &["CAPS"]),
    (Key::SYMBOL_SHIFT, &["SYMBOL", "SYM"]),
];

const SWITCHES: [(Switch, &str); 8] = [
    (Switch::Up, "UP"),
    (Switch::Down, "DOWN"),
    (Switch::Left, "LEFT"),
    (Switch::Right, "RIGHT"),
    (Switch::Fire, "FIRE"),
    (Switch::Fire2, "FIRE2"),
    (Switch::Fire3, "FIRE3"),
    (Switch::Fire4, "FIRE4"),
];

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The machine that has this name or alias, ignoring case.
pub fn machine_named(name: &str) -> Option<MachineChoice> {
    let row =
        MACHINES.iter().find(|row| is_among(name, &[row.name]) || is_among(name, row.aliases));
    row.map(|row| row.choice)
}

pub fn machine_name(choice: MachineChoice) -> &'static str {
    MACHINES.iter().find(|row| row.choice == choice).map_or("auto", |row| row.name)
}

/// The key that has this name, ignoring case.
pub fn key_named(name: &str) -> Option<Key> {
    match name.as_bytes() {
        &[legend] => Key::with_letter_or_digit(legend),
        _ => NAMED_KEYS.iter().find(|(_, names)| is_among(name, names)).map(|&(key, _)| key),
    }
}

/// A key's name, in capitals.
pub fn key_name(key: Key) -> String {
    match NAMED_KEYS.iter().find(|(named, _)| *named == key) {
        Some((_, names)) => names[0].to_owned(),
        None => char::from(key.legend()).to_ascii_uppercase().to_string(),
    }
}

/// The key or the joystick's switch that has this name, ignoring case.
pub fn input_named(name: &str) -> Option<Input> {
    let switch = SWITCHES.iter().find(|(_, own)| own.eq_ignore_ascii_case(name));
    switch.map(|&(switch, _)| Input::Joystick(switch)).or(key_named(name).map(Input::Key))
}

/// The name of a key or of the joystick's switch, in capitals.
pub fn input_name(input: Input) -> String {
    match input {
        Input::Key(key) => key_name(key),
        Input::Joystick(switch) => {
            SWITCHES.iter().find(|(own, _)| *own == switch).map_or("", |(_, name)| name).to_owned()
        }
    }
}
