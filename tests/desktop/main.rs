//! The real window under Xvfb, with keys from xdotool and sound caught from PulseAudio. Each test
//! starts servers of its own.
#![cfg(all(target_os = "linux", feature = "desktop"))]

mod debugger;
mod desk;
mod editor;
mod endings;
mod guides;
mod library;
mod menu;
mod packages;
mod released;
mod sound;
#[path = "../support/mod.rs"]
mod support;
mod wayland;
mod window;
mod wine;
