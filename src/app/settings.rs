//! The settings file. Only a value that the user changes is written, so their comments stay.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use toml_edit::{Item, Value};

use super::joystick::{Mapping, PRESETS};
use super::pc_keys::{PC_PRESETS, PcKeys};
use super::run_ahead::Lead;
use crate::emulator::MachineChoice;
use crate::emulator::names::{MACHINES, machine_name, machine_named};
use crate::hardware::audio::Stereo;
use crate::session::Reports;
use crate::store::files::Files;
use crate::store::{self, FORMER_FILTER_SETTINGS, TomlFile};
use crate::ui::{Border, Filter, Framing, Scaling, Setting};

const MAX_WARNINGS: usize = 10;
const LARGEST_SCALE: i64 = 16;
/// The largest window scale that pressing Enter in the Options menu cycles through. The Right key,
/// the settings file or a command-line option can set a larger one.
const SCALES: u8 = 6;
const VOLUME_STEP: i8 = 20;
const BORDERS: [(Border, &str); 3] =
    [(Border::Full, "full"), (Border::Small, "small"), (Border::None, "none")];
const SCALINGS: [(Scaling, &str); 2] = [(Scaling::Whole, "whole"), (Scaling::Fill, "fill")];
const FILTERS: [(Filter, &str); 3] =
    [(Filter::None, "none"), (Filter::Scanlines, "scanlines"), (Filter::Television, "television")];
const LOADINGS: [(Loading, &str); 3] = [
    (Loading::AtOnce, "instant"),
    (Loading::HoldingScreen, "screen"),
    (Loading::RealSpeed, "real"),
];
const LEADS: [(Lead, &str); 6] = [
    (Lead::Measured, "auto"),
    (Lead::Frames(0), "0"),
    (Lead::Frames(1), "1"),
    (Lead::Frames(2), "2"),
    (Lead::Frames(3), "3"),
    (Lead::Frames(4), "4"),
];
const STEREOS: [(Stereo, &str); 3] =
    [(Stereo::Mono, "mono"), (Stereo::Abc, "abc"), (Stereo::Acb, "acb")];

/// How a tape is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    AtOnce,
    /// The tape loads at once, and its loading screen is then shown for a while.
    HoldingScreen,
    RealSpeed,
}

pub struct SettingRow {
    pub setting: Setting,
    /// The setting's key in the settings file. `label` is its name in the menu.
    name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
}

const fn row(
    setting: Setting,
    name: &'static str,
    label: &'static str,
    help: &'static str,
) -> SettingRow {
    SettingRow { setting, name, label, help }
}

