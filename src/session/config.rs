//! All that a session starts with.

use std::path::PathBuf;

use crate::emulator::{MachineChoice, Options};
use crate::hardware::audio::Stereo;
use crate::hardware::machine::Rom;
use crate::trials::Spawn;

pub struct Config {
    pub machine: MachineChoice,
    /// The emulator's options. Their `machine_rule` is ignored, and `machine.rule` is used instead.
    pub options: Options,
    /// A ROM to use in place of the 48K's own.
    pub rom_48: Option<Box<Rom>>,
    pub tr_dos: Option<Box<Rom>>,
    /// Whether to keep the history that rewinding and stepping backwards need.
    pub keeps_history: bool,
    pub stereo: Stereo,
    /// Where the host keeps the user's own files, such as the TR-DOS ROM and the saves.
    pub data_folder: Option<PathBuf>,
    /// Whether the host writes the session's events to a log, such as standard error.
    pub has_log: bool,
    /// Whether a person is playing, as opposed to a script running. A player is shown the events,
    /// and gets the disks that they wrote to in earlier runs. A script's results never depend on
    /// earlier runs.
    pub has_player: bool,
    /// How the host runs work on another thread. It changes no result, but only how soon one comes.
    pub spawn: Spawn,
}

/// The default is what a script gets with no options.
impl Default for Config {
    fn default() -> Self {
        Self {
            machine: MachineChoice::AUTOMATIC,
            options: Options::default(),
            rom_48: None,
            tr_dos: None,
            keeps_history: false,
            stereo: Stereo::Mono,
            data_folder: None,
            has_log: true,
            has_player: false,
            spawn: drop,
        }
    }
}
