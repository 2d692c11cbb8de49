//! What a step says, once it has been parsed.

use std::path::PathBuf;

use super::debug_step::DebugStep;
use crate::debug::Expression;
use crate::emulator::{Command, Input, Transport};
use crate::formats::Format;
use crate::hardware::disk::DriveLetter;
use crate::hardware::machine::{Model, MouseButton};
use crate::session::CaptureKind;
use crate::session::Session;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Types this text, which is in the Spectrum's character set.
    Type(Vec<u8>),
    Press(Vec<Button>, Time),
    Hold(Vec<Button>),
    Release(Vec<Button>),
    Wait(Time),
    WaitFor(String),
    WaitUntil(Expression),
    Expect(String),
    ExpectNot(String),
    ExpectScreen(PathBuf),
    Assert(Expression),
    Text,
    Cells(Aspect),
    LoadBytes(Expression, PathBuf),
    SaveBytes(Expression, usize, PathBuf),
    Peek {
        address: Expression,
        count: usize,
    },
    Poke {
        address: Expression,
        bytes: Vec<u8>,
    },
    Regs,
    FindDelay,
    FindKeys,
    FindControls,
    ExplainControls,
    FindLives,
    Open(PathBuf),
    Reset,
    Nmi,
    Tape(Transport),
    BlankDisk(DriveLetter),
    OpenInDriveB(PathBuf),
    SaveDiskB(PathBuf, Format),
    SavePrintout(PathBuf),
    /// Plays this track of an .ay music file. Tracks are counted from zero.
    Track(usize),
    /// Moves the Kempston mouse by these distances, to the right and down.
    Mouse(i16, i16),
    WaitForEnd,
    Save(PathBuf, Format),
    Rewind(Time),
    Record(PathBuf, CaptureKind),
    StopRecording,
    Help(String),
    Quit,
    Debug(DebugStep),
}

/// Which property of each screen cell the `text` step prints: its character (with user-defined
/// graphics), its ink or its paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Graphics,
    Ink,
    Paper,
}

impl Step {
    pub fn needs_history(&self) -> bool {
        matches!(self, Self::Rewind(_) | Self::FindLives)
            || matches!(self, Self::Debug(step) if step.needs_history())
    }

    /// The step's address expressions. Every name in them must be a label or a register, so they
    /// can be checked before the script runs.
    pub fn addresses(&self) -> &[Expression] {
        match self {
            Self::Peek { address, .. }
            | Self::Poke { address, .. }
            | Self::LoadBytes(address, _)
            | Self::SaveBytes(address, ..) => std::slice::from_ref(address),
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
    Input(Input),
    Mouse(MouseButton),
}

impl Button {
    pub fn hold_all(buttons: &[Self], session: &mut Session) {
        buttons.iter().for_each(|button| session.apply(button.command(true)));
    }

    /// Releases the buttons in reverse order, so that the shift keys are released last.
    pub fn release_all(buttons: &[Self], session: &mut Session) {
        buttons.iter().rev().for_each(|button| session.apply(button.command(false)));
    }

    fn command(self, is_down: bool) -> Command {
        match self {
            Self::Input(input) => input.exact_command(is_down),
            Self::Mouse(button) => Command::MouseButton(button, is_down),
        }
    }
}
