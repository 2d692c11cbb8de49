//! The minifb window: key events in, pixels out.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};

use super::keys::host_key;
use crate::app::HostEvent;
use crate::machine::{self, Picture};
use crate::ui::{Input, Scene, View};

/// minifb does not say when the window has been uncovered, so a still picture is sent again.
const REPAINT: Duration = Duration::from_millis(500);
/// The least time between pictures: at speeds above the true one, and when frames are overdue.
const GAP: Duration = Duration::from_millis(10);
const GAP_WHEN_BEHIND: Duration = Duration::from_millis(50);
const WHEEL_ROWS: isize = 3;

pub struct Window {
    window: minifb::Window,
    events: Receiver<HostEvent>,
    has_focus: bool,
    title: String,
    /// Where the mouse last was, and whether its left and right buttons were down.
    mouse: (Option<(usize, usize)>, [bool; 2]),
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepad::Gamepads,
    view: View,
    /// The window may be showing something other than the view.
    is_stale: bool,
    shown_at: Instant,
}

/// Polling minifb for keys loses most of the fast ones; its callback sees them all.
struct Listener(Sender<HostEvent>);

impl InputCallback for Listener {
    fn add_char(&mut self, code_point: u32) {
        if let Some(character) = char::from_u32(code_point) {
            let _ = self.0.send(HostEvent::Character(character));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        let key = host_key(key);
        let _ = self.0.send(if down { HostEvent::Down(key) } else { HostEvent::Up(key) });
    }
}

impl Window {
    pub fn open((width, height): (usize, usize)) -> Result<Self> {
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
        #[cfg(target_os = "linux")]
        super::x11::survive_loss_of(&window);
        // Without a class the window works just the same.
        #[cfg(target_os = "linux")]
        let _ = super::window_manager::set_class(window.get_window_handle() as u32);
        // minifb's own pacing takes a whole number, and never makes up for oversleeping.
        window.set_target_fps(0);
        let (sender, events) = mpsc::channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Ok(Self {
            window,
            events,
            has_focus: false,
            title: String::new(),
            mouse: (None, [false; 2]),
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepad::Gamepads::start(),
            view: View::default(),
            is_stale: true,
            shown_at: Instant::now(),
        })
    }

    /// What the user has done since the last call, or nothing once the window is to close.
    pub(super) fn poll(&mut self) -> Option<Vec<HostEvent>> {
        self.window.update();
        let mut events: Vec<HostEvent> = self.events.try_iter().collect();
        events.extend(self.mouse_events());
        #[cfg(feature = "gamepad")]
        events.extend(self.gamepads.poll());
        let had_focus = std::mem::replace(&mut self.has_focus, self.window.is_active());
        if had_focus && !self.has_focus {
            events.push(HostEvent::FocusLost);
        } else if self.has_focus && !had_focus {
            self.is_stale = true;
        }
        #[cfg(target_os = "linux")]
        if super::x11::was_destroyed() || super::x11::was_disconnected() {
            return None;
        }
        self.window.is_open().then_some(events)
    }

    /// To be called once `poll` has given nothing. Returns an error if the display was lost.
    pub(super) fn close(self) -> Result<()> {
        #[cfg(target_os = "linux")]
        if super::x11::was_disconnected() {
            // Dropping it would send requests to the server that has gone.
            std::mem::forget(self);
            return Err(anyhow!("the connection to the display was lost"));
        }
        Ok(())
    }

    /// minifb only polls the mouse, so a click has to last a turn to be seen.
    fn mouse_events(&mut self) -> impl Iterator<Item = HostEvent> + use<> {
        let place = self
            .window
            .get_unscaled_mouse_pos(MouseMode::Discard)
            .map(|(x, y)| (x as usize, y as usize));
        let is_down =
            [MouseButton::Left, MouseButton::Right].map(|it| self.window.get_mouse_down(it));
        let (old_place, was_down) = std::mem::replace(&mut self.mouse, (place, is_down));
        let wheel = self
            .window
            .get_scroll_wheel()
            .map(|(_, turn)| Input::Move(if turn > 0.0 { -WHEEL_ROWS } else { WHEEL_ROWS }));
        let point = place.filter(|_| place != old_place).map(|(x, y)| Input::Point(x, y));
        let click = place.filter(|_| is_down[0] && !was_down[0]).map(|(x, y)| Input::Click(x, y));
        let buttons =
            [machine::MouseButton::Left, machine::MouseButton::Right].into_iter().enumerate();
        let changes = buttons.filter(move |&(at, _)| is_down[at] != was_down[at]);
        let changes = changes.map(move |(at, button)| HostEvent::MouseButton(button, is_down[at]));
        [point, click, wheel].into_iter().flatten().map(HostEvent::Mouse).chain(changes)
    }

    pub(super) fn size(&self) -> (usize, usize) {
        self.window.get_size()
    }

    pub(super) fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub(super) fn toggle_full_screen(&self) -> Result<()> {
        #[cfg(target_os = "linux")]
        return super::window_manager::toggle_full_screen(self.window.get_window_handle() as u32);
        #[cfg(not(target_os = "linux"))]
        Err(anyhow!("Full screen is only for X11; maximise the window instead"))
    }

    /// Shows the picture, if it has changed and the last one was not too recent. Presenting a
    /// picture costs far more than emulating a frame.
    pub(super) fn show(&mut self, picture: &Picture, scene: Scene, is_behind: bool) -> Result<()> {
        let (width, height) = self.window.get_size();
        let waited = self.shown_at.elapsed();
        if waited < (if is_behind { GAP_WHEN_BEHIND } else { GAP }) || width * height == 0 {
            return Ok(());
        }
        let has_changed = self.view.update((width, height), picture, scene);
        if has_changed || self.is_stale || waited >= REPAINT {
            (self.is_stale, self.shown_at) = (false, Instant::now());
            self.window.update_with_buffer(self.view.pixels(), width, height)?;
        }
        Ok(())
    }
}
