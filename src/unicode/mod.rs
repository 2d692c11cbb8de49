//! Bytes as text, and Unicode's normal forms.
//!
//! Crates do this, except in a browser. That implements the same two standards itself, and the
//! crates' tables would add 250 KB to the page.

#[cfg(all(target_family = "wasm", feature = "web"))]
#[path = "browser.rs"]
mod tables;
#[cfg(not(all(target_family = "wasm", feature = "web")))]
#[path = "crates.rs"]
mod tables;

pub use tables::{decode, from_windows_1252, normalised, reader, to_windows_1252};

#[derive(Clone, Copy)]
pub enum NormalForm {
    /// An accent is one with its letter.
    Nfc,
    /// An accent follows its letter.
    Nfd,
    /// As the first, and a ligature or a wide letter becomes plain.
    Nfkc,
}

/// Text that was in UTF-8, or in whatever its byte order mark said.
pub struct Decoded {
    /// Bytes that were not valid have become U+FFFD.
    pub text: String,
    pub encoding: &'static str,
    pub has_errors: bool,
}
