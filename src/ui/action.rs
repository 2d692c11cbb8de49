//! The actions that the user can ask for, from a menu or by a shortcut.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::abilities::Abilities;
use super::keys::HostKey::{End, Function, Home, Insert, Main, PageDown, PageUp, Pause};
use super::keys::KeyScheme;
use super::keys::Shortcut::{self, Command, Ctrl, Plain, Shift};
use crate::emulator::{GameId, MachineChoice};
use crate::hardware::disk::DriveLetter;
use crate::session::CaptureKind;
use crate::store::{Slot, Version};
use crate::trials::lives::Sought;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Show(Menu),
    /// Closes the topmost menu.
    Back,
    /// Submits the text that was typed into a panel.
    Answer(String),
    /// Opens a file from its start. A folder becomes the library's folder.
    Open(PathBuf),
    /// Opens a game where the player left it, or from its start if they have not played it.
    Play(PathBuf),
    /// Opens the running game again, from its start.
    Restart,
    /// Adds a game to the favourites, or takes it out of them.
    ToggleFavourite(PathBuf),
    /// Opens the auto-saved copy of a program that the user never saved.
    Recover(PathBuf),
    /// Changes the tape or the disk, and leaves the game running.
    Insert(PathBuf),
    InsertInDriveB(PathBuf),
    BlankDisk(DriveLetter),
    /// Plays a track of music, counted from zero.
    Track(usize),
    WindTo(usize),
    PlayOrStopTape,
    RewindTape,
    /// Toggles the cheat with this index.
    Cheat(usize),
    /// Searches the rewind history for a counter that has just gone down, and makes a cheat that holds it.
    FindCheat(Sought),
    /// Writes the game's cheats as a POK file.
    SaveCheats,
    QuickSave,
    QuickLoad,
    SaveSlot(Slot),
    /// Loads a saved version of the given game, or of the running game if that is `None`.
    LoadVersion(Box<Version>, Option<GameId>),
    /// Exports a saved version as a file for the user. The string is the start of the file's name.
    Export(Box<Version>, String),
    /// Undoes the last save in a slot, or the last load.
    Undo,
    /// Loads the resume point, the snapshot that was saved when the player last left the game.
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
    /// Rewinds for as long as its key is held. `FastForward` also lasts only while its key is held.
    Rewind,
    FastForward,
    Scrub(Scrub),
    /// Goes back to the moment that the filmstrip shows, and plays on from there.
    PlayOn,
    /// Saves play that is over: the range that the filmstrip shows, or else the last 20 seconds.
    Clip(CaptureKind),
    Screenshot,
    /// Saves the printer's paper, in a file that has this extension.
    SavePrintout(&'static str),
    TearOffPaper,
    Record(CaptureKind),
    /// Downloads a file from a web browser's storage.
    Download(PathBuf),
    /// Downloads the disk that is in a drive, in a web browser.
    DownloadDisk(DriveLetter),
    FullScreen,
    /// Gives a setting its next value, as Enter does.
    Change(Setting),
    /// Changes a setting by the given number of steps, as the Right (1) and Left (-1) keys do in
    /// the menu.
    Step(Setting, isize),
    /// Sets the volume, in percent, and ends any muting.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    Volume(u8),
    /// Steps a player's joystick through the presets. The fields are the player, counted from zero,
    /// and the step.
    StepJoystick(usize, isize),
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Menu {
    Main,
    Group(Group),
    Library,
    /// The page of the game that has this file.
    Game(PathBuf),
    /// The instructions of the game that has this file, or of the running game if that is `None`.
    Instructions(Option<PathBuf>),
    /// An inlay, from the image file at this path.
    Inlay(PathBuf),
    /// The list of a game's cheats, for a game that is not running.
    CheatList(PathBuf),
    /// The file browser. If `folder` is `None`, it opens on the folder that it last showed, or the
    /// game's.
    Files {
        folder: Option<PathBuf>,
        browsing: Browsing,
    },
    Unsaved,
    Filmstrip,
    Blocks,
    Cheats,
    CheatValue(usize),
    Poke,
    /// Asks for each joystick key in turn, for the player with this index.
    DefineKeys(usize),
    /// Asks for the PC key that is to work each of the first player's controls.
    DefinePcKeys,
    Options,
    Machine,
    /// The machines that few programs need, and the NMI.
    Advanced,
    SaveSlots,
    Versions(VersionList),
    /// The list of every game that has a saved version.
    SavedGames(Purpose),
    SaveSnapshot,
    WriteTape,
    /// Everything that can be downloaded, in a web browser.
    Downloads,
}

/// A change to what the filmstrip shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrub {
    /// Moves forwards by this many frames, or backwards if it is negative.
    By(i64),
    /// Moves to a position along the strip, from 0 to `Filmstrip::LENGTH`.
    To(usize),
    /// Marks the moment as one end of a clip, or takes the mark away.
    Mark,
}

