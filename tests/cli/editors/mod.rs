//! The debug adapter, the language server, and the editors that use them.

mod debug_adapter;
#[cfg(target_os = "linux")]
mod helix;
mod language_server;
mod vscode;
