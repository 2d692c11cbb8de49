//! The user's choices that apply to every game: the settings, and the default machine.

use anyhow::Result;

use super::machines::MachineFlags;
use super::settings::{Loading, Settings, SettingsFile};
use crate::emulator::{Command, GameFile, MachineChoice};
use crate::session::Session;
use crate::store::Store;
use crate::ui::Setting;

pub struct Preferences {
    settings: Settings,
    file: SettingsFile,
    machine_flags: MachineFlags,
    /// The machine that the user has picked from the menu with no game open.
    picked_machine: Option<MachineChoice>,
}

impl Preferences {
    pub fn new(settings: Settings, file: SettingsFile, machine_flags: MachineFlags) -> Self {
        Self { settings, file, machine_flags, picked_machine: None }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes a setting, applies it to the session, and writes it to the settings file. The change
    /// holds for this run even if it cannot be written.
    pub fn change(
        &mut self,
        setting: Setting,
        change: impl FnOnce(&mut Settings),
        session: &mut Session,
    ) -> Result<()> {
        change(&mut self.settings);
        session.set_stereo(self.settings.stereo);
        if setting == Setting::KeyAssist {
            session.apply(Command::KeyAssist(self.settings.key_assist));
        }
        if setting == Setting::Loading {
            session.apply(Command::FastLoad(self.settings.loading != Loading::RealSpeed));
        }
        self.file.write(&self.settings, setting)
    }

    pub fn machine_for(&self, game: &GameFile, store: &Store) -> MachineChoice {
        let usual = self.machine_flags.usual(self.picked_machine, self.settings.machine);
        self.machine_flags.remembered_for(game, store).unwrap_or(usual)
    }

    /// Makes a machine the default for the rest of this run.
    pub fn pick_machine(&mut self, choice: MachineChoice) {
        self.picked_machine = Some(choice);
    }
}
