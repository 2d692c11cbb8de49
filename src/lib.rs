//! A ZX Spectrum emulator. The product is the `spectris` program, and [`main`] is all that the
//! library offers. `docs/architecture.md` maps the modules; each uses only those above it here.

// Parts of the core serve only the window.
#![cfg_attr(not(feature = "desktop"), allow(dead_code, unused_imports))]

mod cpu;

mod audio;
mod tape;

mod machine;

mod basic;
mod formats;

mod firmware;

mod debug;

mod emulator;

mod choosing;

mod console;
mod diagnostics;
mod files;
mod terminal;

mod info;
mod script;
mod ui;

#[cfg(feature = "desktop")]
mod app;

#[cfg(feature = "desktop")]
mod desktop;

mod cli;

#[cfg(test)]
mod testing;

pub use cli::main;
