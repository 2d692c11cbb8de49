//! All knowledge of the ROM: its image, its landmarks and system variables, and how to load,
//! type and read text by way of them. The ROM itself is never patched.

pub mod editor;
pub mod interpreter;
pub mod key_codes;
pub mod landmarks;
pub mod loader;
pub mod names;
pub mod program;
pub mod rom;
pub mod saver;
pub mod screen_editor;
pub mod screen_text;
pub mod sysvars;
pub mod taps;
pub mod transcript;
pub mod typist;
