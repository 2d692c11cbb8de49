//! What a host gives the app to start with.

use std::path::PathBuf;

use super::calendar::Calendar;
use super::machines::MachineFlags;
use super::settings::{Settings, SettingsFile};
use crate::emulator::MachineChoice;
use crate::store::Store;
use crate::ui::Abilities;

pub struct Setup {
    pub abilities: Abilities,
    pub calendar: Calendar,
    pub store: Store,
    /// The bytes that the store may take up before automatic versions are thinned.
    pub budget: u64,
    pub settings: Settings,
    pub settings_file: SettingsFile,
    pub machine_flags: MachineFlags,
    /// A multiple of the true speed. With none, the machine runs as fast as it can.
    pub speed: Option<f64>,
    /// Where saved tapes, pictures and recordings go, and where the file browser starts with no game.
    pub folder: PathBuf,
    /// For a host with downloads, a folder for the files that are made only to be handed over.
    pub download_folder: Option<PathBuf>,
}

impl Setup {
    /// The machine to switch on, before any game is opened.
    pub fn first_machine(&self) -> MachineChoice {
        self.machine_flags.usual(None, self.settings.machine)
    }
}
