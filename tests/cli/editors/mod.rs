//! The debug adapter and the language server.

mod debug_adapter;
#[cfg(target_os = "linux")]
mod helix;
mod language_server;
