//! What the host draws on, the keyboard that may be shown there, and what the host is asked to do.

use std::path::PathBuf;

use super::screen_keyboard::ScreenKeyboard;
use super::settings::Settings;
use crate::ui::{Framing, Layout, keyboard, printout};

/// A request for something that only the host can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Fetch the clipboard's text, and pass it to `App::paste`.
    Clipboard,
    /// Stop the machine at the debugger's prompt.
    Debugger,
    /// Download a file from the host's storage, under this name.
    Download {
        path: PathBuf,
        name: String,
    },
    FullScreen,
    /// Resize the window to this width and height in pixels, if that is possible.
    Resize((usize, usize)),
    Quit,
}

/// The size and the state of the area that the host draws on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Surface {
    pub size: (usize, usize),
    pub is_full_screen: bool,
}

#[derive(Default)]
pub struct Display {
    surface: Surface,
    keyboard: Option<ScreenKeyboard>,
    has_printout: bool,
    /// The requests that have not been passed to the host yet.
    requests: Vec<Request>,
}

impl Display {
    pub fn surface(&self) -> Surface {
        self.surface
    }

    pub fn set_surface(&mut self, surface: Surface) {
        self.surface = surface;
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// The on-screen keyboard below the picture, or `None` if it is hidden.
    pub fn keyboard(&self) -> Option<&ScreenKeyboard> {
        self.keyboard.as_ref()
    }

    pub fn keyboard_mut(&mut self) -> Option<&mut ScreenKeyboard> {
        self.keyboard.as_mut()
    }

    /// Shows or hides the on-screen keyboard. If the window is too small for the keyboard to be
    /// read, it is made larger.
    pub fn toggle_keyboard(&mut self, keyboard: ScreenKeyboard) {
        self.keyboard = self.keyboard.take().xor(Some(keyboard));
        if self.keyboard.is_some() && self.surface.size.0 < keyboard::MIN_WIDTH {
            self.resize((keyboard::MIN_WIDTH, keyboard::MIN_WIDTH * 13 / 16));
        }
    }

    /// Shows or hides the printer's paper. If the window is too narrow to have that beside the picture,
    /// it is made wider.
    pub fn show_printout(&mut self, is_shown: bool) {
        let (width, height) = self.surface.size;
        let was_shown = std::mem::replace(&mut self.has_printout, is_shown);
        if is_shown && !was_shown && width < printout::MIN_WINDOW_WIDTH {
            self.resize((printout::MIN_WINDOW_WIDTH, height));
        }
    }

    pub fn resize(&mut self, size: (usize, usize)) {
        if size != self.surface.size && !self.surface.is_full_screen {
            self.request(Request::Resize(size));
        }
    }

    pub fn framing(&self, settings: &Settings) -> Framing {
        let framing = settings.framing();
        let has_hint = framing.has_hint && !self.surface.is_full_screen;
        Framing {
            has_hint,
            has_keyboard: self.keyboard.is_some(),
            has_printout: self.has_printout,
            ..framing
        }
    }

    pub fn layout(&self, settings: &Settings) -> Layout {
        Layout::fitting(self.surface.size, self.framing(settings))
    }
}