/// What the file browser has been opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browsing {
    ToOpen,
    /// Only tapes and disks are listed, and the one that is chosen is put in the running machine.
    ToChangeSide,
    /// Only disks are listed, and the one that is chosen is put in the second drive.
    ForDriveB,
    /// Only folders are listed, and the one that is chosen becomes the library's.
    ForLibrary,
}

/// One page of a game's saves and their versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VersionList {
    /// The game whose versions are listed, or `None` for the running game.
    pub game: Option<GameId>,
    pub purpose: Purpose,
    /// The number of rows on the pages before this one.
    pub skipped: usize,
}

/// Whether a saved version that the user chooses from a list is loaded or exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Load,
    Export,
}

impl Menu {
    /// The file browser as it first opens.
    pub const fn files(browsing: Browsing) -> Self {
        Self::Files { folder: None, browsing }
    }

    /// The first page of the versions of the game that is being played.
    pub const fn versions(purpose: Purpose) -> Self {
        Self::Versions(VersionList { game: None, purpose, skipped: 0 })
    }
}

/// The submenus of the main menu, into which the commands are grouped.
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
    Filter,
    Blend,
    Hint,
    Volume,
    Mute,
    Stereo,
    Joystick,
    Autofire,
    PcKeys,
    KeyAssist,
    RunAhead,
    Loading,
    PauseWhenAway,
    Machine,
}

/// An action that has a name in the menus.
pub struct NamedAction {
    pub action: Action,
    pub name: &'static str,
    /// The submenu that lists the action. With `None`, the action is in the main menu or among the
    /// options.
    pub group: Option<Group>,
    keys: Option<Shortcut>,
    /// The letter that performs the action when it is pressed with a Mac's Command key.
    on_a_mac: Option<u8>,
    without_function_keys: Option<Shortcut>,
}

fn named(action: Action, name: &'static str, group: Option<Group>, keys: Shortcut) -> NamedAction {
    NamedAction { keys: Some(keys), ..only_in_menu(action, name, group) }
}

fn only_in_menu(action: Action, name: &'static str, group: Option<Group>) -> NamedAction {
    NamedAction { action, name, group, keys: None, on_a_mac: None, without_function_keys: None }
}

impl NamedAction {
    fn or_command(mut self, letter: u8) -> Self {
        self.on_a_mac = Some(letter);
        self
    }

    fn without_function_keys(mut self, keys: Shortcut) -> Self {
        self.without_function_keys = Some(keys);
        self
    }

    /// The action's shortcut under `scheme`. Most actions have `None` on a host without function keys.
    pub fn keys(&self, scheme: KeyScheme) -> Option<Shortcut> {
        match (scheme, self.on_a_mac) {
            (KeyScheme::NoFunctionKeys, _) => self.without_function_keys,
            (KeyScheme::Mac, Some(letter)) => Some(Command(Main(letter))),
            _ => self.keys,
        }
    }
}

