//! What minifb cannot ask of an X11 window manager.

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;

const TOGGLE: u32 = 2;

pub fn toggle_full_screen(window: u32) -> Result<()> {
    let (connection, screen) = x11rb::connect(None)?;
    let atom = |name: &str| {
        Ok::<u32, anyhow::Error>(connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    };
    let data = [TOGGLE, atom("_NET_WM_STATE_FULLSCREEN")?, 0, 1, 0];
    let event = ClientMessageEvent::new(32, window, atom("_NET_WM_STATE")?, data);
    let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    Ok(connection.send_event(false, connection.setup().roots[screen].root, mask, event)?.check()?)
}

/// A desktop matches a window to its `.desktop` file by this.
pub fn set_class(window: u32) -> Result<()> {
    let (connection, _) = x11rb::connect(None)?;
    let class = b"spectris\0spectris\0";
    Ok(connection
        .change_property8(PropMode::REPLACE, window, AtomEnum::WM_CLASS, AtomEnum::STRING, class)?
        .check()?)
}
