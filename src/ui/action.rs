//! All that can be asked of the window, from a menu or by a key.

use std::path::PathBuf;

use super::keys::HostKey::{Function, Home, Insert, PageDown, PageUp, Pause};
use super::keys::Shortcut::{self, Ctrl, Plain, Shift};
use crate::emulator::MachineChoice;
use crate::session::CaptureKind;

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
    /// Changes the tape or the disk, and leaves the game running.
    Insert(PathBuf),
    BlankDisk,
    /// Plays a track of music, counted from zero.
    Track(usize),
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
    /// Rewinding and fast-forwarding last for as long as their keys are held.
    Rewind,
    FastForward,
    Screenshot,
    Record(CaptureKind),
    FullScreen,
    Change(Setting),
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Menu {
    Main,
    /// The file browser. With no folder it shows the last one, below the recent files.
    Files {
        folder: Option<PathBuf>,
        /// Whether it is to change the tape or the disk, and so shows only those.
        only_sides: bool,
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

/// The main menu in order: each action with its name and its keys. Fuse's keys keep their meaning.
pub static COMMANDS: [(Action, &str, Shortcut); 29] = [
    (Action::Show(Menu::Files { folder: None, only_sides: false }), "Open...", Plain(Function(3))),
    (Action::Show(Menu::Unsaved), "Unsaved programs...", RECOVERY_KEYS),
    (Action::Show(Menu::SaveSnapshot), "Save snapshot...", Plain(Function(2))),
    (Action::QuickSave, "Quick save", Shift(Function(2))),
    (Action::QuickLoad, "Quick load", Shift(Function(3))),
    (Action::Keyboard, "Keyboard", Shift(Function(1))),
    (Action::Paste, "Paste", Shift(Insert)),
    (
        Action::Show(Menu::Files { folder: None, only_sides: true }),
        "Change tape or disk...",
        Plain(Function(7)),
    ),
    (Action::Show(Menu::Blocks), "Tape blocks or tracks...", Shift(Function(7))),
    (Action::BlankDisk, "Blank disk", Ctrl(Function(7))),
    (Action::PlayOrStopTape, "Play or stop tape", Plain(Function(8))),
    (Action::Show(Menu::WriteTape), "Write tape...", Plain(Function(6))),
    (Action::Show(Menu::Cheats), "Cheats...", Shift(Function(9))),
    (Action::Rewind, "Rewind (hold)", Plain(Function(12))),
    (Action::FastForward, "Fast-forward (hold)", Shift(Function(12))),
    (Action::Slower, "Slower", Ctrl(PageDown)),
    (Action::Faster, "Faster", Ctrl(PageUp)),
    (Action::Pause, "Pause", Plain(Pause)),
    (Action::NextFrame, "Next frame", Shift(Pause)),
    (Action::Screenshot, "Take a PNG", Shift(Function(4))),
    (Action::Record(CaptureKind::Pictures), "Record a GIF", Shift(Function(5))),
    (Action::Record(CaptureKind::Sound), "Record a WAV", Shift(Function(6))),
    (Action::Record(CaptureKind::Play), "Record an RZX", Shift(Function(11))),
    (Action::FullScreen, "Full screen", Plain(Function(11))),
    (Action::Show(Menu::Options), "Options...", Plain(Function(4))),
    (Action::Show(Menu::Machine), "Machine...", Plain(Function(9))),
    (Action::Debug, "Debugger", Shift(Function(10))),
    (Action::Reset, "Reset", Plain(Function(5))),
    (Action::Quit, "Exit", Plain(Function(10))),
];

pub const RECOVERY_KEYS: Shortcut = Shift(Home);
pub const MUTE_KEYS: Shortcut = Shift(Function(8));

impl Action {
    pub fn for_shortcut(keys: Shortcut) -> Option<Self> {
        match keys {
            Plain(Function(1)) => Some(Self::Show(Menu::Main)),
            MUTE_KEYS => Some(Self::Change(Setting::Mute)),
            _ => {
                COMMANDS.iter().find(|(_, _, own)| *own == keys).map(|(action, ..)| action.clone())
            }
        }
    }
}
