//! What the window shows, drawn on a slice of pixels: the picture, the hint, messages, the menus
//! and the keyboard. `cells` draws the same things as text. A menu turns keys and clicks into
//! actions, but does not perform them.

mod abilities;
mod action;
mod area;
mod canvas;
pub mod cells;
mod colours;
mod font;
mod game_keys;
mod hint;
mod key_row;
pub mod keyboard;
mod keys;
mod layout;
mod overlay;
mod panel;
mod phrase;
pub mod printout;
mod screen;
mod text;
mod thumbnail;
mod view;

pub use abilities::Abilities;
pub use action::{Action, Browsing, COMMANDS, Group, Menu, Purpose, Scrub, Setting, VersionList};
pub use area::Area;
pub use hint::Hint;
pub use key_row::KeyRow;
pub use keys::{HostKey, KeyScheme, Shortcut};
pub use layout::{Border, Framing, Layout, Scaling};
pub use overlay::{Mark, Message};
#[cfg(any(test, feature = "web"))]
pub use panel::Viewport;
pub use panel::{Beside, Document, Filmstrip, Form, Input, MenuEntry, Panel, Preview, Visibility};
pub use phrase::{HintKeys, HintLine, Phrase};
pub use screen::{Filter, Frames};
pub use thumbnail::Thumbnail;
pub use view::{Scene, View};
