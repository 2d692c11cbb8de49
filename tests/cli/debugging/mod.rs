//! The debugger, in a script and at its prompt.

mod assertions;
mod basic_debugging;
mod calls;
pub mod debugger;
mod expressions;
mod listing_places;
mod memory;
mod prompt;
mod sld;
pub mod source;
