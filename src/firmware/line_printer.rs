//! The printer of 128 BASIC and +3 BASIC, which is given bytes and not dots.
//!
//! Those ROMs expect an Epson printer on a serial or a parallel port. This one writes on the ZX Printer's
//! paper, in the ROM's font and 32 characters to a line. It knows the codes for graphics that COPY
//! sends, and passes over any others.

use super::rom;
use crate::basic::charset::PRINTABLE;
use crate::hardware::machine::{COLUMNS, Paper};

const LINE_FEED: u8 = 0x0A;
const CARRIAGE_RETURN: u8 = 0x0D;
const ESCAPE: u8 = 0x1B;
/// The commands that are followed by a length of two bytes, and then by a byte for each column of dots.
const GRAPHICS_COMMANDS: &[u8] = b"KLYZ";
/// The common commands that are followed by one byte, such as those that set the spacing of lines.
const COMMANDS_WITH_A_BYTE: &[u8] = b"!-3AJQRSWlx";
const PINS: usize = 8;

/// What the printer takes the next byte for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Awaited {
    #[default]
    Text,
    Command,
    Parameter,
    LengthLow,
    LengthHigh(u8),
    Dots {
        column: usize,
        columns: usize,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinePrinter {
    awaited: Awaited,
    column: usize,
    /// The number of rows that have been fed for the present line.
    height: usize,
}

impl LinePrinter {
    pub fn receive(&mut self, byte: u8, paper: &mut Paper) {
        self.awaited = match self.awaited {
            Awaited::Text if byte == ESCAPE => Awaited::Command,
            Awaited::Text => {
                self.print_character(byte, paper);
                Awaited::Text
            }
            Awaited::Command if GRAPHICS_COMMANDS.contains(&byte) => Awaited::LengthLow,
            Awaited::Command if COMMANDS_WITH_A_BYTE.contains(&byte) => Awaited::Parameter,
            Awaited::Command | Awaited::Parameter => Awaited::Text,
            Awaited::LengthLow => Awaited::LengthHigh(byte),
            Awaited::LengthHigh(low) => awaiting_dots(0, u16::from_le_bytes([low, byte]).into()),
            Awaited::Dots { column, columns } => {
                self.print_dots(byte, column, columns, paper);
                awaiting_dots(column + 1, columns)
            }
        };
    }

    fn print_character(&mut self, code: u8, paper: &mut Paper) {
        match code {
            CARRIAGE_RETURN => self.column = 0,
            LINE_FEED => {
                if self.height == 0 {
                    self.feed_to(PINS, paper);
                }
                self.start_line();
            }
            _ if PRINTABLE.contains(&code) => {
                if self.column == COLUMNS {
                    self.start_line();
                }
                self.feed_to(PINS, paper);
                for (line, dots) in rom::glyph(code).into_iter().enumerate() {
                    paper.mark(PINS - 1 - line, self.column, dots);
                }
                self.column += 1;
            }
            _ => {}
        }
    }

    /// Prints one column of a band of graphics. A band that is wider than the paper is scaled down, which
    /// undoes the scaling of COPY: three columns and two pins for each pixel.
    fn print_dots(&mut self, pins: u8, column: usize, columns: usize, paper: &mut Paper) {
        let columns_in_a_dot = columns.div_ceil(Paper::WIDTH);
        let pins_in_a_dot = columns_in_a_dot.min(2);
        let rows = PINS / pins_in_a_dot;
        self.feed_to(rows, paper);
        let dot = column / columns_in_a_dot;
        for row in (0..rows).filter(|row| pins << (row * pins_in_a_dot) & 0x80 != 0) {
            paper.mark(rows - 1 - row, dot / 8, 0x80 >> (dot % 8));
        }
    }

    fn start_line(&mut self) {
        self.column = 0;
        self.height = 0;
    }

    fn feed_to(&mut self, height: usize, paper: &mut Paper) {
        (self.height..height).for_each(|_| paper.feed());
        self.height = self.height.max(height);
    }
}

fn awaiting_dots(column: usize, columns: usize) -> Awaited {
    if column < columns { Awaited::Dots { column, columns } } else { Awaited::Text }
}
