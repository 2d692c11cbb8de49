//! X11, through a connection of our own beside minifb's.

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux,
    ConnectionExt, CreateWindowAux, EventMask, PropMode, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::xdnd::DropTarget;
use super::{Ending, report_button, xlib_errors};
use crate::app::HostEvent;
use crate::hardware::machine::MouseButton;
use crate::ui::Input;

const TOGGLE: u32 = 2;
const LEFT_BUTTON: u8 = 1;
const RIGHT_BUTTON: u8 = 3;
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;
/// The window's `WM_CLASS`, by which a desktop matches the window to its `.desktop` file.
const CLASS: &[u8] = b"spectris\0spectris\0";
const LARGEST_WINDOW: u16 = i16::MAX as u16;

pub struct Native {
    connection: RustConnection,
    root: u32,
    window: u32,
    events: Sender<HostEvent>,
    state: Atom,
    full_screen: Atom,
    is_full_screen: bool,
    drop_target: DropTarget,
}

impl Native {
    pub fn prepare() {}

    /// The size of the screen. Under XWayland it is smaller than the display by the desktop's scale.
    pub fn screen_size() -> Option<(usize, usize)> {
        let (connection, number) = x11rb::connect(None).ok()?;
        let screen = connection.setup().roots.get(number)?;
        Some((screen.width_in_pixels.into(), screen.height_in_pixels.into()))
    }

    pub fn attach(window: &minifb::Window, events: Sender<HostEvent>) -> Result<Self> {
        xlib_errors::survive_loss_of(window);
        let (connection, screen) =
            x11rb::connect(None).context("a second connection to the X server failed")?;
        let root = connection.setup().roots[screen].root;
        let window = window.get_window_handle() as u32;
        let atom = |name: &[u8]| anyhow::Ok(connection.intern_atom(false, name)?.reply()?.atom);
        let state = atom(b"_NET_WM_STATE")?;
        let full_screen = atom(b"_NET_WM_STATE_FULLSCREEN")?;
        connection.change_property8(
            PropMode::REPLACE,
            window,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            CLASS,
        )?;
        let changes = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.change_window_attributes(window, &changes)?;

        // Only one X client may receive a window's button presses, and minifb is that client. So cover
        // the window with an invisible child window that receives them. Key events still reach minifb.
        let buttons =
            CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        let cover = connection.generate_id()?;
        let size = LARGEST_WINDOW;
        connection.create_window(
            0,
            cover,
            window,
            0,
            0,
            size,
            size,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &buttons,
        )?;
        connection.map_window(cover)?.check()?;
        let drop_target = DropTarget::new(&connection, window, cover)?;
        Ok(Self {
            connection,
            root,
            window,
            events,
            state,
            full_screen,
            is_full_screen: false,
            drop_target,
        })
    }

    pub fn poll(&mut self) -> Option<Ending> {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            let is_down = matches!(event, Event::ButtonPress(_));
            match event {
                Event::ButtonPress(it) | Event::ButtonRelease(it) => {
                    self.report(it.detail, is_down, [it.event_x, it.event_y].map(i32::from))
                }
                Event::PropertyNotify(it) if it.atom == self.state => {
                    self.is_full_screen = self.has_full_screen_state().unwrap_or(false)
                }
                // A drag that fails has nothing to open, and its source shows that it failed.
                other => _ = self.drop_target.handle(&other, &self.connection),
            }
        }
        if xlib_errors::was_disconnected() {
            Some(Ending::DisplayLost)
        } else {
            xlib_errors::was_destroyed().then_some(Ending::Asked)
        }
    }

    /// The file or the folder that has been dropped on the window since the last call, if any.
    pub fn take_dropped(&mut self) -> Option<PathBuf> {
        self.drop_target.take_dropped()
    }

    pub fn has_focus(&self, window: &mut minifb::Window) -> bool {
        window.is_active()
    }

    pub fn is_full_screen(&self) -> bool {
        self.is_full_screen
    }

    pub fn toggle_full_screen(&mut self) -> Result<()> {
        let data = [TOGGLE, self.full_screen, 0, 1, 0];
        let event = ClientMessageEvent::new(32, self.window, self.state, data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.connection.send_event(false, self.root, mask, event)?.check()?)
    }

    pub fn resize(&self, (width, height): (usize, usize)) -> Result<()> {
        let size = ConfigureWindowAux::new().width(width as u32).height(height as u32);
        Ok(self.connection.configure_window(self.window, &size)?.check()?)
    }

    fn report(&self, button: u8, is_down: bool, position: [i32; 2]) {
        match button {
            LEFT_BUTTON => report_button(&self.events, MouseButton::Left, is_down, position),
            RIGHT_BUTTON => report_button(&self.events, MouseButton::Right, is_down, position),
            WHEEL_UP | WHEEL_DOWN if is_down => {
                let _ = self.events.send(HostEvent::Mouse(Input::wheel(button == WHEEL_UP)));
            }
            _ => {}
        }
    }

    fn has_full_screen_state(&self) -> Result<bool> {
        let cookie =
            self.connection.get_property(false, self.window, self.state, AtomEnum::ATOM, 0, 64)?;
        Ok(cookie.reply()?.value32().into_iter().flatten().any(|atom| atom == self.full_screen))
    }
}
