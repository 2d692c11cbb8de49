//! Text that has nothing to do with a Spectrum: encodings, and errors as a person reads them.

pub mod diagnostics;
pub mod mistake;
pub mod unicode;
