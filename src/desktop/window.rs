//! The minifb window: key events in, pixels out.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use minifb::{InputCallback, Key, ScaleMode, WindowOptions};

use super::keymap::HostEvent;
use crate::machine::Picture;
use crate::ui::{self, Hint, View};

const QUIT_KEY: Key = Key::F10;
/// minifb does not say when the window has been uncovered, so a still picture is sent again.
const REPAINT: Duration = Duration::from_millis(500);
/// The least time between pictures: at speeds above the true one, and when frames are overdue.
const GAP: Duration = Duration::from_millis(10);
const GAP_WHEN_BEHIND: Duration = Duration::from_millis(50);

pub struct Window {
    window: minifb::Window,
    events: Receiver<HostEvent>,
    has_focus: bool,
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
        let _ = self.0.send(if down { HostEvent::Down(key) } else { HostEvent::Up(key) });
    }
}

impl Window {
    pub fn open(title: &str, scale: usize) -> Result<Self> {
        let (width, height) = ui::window_size(scale);
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let mut window =
            minifb::Window::new(title, width, height, options).map_err(|error| match error {
                minifb::Error::WindowCreate(cause) => anyhow!(cause),
                other => other.into(),
            })?;
        #[cfg(target_os = "linux")]
        super::x11::survive_destruction();
        // minifb's own pacing takes a whole number, and never makes up for oversleeping.
        window.set_target_fps(0);
        let (sender, events) = mpsc::channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Ok(Self {
            window,
            events,
            has_focus: false,
            view: View::default(),
            is_stale: true,
            shown_at: Instant::now(),
        })
    }

    /// What the user has done since the last call, or nothing once the window is to close.
    pub(super) fn poll(&mut self) -> Option<Vec<HostEvent>> {
        self.window.update();
        let mut events: Vec<HostEvent> = self.events.try_iter().collect();
        let had_focus = std::mem::replace(&mut self.has_focus, self.window.is_active());
        if had_focus && !self.has_focus {
            events.push(HostEvent::FocusLost);
        } else if self.has_focus && !had_focus {
            self.is_stale = true;
        }
        #[cfg(target_os = "linux")]
        if super::x11::was_destroyed() {
            return None;
        }
        (self.window.is_open() && !events.contains(&HostEvent::Down(QUIT_KEY))).then_some(events)
    }

    /// Presenting costs far more than emulating, so it is done only when it is worth it.
    pub(super) fn show(&mut self, picture: &Picture, hint: Hint, is_behind: bool) -> Result<()> {
        let (width, height) = self.window.get_size();
        let waited = self.shown_at.elapsed();
        if waited < (if is_behind { GAP_WHEN_BEHIND } else { GAP }) || width * height == 0 {
            return Ok(());
        }
        let has_changed = self.view.update((width, height), picture, hint);
        if has_changed || self.is_stale || waited >= REPAINT {
            (self.is_stale, self.shown_at) = (false, Instant::now());
            self.window.update_with_buffer(self.view.pixels(), width, height)?;
        }
        Ok(())
    }
}
