//! What a host can do. Each host states this, so that the app need not know which host it is in.

use super::keys::KeyScheme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    pub keys: KeyScheme,
    /// The app has a window or a terminal to itself, which it can resize, draw a keyboard in and
    /// close.
    pub owns_window: bool,
    /// The host has a prompt at which the debugger can stop.
    pub has_debugger: bool,
    /// Games are files in the user's own folders, which are worth browsing.
    pub has_folders: bool,
    /// The host shows buttons: on messages, and for rewinding, fast-forwarding and muting.
    pub has_buttons: bool,
    /// The user cannot reach the files that spectris writes, so the host offers them as downloads.
    pub has_downloads: bool,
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
        }
    }
}
