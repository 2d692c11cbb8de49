//! The modern Tetris, played through the emulator by its keys and looked at through its labels.

mod game;
mod model;
mod random;
mod rules;
#[path = "../support/mod.rs"]
mod support;
mod tape;