/// The commands, in the order in which the menus list them. A key that the Fuse emulator also uses
/// has the same meaning here.
#[rustfmt::skip]
pub static COMMANDS: LazyLock<[NamedAction; 49]> = LazyLock::new(|| {
    use Action::{Show, Record};
    let [saves, controls, play] = [Some(Group::Saves), Some(Group::Controls), Some(Group::Play)];
    let [media, machine, capture] = [Some(Group::Media), Some(Group::Machine), Some(Group::Capture)];
    [
        named(Show(Menu::Main), "Menu", None, Plain(Function(1))),
        named(Show(Menu::Library), "Library...", None, Plain(Function(3))).or_command(b'o'),
        named(Show(Menu::files(Browsing::ToOpen)), "Open a file...", None, Ctrl(Function(4))),
        named(Action::Play("tetris.tap".into()), "Play Tetris", None, Ctrl(Function(11))),
        named(Show(Menu::Group(Group::Controls)), "Controls...", None, Ctrl(Function(1))).or_command(b'j'),
        named(Show(Menu::Options), "Options...", None, Plain(Function(4))),
        named(Action::FullScreen, "Full screen", None, Plain(Function(11))).or_command(b'f'),
        named(Action::Change(Setting::Mute), "Mute", None, Shift(Function(8))),
        named(Action::Quit, "Exit", None, Plain(Function(10))).or_command(b'q'),

        named(Show(Menu::versions(Purpose::Load)), "Load from a slot...", saves, Ctrl(Function(3))).or_command(b'l'),
        named(Show(Menu::SaveSlots), "Save in a slot...", saves, Ctrl(Function(2))).or_command(b's'),
        named(Action::Resume, "Resume where you left off", saves, Ctrl(Function(12))),
        named(Action::QuickSave, "Quick save", saves, Shift(Function(2))),
        named(Action::QuickLoad, "Quick load", saves, Shift(Function(3))),
        named(Action::Undo, "Undo save or load", saves, Ctrl(Function(5))),
        named(Show(Menu::versions(Purpose::Export)), "Export a save...", saves, Ctrl(Function(6))),
        named(Show(Menu::SaveSnapshot), "Save snapshot...", saves, Plain(Function(2))),
        named(Show(Menu::Unsaved), "Unsaved programs...", saves, Shift(Home)).without_function_keys(Shift(Home)),

        named(Action::Keyboard, "Keyboard", controls, Shift(Function(1))).or_command(b'k'),
        named(Action::Paste, "Paste", controls, Shift(Insert)).or_command(b'v'),

        named(Show(Menu::Instructions(None)), "Instructions", play, Ctrl(Function(10))).or_command(b'i'),
        named(Action::Restart, "Restart this game", play, Ctrl(Function(9))).or_command(b'r'),
        named(Show(Menu::Cheats), "Cheats...", play, Shift(Function(9))),
        named(Action::Pause, "Pause", play, Plain(Pause)).or_command(b'p').without_function_keys(Plain(Pause)),
        named(Action::NextFrame, "Next frame", play, Shift(Pause)).or_command(b'n').without_function_keys(Shift(Pause)),
        named(Action::Rewind, "Rewind (hold)", play, Plain(Function(12))).without_function_keys(Plain(PageUp)),
        named(Show(Menu::Filmstrip), "Look back...", play, Ctrl(Home)).or_command(b'b'),
        named(Action::FastForward, "Fast-forward (hold)", play, Shift(Function(12))).without_function_keys(Plain(PageDown)),
        named(Action::Slower, "Slower", play, Ctrl(PageDown)),
        named(Action::Faster, "Faster", play, Ctrl(PageUp)),

        named(Show(Menu::files(Browsing::ToChangeSide)), "Change tape or disk...", media, Plain(Function(7))),
        named(Show(Menu::Blocks), "Wind tape or pick a track...", media, Shift(Function(7))),
        named(Action::PlayOrStopTape, "Play or stop tape", media, Plain(Function(8))),
        named(Action::RewindTape, "Rewind tape", media, Ctrl(Function(8))),
        named(Show(Menu::WriteTape), "Write tape...", media, Plain(Function(6))),
        named(Action::BlankDisk(DriveLetter::A), "Blank disk", media, Ctrl(Function(7))),
        only_in_menu(Show(Menu::files(Browsing::ForDriveB)), "Put a disk in drive B...", media),
        only_in_menu(Action::BlankDisk(DriveLetter::B), "Empty disk for drive B", media),

        named(Show(Menu::Machine), "Machine...", machine, Plain(Function(9))),
        named(Action::Reset, "Reset", machine, Plain(Function(5))),
        named(Action::Debug, "Debugger", machine, Shift(Function(10))),

        named(Action::Screenshot, "Take a PNG", capture, Shift(Function(4))),
        named(Action::Clip(CaptureKind::Pictures), "Save the last 20 seconds", capture, Ctrl(End)),
        named(Record(CaptureKind::Pictures), "Record a GIF", capture, Shift(Function(5))),
        named(Record(CaptureKind::Sound), "Record a WAV", capture, Shift(Function(6))),
        named(Record(CaptureKind::Play), "Record an RZX", capture, Shift(Function(11))),
        only_in_menu(Action::SavePrintout("png"), "Save the printout as a picture", capture),
        only_in_menu(Action::SavePrintout("txt"), "Save the printout as text", capture),
        only_in_menu(Action::TearOffPaper, "Tear off the printout", capture),
    ]
});

