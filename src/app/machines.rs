//! The machines that the user can pick, and which of them a game gets.
//!
//! The first of these that names a machine decides: the command line, the user's last choice for
//! that game, their choice with no game open, and the `machine` setting.

use crate::emulator::names::{MACHINES, MachineName, machine_named};
use crate::emulator::{GameFile, MachineChoice};
use crate::hardware::machine::Model;
use crate::store::Store;
use crate::ui::{Action, Menu, MenuEntry, Panel};

/// The key under which a game's record stores its machine.
pub const STORED_NAME: &str = "machine";

/// What the command line says about the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineFlags {
    /// The command line fixes the machine, overriding what is remembered. Either it names a
    /// machine, or it has a script, which must run the same for everyone.
    Decide(MachineChoice),
    /// The command line names no machine. Only this model's quirks (Issue 2 board, late timings)
    /// are used, and are added to whichever machine is chosen.
    LeaveOpen(Model),
}

/// The menu of the usual machines, with the running machine selected.
pub fn panel(running: Model) -> Panel {
    let usual = || MACHINES.iter().filter(|row| !row.is_advanced());
    let selected = usual().position(|row| row.choice.model.hardware == running.hardware);
    let mut entries = Vec::from_iter(usual().map(|row| entry(row, running)));
    entries.push(MenuEntry::new("Advanced...", "", Action::Show(Menu::Advanced)));
    entries.extend(advanced_entries(running).map(MenuEntry::only_in_search));
    Panel::list("Reset as", entries, selected.unwrap_or(0))
}

pub fn advanced_panel(running: Model) -> Panel {
    Panel::list("Advanced", advanced_entries(running).collect(), 0)
        .with_subtitle("Few programs need these")
}

fn advanced_entries(running: Model) -> impl Iterator<Item = MenuEntry> {
    let machines =
        MACHINES.iter().filter(|row| row.is_advanced()).map(move |row| entry(row, running));
    machines.chain([MenuEntry::new("Send NMI (no reset)", "", Action::Nmi)])
}

fn entry(row: &MachineName, running: Model) -> MenuEntry {
    let note = if row.choice == MachineChoice::fixed(running) { "now" } else { "" };
    MenuEntry::new(row.label, note, Action::Machine(row.choice))
}

impl MachineFlags {
    /// The machine that the user last picked for `game`. Returns `None` if they picked none, or if
    /// the command line fixes the machine.
    pub fn remembered_for(self, game: &GameFile, store: &Store) -> Option<MachineChoice> {
        let Self::LeaveOpen(quirks) = self else { return None };
        let choice = machine_named(store.record_of(Some(game)).choice(STORED_NAME)?.as_str()?)?;
        Some(choice.with_quirks_of(quirks))
    }

    /// The default machine, for BASIC or for a game that has no machine remembered. `picked` is the
    /// machine that the user has picked from the menu with no game open.
    pub fn usual(self, picked: Option<MachineChoice>, setting: MachineChoice) -> MachineChoice {
        match self {
            Self::Decide(choice) => picked.unwrap_or(choice),
            Self::LeaveOpen(quirks) => picked.unwrap_or(setting).with_quirks_of(quirks),
        }
    }
}
