//! Copies what a program prints through the ROM, as plain text.
//!
//! The ROM prints its own messages and the editor's line through the same routine as a program's
//! output. So the transcript is muted from the start of each such message until the program goes
//! on.

use super::editor::{self, Asker};
use super::landmark::Landmark;
use super::sysvars::{LOWER_SCREEN_IN_USE, PRINTER_IN_USE};
use crate::basic::charset::{self, UNKNOWN_SHAPE, USER_GRAPHICS, control};
use crate::hardware::machine::Machine;

/// Where a character is being printed. Text for another device starts a new line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Device {
    #[default]
    UpperScreen,
    LowerScreen,
    Printer,
}

/// The text that a program has printed through the ROM.
#[derive(Clone, Default, PartialEq)]
pub struct Transcript {
    text: String,
    in_line: bool,
    device: Device,
    /// Whether output is being left out because it is the ROM's own: the editor's line, a report or
    /// a prompt.
    muted: bool,
}

impl Transcript {
    /// Updates the transcript when the CPU reaches `landmark`: copies a printed character, ends a
    /// line, or mutes or unmutes the copying.
    pub fn follow(&mut self, landmark: Landmark, machine: &Machine) {
        use Landmark::*;
        match landmark {
            Print | SerialPrint => self.print(machine, landmark == SerialPrint),
            ClearScreen => self.end_line(),
            Report => {
                self.end_line();
                self.muted = true;
            }
            MessageStart | LoadCommand | Plus3LoadCommand | ScreenKeyWanted | ReportKeyWanted => {
                self.muted = true
            }
            KeyWanted => self.muted |= editor::asker(machine) == Asker::Editor,
            MessageEnd | CommandStart => self.muted = false,
            KeyScan | KeyScanRead | BreakSpaceRead | BreakShiftRead | KeyTaken | LineRejected
            | LineEntered | LineStoreStart | RenumberStart | EditEnd | PauseEnd | PortRead
            | Peek | LoadRequest | LoadBytes | SavePilot | SaveSynced | SaveNext | SaveByte
            | SaveEnd | PrinterByte | PrinterCheck | CopyLine => {}
        }
    }

    /// Starts a new line and unmutes the transcript. Call it when a program is already running, as
    /// after loading a snapshot.
    pub fn join_running_program(&mut self) {
        self.end_line();
        self.muted = false;
    }

    /// Adds the character in register A to the transcript. Keywords, TAB and the PRINT comma are
    /// ignored, because the ROM expands them by calling its print routine again with letters and
    /// spaces. The operands of control codes never reach this function.
    fn print(&mut self, machine: &Machine, is_serial: bool) {
        if self.muted {
            return;
        }
        let memory = machine.memory();
        let device = if is_serial || PRINTER_IN_USE.is_set(memory) {
            Device::Printer
        } else if LOWER_SCREEN_IN_USE.is_set(memory) {
            Device::LowerScreen
        } else {
            Device::UpperScreen
        };
        let character = match machine.cpu.a() {
            control::AT => return self.end_line(),
            control::ENTER => '\n',
            code if USER_GRAPHICS.contains(&code) => UNKNOWN_SHAPE,
            code => match charset::to_unicode(code) {
                Some(character) => character,
                None => return,
            },
        };
        if std::mem::replace(&mut self.device, device) != device {
            self.end_line();
        }
        self.text.push(character);
        self.in_line = character != '\n';
    }

    /// Starts a new line, unless one has just started.
    pub fn end_line(&mut self) {
        if std::mem::take(&mut self.in_line) {
            self.text.push('\n');
        }
    }

    /// Returns what has been printed since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }
}
