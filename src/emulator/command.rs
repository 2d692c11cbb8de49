//! The one way in. The window, scripts and tests all change the emulator through these.

use std::sync::Arc;

use super::keyboard::{Source, Stroke};
use crate::machine::Snapshot;
use crate::tape::Tape;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    KeyDown(Source, Stroke),
    KeyUp(Source),
    /// Types Spectrum characters, with keywords spelled out, and then ENTER. The editor must be
    /// idle.
    EnterLine(Vec<u8>),
    Poke {
        address: u16,
        bytes: Vec<u8>,
    },
    /// Puts a tape in the deck and, if auto-load is on, sees that it loads.
    OpenTape(Arc<Tape>),
    OpenSnapshot(Arc<Snapshot>),
    Nmi,
    /// Resets the machine and rewinds the tape.
    Reset,
}
