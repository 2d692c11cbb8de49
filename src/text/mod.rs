//! Text handling that is not specific to the Spectrum: encodings, and error messages.

pub mod diagnostics;
pub mod mistake;
pub mod unicode;
