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

// A build with no window has no use for the mouse or the gamepads.
#[cfg_attr(not(feature = "desktop"), allow(dead_code, unused_imports))]
mod app;
mod basic;
mod debug;
mod emulator;
mod firmware;
mod formats;
mod hosts;
mod script;
mod session;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod trials;
#[cfg_attr(not(feature = "desktop"), allow(dead_code))]
mod ui;

#[cfg(not(target_family = "wasm"))]
pub use hosts::cli::main;
pub use hosts::library::{Model, Spectrum};
use spectris_hardware as hardware;
