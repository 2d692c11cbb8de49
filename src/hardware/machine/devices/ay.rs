//! The two ports of the AY sound chip, which every 128K has and a 48K can have as an add-on.
//!
//! A program selects one of the chip's registers through the first port. It can then read that
//! register from the same port, or write to it through the second. `audio` has the chip itself.

use super::ports::{Ports, line};
use crate::audio::{Ay, AyWrite};

pub const SELECT_PORT: u16 = 0xFFFD;
pub const DATA_PORT: u16 = 0xBFFD;
const LINES: u16 = line(15) | line(14) | line(1);
pub const SELECT_PORTS: Ports = Ports::like(SELECT_PORT, LINES);
pub const DATA_PORTS: Ports = Ports::like(DATA_PORT, LINES);

/// An AY chip whose state is advanced lazily: only when a register is written, and when a frame ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AyInterface {
    pub chip: Ay,
    /// The T-state within the frame up to which `chip` has been advanced.
    pub time: u32,
}

impl AyInterface {
    /// Returns the chip as it is at the time `now`.
    pub fn chip_at(&self, now: u32) -> Ay {
        let mut chip = self.chip;
        chip.advance(now.saturating_sub(self.time));
        chip
    }

    pub fn catch_up(&mut self, now: u32) {
        self.chip = self.chip_at(now);
        self.time = now;
    }

    /// Writes to the selected register, and returns the write for the frame's sound. The frame's
    /// last instruction can run past `frame_length`, so the returned time is limited to that.
    pub fn write(&mut self, value: u8, now: u32, frame_length: u32) -> AyWrite {
        let register = self.chip.selected;
        self.catch_up(now);
        self.chip.write(register, value);
        AyWrite { time: now.min(frame_length), register, value }
    }
}