#[rustfmt::skip]
pub const SETTINGS: [SettingRow; 17] = [
    row(Setting::Scale, "scale", "Scale", "The size of the window."),
    row(Setting::Scaling, "scaling", "Scaling", "Whole pixels are exact squares. Filling makes the picture as large as it can be."),
    row(Setting::Border, "border", "Border", "The minimum amount of border to show."),
    row(Setting::Filter, "filter", "Television or scanlines", "A television has soft lines and smeared colour, as in 1982. Scanlines leave the pixels sharp."),
    row(Setting::Blend, "blend", "Blend frames", "Steadies programs that flicker two screens to mix their colours."),
    row(Setting::Hint, "hint", "Hint", "The two lines of help below the picture."),
    row(Setting::Volume, "volume", "Volume", "Recordings are not affected."),
    row(Setting::Mute, "mute", "Mute", "Silences the game."),
    row(Setting::Stereo, "stereo", "128K stereo", "Which of the three channels are on the left, in the middle and on the right."),
    row(Setting::Joystick, "joystick", "Joystick in other games", "Player 1's default, for any game that has no choice of its own."),
    row(Setting::Autofire, "autofire", "Autofire", "Holding fire presses it six times a second."),
    row(Setting::PcKeys, "pc-keys", "PC keys", "The arrows always move, and End is the second button. With W A S D, Space and E are the buttons."),
    row(Setting::KeyAssist, "key-assist", "Key assist", "Spell keywords out, and let BASIC games see short presses."),
    row(Setting::RunAhead, "run-ahead", "Run ahead", "Hides a game's own delay, so that it answers a key sooner. Auto measures that delay."),
    row(Setting::Loading, "loading", "Loading", "A tape can load at once, then show its picture for three seconds, or load with stripes and sound."),
    row(Setting::PauseWhenAway, "pause-when-away", "Pause when away", "Pauses the game while another window has the keyboard."),
    row(Setting::Machine, "machine", "Machine for new games", "For any game with no machine chosen."),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub scale: u8,
    pub scaling: Scaling,
    pub border: Border,
    pub filter: Filter,
    pub blend: bool,
    pub hint: bool,
    /// The volume, in percent.
    pub volume: u8,
    pub mute: bool,
    pub stereo: Stereo,
    pub joystick: Mapping,
    pub autofire: bool,
    pub pc_keys: PcKeys,
    pub key_assist: bool,
    pub run_ahead: Lead,
    pub loading: Loading,
    pub pause_when_away: bool,
    pub machine: MachineChoice,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scale: 3,
            scaling: Scaling::Whole,
            border: Border::Full,
            filter: Filter::None,
            blend: false,
            hint: true,
            volume: 100,
            mute: false,
            stereo: Stereo::Mono,
            joystick: Mapping::Automatic,
            autofire: false,
            pc_keys: PcKeys::default(),
            key_assist: true,
            run_ahead: Lead::Measured,
            loading: Loading::AtOnce,
            pause_when_away: true,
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
            Setting::Filter => name_in(&FILTERS, self.filter).into(),
            Setting::Loading => name_in(&LOADINGS, self.loading).into(),
            Setting::PauseWhenAway => self.pause_when_away.into(),
            Setting::Blend => self.blend.into(),
            Setting::Hint => self.hint.into(),
            Setting::Volume => i64::from(self.volume).into(),
            Setting::Mute => self.mute.into(),
            Setting::Stereo => name_in(&STEREOS, self.stereo).into(),
            Setting::Joystick => self.joystick.to_toml(),
            Setting::Autofire => self.autofire.into(),
            Setting::PcKeys => self.pc_keys.to_toml(),
            Setting::KeyAssist => self.key_assist.into(),
            Setting::RunAhead => match self.run_ahead {
                Lead::Measured => "auto".into(),
                Lead::Frames(frames) => i64::from(frames).into(),
            },
            Setting::Machine => machine_name(self.machine).into(),
        }
    }

    /// A setting's value, as the menu shows it.
    pub fn shown(&self, setting: Setting) -> String {
        match (setting, self.get(setting)) {
            (Setting::Scale, _) => format!("{}×", self.scale),
            (Setting::Volume, _) => format!("{}%", self.volume),
            (Setting::RunAhead, Value::Integer(frames)) => match frames.value() {
                0 => "off".to_owned(),
                1 => "1 frame".to_owned(),
                frames => format!("{frames} frames"),
            },
            (Setting::Joystick, _) => self.joystick.name(),
            (Setting::PcKeys, _) => self.pc_keys.name(),
            (Setting::Scaling, _) if self.scaling == Scaling::Whole => "whole pixels".to_owned(),
            (Setting::Scaling, _) => "fill the window".to_owned(),
            (Setting::Filter, _) if self.filter == Filter::None => "neither".to_owned(),
            (Setting::Loading, _) if self.loading == Loading::HoldingScreen => {
                "hold the picture".to_owned()
            }
            (Setting::Loading, _) if self.loading == Loading::RealSpeed => "real speed".to_owned(),
            (_, Value::Boolean(is_on)) => if *is_on.value() { "on" } else { "off" }.to_owned(),
            (_, other) => other.as_str().unwrap_or_default().to_owned(),
        }
    }

    pub fn framing(&self) -> Framing {
        Framing {
            border: self.border,
            scaling: self.scaling,
            has_hint: self.hint,
            ..Framing::default()
        }
    }

    pub fn window_size(&self) -> (usize, usize) {
        self.framing().window_size(self.scale.into())
    }

    pub fn has_default_scale(&self) -> bool {
        self.scale == Self::default().scale
    }

    /// Sets a setting to a value from the file. If the value is not valid, the error describes the
    /// valid values.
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
        // A number counts as text too, since people write `machine = 128` with no quotes.
        let as_number = value.as_integer().map(|number| number.to_string());
        let text = as_number.as_deref().or(value.as_str());
        let boolean = || value.as_bool().ok_or("true or false");
        match setting {
            Setting::Scale => self.scale = number(1, LARGEST_SCALE)?,
            Setting::Volume => self.volume = number(0, 100)?,
            Setting::Border => self.border = choice(&BORDERS, value)?,
            Setting::Joystick => self.joystick = choice(&joystick_names(), value)?,
            Setting::Scaling => self.scaling = choice(&SCALINGS, value)?,
            Setting::Filter => self.filter = choice(&FILTERS, value)?,
            Setting::Loading => self.loading = choice(&LOADINGS, value)?,
            Setting::PauseWhenAway => self.pause_when_away = boolean()?,
            Setting::Blend => self.blend = boolean()?,
            Setting::Hint => self.hint = boolean()?,
            Setting::Mute => self.mute = boolean()?,
            Setting::Stereo => self.stereo = choice(&STEREOS, value)?,
            Setting::Autofire => self.autofire = boolean()?,
            Setting::PcKeys => {
                let wanted = "\"arrows\", \"wasd\" or a list of keys for up, down, left, right and two buttons";
                self.pc_keys = PcKeys::from_toml(value).ok_or(wanted)?
            }
            Setting::KeyAssist => self.key_assist = boolean()?,
            Setting::RunAhead => self.run_ahead = text.and_then(Lead::named).ok_or(Lead::VALID)?,
            Setting::Machine => {
                let named = text.and_then(machine_named);
                self.machine = named.map_or_else(|| choice(&machine_names(), value), Ok)?
            }
        }
        Ok(())
    }

    /// Gives a setting its next value, as pressing Enter on its menu row does. The values wrap
    /// around, and the volume steps downwards.
    pub fn change(&mut self, setting: Setting) {
        match setting {
            Setting::Scale => self.scale = self.scale % SCALES + 1,
            Setting::Volume if self.volume == 0 => self.volume = 100,
            Setting::Volume => self.step(setting, -1),
            _ => self.step(setting, 1),
        }
    }

    /// Moves a setting by `step`, as the Right (1) and Left (-1) keys do on its menu row. A number
    /// stops at its minimum and its maximum.
    pub fn step(&mut self, setting: Setting, step: isize) {
        let sign = step.signum() as i8;
        match setting {
            Setting::Scale => {
                self.scale = self.scale.saturating_add_signed(sign).clamp(1, LARGEST_SCALE as u8)
            }
            Setting::Volume => {
                self.volume = self.volume.saturating_add_signed(sign * VOLUME_STEP).min(100)
            }
            Setting::Scaling => self.scaling = stepped(&SCALINGS, self.scaling, step),
            Setting::Border => self.border = stepped(&BORDERS, self.border, step),
            Setting::Stereo => self.stereo = stepped(&STEREOS, self.stereo, step),
            Setting::Joystick => self.joystick = stepped(&joystick_names(), self.joystick, step),
            Setting::Machine => {
                let usual = MACHINES
                    .iter()
                    .filter(|row| !row.is_advanced())
                    .map(|row| (row.choice, row.name));
                self.machine = stepped(&Vec::from_iter(usual), self.machine, step)
            }
            Setting::Filter => self.filter = stepped(&FILTERS, self.filter, step),
            Setting::Loading => self.loading = stepped(&LOADINGS, self.loading, step),
            Setting::PauseWhenAway => self.pause_when_away ^= true,
            Setting::Blend => self.blend ^= true,
            Setting::Hint => self.hint ^= true,
            Setting::Mute => self.mute ^= true,
            Setting::Autofire => self.autofire ^= true,
            Setting::PcKeys => self.pc_keys = stepped(&PC_PRESETS, self.pc_keys, step),
            Setting::KeyAssist => self.key_assist ^= true,
            Setting::RunAhead => self.run_ahead = stepped(&LEADS, self.run_ahead, step),
        }
    }

    /// The volume as a factor from 0 to 1. It is squared, so that the steps sound even.
    pub fn loudness(&self) -> f32 {
        if self.mute { 0.0 } else { (f32::from(self.volume) / 100.0).powi(2) }
    }
}

