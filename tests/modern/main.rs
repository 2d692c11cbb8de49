//! The modern Tetris, played through the emulator by its keys and looked at through its labels.

mod controls;
mod game;
mod model;
mod modes;
mod music;
mod opponent;
mod picture;
mod random;
mod rules;
#[path = "../support/mod.rs"]
mod support;
mod tape;
