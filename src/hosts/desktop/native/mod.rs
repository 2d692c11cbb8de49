//! What minifb cannot do, done for each system in its own way: full screen, changing the window's
//! size, taking a dropped file, and hearing of every click. minifb only polls the mouse, and so loses a touchpad's tap.
//!
//! Each system has a `Native` with the same methods.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;
#[cfg(not(any(windows, target_os = "macos")))]
mod x11;
#[cfg(not(any(windows, target_os = "macos")))]
mod xdnd;
#[cfg(not(any(windows, target_os = "macos")))]
mod xlib_errors;

use std::sync::mpsc::Sender;

#[cfg(target_os = "macos")]
pub use macos::Native;
#[cfg(windows)]
pub use windows::Native;
#[cfg(not(any(windows, target_os = "macos")))]
pub use x11::Native;

use crate::app::HostEvent;
use crate::hardware::machine::MouseButton;
use crate::ui::Input;

/// A reason to close the window that minifb does not detect.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "no system has both")]
pub enum Ending {
    Asked,
    DisplayLost,
}

/// Reports a button that has gone down or come up at a position in the window.
fn report_button(
    events: &Sender<HostEvent>,
    button: MouseButton,
    is_down: bool,
    position: [i32; 2],
) {
    if let (true, [Ok(x), Ok(y)]) = (is_down, position.map(usize::try_from)) {
        let _ = events.send(HostEvent::Mouse(Input::Point(x, y)));
        if button == MouseButton::Left {
            let _ = events.send(HostEvent::Mouse(Input::Click(x, y)));
        }
    }
    let _ = events.send(HostEvent::MouseButton(button, is_down));
}
