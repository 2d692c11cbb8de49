//! The settings file. Only a value that the user changes is written, so their comments stay.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml_edit::{Document, DocumentMut, Item, Value};

use super::home::LOCK;
use super::machines::{self, MACHINES};
use crate::audio::Stereo;
use crate::emulator::MachineChoice;
use crate::files;
use crate::ui::{Border, Setting};

const LARGEST_SCALE: i64 = 16;
/// The menu goes round these; a file or a flag can give any.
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

/// Each with its name in the file, and in the menu.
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
    /// A percentage.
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
            Setting::Border => BORDERS[self.border as usize].1.into(),
            Setting::Joystick => JOYSTICKS[self.joystick as usize].1.into(),
            Setting::Scanlines => self.scanlines.into(),
            Setting::Mute => self.mute.into(),
            Setting::Stereo => STEREOS[self.stereo as usize].1.into(),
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

    /// On failure, says what the value should be.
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
                let names = MACHINES.map(|(choice, name, _)| (choice, name));
                self.machine = choice(&names, as_text.as_ref().unwrap_or(value))?
            }
        }
        Ok(())
    }

    /// Moves on to its next value.
    pub fn change(&mut self, setting: Setting) {
        match setting {
            Setting::Scale => self.scale = (i64::from(self.scale) % SCALES + 1) as u8,
            Setting::Volume if self.volume == 0 => self.volume = 100,
            Setting::Volume => self.volume = self.volume.saturating_sub(VOLUME_STEP as u8),
            Setting::Border => self.border = BORDERS[(self.border as usize + 1) % BORDERS.len()].0,
            Setting::Joystick => {
                self.joystick = JOYSTICKS[(self.joystick as usize + 1) % JOYSTICKS.len()].0
            }
            Setting::Scanlines => self.scanlines ^= true,
            Setting::Mute => self.mute ^= true,
            Setting::Stereo => self.stereo = STEREOS[(self.stereo as usize + 1) % STEREOS.len()].0,
            Setting::KeyAssist => self.key_assist ^= true,
            Setting::Machine => {
                let place = MACHINES.iter().position(|row| row.0 == self.machine);
                self.machine = MACHINES[place.map_or(0, |place| (place + 1) % MACHINES.len())].0
            }
        }
    }
}

pub struct SettingsFile(pub PathBuf);

impl SettingsFile {
    /// With no file, the defaults. A name that we do not know may be a later version's.
    pub fn read(&self) -> Result<Settings> {
        self.parse().map(|(settings, _)| settings)
    }

    fn parse(&self) -> Result<(Settings, DocumentMut)> {
        let path = self.0.display();
        let bytes = if self.0.exists() { files::read(&self.0)? } else { Vec::new() };
        let text =
            std::io::read_to_string(files::text(&bytes[..])).with_context(|| path.to_string())?;
        let line = |span: Option<std::ops::Range<usize>>| {
            1 + text
                .bytes()
                .take(span.map_or(0, |span| span.start))
                .filter(|&byte| byte == b'\n')
                .count()
        };
        let document = match Document::parse(text.clone()) {
            Ok(document) => document,
            Err(error) => bail!("{path}:{}: {}", line(error.span()), error.message()),
        };
        let mut settings = Settings::default();
        for (setting, name, _) in SETTINGS {
            if let Some((value, Err(wanted))) =
                document.get(name).map(|value| (value, settings.set(setting, value)))
            {
                bail!("{path}:{}: {name} must be {wanted}", line(value.span()));
            }
        }
        Ok((settings, document.into_mut()))
    }

    /// A file that is broken is left as it is.
    pub fn write(&self, settings: &Settings, setting: Setting) -> Result<()> {
        let folder = self.0.parent().unwrap_or(Path::new("."));
        files::make_folder(folder)?;
        // Another instance may be changing another setting.
        let _lock = files::lock(&folder.join(LOCK))?;
        let (_, mut document) = self.parse()?;
        for (_, name, _) in SETTINGS.into_iter().filter(|&(other, ..)| other == setting) {
            let mut value = settings.get(setting);
            if let Some(old) = document.get(name).and_then(Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            document[name] = value.into();
        }
        files::write(&self.0, document.to_string().as_bytes())
    }
}
