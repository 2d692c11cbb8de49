//! The floating bus of the +2A and the +3.
//!
//! Amstrad replaced the ULA with a gate array, and most unused ports then read as 0xFF. A few ports
//! still show the data bus of the contended RAM. That bus keeps the last byte to cross it, whether
//! the picture or the CPU wanted that byte. Games that were written for these machines read it to
//! find the beam.

use super::ports::{Ports, line};

const LINES: u16 = line(15) | line(14) | line(13) | line(12) | line(1) | line(0);
pub const FLOATING_PORTS: Ports = Ports::like(0x0FFD, LINES);
/// The bit for the printer's "busy" line, which is high with no printer.
const PRINTER_BUSY: u8 = 0x01;

/// The last byte that the CPU has moved to or from contended RAM, and when it did so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ContendedBus {
    pub byte: u8,
    pub time: u32,
    /// Whether the next read is to find a printer that is ready.
    pub is_printer_ready: bool,
}

impl ContendedBus {
    /// Returns the byte on the +2A's or +3's floating bus. `last_fetch` is the last screen byte that
    /// the gate array fetched in this frame, with its T-state, or `None` if it has fetched none yet.
    pub fn read(&mut self, last_fetch: Option<(u8, u32)>) -> u8 {
        let byte = self.newest(last_fetch);
        if std::mem::take(&mut self.is_printer_ready) {
            byte & !PRINTER_BUSY
        } else {
            byte | PRINTER_BUSY
        }
    }

    pub fn end_frame(&mut self, last_fetch: Option<(u8, u32)>) {
        *self = Self { byte: self.newest(last_fetch), time: 0, ..*self };
    }

    fn newest(&self, last_fetch: Option<(u8, u32)>) -> u8 {
        last_fetch.filter(|&(_, time)| time >= self.time).map_or(self.byte, |(byte, _)| byte)
    }
}