/// The file in which the settings are kept. Several instances may share it.
pub struct SettingsFile {
    files: Files,
    path: PathBuf,
}

impl SettingsFile {
    pub fn in_folder(files: Files, folder: &Path) -> Self {
        Self { files, path: folder.join("settings.toml") }
    }

    /// Reads the settings. A setting that is missing, invalid or unknown does not affect the
    /// others.
    pub fn read(&self, reports: &mut Reports) -> Settings {
        let mut settings = Settings::default();
        let Some(file) = reports.tolerate(TomlFile::read(self.files, &self.path)) else {
            return settings;
        };
        let mut warnings: Vec<Error> = file.bad_lines().take(MAX_WARNINGS).collect();
        if let Some(filter) = store::former_filter(file.table()) {
            _ = settings.set(Setting::Filter, &filter.into());
        }
        for (key, value) in file.table().iter().filter(|(key, _)| !is_former_filter(key)) {
            let fault = match SETTINGS.iter().find(|row| row.is_named(key)) {
                Some(row) => settings
                    .set(row.setting, value)
                    .err()
                    .map(|wanted| format!("{key} must be {wanted}; its default is used")),
                None => Some(format!("there is no setting called {key}")),
            };
            if let Some(fault) = fault
                && warnings.len() < MAX_WARNINGS
            {
                warnings.push(file.place_of(key).says(fault));
            }
        }
        warnings.into_iter().for_each(|warning| reports.warn(warning));
        settings
    }

