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

/// The frames that `press` waits after releasing its keys, so that the ROM will accept the same key
/// again.
const AFTER_RELEASE: u64 = 6;
/// The frames that `type` waits once its command has started to run. This equals the time that
/// `press enter` takes.
const AFTER_ENTER: u64 = 10;
/// The frames that `wait-for-end` waits after the tape ends or reaches a stop block, so that the
/// loader can act on the last bit.
const AFTER_TAPE_END: u64 = 5;
/// The frames that `wait-for-end` waits after the motor has stopped because no loader was reading
/// the tape. This allows for the second of silence after a block.
const AFTER_MOTOR_STOP: u64 = 50;
/// The frames for which the drive must be idle before `wait-for-end` finishes. A loader may spend
/// this long unpacking one file before it reads the next.
const AFTER_DISK_USE: u64 = 250;

/// The error for a failed check, such as `expect`, or for a time-out. It means that the Spectrum
/// program misbehaved, not that the script is wrong, so it has its own exit status and includes the
/// screen's text.
#[derive(Debug)]
pub struct StepFailed {
    reason: String,
    /// The screen's text. It is empty if the screen has nothing to do with the failure.
    pub screen: String,
}

impl StepFailed {
    pub(super) fn new(reason: impl Into<String>, session: &Session) -> Self {
        Self { reason: reason.into(), screen: session.screen_text() }
    }

    /// A failure that is about registers or memory.
    pub(super) fn of_machine(reason: String) -> Self {
        Self { reason, screen: String::new() }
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
    /// Waits for the machine to boot and, if there is a tape, to be given the command that loads
    /// it.
    Start,
    Frame(u64),
    /// Waits until this frame number, and then releases these buttons.
    Release(Vec<Button>, u64),
    /// Waits for this text to appear on the screen. The bytes are a copy of screen memory from the
    /// last search, so that an unchanged screen is not searched again.
    Text(String, Vec<u8>),
    /// Waits for this condition to be true at the end of a frame.
    Condition(Expression),
    /// Waits for the ROM's editor to ask for a line, and then types these bytes into it.
    Editor(Vec<u8>),
    /// Waits for the ROM to accept a typed line. The wait ends when the editor asks for another
    /// line, or at this frame number, which is set once the command starts to run.
    LineTaken(Option<u64>),
    /// Waits for the tape to end, or for the count of stop blocks that it has reached to exceed
    /// this number.
    TapeEnd(u32, Forecast),
    /// Waits until the disk drive has been idle for `AFTER_DISK_USE` frames. The number is the
    /// frame in which it was last in use.
    DiskIdle(u64),
    RecordingEnd,
    /// Waits for the debugger to stop, at this goal or at a breakpoint.
    Goal(Goal),
}

impl Wait {
    /// Checks the wait, and does any action that is now due, such as releasing keys. It runs no
    /// frames. Returns true when the wait is over.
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

    /// The kind of activity to report to the debugger for a step that starts with this wait.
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

    /// What is being waited for, as words that follow "waiting for" in a time-out message. Returns
    /// `None` for a wait that is sure to end.
    pub fn open_ended(&self) -> Option<&'static str> {
        match self {
            Self::Text(..) => Some("the text to appear"),
            Self::Condition(_) => Some("the condition to hold"),
            Self::Editor(_) => Some("the ROM's editor to ask for a line"),
            Self::LineTaken(None) => Some("the ROM to accept the typed line"),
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
