//! What a host can do. Each host states this, so that the app need not know which host it is in.

use super::keys::KeyScheme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    pub keys: KeyScheme,
    /// Whether the app has a window or a terminal to itself, which it can resize, draw a keyboard
    /// in and close.
    pub owns_window: bool,
    /// Whether the host has a prompt for the debugger.
    pub has_debugger: bool,
    /// Whether games are files in the user's own folders, so that the file browser should offer
    /// folders.
    pub has_folders: bool,
    /// Whether the host shows its own buttons: on messages, and for rewinding, fast-forwarding and
    /// muting.
    pub has_buttons: bool,
    /// Whether the host offers the files that spectris writes as downloads, because the user cannot
    /// otherwise reach them.
    pub has_downloads: bool,
    /// Whether the host can show a grid of pictures. The library is a list if it cannot.
    pub has_grid: bool,
    /// Whether the user can choose the game and its machine. A published page has only its own.
    pub chooses_games: bool,
}

impl Abilities {
    /// What a window or a terminal can do.
    pub const fn of_desktop(keys: KeyScheme) -> Self {
        Self {
            keys,
            owns_window: true,
            has_debugger: true,
            has_folders: true,
            has_buttons: false,
            has_downloads: false,
            has_grid: true,
            chooses_games: true,
        }
    }
}
