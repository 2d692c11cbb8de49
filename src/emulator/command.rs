//! The one way in. The window, scripts and tests all change the emulator through these.

use std::sync::Arc;

use super::choice::MachineChoice;
use super::keyboard::{Source, Stroke};
use crate::basic::Program;
use crate::cpu::Registers;
use crate::formats::Rzx;
use crate::machine::{Model, Snapshot, Switch};
use crate::tape::Tape;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    KeyDown(Source, Stroke),
    KeyUp(Source),
    /// Closes or opens a switch.
    Joystick(Switch, bool),
    /// Lets go of the joystick and of the PC's keys, which a rewind may have left held.
    LetGo,
    /// Types Spectrum characters, with keywords spelled out, and then ENTER. The editor must be
    /// idle.
    EnterLine(Vec<u8>),
    Poke {
        address: u16,
        bytes: Vec<u8>,
    },
    /// Whether or not the bank is paged in.
    PokeBank {
        bank: usize,
        address: u16,
        value: u8,
    },
    SetRegisters(Registers),
    /// Puts a tape in the deck and, if auto-load is on and the prompt is free, loads it.
    OpenTape(Arc<Tape>),
    Tape(Transport),
    /// Puts a program in memory, after a reset unless the prompt is free, and starts it if it says so.
    OpenProgram(Arc<Program>),
    /// The same, for lines that are the user's own work, and have yet to be saved.
    PasteProgram(Arc<Program>),
    /// Types RUN, with this line, once what was just opened has loaded and come to the prompt.
    RunWhenLoaded(Option<u16>),
    /// It must be whole, and of a machine that we have. So must any in a recording.
    OpenSnapshot(Arc<Snapshot>),
    Play(Arc<Rzx>),
    /// Stops a recording that is playing, as any key does.
    TakeOver,
    Nmi,
    /// Resets the machine and rewinds the tape.
    Reset,
    /// The same, but as the machine that the user chose, whatever a file has asked for since.
    ResetAfresh,
    /// The user chooses a machine.
    ResetAs(MachineChoice),
    /// Resets as the machine that a file needs, and leaves the user's choice as it is.
    ResetFor(Model),
}

/// The buttons of the tape deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Play,
    Stop,
    /// To the start of a block, counted from zero.
    WindTo(usize),
}
