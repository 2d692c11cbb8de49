//! Typing BASIC, listings, and the original Tetris.

mod key_assist;
mod listings;
mod releasing;
mod tetris;
mod transcript;
mod type_ins;
