//! A joystick, as a Kempston interface shows it.

/// Each is a bit of the port, which is high while its switch is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Right = 0x01,
    Left = 0x02,
    Down = 0x04,
    Up = 0x08,
    Fire = 0x10,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Joystick {
    closed: u8,
    /// Closed since the last frame ended. These stay so for a frame, however short the tap.
    fresh: u8,
    /// The frame at which a program last read the port.
    pub(super) last_read: Option<u64>,
}

impl Joystick {
    pub fn set(&mut self, switch: Switch, is_closed: bool) {
        let bit = if is_closed { switch as u8 } else { 0 };
        (self.closed, self.fresh) = (self.closed & !(switch as u8) | bit, self.fresh | bit);
    }

    pub fn centre(&mut self) {
        (self.closed, self.fresh) = (0, 0);
    }

    pub(super) fn read(&mut self, frame: u64) -> u8 {
        self.last_read = Some(frame);
        self.closed | self.fresh
    }

    pub(super) fn end_frame(&mut self) {
        self.fresh = 0;
    }
}
