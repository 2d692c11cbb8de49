//! Text handling that is not specific to the Spectrum: encodings, numbers and error messages.

pub mod diagnostics;
pub mod mistake;
pub mod number;
pub mod unicode;
