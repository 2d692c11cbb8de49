//! What a step says, once it has been parsed.

use std::path::PathBuf;

use super::recording::Recorded;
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
        address: u16,
        count: usize,
    },
    Poke {
        address: u16,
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
