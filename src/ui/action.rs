//! All that can be asked of the window, from a menu or by a key.

use std::path::PathBuf;

use super::keys::HostKey::{Function, Home, Insert, Main, PageDown, PageUp, Pause};
use super::keys::Platform;
use super::keys::Shortcut::{self, Command, Ctrl, Plain, Shift};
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
    /// Turns a cheat on, or off.
    Cheat(usize),
    QuickSave,
    QuickLoad,
    /// Saves the game in the file of one of its slots, or loads it from there.
    SaveSlot(PathBuf),
    LoadSlot(PathBuf),
    /// Goes back to where the game was last left.
    Resume,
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
    /// Hands the user a file from a browser's storage.
    Download(PathBuf),
    FullScreen,
    /// Gives a setting its next value, as Enter does.
    Change(Setting),
    /// Moves a setting up or down by a step, as Right and Left do.
    Step(Setting, isize),
    /// Sets the volume, in percent, and ends any muting.
    Volume(u8),
    /// Moves the joystick of a player, counted from zero, through the presets.
    StepJoystick(usize, isize),
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Menu {
    Main,
    Group(Group),
    /// The file browser. With no folder it shows the game's, below the recent files.
    Files {
        folder: Option<PathBuf>,
        /// Whether it is to change the tape or the disk, and so shows only those.
        only_sides: bool,
    },
    Unsaved,
    Blocks,
    Cheats,
    CheatValue(usize),
    Poke,
    /// Asks for each of a player's keys in turn.
    DefineKeys(usize),
    Options,
    Machine,
    SaveSlots,
    LoadSlots,
    SaveSnapshot,
    WriteTape,
    /// In a browser, all that can be saved as a file.
    Downloads,
}

/// The menus that hold the commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Saves,
    Controls,
    Play,
    Media,
    Machine,
    Capture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Scale,
    Scaling,
    Border,
    Scanlines,
    Television,
    Blend,
    Hint,
    Volume,
    Mute,
    Stereo,
    Joystick,
    KeyAssist,
    Machine,
}

/// An action that has a name in the menus.
pub struct Named {
    pub action: Action,
    pub name: &'static str,
    /// The menu that it is in. With none, it is on the first screen or among the options.
    pub group: Option<Group>,
    keys: Shortcut,
    /// The letter that does the same with a Mac's Command key.
    on_a_mac: Option<u8>,
    in_a_browser: Option<Shortcut>,
}

const fn named(action: Action, name: &'static str, group: Option<Group>, keys: Shortcut) -> Named {
    Named { action, name, group, keys, on_a_mac: None, in_a_browser: None }
}

impl Named {
    const fn or_command(mut self, letter: u8) -> Self {
        self.on_a_mac = Some(letter);
        self
    }

    const fn in_a_browser(mut self, keys: Shortcut) -> Self {
        self.in_a_browser = Some(keys);
        self
    }

    /// The shortcut to show. In a browser, few commands have one.
    pub fn keys(&self, platform: Platform) -> Option<Shortcut> {
        match (platform, self.on_a_mac) {
            (Platform::Browser, _) => self.in_a_browser,
            (Platform::Mac, Some(letter)) => Some(Command(Main(letter))),
            _ => Some(self.keys),
        }
    }
}

