//! The ZX Printer, which burns dots into metallised paper.
//!
//! A belt carries a stylus across the paper, and moves the paper on by one row for each pass. The
//! printer has no mind of its own. A program starts the motor, waits for the start of a row, and then
//! turns the stylus on or off at each pulse from an encoder on the belt. Both of those signals stay set
//! until the port is next written.
//!
//! The speeds, and the length of the gap between two rows, are Fuse's. They were not checked on hardware.

use super::ports::{Ports, line};
use crate::disk::Numbers;
use crate::machine::paper::Paper;

pub const PORTS: Ports = Ports::like(0x00FB, line(2));
/// The ports that programs use for the printer on purpose.
const OWN_PORTS: Ports = Ports::like(0x00FB, 0x00FF);

// The bits that are written.
const SLOW: u8 = 0x02;
const STOP: u8 = 0x04;
const STYLUS: u8 = 0x80;
// The bits that are read. Bit 6 is clear, to show that there is a printer.
const ENCODER: u8 = 0x01;
const UNUSED: u8 = 0x3E;
const ROW_START: u8 = 0x80;

/// The T-states for which the stylus is over one dot, at full speed.
const DOT_TIME: u64 = 220;
/// The length of one pass in dots, and the positions in it at which the signal for a row's start is
/// given and at which the paper begins.
const PASS_LENGTH: usize = 384;
const SIGNAL_POSITION: usize = 55;
const PAPER_POSITION: usize = 64;
/// The most paper that a running motor feeds between two uses of the port, in rows. Without a limit, a
/// program that left the motor on would use up the roll.
const LONGEST_FEED: u64 = 64;
/// The most T-states from starting the motor to reading the port, in a program that means to print.
const LONGEST_START: u64 = 2000;

/// How the printer is joined to the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connection {
    #[default]
    Absent,
    /// A program has started the motor, and then waited for the printer. The printer answers only its
    /// own port, and only until the motor stops, so that no other program can see it.
    WhilePrinting,
    PluggedIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ZxPrinter {
    pub connection: Connection,
    /// The last byte that was written.
    control: u8,
    /// The signals that have been given since then.
    signals: u8,
    /// Where the stylus is in its pass, and the machine's clock when it got there.
    position: usize,
    arrived_at: u64,
}

impl Default for ZxPrinter {
    fn default() -> Self {
        Self {
            connection: Connection::Absent,
            control: STOP,
            signals: 0,
            position: 0,
            arrived_at: 0,
        }
    }
}

impl ZxPrinter {
    /// The byte at `port`, if the printer answers. With `is_on_demand`, an absent printer is connected
    /// for a program that has just started the motor.
    pub fn read(
        &mut self,
        port: u16,
        clock: u64,
        is_on_demand: bool,
        paper: &mut Paper,
    ) -> Option<u8> {
        if !self.hears(port) {
            return None;
        } else if self.connection == Connection::Absent {
            let is_awaited =
                self.is_running() && clock.wrapping_sub(self.arrived_at) <= LONGEST_START;
            if !(is_awaited && is_on_demand) {
                return None;
            }
            self.connection = Connection::WhilePrinting;
        }
        self.catch_up(clock, paper);
        // The signal for a row's start is the stylus's own voltage, so it is set while that is on.
        Some(UNUSED | self.signals | self.control & STYLUS)
    }

    pub fn write(&mut self, port: u16, value: u8, clock: u64, paper: &mut Paper) {
        if !self.hears(port) {
            return;
        } else if self.connection == Connection::Absent {
            *self = Self { control: value, arrived_at: clock, ..Self::default() };
        } else {
            self.catch_up(clock, paper);
            self.control = value;
            self.signals = 0;
            self.burn(paper);
        }
        if self.connection != Connection::PluggedIn && !self.is_running() {
            *self = Self::default();
        }
    }

    /// Turns the printer's time into its age at `clock`, as a snapshot stores it, or turns it back.
    pub fn reverse_time(&mut self, clock: u64) {
        self.arrived_at = if self.is_running() { clock.wrapping_sub(self.arrived_at) } else { 0 };
    }

    pub fn save_or_restore(&mut self, numbers: &mut Numbers) {
        use Connection::*;
        numbers.choice(&mut self.connection, &[Absent, WhilePrinting, PluggedIn]);
        numbers.bytes([&mut self.control, &mut self.signals]);
        numbers.index(&mut self.position);
        numbers.time(&mut self.arrived_at);
    }

    fn hears(&self, port: u16) -> bool {
        self.connection == Connection::PluggedIn || OWN_PORTS.contains(port)
    }

    fn is_running(&self) -> bool {
        self.control & STOP == 0
    }

    /// Moves the stylus to where it is at `clock`.
    fn catch_up(&mut self, clock: u64, paper: &mut Paper) {
        if !self.is_running() {
            self.arrived_at = clock;
            return;
        }
        let dot_time = if self.control & SLOW != 0 { 2 * DOT_TIME } else { DOT_TIME };
        let dots = clock.wrapping_sub(self.arrived_at) / dot_time;
        self.arrived_at = self.arrived_at.wrapping_add(dots * dot_time);
        for _ in 0..dots.min(LONGEST_FEED * PASS_LENGTH as u64) {
            self.burn(paper);
            self.position = (self.position + 1) % PASS_LENGTH;
            if self.position == SIGNAL_POSITION {
                self.signals |= ROW_START;
                paper.feed();
            }
            if self.dot().is_some() {
                self.signals |= ENCODER;
            }
        }
    }

    /// The dot that the stylus is over, if it is over the paper.
    fn dot(&self) -> Option<usize> {
        self.position.checked_sub(PAPER_POSITION).filter(|&dot| dot < Paper::WIDTH)
    }

    /// Burns the present dot if the stylus is on. A dot that the stylus enters while on is spared until
    /// it is left, since a program needs a moment to answer the encoder.
    fn burn(&self, paper: &mut Paper) {
        if let Some(dot) = self.dot()
            && self.control & STYLUS != 0
        {
            paper.mark(0, dot / 8, 0x80 >> (dot % 8));
        }
    }
}
