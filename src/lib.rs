//! A ZX Spectrum emulator. The library offers a [`Spectrum`] to drive from a test or a bot, and
//! [`main`], which is the whole `spectris` program.
//!
//! ```
//! use spectris::{Model, Spectrum};
//!
//! let mut spectrum = Spectrum::new(Model::Spectrum48K);
//! spectrum.run_steps(["type PRINT 6*7"])?;
//! assert!(spectrum.text().starts_with("42"));
//! # anyhow::Ok(())
//! ```
//!
//! With `default-features = false` it needs no window or sound library.

// `docs/architecture.md` maps these modules, and `tests/layers.rs` says which may use which.

// Each host leaves some of the app unused. `.ci/lint` checks a build that has them all.
#![cfg_attr(not(all(feature = "desktop", feature = "web")), allow(dead_code, unused_imports))]

mod audio;
mod cpu;
mod disk;
mod tape;
mod unicode;

mod machine;

mod basic;
mod firmware;
mod formats;

mod choosing;
mod debug;
mod diagnostics;
mod emulator;
mod info;

mod session;

mod app;
mod files;
mod script;
mod ui;

#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod dap;
#[cfg(feature = "desktop")]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod host;
#[cfg(not(target_family = "wasm"))]
mod lsp;
mod spectrum;
#[cfg(not(target_family = "wasm"))]
mod terminal;
#[cfg(any(test, feature = "web"))]
mod web;

#[cfg(test)]
mod testing;

#[cfg(not(target_family = "wasm"))]
pub use cli::main;
pub use spectrum::{Model, Spectrum};