    /// Writes one setting to the file. The others are left as they are, since another instance of
    /// spectris may have changed them.
    pub fn write(&self, settings: &Settings, setting: Setting) -> Result<()> {
        let Some(row) = SETTINGS.iter().find(|row| row.setting == setting) else { return Ok(()) };
        TomlFile::change(self.files, &self.path, |table| {
            let keys = table.iter().map(|(key, _)| key);
            let key = keys.filter(|key| row.is_named(key)).last().unwrap_or(row.name).to_owned();
            let mut value = settings.get(setting);
            if let Some(old) = table.get(&key).and_then(Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            table[&key] = value.into();
            if setting == Setting::Filter {
                table.retain(|key, _| !is_former_filter(key));
            }
        })
    }
}

impl SettingRow {
    /// Whether a key in the file names this setting, in either letter case and with `-` or `_`.
    fn is_named(&self, key: &str) -> bool {
        key.replace('_', "-").eq_ignore_ascii_case(self.name)
    }
}

fn is_former_filter(key: &str) -> bool {
    FORMER_FILTER_SETTINGS.iter().any(|name| key.eq_ignore_ascii_case(name))
}

fn machine_names() -> [(MachineChoice, &'static str); MACHINES.len()] {
    MACHINES.each_ref().map(|row| (row.choice, row.name))
}

fn name_in<T: PartialEq>(choices: &[(T, &'static str)], value: T) -> &'static str {
    choices.iter().find(|(choice, _)| *choice == value).map_or("", |&(_, name)| name)
}

fn joystick_names() -> [(Mapping, &'static str); PRESETS.len()] {
    PRESETS.map(|(mapping, name, _)| (mapping, name))
}

/// The choice that is `step` positions after `value`, wrapping around at the ends.
fn stepped<T: Copy + PartialEq>(choices: &[(T, &str)], value: T, step: isize) -> T {
    let index = choices.iter().position(|(choice, _)| *choice == value).unwrap_or(0);
    choices[(index + choices.len()).saturating_add_signed(step) % choices.len()].0
}
