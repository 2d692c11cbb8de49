//! The minifb window: key events in, pixels out.

use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use minifb::{InputCallback, Key, MouseMode, ScaleMode, WindowOptions};

use super::gamepad::GamepadReader;
use super::keys::host_key;
use super::native::{Ending, Native};
use crate::app::{App, HostEvent, Request, Surface, is_picture_due};
use crate::hosts::system::Front;
use crate::session::Session;
use crate::ui::{Input, View};

/// How often an unchanged picture is sent again. minifb does not say when the window has been
/// uncovered.
const REPAINT: Duration = Duration::from_millis(500);
/// In full screen the pointer is hidden once it has been still for this long.
const POINTER_TIME: Duration = Duration::from_secs(2);
/// How long a desktop may take to show a new window.
const SETTLING_TIME: Duration = Duration::from_millis(500);
/// The characters that a Mac's arrow keys and function keys type, which are ignored.
const MAC_FUNCTION_CHARACTERS: RangeInclusive<char> = '\u{F700}'..='\u{F8FF}';

/// The height that is left for a title bar and the desktop's panel.
const BARS_HEIGHT: usize = 68;

pub struct Window {
    window: minifb::Window,
    events: Receiver<HostEvent>,
    has_focus: bool,
    title: String,
    /// The mouse pointer's last position (`None` if outside the window), and the time at which it
    /// last moved.
    pointer: (Option<(usize, usize)>, Instant),
    is_pointer_hidden: bool,
    native: Native,
    /// Whether the connection to the display has broken.
    is_lost: bool,
    gamepads: GamepadReader,
    view: View,
    /// Whether the window must be repainted even if `view` is unchanged, as when it has just gained
    /// the focus.
    is_stale: bool,
    shown_at: Instant,
    opened_at: Instant,
}

/// Forwards minifb's key callbacks as events. Polling minifb for keys loses most of the fast ones;
/// its callback sees them all.
struct KeyListener(Sender<HostEvent>);

impl InputCallback for KeyListener {
    fn add_char(&mut self, code_point: u32) {
        if let Some(character) = char::from_u32(code_point)
            && !MAC_FUNCTION_CHARACTERS.contains(&character)
        {
            let _ = self.0.send(HostEvent::Character(character));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        let key = host_key(key);
        let _ = self.0.send(if down { HostEvent::Down(key) } else { HostEvent::Up(key) });
    }
}

impl Window {
    /// Opens a window of this size. With `may_shrink`, it is made smaller if the screen has no room for it.
    pub fn open(size: (usize, usize), may_shrink: bool) -> Result<Self> {
        Native::prepare();
        let (width, height) = match Native::screen_size() {
            // A window manager itself trims a window that only its title bar makes too large.
            Some(screen) if may_shrink && (size.0 > screen.0 || size.1 > screen.1) => {
                fitted(size, screen)
            }
            _ => size,
        };
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let mut window = minifb::Window::new("spectris", width, height, options).map_err(
            |error| match error {
                minifb::Error::WindowCreate(cause) => anyhow!(cause),
                other => other.into(),
            },
        )?;
        // Turn off minifb's frame limiter. It takes only whole frame rates, and never makes up for
        // oversleeping.
        window.set_target_fps(0);
        let (sender, events) = mpsc::channel();
        let native = Native::attach(&window, sender.clone())?;
        window.set_input_callback(Box::new(KeyListener(sender)));
        Ok(Self {
            window,
            events,
            has_focus: false,
            title: String::new(),
            pointer: (None, Instant::now()),
            is_pointer_hidden: false,
            native,
            is_lost: false,
            gamepads: GamepadReader::start(),
            view: View::default(),
            is_stale: true,
            shown_at: Instant::now(),
            opened_at: Instant::now(),
        })
    }

