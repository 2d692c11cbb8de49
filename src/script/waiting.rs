//! The steps that take time, each as something to check before every frame.

use std::fmt;

use super::step::Button;
use crate::basic::charset;
use crate::debug::{Expression, Goal};
use crate::emulator::{Command, Emulator, Forecast};
use crate::firmware::screen_text;
use crate::hardware::machine::SCREEN;
use crate::session::Session;
use crate::session::debugging::Activity;

/// Frames that pass after `press` lets go, so that the ROM can take the same key again.
const AFTER_RELEASE: u64 = 6;
/// `type` gives a command as long to get going as `press enter` would.
const AFTER_ENTER: u64 = 10;
/// `wait-for-end` gives a loader this long to act on its last bit. If the motor was stopped for
/// want of a listener, the second of silence after the block is allowed for as well.
const AFTER_TAPE_END: u64 = 5;
const AFTER_MOTOR_STOP: u64 = 50;
/// A loader may spend this long unpacking one file before it reads the next from the disk.
const AFTER_DISK_USE: u64 = 250;

/// A failed `expect`, or a time-out. It is the program's failure and not the user's, so it has an
/// exit status of its own, and comes with the screen's text.
#[derive(Debug)]
pub struct StepFailed {
    reason: String,
    pub screen: String,
}

impl StepFailed {
    pub(super) fn new(reason: impl Into<String>, session: &Session) -> Self {
        Self { reason: reason.into(), screen: session.screen_text() }
    }
}

impl fmt::Display for StepFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for StepFailed {}

/// Whether a row of the screen contains `text`. In the text, a letter in a circle stands for a
/// user-defined graphic.
pub fn screen_contains(emulator: &Emulator, text: &str) -> bool {
    let has_graphics = text.contains(|character| charset::from_circled(character).is_some());
    let read = if has_graphics { screen_text::rows_with_graphics } else { screen_text::rows };
    read(emulator.machine().memory()).iter().any(|row| row.contains(text))
}

/// What a step is waiting for.
pub enum Wait {
    /// The machine has to boot and, if there is a tape, be told to load it.
    Start,
    Frame(u64),
    /// These keys are to be let go at this frame.
    Release(Vec<Button>, u64),
    /// This text has to appear. The bytes are the screen as it was when last searched.
    Text(String, Vec<u8>),
    /// This has to hold between two frames.
    Condition(Expression),
    /// The ROM's editor has to ask for a line, and will be given this one.
    Editor(Vec<u8>),
    /// The ROM has to take the line. The step then ends at the next prompt, or at this frame.
    LineTaken(Option<u64>),
    /// The tape has to end, or to meet more stop blocks than this.
    TapeEnd(u32, Forecast),
    /// The drive has to be left alone for some time. It was last in use at this frame.
    DiskIdle(u64),
    RecordingEnd,
    /// The debugger has to stop.
    Goal(Goal),
}

impl Wait {
    /// Moves on as far as it can without running a frame. Returns true when the wait is over.
    pub fn is_over(&mut self, session: &mut Session) -> bool {
        let emulator = session.emulator();
        let now = emulator.machine().frame();
        match self {
            Self::Start => !emulator.is_starting(),
            Self::Frame(end) => now >= *end,
            Self::Release(keys, at) => {
                if now >= *at {
                    Button::release_all(keys, session);
                    *self = Self::Frame(now + AFTER_RELEASE);
                }
                false
            }
            Self::Text(text, searched) => {
                let shown = emulator.machine().memory().screen_from(SCREEN.start);
                if shown == searched {
                    return false;
                }
                shown.clone_into(searched);
                screen_contains(emulator, text)
            }
            Self::Condition(condition) => {
                emulator.is_between_frames()
                    && session.debugger().scope_for_tests(emulator.machine()).holds(condition)
            }
            Self::Editor(text) => {
                if emulator.wants_line() {
                    session.apply(Command::EnterLine(std::mem::take(text)));
                    *self = Self::LineTaken(None);
                }
                false
            }
            Self::TapeEnd(stops_met, forecast) => {
                let deck = emulator.machine().deck();
                if deck.is_at_end() || deck.stops_met() > *stops_met {
                    *self = Self::Frame(now + AFTER_TAPE_END);
                } else if !(deck.is_playing()
                    || deck.is_unplayed()
                    || emulator.expects_more_loading(forecast))
                {
                    *self = Self::Frame(now + AFTER_MOTOR_STOP);
                }
                false
            }
            Self::DiskIdle(last_use) => {
                if emulator.machine().is_using_drive() {
                    *last_use = now;
                }
                now >= *last_use + AFTER_DISK_USE
            }
            Self::RecordingEnd => emulator.playback().is_none(),
            Self::Goal(_) => session.debugger().goal().is_none(),
            Self::LineTaken(end) => {
                if emulator.is_running_program() {
                    end.get_or_insert(now + AFTER_ENTER);
                }
                emulator.wants_line() || end.is_some_and(|end| now >= end)
            }
        }
    }

    /// What a step that starts with this wait is doing, as the debugger sees it.
    pub fn activity(&self) -> Activity {
        match self {
            Self::Start => Activity::Opening,
            Self::Editor(_) | Self::Release(..) => Activity::Input,
            _ => Activity::Waiting,
        }
    }

    /// Abandons the wait, and lets go of any keys that it was holding.
    pub fn give_up(self, session: &mut Session) {
        if let Self::Release(keys, _) = self {
            Button::release_all(&keys, session);
        }
    }

    /// What is being waited for, in words for a time-out message. Returns nothing for a wait that
    /// is sure to end.
    pub fn open_ended(&self) -> Option<&'static str> {
        match self {
            Self::Text(..) => Some("the text to appear"),
            Self::Condition(_) => Some("that to hold"),
            Self::Editor(_) => Some("the ROM to want a line"),
            Self::LineTaken(None) => Some("the ROM to take the line"),
            Self::TapeEnd(..) => Some("the tape to end"),
            Self::DiskIdle(_) => Some("the disk to be idle"),
            Self::RecordingEnd => Some("the recording to end"),
            Self::Goal(Goal::Break) => Some("a break"),
            Self::Goal(Goal::Over | Goal::Out | Goal::Return { .. }) => {
                Some("the routine to return")
            }
            Self::Goal(Goal::Statements(_) | Goal::StatementWithin(_) | Goal::ProgramStatement) => {
                Some("the statement")
            }
            Self::Goal(Goal::Source | Goal::StatementOrSource) => Some("the next line"),
            Self::Goal(Goal::Reach(_) | Goal::NextInstruction) => Some("that address"),
            Self::Goal(Goal::Steps(_)) => None,
            Self::Start | Self::Frame(_) | Self::Release(..) | Self::LineTaken(Some(_)) => None,
        }
    }
}
