//! How the screen is laid out in memory, and how fast the ULA reads it.
//!
//! The picture is a rectangle of 256 by 192 pixels, called the paper, inside a plain border. The
//! paper is a grid of character cells, each of 8 by 8 pixels. A bitmap has one bit for each pixel.
//! It is followed by one attribute byte for each cell, which gives the cell's two colours.

use std::ops::Range;

pub const COLUMNS: usize = 32;
pub const ROWS: usize = 24;
pub const PAPER_LINES: usize = 8 * ROWS;

/// The T-states that the beam takes to cross one character cell. `PAPER_WIDTH_TIME` is the time to
/// cross the whole paper.
pub const CELL_TIME: u32 = 4;
pub const PAPER_WIDTH_TIME: u32 = COLUMNS as u32 * CELL_TIME;
/// The ULA fetches the bytes of two cells at a time, once in this many T-states.
pub const FETCH_PERIOD: u32 = 2 * CELL_TIME;

/// The addresses of the bitmap and the attributes together.
pub const SCREEN: Range<u16> = 0x4000..0x5B00;
const ATTRIBUTES: u16 = 0x5800;

// The fields of an attribute.
pub const INK: u8 = 0x07;
pub const PAPER_SHIFT: u8 = 3;
pub const BRIGHT: u8 = 0x40;
pub const FLASH: u8 = 0x80;

/// The address of the bitmap byte for pixel line `line` (0 to 191) and cell column `column` (0 to
/// 31). The lines are not stored in order: each third of the screen has the top lines of all its
/// eight rows of cells, then their second lines, and so on.
pub const fn bitmap_address(line: usize, column: usize) -> u16 {
    let third = line / 64;
    let row = line / 8 % 8;
    let line_in_cell = line % 8;
    SCREEN.start + ((third * 64 + line_in_cell * 8 + row) * COLUMNS + column) as u16
}

pub const fn attribute_address(line: usize, column: usize) -> u16 {
    ATTRIBUTES + (line / 8 * COLUMNS + column) as u16
}

/// The pixel lines of the paper that the screen byte at `address` affects: one line for a bitmap
/// byte, and eight for an attribute.
#[inline(always)]
pub fn lines_showing(address: u16) -> Range<usize> {
    let run = (address.wrapping_sub(SCREEN.start) / COLUMNS as u16) as u8;
    let [first, end] = LINES_SHOWING[usize::from(run)];
    first.into()..end.into()
}

/// The lines of the paper on which each run of 32 bytes of the screen shows, as a start and an end.
/// This is a table because it is needed at every write to the screen.
static LINES_SHOWING: [[u8; 2]; 256] = {
    let mut table = [[0; 2]; 256];
    let mut line = 0;
    while line < PAPER_LINES {
        let [bits, attributes] = [bitmap_address(line, 0), attribute_address(line, 0)];
        let row_start = line as u8 / 8 * 8;
        table[(bits - SCREEN.start) as usize / COLUMNS] = [line as u8, line as u8 + 1];
        table[(attributes - SCREEN.start) as usize / COLUMNS] = [row_start, row_start + 8];
        line += 1;
    }
    table
};
