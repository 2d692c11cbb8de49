//! Sinclair BASIC programs: how they are stored, and how they are written as text.
//!
//! A Spectrum does not keep a program as plain text. Its editor checks each line as it is entered,
//! and stores each keyword as one byte, called a token. It also follows each number's digits with
//! the number's value in binary, which LIST does not show. A listing, here, is a program in an
//! ordinary text file.
//!
//! | To | See |
//! |---|---|
//! | Look at a stored program | `program`, `stored`, `variables` |
//! | Turn a listing into a program | `listing`, which uses `source`, `notation` and `tokenise` |
//! | Suggest what a slip in a typed-in listing was meant to be | `slips` |
//! | Find what would stop a program | `lint` |
//! | Locate the lines and names in a listing, for an editor | `analysis` |
//! | Turn a program into a listing | `lister` |
//! | Turn keys into tokens as they are typed | `spelling` |

pub mod analysis;
pub mod charset;
mod items;
pub mod keywords;
pub mod lint;
pub mod lister;
pub mod listing;
mod named_file;
mod notation;
mod number;
mod program;
pub mod review;
mod slips;
mod source;
pub mod spelling;
pub mod stored;
#[cfg(test)]
mod tests;
mod tokenise;
mod typography;
pub mod variables;
mod warning;

pub use items::Item;
pub use listing::Listing;
pub use named_file::{NamedFile, PartKind};
pub use program::{BASICS_MEMORY, LARGEST, Part, Program};
pub use stored::LAST_LINE;
pub use warning::Warning;

pub use crate::text::mistake::{Mistakes, TextPosition};
