//! All that can be asked of the window, from a menu or by a key.

use std::path::PathBuf;

use crate::emulator::MachineChoice;
use crate::script::Recorded;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Show(Menu),
    /// Leaves the panel that is on top.
    Back,
    /// What was typed into a panel that asks for something.
    Answer(String),
    Open(PathBuf),
    /// Opens the copy of a program that was never saved.
    Recover(PathBuf),
    InsertTape(PathBuf),
    WindTo(usize),
    PlayOrStopTape,
    Cheat(usize),
    QuickSave,
    QuickLoad,
    Reset,
    Nmi,
    Machine(MachineChoice),
    Keyboard,
    Debug,
    Paste,
    Pause,
    NextFrame,
    Slower,
    Faster,
    /// These two last while their keys are held.
    Rewind,
    FastForward,
    Screenshot,
    Record(Recorded),
    FullScreen,
    Change(Setting),
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Menu {
    Main,
    /// With no folder, the last one, and the recent files too.
    Files {
        folder: Option<PathBuf>,
        only_tapes: bool,
    },
    Unsaved,
    Blocks,
    Cheats,
    CheatValue(usize),
    Options,
    Machine,
    SaveSnapshot,
    WriteTape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Scale,
    Border,
    Scanlines,
    Volume,
    Mute,
    Stereo,
    Joystick,
    KeyAssist,
    Machine,
}

/// The main menu in order: each action with its name and its keys. Those of Fuse keep their meaning.
pub static COMMANDS: [(Action, &str, &str); 28] = [
    (Action::Show(Menu::Files { folder: None, only_tapes: false }), "Open...", "F3"),
    (Action::Show(Menu::Unsaved), "Unsaved programs...", RECOVERY_KEYS),
    (Action::Show(Menu::SaveSnapshot), "Save snapshot...", "F2"),
    (Action::QuickSave, "Quick save", "Shift+F2"),
    (Action::QuickLoad, "Quick load", "Shift+F3"),
    (Action::Keyboard, "Keyboard", "Shift+F1"),
    (Action::Paste, "Paste", "Shift+Insert"),
    (Action::Show(Menu::Files { folder: None, only_tapes: true }), "Change tape...", "F7"),
    (Action::Show(Menu::Blocks), "Tape blocks...", "Shift+F7"),
    (Action::PlayOrStopTape, "Play or stop tape", "F8"),
    (Action::Show(Menu::WriteTape), "Write tape...", "F6"),
    (Action::Show(Menu::Cheats), "Cheats...", "Shift+F9"),
    (Action::Rewind, "Rewind (hold)", "F12"),
    (Action::FastForward, "Fast-forward (hold)", "Shift+F12"),
    (Action::Slower, "Slower", "Ctrl+PageDown"),
    (Action::Faster, "Faster", "Ctrl+PageUp"),
    (Action::Pause, "Pause", "Pause"),
    (Action::NextFrame, "Next frame", "Shift+Pause"),
    (Action::Screenshot, "Take a PNG", "Shift+F4"),
    (Action::Record(Recorded::Pictures), "Record a GIF", "Shift+F5"),
    (Action::Record(Recorded::Sound), "Record a WAV", "Shift+F6"),
    (Action::Record(Recorded::Play), "Record an RZX", "Shift+F11"),
    (Action::FullScreen, "Full screen", "F11"),
    (Action::Show(Menu::Options), "Options...", "F4"),
    (Action::Show(Menu::Machine), "Machine...", "F9"),
    (Action::Debug, "Debugger", "Shift+F10"),
    (Action::Reset, "Reset", "F5"),
    (Action::Quit, "Exit", "F10"),
];

pub const RECOVERY_KEYS: &str = "Shift+Home";
pub const MUTE_KEYS: &str = "Shift+F8";

impl Action {
    /// By the name that the menu shows for the keys, so that the two cannot disagree.
    pub fn for_keys(keys: &str) -> Option<Self> {
        match keys {
            "F1" => Some(Self::Show(Menu::Main)),
            MUTE_KEYS => Some(Self::Change(Setting::Mute)),
            _ => {
                COMMANDS.iter().find(|(_, _, own)| *own == keys).map(|(action, ..)| action.clone())
            }
        }
    }
}
