//! The built program, run as a user would run it, with no display.

mod arguments;
mod files;
mod key_assist;
mod scripts;
mod sound;
#[path = "../support/mod.rs"]
mod support;
mod tapes;
mod tetris;
mod transcript;
