//! The settings file. Only a value that the user changes is written, so their comments stay.

use anyhow::Result;
use toml_edit::{Document, Item, Value};

use super::home::{Home, place_in};
use super::joystick::{Mapping, PRESETS};
use super::machines::{self, MACHINES};
use crate::emulator::MachineChoice;
use crate::hardware::audio::Stereo;
use crate::ui::{Border, Framing, Scaling, Setting};

const LARGEST_SCALE: i64 = 16;
/// Enter goes round the scales up to this one. Right, a file or a flag can give a larger one.
const SCALES: u8 = 6;
const VOLUME_STEP: i8 = 20;
const BORDERS: [(Border, &str); 3] =
    [(Border::Full, "full"), (Border::Small, "small"), (Border::None, "none")];
const SCALINGS: [(Scaling, &str); 2] = [(Scaling::Whole, "whole"), (Scaling::Fill, "fill")];
const STEREOS: [(Stereo, &str); 3] =
    [(Stereo::Mono, "mono"), (Stereo::Abc, "abc"), (Stereo::Acb, "acb")];

pub struct Row {
    pub setting: Setting,
    /// Its name in the file, and in the menu.
    name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
}

const fn row(setting: Setting, name: &'static str, label: &'static str, help: &'static str) -> Row {
    Row { setting, name, label, help }
}

#[rustfmt::skip]
pub const SETTINGS: [Row; 13] = [
    row(Setting::Scale, "scale", "Scale", "The size of the window."),
    row(Setting::Scaling, "scaling", "Scaling", "Whole pixels are exact squares. Filling makes the picture as large as it can be."),
    row(Setting::Border, "border", "Border", "The least of the border that is shown."),
    row(Setting::Television, "television", "Television", "Soft lines, glowing stripes and smeared colour, as on a set of 1982."),
    row(Setting::Scanlines, "scanlines", "Scanlines", "A dark row below each line, with the pixels left sharp."),
    row(Setting::Blend, "blend", "Blend frames", "Steadies programs that flicker two screens to mix their colours."),
    row(Setting::Hint, "hint", "Hint", "The two lines of help below the picture."),
    row(Setting::Volume, "volume", "Volume", "Recordings are not affected."),
    row(Setting::Mute, "mute", "Mute", "Silences the game."),
    row(Setting::Stereo, "stereo", "128K stereo", "Which of the three channels are on the left, in the middle and on the right."),
    row(Setting::Joystick, "joystick", "Joystick", "For any game that has none of its own."),
    row(Setting::KeyAssist, "key-assist", "Key assist", "Spell keywords out, and lose no short press in a BASIC game."),
    row(Setting::Machine, "machine", "Machine for new games", "For any game that has none of its own."),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub scale: u8,
    pub scaling: Scaling,
    pub border: Border,
    pub television: bool,
    pub scanlines: bool,
    pub blend: bool,
    pub hint: bool,
    /// The volume, in percent.
    pub volume: u8,
    pub mute: bool,
    pub stereo: Stereo,
    pub joystick: Mapping,
    pub key_assist: bool,
    pub machine: MachineChoice,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scale: 3,
            scaling: Scaling::Whole,
            border: Border::Full,
            television: false,
            scanlines: false,
            blend: false,
            hint: true,
            volume: 100,
            mute: false,
            stereo: Stereo::Mono,
            joystick: Mapping::Kempston,
            key_assist: true,
            machine: MachineChoice::AUTOMATIC,
        }
    }
}

impl Settings {
    fn get(&self, setting: Setting) -> Value {
        match setting {
            Setting::Scale => i64::from(self.scale).into(),
            Setting::Scaling => name_in(&SCALINGS, self.scaling).into(),
            Setting::Border => name_in(&BORDERS, self.border).into(),
            Setting::Television => self.television.into(),
            Setting::Scanlines => self.scanlines.into(),
            Setting::Blend => self.blend.into(),
            Setting::Hint => self.hint.into(),
            Setting::Volume => i64::from(self.volume).into(),
            Setting::Mute => self.mute.into(),
            Setting::Stereo => name_in(&STEREOS, self.stereo).into(),
            Setting::Joystick => self.joystick.to_toml(),
            Setting::KeyAssist => self.key_assist.into(),
            Setting::Machine => machines::name_of(self.machine).into(),
        }
    }

