//! The debugger, in a script and at its prompt.

mod assertions;
mod basic_debugging;
mod calls;
pub mod debugger;
mod prompt;
pub mod source;
