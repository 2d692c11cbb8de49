//! The settings file. Only a value that the user changes is written, so their comments stay.

use anyhow::Result;
use toml_edit::{Document, Item, Value};

use super::home::{Home, place_in};
use super::machines::{self, MACHINES};
use crate::audio::Stereo;
use crate::emulator::MachineChoice;
use crate::ui::{Border, Setting};

const LARGEST_SCALE: i64 = 16;
/// The menu goes round the scales up to this one. A file or a flag can give a larger one.
const SCALES: i64 = 6;
const VOLUME_STEP: i64 = 20;
const BORDERS: [(Border, &str); 3] =
    [(Border::Full, "full"), (Border::Small, "small"), (Border::None, "none")];
const JOYSTICKS: [(JoystickKind, &str); 3] = [
    (JoystickKind::Kempston, "kempston"),
    (JoystickKind::Sinclair, "sinclair"),
    (JoystickKind::Cursor, "cursor"),
];
const STEREOS: [(Stereo, &str); 3] =
    [(Stereo::Mono, "mono"), (Stereo::Abc, "abc"), (Stereo::Acb, "acb")];

/// The settings, each with its name in the file and its name in the menu.
pub const SETTINGS: [(Setting, &str, &str); 9] = [
    (Setting::Joystick, "joystick", "Joystick"),
    (Setting::Volume, "volume", "Volume"),
    (Setting::Mute, "mute", "Mute"),
    (Setting::Stereo, "stereo", "128K stereo"),
    (Setting::Border, "border", "Border"),
    (Setting::Scanlines, "scanlines", "Scanlines"),
    (Setting::Scale, "scale", "Scale (next time)"),
    (Setting::KeyAssist, "key-assist", "Key assist (next time)"),
    (Setting::Machine, "machine", "Machine (next game)"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JoystickKind {
    #[default]
    Kempston,
    Sinclair,
    Cursor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub scale: u8,
    pub border: Border,
    pub scanlines: bool,
    /// The volume, in percent.
    pub volume: u8,
    pub mute: bool,
    pub stereo: Stereo,
    pub joystick: JoystickKind,
    pub key_assist: bool,
    pub machine: MachineChoice,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scale: 3,
            border: Border::Full,
            scanlines: false,
            volume: 100,
            mute: false,
            stereo: Stereo::Mono,
            joystick: JoystickKind::Kempston,
            key_assist: true,
            machine: MachineChoice::AUTOMATIC,
        }
    }
}

impl Settings {
    pub fn get(&self, setting: Setting) -> Value {
        match setting {
            Setting::Scale => i64::from(self.scale).into(),
            Setting::Volume => i64::from(self.volume).into(),
            Setting::Border => name_in(&BORDERS, self.border).into(),
            Setting::Joystick => name_in(&JOYSTICKS, self.joystick).into(),
            Setting::Scanlines => self.scanlines.into(),
            Setting::Mute => self.mute.into(),
            Setting::Stereo => name_in(&STEREOS, self.stereo).into(),
            Setting::KeyAssist => self.key_assist.into(),
            Setting::Machine => machines::name_of(self.machine).into(),
        }
    }

    pub fn shown(&self, setting: Setting) -> String {
        match self.get(setting) {
            Value::Boolean(is_on) => if *is_on.value() { "on" } else { "off" }.to_owned(),
            other => other.as_str().map_or_else(|| other.to_string(), str::to_owned),
        }
    }

