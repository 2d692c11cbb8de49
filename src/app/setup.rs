//! What a host gives the app to start with.

use std::path::PathBuf;

use super::calendar::Calendar;
use super::machines::MachineFlags;
use super::settings::{Settings, SettingsFile};
use crate::emulator::MachineChoice;
use crate::store::{LoadCache, Store};
use crate::ui::Abilities;

pub struct Setup {
    pub abilities: Abilities,
    pub calendar: Calendar,
    pub store: Store,
    /// The number of bytes that the store may use before some automatic versions are deleted.
    pub budget: u64,
    pub settings: Settings,
    pub settings_file: SettingsFile,
    pub machine_flags: MachineFlags,
    /// The speed, as a multiple of the true speed. With `None`, the machine runs as fast as it can.
    pub speed: Option<f64>,
    /// Where saved tapes, pictures and recordings go, and where the file browser starts with no game.
    pub folder: PathBuf,
    /// On a host with downloads, the folder for the files that are written only to be downloaded.
    pub download_folder: Option<PathBuf>,
    /// On a host with no folders of the user's, the folder that has the files that they have opened.
    pub opened_folder: Option<PathBuf>,
    /// The user's home folder, and the folder for files that can be made again, if the host has them.
    pub home_folder: Option<PathBuf>,
    pub cache_folder: Option<PathBuf>,
    /// What earlier openings of games have found. It is `None` if a script is running, whose results must
    /// not depend on earlier runs.
    pub load_cache: Option<LoadCache>,
    /// Whether the user works in another window while the machine runs, as with `--watch` or a debugger.
    pub is_used_from_outside: bool,
}

impl Setup {
    /// The machine that the emulator starts as, before any game is opened.
    pub fn first_machine(&self) -> MachineChoice {
        self.machine_flags.usual(None, self.settings.machine)
    }
}
