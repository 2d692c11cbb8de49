//! A copy, as plain text, of what a program prints through the ROM.

use super::sysvars::{LOWER_SCREEN_IN_USE, PRINTER_IN_USE};
use crate::basic::charset::{self, UNKNOWN_SHAPE, USER_GRAPHICS, control};
use crate::machine::Machine;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Device {
    #[default]
    UpperScreen,
    LowerScreen,
    Printer,
}

#[derive(Clone, Default)]
pub struct Transcript {
    text: String,
    in_line: bool,
    device: Device,
    /// The ROM is speaking for itself: the editor, a report or a prompt.
    muted: bool,
}

impl Transcript {
    pub fn set_muted(&mut self, muted: bool) {
        self.muted = muted;
    }

    /// To be called at `Landmark::Print`. The ROM prints keywords, TAB and the comma by coming
    /// back with letters and spaces, and takes the operands of control codes elsewhere.
    pub fn print(&mut self, machine: &Machine, is_serial: bool) {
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

    /// What has been printed since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }
}
