//! The hosts, which join the app or a script to the world outside. All the I/O is here.

#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod dap;
#[cfg(feature = "desktop")]
mod desktop;
pub mod library;
#[cfg(not(target_family = "wasm"))]
mod lsp;
#[cfg(not(target_family = "wasm"))]
pub mod system;
#[cfg(not(target_family = "wasm"))]
mod terminal;
#[cfg(any(test, feature = "web"))]
mod web;
