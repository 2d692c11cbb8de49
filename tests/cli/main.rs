//! The built program, run as a user would run it, with no display.

mod add_ons;
mod arguments;
mod assertions;
mod basic_debugging;
mod calls;
mod choosing;
mod commands;
mod debug_adapter;
mod debugger;
mod deck;
mod disks;
mod files;
mod hardware;
#[cfg(target_os = "linux")]
mod helix;
mod key_assist;
mod language_server;
mod listings;
mod machines;
mod other_tools;
mod play;
mod prompt;
mod recordings;
mod saving;
mod scripts;
mod snapshots;
mod sound;
mod source;
#[path = "../support/mod.rs"]
mod support;
mod tapes;
#[cfg(target_os = "linux")]
mod terminal;
mod tetris;
mod transcript;
#[cfg(unix)]
mod writes;
