//! The desktop host: a window, a sound device, gamepads and the clipboard. It only moves events in,
//! and pixels and sound out. What they mean is the app's business.

mod gamepad;
mod keys;
mod native;
mod sound;
mod window;

pub use sound::Speaker;
pub use window::Window;
