//! What the window shows, drawn on a slice of pixels: the picture, the hint, the menus and the
//! keyboard. A menu turns keys and clicks into actions, and does none of them.

mod action;
mod canvas;
mod hint;
mod keyboard;
mod keys;
mod layout;
mod panel;
mod view;

pub use action::{Action, COMMANDS, MUTE_KEYS, Menu, RECOVERY_KEYS, Setting};
pub use hint::Hint;
pub use keys::{HostKey, Shortcut};
pub use layout::{Border, Layout, window_size};
pub use panel::{Entry, Input, Panel};
pub use view::{Scene, View};
