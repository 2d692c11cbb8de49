//! The Kempston interface, the most common way to plug a joystick into a Spectrum.
//!
//! A joystick is five switches, and a modern gamepad has three more. The interface shows each as one
//! bit of its port.

use super::ports::{Ports, line};

pub const PORTS: Ports = Ports::like(0x001F, line(7) | line(6) | line(5));
/// The ports of the interface that is built into a Timex TC2048.
pub const TIMEX_PORTS: Ports = Ports::like(0x001F, line(5));

/// A switch of the joystick. Its value is the bit that is set while the switch is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Right = 0x01,
    Left = 0x02,
    Down = 0x04,
    Up = 0x08,
    Fire = 0x10,
    /// The further buttons of a modern interface. The original has only one.
    Fire2 = 0x20,
    Fire3 = 0x40,
    Fire4 = 0x80,
}

impl Switch {
    pub const ALL: [Self; 8] = {
        use Switch::*;
        [Up, Down, Left, Right, Fire, Fire2, Fire3, Fire4]
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kempston {
    closed: u8,
    /// The switches that have closed since the last frame ended. They read as closed until this
    /// frame ends, so that a program sees even the shortest tap.
    fresh: u8,
    /// The frame at which a program last read the port.
    last_read: Option<u64>,
}

impl Kempston {
    pub fn set(&mut self, switch: Switch, is_closed: bool) {
        let bit = if is_closed { switch as u8 } else { 0 };
        self.closed = self.closed & !(switch as u8) | bit;
        self.fresh |= bit;
    }

    /// Centres the joystick and releases fire, and forgets any press that a program has not yet seen.
    pub fn centre(&mut self) {
        self.closed = 0;
        self.fresh = 0;
    }

    pub fn last_read(&self) -> Option<u64> {
        self.last_read
    }

    pub fn read(&mut self, frame: u64) -> u8 {
        self.last_read = Some(frame);
        self.closed | self.fresh
    }

    pub fn end_frame(&mut self) {
        self.fresh = 0;
    }
}
