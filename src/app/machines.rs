//! The machines that the user can pick, and which of them a game gets.
//!
//! The first of these that has a say decides: the command line, what the user last picked for that
//! game, what they picked with no game open, and the `machine` setting.

use crate::emulator::{GameFile, MachineChoice};
use crate::hardware::machine::Model;
use crate::store::Store;
use crate::ui::{Action, Entry, Panel};

const fn fixed(model: Model) -> MachineChoice {
    MachineChoice::fixed(model)
}

/// The name under which a game's record has its machine.
pub const STORED_NAME: &str = "machine";

/// The machines, each with its name in a file and its name in the menu.
pub const MACHINES: [(MachineChoice, &str, &str); 11] = [
    (fixed(Model::SPECTRUM_16K), "16", "16K Spectrum"),
    (fixed(Model::SPECTRUM_48K), "48", "48K Spectrum"),
    (fixed(Model::SPECTRUM_128K), "128", "128K Spectrum"),
    (fixed(Model::PLUS_2), "plus2", "Spectrum +2"),
    (fixed(Model::PLUS_2A), "plus2a", "Spectrum +2A"),
    (fixed(Model::PLUS_3), "plus3", "Spectrum +3"),
    (fixed(Model::PENTAGON), "pentagon", "Pentagon 128"),
    (fixed(Model::SPECTRUM_48K.with_quirks(true, false)), "issue2", "48K Spectrum, Issue 2"),
    (fixed(Model::SPECTRUM_48K.with_quirks(false, true)), "late", "48K Spectrum, late timings"),
    (fixed(Model::SPECTRUM_128K.in_usr_0_mode()), "usr0", "128K Spectrum, USR 0 mode"),
    (MachineChoice::AUTOMATIC, "auto", "Automatic"),
];

/// What the command line says about the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineFlags {
    /// The command line names a machine, or has a script, which must run the same for everyone.
    Decide(MachineChoice),
    /// The command line asks for no more than the quirks of this model.
    LeaveOpen(Model),
}

pub fn named(name: &str) -> Option<MachineChoice> {
    MACHINES.iter().find(|row| row.1.eq_ignore_ascii_case(name)).map(|row| row.0)
}

pub fn name_of(choice: MachineChoice) -> &'static str {
    MACHINES.iter().find(|row| row.0 == choice).map_or("auto", |row| row.1)
}

/// The menu, open at the machine that is running.
pub fn panel(running: Model) -> Panel {
    let exact = MACHINES.iter().position(|row| row.0 == MachineChoice::fixed(running));
    let now =
        exact.or_else(|| MACHINES.iter().position(|row| row.0.model.hardware == running.hardware));
    let entries = MACHINES.iter().enumerate().map(|(place, &(choice, _, label))| {
        Entry::new(label, if Some(place) == now { "now" } else { "" }, Action::Machine(choice))
    });
    let nmi = Entry::new("No reset, but an NMI", "", Action::Nmi);
    Panel::list("Reset as", entries.chain([nmi]).collect(), now.unwrap_or(0))
}

impl MachineFlags {
    /// The machine that the user last picked for a game, unless the command line has decided.
    pub fn remembered_for(self, game: &GameFile, store: &Store) -> Option<MachineChoice> {
        let Self::LeaveOpen(quirks) = self else { return None };
        let choice = named(store.record_of(Some(game)).choice(STORED_NAME)?.as_str()?)?;
        Some(choice.with_quirks_of(quirks))
    }

    /// The machine for BASIC, or for a game that has none of its own. `picked` is what the user has
    /// picked from the menu with no game open.
    pub fn usual(self, picked: Option<MachineChoice>, setting: MachineChoice) -> MachineChoice {
        match self {
            Self::Decide(choice) => picked.unwrap_or(choice),
            Self::LeaveOpen(quirks) => picked.unwrap_or(setting).with_quirks_of(quirks),
        }
    }
}
