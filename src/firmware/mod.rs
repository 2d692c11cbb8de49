//! Everything that we know about the programs in the Spectrum's ROMs.
//!
//! A Spectrum starts in its ROM, which holds a BASIC interpreter, an editor, and routines for the
//! keyboard, the screen and the tape. Knowing that code lets the emulator help: it can load a tape
//! at once, take typing from a PC's keyboard, and copy what a program prints. The ROM is never
//! patched. Instead the CPU is stopped at known addresses, called landmarks, where we read or
//! change the ROM's variables and registers just as its own code might have.

mod addresses;
pub mod editor;
pub mod interpreter;
pub mod key_codes;
mod landmark;
pub mod landmarks;
pub mod line_printer;
pub mod loader;
pub mod names;
pub mod printout;
pub mod program;
pub mod remembered_keys;
pub mod rom;
pub mod saver;
pub mod screen_editor;
pub mod screen_text;
pub mod second_drive;
pub mod sysvars;
pub mod transcript;
pub mod typist;

pub use landmark::Landmark;