    /// A setting's value, as the menu shows it.
    pub fn shown(&self, setting: Setting) -> String {
        match (setting, self.get(setting)) {
            (Setting::Scale, _) => format!("{}×", self.scale),
            (Setting::Volume, _) => format!("{}%", self.volume),
            (Setting::Joystick, _) => self.joystick.name(),
            (Setting::Scaling, _) if self.scaling == Scaling::Whole => "whole pixels".to_owned(),
            (Setting::Scaling, _) => "fill the window".to_owned(),
            (_, Value::Boolean(is_on)) => if *is_on.value() { "on" } else { "off" }.to_owned(),
            (_, other) => other.as_str().unwrap_or_default().to_owned(),
        }
    }

    pub fn framing(&self) -> Framing {
        Framing {
            border: self.border,
            scaling: self.scaling,
            has_hint: self.hint,
            has_keyboard: false,
        }
    }

    pub fn window_size(&self) -> (usize, usize) {
        self.framing().window_size(self.scale.into())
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
            Setting::Joystick => self.joystick = choice(&joystick_names(), value)?,
            Setting::Scaling => self.scaling = choice(&SCALINGS, value)?,
            Setting::Television => self.television = truth()?,
            Setting::Blend => self.blend = truth()?,
            Setting::Hint => self.hint = truth()?,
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

    /// Moves a setting on to its next value, as Enter does. That goes round, and turns the volume down.
    pub fn change(&mut self, setting: Setting) {
        match setting {
            Setting::Scale => self.scale = self.scale % SCALES + 1,
            Setting::Volume if self.volume == 0 => self.volume = 100,
            Setting::Volume => self.step(setting, -1),
            _ => self.step(setting, 1),
        }
    }

    /// Moves a setting up or down, as Right and Left do. A number stops at its ends.
    pub fn step(&mut self, setting: Setting, step: isize) {
        let sign = step.signum() as i8;
        match setting {
            Setting::Scale => {
                self.scale = self.scale.saturating_add_signed(sign).clamp(1, LARGEST_SCALE as u8)
            }
            Setting::Volume => {
                self.volume = self.volume.saturating_add_signed(sign * VOLUME_STEP).min(100)
            }
            Setting::Scaling => self.scaling = beside(&SCALINGS, self.scaling, step),
            Setting::Border => self.border = beside(&BORDERS, self.border, step),
            Setting::Stereo => self.stereo = beside(&STEREOS, self.stereo, step),
            Setting::Joystick => self.joystick = beside(&joystick_names(), self.joystick, step),
            Setting::Machine => self.machine = beside(&machine_names(), self.machine, step),
            Setting::Television => self.television ^= true,
            Setting::Scanlines => self.scanlines ^= true,
            Setting::Blend => self.blend ^= true,
            Setting::Hint => self.hint ^= true,
            Setting::Mute => self.mute ^= true,
            Setting::KeyAssist => self.key_assist ^= true,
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
            let name =
                SETTINGS.iter().find(|row| row.setting == setting).map_or("", |row| row.name);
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
        for Row { setting, name, .. } in SETTINGS {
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

fn joystick_names() -> [(Mapping, &'static str); PRESETS.len()] {
    PRESETS.map(|(mapping, name, _)| (mapping, name))
}

/// The choice that is `step` on from `value`. The first follows the last.
fn beside<T: Copy + PartialEq>(choices: &[(T, &str)], value: T, step: isize) -> T {
    let place = choices.iter().position(|(choice, _)| *choice == value).unwrap_or(0);
    choices[(place + choices.len()).saturating_add_signed(step) % choices.len()].0
}
