//! The machines that the user can pick, and which of them a game gets.
//!
//! The first of these that has a say decides: the command line, what the user last picked for that
//! game, what they picked with no game open, and the `machine` setting.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::App;
use crate::console;
use crate::emulator::MachineChoice;
use crate::machine::Model;
use crate::script::{Manner, Session};
use crate::ui::{Action, Entry, Panel};

const fn fixed(model: Model) -> MachineChoice {
    MachineChoice::fixed(model)
}

/// Each with its name in a file, and in the menu.
pub const MACHINES: [(MachineChoice, &str, &str); 8] = [
    (fixed(Model::SPECTRUM_16K), "16", "16K Spectrum"),
    (fixed(Model::SPECTRUM_48K), "48", "48K Spectrum"),
    (fixed(Model::SPECTRUM_128K), "128", "128K Spectrum"),
    (fixed(Model::PLUS_2), "plus2", "Spectrum +2"),
    (fixed(Model::SPECTRUM_48K.with_quirks(true, false)), "issue2", "48K Spectrum, Issue 2"),
    (fixed(Model::SPECTRUM_48K.with_quirks(false, true)), "late", "48K Spectrum, late timings"),
    (fixed(Model::SPECTRUM_128K.in_usr_0_mode()), "usr0", "128K Spectrum, USR 0 mode"),
    (MachineChoice::AUTOMATIC, "auto", "Automatic"),
];

/// What the command line says about the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineFlags {
    /// It names one, or has a script, which must run the same for everyone.
    Decide(MachineChoice),
    /// It asks for no more than the quirks of this model.
    LeaveOpen(Model),
}

pub fn named(name: &str) -> Option<MachineChoice> {
    MACHINES.iter().find(|row| row.1.eq_ignore_ascii_case(name)).map(|row| row.0)
}

pub fn name_of(choice: MachineChoice) -> &'static str {
    MACHINES.iter().find(|row| row.0 == choice).map_or("auto", |row| row.1)
}

/// The menu, with a mark at the machine that is running.
pub fn panel(running: Model) -> Panel {
    let entries = MACHINES.map(|(choice, _, label)| {
        let note = if choice == MachineChoice::fixed(running) { "now" } else { "" };
        Entry::new(label, note, Action::Machine(choice))
    });
    let nmi = Entry::new("No reset, but an NMI", "", Action::Nmi);
    Panel::list("Reset as", entries.into_iter().chain([nmi]).collect(), 0)
}

impl App {
    /// The machine for a game, or with none, for BASIC.
    pub fn machine_for(&self, game: Option<&Path>) -> MachineChoice {
        let quirks = match self.machine_flags {
            MachineFlags::Decide(choice) => return self.picked_machine.unwrap_or(choice),
            MachineFlags::LeaveOpen(quirks) => quirks,
        };
        let remembered = game.map_or(Ok(None), |game| self.home.machine_for(game));
        let remembered = remembered.inspect_err(|error| console::warn(format_args!("{error:#}")));
        let picked = remembered.ok().flatten().or(self.picked_machine);
        picked.unwrap_or(self.settings.machine).with_quirks_of(quirks)
    }

    /// Resets as the machine that the user has picked. A tape or a listing is opened again on it,
    /// and gets it from now on. Returns a few words for the window.
    pub(super) fn pick_machine(
        &mut self,
        choice: MachineChoice,
        session: &mut Session<impl Write>,
    ) -> Result<String> {
        let Some(game) = self.game.clone().filter(|_| self.game_is_loaded_by_rom) else {
            self.picked_machine = Some(choice);
            session.reset_as(choice);
            return Ok("Reset: hold F12 to undo that".to_owned());
        };
        session.open(&game, Manner::On(choice))?;
        self.follow_saves(session);
        self.is_paused = false;
        self.home.remember_machine(&game, choice)?;
        Ok(if choice == MachineChoice::AUTOMATIC {
            "This game's machine is automatic again".to_owned()
        } else {
            format!("This game now gets a {}", choice.model)
        })
    }
}
