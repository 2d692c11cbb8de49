//! BASIC as text: characters and keywords, typed lines, and listings to programs and back.

pub mod charset;
pub mod keywords;
pub mod lister;
pub mod listing;
mod mistake;
mod notation;
mod number;
mod program;
mod source;
pub mod spelling;
pub mod stored;
#[cfg(test)]
mod tests;
mod tokenise;
mod typography;
pub mod variables;
mod warning;

pub use mistake::{Mistake, Mistakes};
pub use program::{LARGEST, LAST_LINE, Program};
pub use warning::Warning;
