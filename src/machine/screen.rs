//! How the picture is laid out in memory.

use std::ops::Range;

use super::memory::Memory;

pub const COLUMNS: usize = 32;
pub const ROWS: usize = 24;
pub const PAPER_LINES: usize = 8 * ROWS;

/// The bitmap, then the attributes.
pub const SCREEN: Range<u16> = 0x4000..0x5B00;
const ATTRIBUTES: u16 = 0x5800;

/// The bitmap is stored by thirds, then by line within a cell, then by row.
pub fn bitmap_address(line: usize, column: usize) -> u16 {
    let (third, row, line_in_cell) = (line / 64, line / 8 % 8, line % 8);
    SCREEN.start + ((third * 64 + line_in_cell * 8 + row) * COLUMNS + column) as u16
}

pub fn attribute_address(line: usize, column: usize) -> u16 {
    ATTRIBUTES + (line / 8 * COLUMNS + column) as u16
}

/// The lines of the paper on which the byte at a screen address shows.
pub fn lines_showing(address: u16) -> Range<usize> {
    if let Some(offset) = address.checked_sub(ATTRIBUTES) {
        let row = usize::from(offset) / COLUMNS;
        return 8 * row..8 * row + 8;
    }
    let stored = usize::from(address - SCREEN.start) / COLUMNS;
    let line = stored / 64 * 64 + stored % 8 * 8 + stored / 8 % 8;
    line..line + 1
}

/// The eight bytes of a character cell, from the top.
pub fn cell_bitmap(memory: &Memory, row: usize, column: usize) -> [u8; 8] {
    std::array::from_fn(|line| memory.screen_from(bitmap_address(8 * row + line, column))[0])
}
