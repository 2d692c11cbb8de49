//! Joysticks, rewinding, and playing in a terminal.

mod play;
#[cfg(target_os = "linux")]
mod terminal;