impl Action {
    pub fn for_shortcut(keys: Shortcut, scheme: KeyScheme) -> Option<Self> {
        // On a Mac, accept the PC shortcut too, since a PC keyboard may be plugged in.
        let has_them = |it: &&NamedAction| {
            it.keys(scheme) == Some(keys) || scheme == KeyScheme::Mac && it.keys == Some(keys)
        };
        COMMANDS.iter().find(has_them).map(|command| command.action.clone())
    }

    pub fn named(&self) -> Option<&'static NamedAction> {
        COMMANDS.iter().find(|command| command.action == *self)
    }

    /// The file that the action would open.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Open(path)
            | Self::Play(path)
            | Self::Insert(path)
            | Self::InsertInDriveB(path) => Some(path),
            _ => None,
        }
    }

    /// The action that opens the page of the game that this action plays.
    pub fn details(&self) -> Option<Self> {
        let Self::Play(path) = self else { return None };
        Some(Self::Show(Menu::Game(path.clone())))
    }

    /// The text by which a message refers to this command: its shortcut or, on a host without
    /// function keys, its name.
    pub fn reference(&self, scheme: KeyScheme) -> String {
        let Some(named) = self.named() else { return String::new() };
        match named.keys(scheme) {
            Some(keys) if scheme != KeyScheme::NoFunctionKeys => keys.to_string(),
            _ => format!("“{}”", named.name.trim_end_matches("...").trim_end_matches(" (hold)")),
        }
    }

    /// Whether the menus of a host have this action.
    pub fn is_offered(&self, host: Abilities) -> bool {
        match self {
            Self::Open(_)
            | Self::Play(_)
            | Self::Show(Menu::Library | Menu::Machine | Menu::Advanced)
            | Self::Change(Setting::Machine)
                if !host.chooses_games =>
            {
                false
            }
            Self::Quit
            | Self::Keyboard
            | Self::Change(Setting::Scale | Setting::Scaling | Setting::PauseWhenAway) => {
                host.owns_window
            }
            Self::Show(Menu::Files {
                browsing: Browsing::ToOpen | Browsing::ForLibrary, ..
            }) => host.has_folders,
            Self::Debug => host.has_debugger,
            Self::FastForward => !host.has_buttons,
            Self::Show(Menu::Downloads) => host.has_downloads,
            _ => true,
        }
    }
}
