//! What a step says, once it has been parsed.

use std::path::PathBuf;

use crate::emulator::Transport;
use crate::formats::Format;
use crate::machine::{Key, Model};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Spectrum characters.
    Type(Vec<u8>),
    Press(Vec<Key>, Time),
    Hold(Vec<Key>),
    Release(Vec<Key>),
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
    Record(PathBuf),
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
