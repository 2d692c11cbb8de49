//! Typing BASIC, listings, and the original Tetris.

mod key_assist;
mod listings;
mod tetris;
mod transcript;