    /// Takes a value from the file. If it is not a valid one, the error says what would be.
    fn set(&mut self, setting: Setting, value: &Item) -> Result<(), String> {
        fn choice<T: Copy>(choices: &[(T, &str)], value: &Item) -> Result<T, String> {
            let found = choices.iter().find(|(_, name)| {
                value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(name))
            });
            let names = || {
                choices
                    .iter()
                    .map(|(_, name)| format!("\"{name}\""))
                    .collect::<Vec<_>>()
                    .join(" or ")
            };
            found.map(|&(choice, _)| choice).ok_or_else(names)
        }
        let number = |least: i64, most: i64| {
            let number = value.as_integer().filter(|number| (least..=most).contains(number));
            number.map(|number| number as u8).ok_or(format!("a number from {least} to {most}"))
        };
        let truth = || value.as_bool().ok_or("true or false");
        match setting {
            Setting::Scale => self.scale = number(1, LARGEST_SCALE)?,
            Setting::Volume => self.volume = number(0, 100)?,
            Setting::Border => self.border = choice(&BORDERS, value)?,
            Setting::Joystick => self.joystick = choice(&JOYSTICKS, value)?,
            Setting::Scanlines => self.scanlines = truth()?,
            Setting::Mute => self.mute = truth()?,
            Setting::Stereo => self.stereo = choice(&STEREOS, value)?,
            Setting::KeyAssist => self.key_assist = truth()?,
            Setting::Machine => {
                // People write `machine = 128`, with no quotes.
                let as_text = value.as_integer().map(|number| Item::from(number.to_string()));
                self.machine = choice(&machine_names(), as_text.as_ref().unwrap_or(value))?
            }
        }
        Ok(())
    }

    /// Moves a setting on to its next value, as choosing it in the menu does.
    pub fn change(&mut self, setting: Setting) {
        match setting {
            Setting::Scale => self.scale = (i64::from(self.scale) % SCALES + 1) as u8,
            Setting::Volume if self.volume == 0 => self.volume = 100,
            Setting::Volume => self.volume = self.volume.saturating_sub(VOLUME_STEP as u8),
            Setting::Border => self.border = next_in(&BORDERS, self.border),
            Setting::Joystick => self.joystick = next_in(&JOYSTICKS, self.joystick),
            Setting::Scanlines => self.scanlines ^= true,
            Setting::Mute => self.mute ^= true,
            Setting::Stereo => self.stereo = next_in(&STEREOS, self.stereo),
            Setting::KeyAssist => self.key_assist ^= true,
            Setting::Machine => self.machine = next_in(&machine_names(), self.machine),
        }
    }

    /// The volume as a factor from 0 to 1. It is squared, so that the steps sound even.
    pub fn loudness(&self) -> f32 {
        if self.mute { 0.0 } else { (f32::from(self.volume) / 100.0).powi(2) }
    }

    /// Reads the settings file. With no file, the settings are the defaults.
    pub fn read(home: &Home) -> Result<Self> {
        Self::from_document(&home.read_toml(&home.settings_file)?, home)
    }

    /// Writes one setting to the file, and leaves the others, which another instance may change.
    pub fn write(&self, setting: Setting, home: &Home) -> Result<()> {
        home.change_toml(&home.settings_file, |document| {
            Self::from_document(&document, home)?;
            let (mut document, mut value) = (document.into_mut(), self.get(setting));
            let name = SETTINGS.iter().find(|row| row.0 == setting).map_or("", |row| row.1);
            if let Some(old) = document.get(name).and_then(Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            document[name] = value.into();
            Ok(document)
        })
    }

    /// A name that we do not know is passed over, since it may be a later version's.
    fn from_document(document: &Document<String>, home: &Home) -> Result<Self> {
        let mut settings = Self::default();
        for (setting, name, _) in SETTINGS {
            let Some(value) = document.get(name) else { continue };
            settings.set(setting, value).map_err(|wanted| {
                let place = place_in(&home.settings_file, document.raw(), value.span());
                place.says(format_args!("{name} must be {wanted}"))
            })?;
        }
        Ok(settings)
    }
}

fn machine_names() -> [(MachineChoice, &'static str); MACHINES.len()] {
    MACHINES.map(|(choice, name, _)| (choice, name))
}

fn name_in<T: PartialEq>(choices: &[(T, &'static str)], value: T) -> &'static str {
    choices.iter().find(|(choice, _)| *choice == value).map_or("", |&(_, name)| name)
}

/// The choice that follows `value`. The first follows the last.
fn next_in<T: Copy + PartialEq>(choices: &[(T, &str)], value: T) -> T {
    let index = choices.iter().position(|(choice, _)| *choice == value);
    choices[index.map_or(0, |index| (index + 1) % choices.len())].0
}
