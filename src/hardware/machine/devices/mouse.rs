//! The Kempston mouse.
//!
//! The interface counts the mouse's movement in two registers of eight bits, which wrap round. A
//! program moves its pointer by the change since it last looked, so the interface knows nothing of
//! where that pointer is.

use super::ports::{Ports, line};

const LOW_BYTE: u16 = 0x00FF;
pub const X_PORT: u16 = 0xFBDF;
pub const PORTS: Ports = Ports::like(X_PORT, LOW_BYTE);
/// The address lines that select what the mouse port returns. `COUNTER` selects a position counter
/// instead of the buttons, and `VERTICAL` selects Y instead of X.
const COUNTER: u16 = line(8);
const VERTICAL: u16 = line(10);

/// A mouse button. Its value is its bit, which reads as zero while the button is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseButton {
    Right = 0x01,
    Left = 0x02,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mouse {
    /// X counts up to the right, and Y counts up towards the top of the screen.
    pub x: u8,
    pub y: u8,
    pub pressed: u8,
}

impl Mouse {
    pub fn move_by(&mut self, right: i16, down: i16) {
        self.x = self.x.wrapping_add(right as u8);
        self.y = self.y.wrapping_sub(down as u8);
    }

    pub fn set(&mut self, button: MouseButton, is_down: bool) {
        self.pressed = self.pressed & !(button as u8) | if is_down { button as u8 } else { 0 };
    }

    pub fn read(&self, port: u16) -> u8 {
        match (port & COUNTER, port & VERTICAL) {
            (0, _) => !self.pressed,
            (_, 0) => self.x,
            _ => self.y,
        }
    }
}