/// The commands, in the order of their menus. Fuse's keys keep their meaning.
#[rustfmt::skip]
pub static COMMANDS: [Named; 35] = {
    use Action::{Show, Record};
    let [saves, controls, play] = [Some(Group::Saves), Some(Group::Controls), Some(Group::Play)];
    let [media, machine, capture] = [Some(Group::Media), Some(Group::Machine), Some(Group::Capture)];
    [
        named(Show(Menu::Main), "Menu", None, Plain(Function(1))),
        named(Show(Menu::Files { folder: None, only_sides: false }), "Open...", None, Plain(Function(3))).or_command(b'o'),
        named(Show(Menu::Group(Group::Controls)), "Controls...", None, Ctrl(Function(1))).or_command(b'j'),
        named(Show(Menu::Options), "Options...", None, Plain(Function(4))),
        named(Action::FullScreen, "Full screen", None, Plain(Function(11))).or_command(b'f'),
        named(Action::Change(Setting::Mute), "Mute", None, Shift(Function(8))),
        named(Action::Quit, "Exit", None, Plain(Function(10))).or_command(b'q'),

        named(Show(Menu::LoadSlots), "Load from a slot...", saves, Ctrl(Function(3))).or_command(b'l'),
        named(Show(Menu::SaveSlots), "Save in a slot...", saves, Ctrl(Function(2))).or_command(b's'),
        named(Action::Resume, "Resume where you left off", saves, Ctrl(Function(12))),
        named(Action::QuickSave, "Quick save", saves, Shift(Function(2))),
        named(Action::QuickLoad, "Quick load", saves, Shift(Function(3))),
        named(Show(Menu::SaveSnapshot), "Save snapshot...", saves, Plain(Function(2))),
        named(Show(Menu::Unsaved), "Unsaved programs...", saves, Shift(Home)).in_a_browser(Shift(Home)),

        named(Action::Keyboard, "Keyboard", controls, Shift(Function(1))).or_command(b'k'),
        named(Action::Paste, "Paste", controls, Shift(Insert)).or_command(b'v'),

        named(Show(Menu::Cheats), "Cheats...", play, Shift(Function(9))),
        named(Action::Pause, "Pause", play, Plain(Pause)).or_command(b'p').in_a_browser(Plain(Pause)),
        named(Action::NextFrame, "Next frame", play, Shift(Pause)).or_command(b'n').in_a_browser(Shift(Pause)),
        named(Action::Rewind, "Rewind (hold)", play, Plain(Function(12))).in_a_browser(Plain(PageUp)),
        named(Action::FastForward, "Fast-forward (hold)", play, Shift(Function(12))).in_a_browser(Plain(PageDown)),
        named(Action::Slower, "Slower", play, Ctrl(PageDown)),
        named(Action::Faster, "Faster", play, Ctrl(PageUp)),

        named(Show(Menu::Files { folder: None, only_sides: true }), "Change tape or disk...", media, Plain(Function(7))),
        named(Show(Menu::Blocks), "Tape blocks or tracks...", media, Shift(Function(7))),
        named(Action::PlayOrStopTape, "Play or stop tape", media, Plain(Function(8))),
        named(Show(Menu::WriteTape), "Write tape...", media, Plain(Function(6))),
        named(Action::BlankDisk, "Blank disk", media, Ctrl(Function(7))),

        named(Show(Menu::Machine), "Machine...", machine, Plain(Function(9))),
        named(Action::Reset, "Reset", machine, Plain(Function(5))),
        named(Action::Debug, "Debugger", machine, Shift(Function(10))),

        named(Action::Screenshot, "Take a PNG", capture, Shift(Function(4))),
        named(Record(CaptureKind::Pictures), "Record a GIF", capture, Shift(Function(5))),
        named(Record(CaptureKind::Sound), "Record a WAV", capture, Shift(Function(6))),
        named(Record(CaptureKind::Play), "Record an RZX", capture, Shift(Function(11))),
    ]
};

impl Action {
    pub fn for_shortcut(keys: Shortcut, platform: Platform) -> Option<Self> {
        // A Mac may have a PC's keyboard plugged in.
        let has_them = |it: &&Named| {
            it.keys(platform) == Some(keys) || platform == Platform::Mac && it.keys == keys
        };
        COMMANDS.iter().find(has_them).map(|command| command.action.clone())
    }

    pub fn named(&self) -> Option<&'static Named> {
        COMMANDS.iter().find(|command| command.action == *self)
    }

    /// How a message refers to this command: by its shortcut or, in a browser, by its name.
    pub fn reference(&self, platform: Platform) -> String {
        let Some(named) = self.named() else { return String::new() };
        match named.keys(platform).filter(|_| platform != Platform::Browser) {
            Some(keys) => keys.to_string(),
            None => format!("“{}”", named.name.trim_end_matches("...").trim_end_matches(" (hold)")),
        }
    }

    /// Whether the menus have this. A page has its own size, keyboard and buttons to hold.
    pub fn is_offered(&self, platform: Platform) -> bool {
        match self {
            Self::Quit | Self::Debug | Self::Keyboard | Self::FastForward => {
                platform != Platform::Browser
            }
            Self::Change(Setting::Scale | Setting::Scaling) => platform != Platform::Browser,
            Self::Show(Menu::Downloads) => platform == Platform::Browser,
            _ => true,
        }
    }
}
