//! The built program, run as a user would run it, with no display.

mod basic;
mod command_line;
mod debugging;
mod editors;
mod machines;
mod media;
mod playing;
#[path = "../support/mod.rs"]
mod support;
