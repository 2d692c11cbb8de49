//! The steps that take time, each as something to check before every frame.

use std::fmt;

use super::step::Button;
use crate::debug::Goal;
use crate::emulator::{Command, Emulator, Forecast};
use crate::firmware::screen_text;
use crate::machine::SCREEN;

/// Frames that pass after `press` lets go, so that the ROM can take the same key again.
const AFTER_RELEASE: u64 = 6;
/// `type` gives a command as long to get going as `press enter` would.
const AFTER_ENTER: u64 = 10;
/// `wait-for-end` gives a loader this long to act on its last bit. If the motor was stopped for
/// want of a listener, the second of silence after the block is allowed for as well.
const AFTER_TAPE_END: u64 = 5;
const AFTER_MOTOR_STOP: u64 = 50;

/// A failed `expect`, or a time-out.
#[derive(Debug)]
pub struct StepFailed {
    reason: String,
    pub screen: String,
}

impl StepFailed {
    pub(super) fn new(reason: impl Into<String>, emulator: &Emulator) -> Self {
        Self { reason: reason.into(), screen: screen(emulator) }
    }
}

impl fmt::Display for StepFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for StepFailed {}

/// The screen as 24 lines, without trailing spaces.
pub fn screen(emulator: &Emulator) -> String {
    let rows = screen_text::rows(emulator.machine().memory());
    rows.iter().flat_map(|row| [row.trim_end(), "\n"]).collect()
}

pub fn screen_contains(emulator: &Emulator, text: &str) -> bool {
    screen_text::rows(emulator.machine().memory()).iter().any(|row| row.contains(text))
}

/// Says so, if only a reset or an NMI could make the CPU go on.
pub fn hang(emulator: &Emulator) -> Option<String> {
    let registers = emulator.machine().cpu.registers();
    let address = registers.pc.wrapping_sub(1);
    (registers.halted && !registers.iff1).then(|| {
        format!("the program hangs: it ran HALT at 0x{address:04X} with interrupts disabled")
    })
}

pub enum Wait {
    /// For the machine to boot, and to be told to load.
    Start,
    Frame(u64),
    /// To let go of keys at this frame.
    Release(Vec<Button>, u64),
    /// For text, which was not in this screen memory.
    Text(String, Vec<u8>),
    /// For the editor, to give it a line.
    Editor(Vec<u8>),
    /// For the ROM to take the line, and then until this frame or its next prompt.
    LineTaken(Option<u64>),
    /// For the tape to end, or to stop itself once more than this.
    TapeEnd(u32, Forecast),
    RecordingEnd,
    /// For the debugger to stop.
    Goal(Goal),
}

impl Wait {
    /// Moves on as far as it can without running a frame. Returns true when the wait is over.
    pub fn is_over(&mut self, emulator: &mut Emulator) -> bool {
        let now = emulator.machine().frame();
        match self {
            Self::Start => !emulator.is_starting(),
            Self::Frame(end) => now >= *end,
            Self::Release(keys, at) => {
                if now >= *at {
                    release(keys, emulator);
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
            Self::Editor(text) => {
                if emulator.wants_line() {
                    emulator.apply(Command::EnterLine(std::mem::take(text)));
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
                    || forecast.expects_more_loading(emulator))
                {
                    *self = Self::Frame(now + AFTER_MOTOR_STOP);
                }
                false
            }
            Self::RecordingEnd => emulator.playback().is_none(),
            Self::Goal(_) => false,
            Self::LineTaken(end) => {
                if emulator.is_running_program() {
                    end.get_or_insert(now + AFTER_ENTER);
                }
                emulator.wants_line() || end.is_some_and(|end| now >= end)
            }
        }
    }

    pub fn give_up(self, emulator: &mut Emulator) {
        if let Self::Release(keys, _) = self {
            release(&keys, emulator);
        }
    }

    /// What it is waiting for, if that may never come.
    pub fn open_ended(&self) -> Option<&'static str> {
        match self {
            Self::Text(..) => Some("the text to appear"),
            Self::Editor(_) => Some("the ROM to want a line"),
            Self::LineTaken(None) => Some("the ROM to take the line"),
            Self::TapeEnd(..) => Some("the tape to end"),
            Self::RecordingEnd => Some("the recording to end"),
            Self::Goal(Goal::Break) => Some("a break"),
            Self::Goal(Goal::Over | Goal::Out) => Some("the routine to return"),
            Self::Goal(Goal::Statements(_)) => Some("the statement"),
            Self::Goal(Goal::Steps(_)) => None,
            Self::Start | Self::Frame(_) | Self::Release(..) | Self::LineTaken(Some(_)) => None,
        }
    }
}

pub fn release(buttons: &[Button], emulator: &mut Emulator) {
    buttons.iter().rev().for_each(|button| emulator.apply(button.command(false)));
}
