//! Takes a file that is dropped on the window, by X11's protocol for dragging and dropping, XDND.
//!
//! The protocol's messages go to the client that made the window, which is minifb, and minifb drops
//! them. So the window names a window of our own as its proxy, and the messages come to that.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const VERSION: u32 = 5;
const ACCEPTED: u32 = 1;
/// The most of the list of files that is read, in units of four bytes.
const LONGEST_LIST: u32 = 1 << 14;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware,
        XdndProxy,
        XdndPosition,
        XdndStatus,
        XdndDrop,
        XdndFinished,
        XdndSelection,
        XdndActionCopy,
        UriList: b"text/uri-list",
    }
}

pub struct DropTarget {
    atoms: Atoms,
    window: u32,
    proxy: u32,
    /// The window from which a file has been dropped, until it has sent the file's name.
    source: Option<u32>,
    dropped: Option<PathBuf>,
}

impl DropTarget {
    /// `proxy` is a window that was made on `connection`.
    pub fn new(connection: &RustConnection, window: u32, proxy: u32) -> Result<Self> {
        let atoms = Atoms::new(connection)?.reply()?;
        for each in [window, proxy] {
            connection.change_property32(
                PropMode::REPLACE,
                each,
                atoms.XdndAware,
                AtomEnum::ATOM,
                &[VERSION],
            )?;
            connection.change_property32(
                PropMode::REPLACE,
                each,
                atoms.XdndProxy,
                AtomEnum::WINDOW,
                &[proxy],
            )?;
        }
        connection.flush()?;
        Ok(Self { atoms, window, proxy, source: None, dropped: None })
    }

    pub fn take_dropped(&mut self) -> Option<PathBuf> {
        self.dropped.take()
    }

    /// Answers an event, if it is part of a drag.
    pub fn handle(&mut self, event: &Event, connection: &RustConnection) -> Result<()> {
        let Atoms { XdndSelection: selection, XdndActionCopy: copy, .. } = self.atoms;
        match event {
            Event::ClientMessage(message) if message.type_ == self.atoms.XdndPosition => {
                let [source, ..] = message.data.as_data32();
                send(
                    connection,
                    source,
                    self.atoms.XdndStatus,
                    [self.window, ACCEPTED, 0, 0, copy],
                )?;
            }
            Event::ClientMessage(message) if message.type_ == self.atoms.XdndDrop => {
                let [source, _, time, ..] = message.data.as_data32();
                self.source = Some(source);
                connection.convert_selection(
                    self.proxy,
                    selection,
                    self.atoms.UriList,
                    selection,
                    time,
                )?;
            }
            Event::SelectionNotify(_) => {
                let Some(source) = self.source.take() else { return Ok(()) };
                let list = connection.get_property(
                    true,
                    self.proxy,
                    selection,
                    AtomEnum::ANY,
                    0,
                    LONGEST_LIST,
                )?;
                self.dropped = first_file(&list.reply()?.value);
                let outcome = if self.dropped.is_some() { [ACCEPTED, copy] } else { [0, 0] };
                send(
                    connection,
                    source,
                    self.atoms.XdndFinished,
                    [self.window, outcome[0], outcome[1], 0, 0],
                )?;
            }
            _ => return Ok(()),
        }
        Ok(connection.flush()?)
    }
}

fn send(connection: &RustConnection, window: u32, kind: Atom, data: [u32; 5]) -> Result<()> {
    connection.send_event(
        false,
        window,
        EventMask::NO_EVENT,
        ClientMessageEvent::new(32, window, kind, data),
    )?;
    Ok(())
}

/// The first file in a list of URIs. The name of the host, if a URI has one, is ignored.
fn first_file(uris: &[u8]) -> Option<PathBuf> {
    let address =
        uris.split(|byte| b"\r\n\0".contains(byte)).find_map(|uri| uri.strip_prefix(b"file://"))?;
    let path = &address[address.iter().position(|&byte| byte == b'/')?..];
    Some(OsString::from_vec(percent_encoding::percent_decode(path).collect()).into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_file_is_taken_from_a_list_of_uris() {
        let list = b"# comment\r\nhttp://example.org/a.tap\r\nfile://host/games/Jet%20Pac%C3%A9.tzx\r\nfile:///b\r\n";
        assert_eq!(super::first_file(list), Some("/games/Jet Pacé.tzx".into()));
        assert_eq!(super::first_file(b"http://example.org/a.tap"), None);
    }
}
