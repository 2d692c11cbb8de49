//! What a step says, once it has been parsed.

use std::path::PathBuf;

use super::debugging::DebugStep;
use super::recording::Recorded;
use crate::debug::Expression;
use crate::emulator::{Command, Source, Stroke, Transport};
use crate::formats::Format;
use crate::machine::{Key, Model, Switch};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Spectrum characters.
    Type(Vec<u8>),
    Press(Vec<Button>, Time),
    Hold(Vec<Button>),
    Release(Vec<Button>),
    Wait(Time),
    WaitFor(String),
    Expect(String),
    Text,
    Peek {
        address: Expression,
        count: usize,
    },
    Poke {
        address: Expression,
        bytes: Vec<u8>,
    },
    Regs,
    Open(PathBuf),
    Reset,
    Nmi,
    Tape(Transport),
    WaitForEnd,
    Save(PathBuf, Format),
    Rewind(Time),
    Record(PathBuf, Recorded),
    StopRecording,
    Help(String),
    Quit,
    Debug(DebugStep),
}

impl Step {
    pub fn needs_history(&self) -> bool {
        matches!(self, Self::Rewind(_)) || matches!(self, Self::Debug(step) if step.needs_history())
    }

    /// The expressions in which every name has to be a label or a register.
    pub fn addresses(&self) -> &[Expression] {
        match self {
            Self::Peek { address, .. } | Self::Poke { address, .. } => {
                std::slice::from_ref(address)
            }
            Self::Debug(step) => step.addresses(),
            _ => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    Frames(u64),
    Seconds(f64),
}

impl Time {
    pub fn frames(self, model: &Model) -> u64 {
        match self {
            Self::Frames(frames) => frames,
            Self::Seconds(seconds) => (seconds * model.frames_per_second()).round() as u64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Key(Key),
    Joystick(Switch),
}

impl Button {
    pub fn command(self, is_down: bool) -> Command {
        match self {
            Self::Key(key) if is_down => Command::KeyDown(Source::Script(key), Stroke::keys(key)),
            Self::Key(key) => Command::KeyUp(Source::Script(key)),
            Self::Joystick(switch) => Command::Joystick(switch, is_down),
        }
    }
}