    /// Returns events for the mouse pointer's movement and the wheel. Also hides an idle pointer in
    /// full screen.
    fn follow_pointer(&mut self) -> impl Iterator<Item = HostEvent> + use<> {
        let position = self.window.get_unscaled_mouse_pos(MouseMode::Discard);
        let position = position.map(|(x, y)| (x as usize, y as usize));
        let has_moved = position != self.pointer.0;
        let was_inside = self.pointer.0.is_some();
        if has_moved {
            self.pointer = (position, Instant::now());
        }
        let is_hidden = self.native.is_full_screen() && self.pointer.1.elapsed() > POINTER_TIME;
        if std::mem::replace(&mut self.is_pointer_hidden, is_hidden) != is_hidden {
            self.window.set_cursor_visibility(!is_hidden);
        }
        // A pointer that the window has opened under has not chosen anything.
        let is_meant = has_moved && (was_inside || self.opened_at.elapsed() > SETTLING_TIME);
        let point = if is_meant { position.map(|(x, y)| Input::Point(x, y)) } else { None };
        let turn = self.window.get_scroll_wheel().filter(|&(_, turn)| turn != 0.0);
        point
            .into_iter()
            .chain(turn.map(|(_, turn)| Input::wheel(turn > 0.0)))
            .map(HostEvent::Mouse)
    }
}

/// The largest size of the same shape as `wanted`, and no larger, that fits on a screen.
fn fitted(wanted: (usize, usize), screen: (usize, usize)) -> (usize, usize) {
    let room_down = screen.1.saturating_sub(BARS_HEIGHT);
    let height = wanted.1.min(room_down).min(screen.0 * wanted.1 / wanted.0).max(1);
    ((wanted.0 * height).div_ceil(wanted.1), height)
}

impl Front for Window {
    fn poll(&mut self, app: &mut App, session: &mut Session) -> Result<Option<Vec<HostEvent>>> {
        self.window.update();
        let ending = self.native.poll();
        self.is_lost = ending == Some(Ending::DisplayLost);
        ensure!(!self.is_lost, "the connection to the display was lost");
        app.set_surface(Surface {
            size: self.window.get_size(),
            is_full_screen: self.native.is_full_screen(),
        });
        let mut events: Vec<HostEvent> = self.events.try_iter().collect();
        events.extend(self.follow_pointer());
        let had_focus =
            std::mem::replace(&mut self.has_focus, self.native.has_focus(&mut self.window));
        if had_focus && !self.has_focus {
            events.extend([HostEvent::FocusLost, HostEvent::Present(false)]);
        } else if self.has_focus && !had_focus {
            self.is_stale = true;
            events.push(HostEvent::Present(true));
        }
        if let Some(path) = self.native.take_dropped() {
            app.open(&path, session);
            // The window that the file came from keeps the focus.
            events.push(HostEvent::Present(true));
        }
        // Gamepad events arrive even while another program has the focus. At such times, accept
        // only button releases.
        let is_ours =
            |event: &HostEvent| self.has_focus || matches!(event, HostEvent::Gamepad(.., false));
        events.extend(self.gamepads.poll().into_iter().filter(is_ours));
        Ok((self.window.is_open() && ending.is_none()).then_some(events))
    }

    fn serve(&mut self, request: Request, app: &mut App, session: &mut Session) -> Result<()> {
        match request {
            Request::FullScreen => self.native.toggle_full_screen()?,
            Request::Resize(size) => self.native.resize(size)?,
            Request::Clipboard => {
                let text = arboard::Clipboard::new().and_then(|mut it| it.get_text());
                app.paste(&text.unwrap_or_default(), session);
            }
            Request::Debugger | Request::Download { .. } | Request::Quit => {}
        }
        Ok(())
    }

    /// Updates the title, and repaints the window if the picture has changed and enough time has
    /// passed since the last repaint.
    fn show(&mut self, app: &App, session: &Session, is_behind: bool) -> Result<()> {
        if self.title != app.title() {
            self.title = app.title();
            self.window.set_title(&self.title);
        }
        let (width, height) = app.surface().size;
        let waited = self.shown_at.elapsed();
        if !is_picture_due(waited, is_behind) || width * height == 0 {
            return Ok(());
        }
        let has_changed =
            app.draw(session, |frames, scene| self.view.update((width, height), frames, scene));
        if has_changed || self.is_stale || waited >= REPAINT {
            self.is_stale = false;
            self.shown_at = Instant::now();
            self.window.update_with_buffer(self.view.pixels(), width, height)?;
        }
        Ok(())
    }

    fn close(self: Box<Self>) {
        if self.is_lost {
            // Leak the window, because dropping it would send requests to the X server that has gone.
            std::mem::forget(self);
        }
    }
}
