//! A frame as the ULA put it out, kept in the ULA's own compact form until someone looks.

use super::screen::{COLUMNS, PAPER_LINES};

pub const BORDER_COLUMNS: usize = 4;
pub const BORDER_LINES: usize = 24;
/// The width of the picture, in cells of eight pixels.
pub const CELLS: usize = COLUMNS + 2 * BORDER_COLUMNS;

const INK: u8 = 0x07;
const PAPER_SHIFT: u8 = 3;
const BRIGHT: u8 = 0x40;
pub const FLASH: u8 = 0x80;

/// The colours as 0xRRGGBB: eight normal, then eight bright.
pub const PALETTE: [u32; 16] = [
    0x000000, 0x0000D7, 0xD70000, 0xD700D7, 0x00D700, 0x00D7D7, 0xD7D700, 0xD7D7D7, //
    0x000000, 0x0000FF, 0xFF0000, 0xFF00FF, 0x00FF00, 0x00FFFF, 0xFFFF00, 0xFFFFFF,
];

#[derive(Clone, PartialEq)]
pub struct Picture {
    /// The border colour as the beam crossed each cell of each line, even behind the paper.
    pub(super) border: [u8; CELLS * Self::HEIGHT],
    /// The bytes fetched for each cell of each line of the paper, with FLASH already applied.
    pub(super) bitmap: [u8; COLUMNS * PAPER_LINES],
    pub(super) attributes: [u8; COLUMNS * PAPER_LINES],
}

impl Picture {
    pub const WIDTH: usize = 8 * CELLS;
    pub const HEIGHT: usize = PAPER_LINES + 2 * BORDER_LINES;

    pub fn blank() -> Box<Self> {
        Box::new(Self {
            border: [0; CELLS * Self::HEIGHT],
            bitmap: [0; COLUMNS * PAPER_LINES],
            attributes: [0; COLUMNS * PAPER_LINES],
        })
    }

    /// A line of pixels, as places in `PALETTE`.
    pub fn line(&self, y: usize) -> [u8; Self::WIDTH] {
        let mut pixels = [0; Self::WIDTH];
        let paper_line = y.checked_sub(BORDER_LINES).filter(|&line| line < PAPER_LINES);
        for (cell, pixels) in pixels.chunks_exact_mut(8).enumerate() {
            let column = cell.checked_sub(BORDER_COLUMNS).filter(|&column| column < COLUMNS);
            let (Some(line), Some(column)) = (paper_line, column) else {
                pixels.fill(self.border[y * CELLS + cell]);
                continue;
            };
            let (bits, attribute) =
                (self.bitmap[line * COLUMNS + column], self.attributes[line * COLUMNS + column]);
            let bright = if attribute & BRIGHT != 0 { 8 } else { 0 };
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let colour =
                    if bits << x & 0x80 != 0 { attribute } else { attribute >> PAPER_SHIFT };
                *pixel = colour & INK | bright;
            }
        }
        pixels
    }
}
