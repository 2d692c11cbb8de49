//! What a file can hold.

use super::{Cheat, Format, Rzx, Screen};
use crate::basic::Program;
use crate::machine::Snapshot;
use crate::tape::Tape;

/// The contents of a file, in a form that does not depend on its format.
#[derive(Debug, PartialEq)]
pub enum Media {
    Tape(Tape),
    Snapshot(Box<Snapshot>),
    Recording(Rzx),
    Program(Program),
    Screen(Screen),
    Cheats(Vec<Cheat>),
}

/// A file that has been read.
#[derive(Debug)]
pub struct Opened {
    /// The file's name inside a zip, if it came from one.
    pub member: Option<String>,
    pub format: Format,
    pub media: Media,
}
