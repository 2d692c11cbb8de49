//! One frame's picture, with its border.
//!
//! A picture is kept as the bytes that the ULA fetched, and becomes pixels only when someone looks.
//! An attribute byte gives a cell's ink colour for the set bits of the bitmap, and its paper colour
//! for the clear ones. Its BRIGHT bit lightens both colours, and its FLASH bit keeps swapping them.

use std::sync::Arc;

use super::screen::{COLUMNS, PAPER_LINES, SCREEN, attribute_address, bitmap_address};

/// How much of the border is kept on each side, in cells across and in lines down.
pub const BORDER_COLUMNS: usize = 4;
pub const BORDER_LINES: usize = 24;
/// The width of the picture, in cells of eight pixels.
pub const CELLS: usize = COLUMNS + 2 * BORDER_COLUMNS;

const INK: u8 = 0x07;
const PAPER_SHIFT: u8 = 3;
const BRIGHT: u8 = 0x40;
pub const FLASH: u8 = 0x80;

/// A Spectrum's colours as 0xRRGGBB: eight normal, then eight bright.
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
    /// The colours that those bytes stand for. Copies share it, which makes comparing them quick.
    palette: Arc<[u32; PALETTE.len()]>,
}

impl Picture {
    pub const WIDTH: usize = 8 * CELLS;
    pub const HEIGHT: usize = PAPER_LINES + 2 * BORDER_LINES;

    pub fn blank() -> Box<Self> {
        Box::new(Self {
            border: [0; CELLS * Self::HEIGHT],
            bitmap: [0; COLUMNS * PAPER_LINES],
            attributes: [0; COLUMNS * PAPER_LINES],
            palette: Arc::new(PALETTE),
        })
    }

    /// Makes the picture of a screen's 6,912 bytes, with flashing cells in their unswapped colours.
    pub fn still(screen: &[u8], border: u8) -> Self {
        let cells = |address: fn(usize, usize) -> u16| {
            std::array::from_fn(|cell| {
                screen[usize::from(address(cell / COLUMNS, cell % COLUMNS) - SCREEN.start)]
            })
        };
        Self {
            border: [border; _],
            bitmap: cells(bitmap_address),
            attributes: cells(attribute_address),
            palette: Arc::new(PALETTE),
        }
    }

    /// Every colour that the picture's pixels can have, as 0xRRGGBB.
    pub fn palette(&self) -> &[u32] {
        &self.palette[..]
    }

    /// A line of pixels, each as 0xRRGGBB.
    pub fn line(&self, y: usize) -> [u32; Self::WIDTH] {
        let (mut pixels, palette) = ([0; Self::WIDTH], *self.palette);
        let cells = pixels.as_chunks_mut::<8>().0;
        let [border, bitmap, attributes] = self.parts_of_line(y);
        for (cell, &colour) in cells.iter_mut().zip(border) {
            *cell = [palette[usize::from(colour & INK)]; 8];
        }
        for ((cell, &bits), &attribute) in
            cells[BORDER_COLUMNS..].iter_mut().zip(bitmap).zip(attributes)
        {
            let bright = if attribute & BRIGHT != 0 { 8 } else { 0 };
            let [ink, paper] = [attribute, attribute >> PAPER_SHIFT]
                .map(|colour| palette[usize::from(colour & INK | bright)]);
            *cell = INK_MASKS[usize::from(bits)].map(|mask| ink & mask | paper & !mask);
        }
        pixels
    }

    pub fn has_same_line(&self, other: &Self, y: usize) -> bool {
        self.parts_of_line(y) == other.parts_of_line(y) && self.palette == other.palette
    }

    /// A line's border, bitmap and attribute bytes. Above and below the paper it has only the
    /// first.
    fn parts_of_line(&self, y: usize) -> [&[u8]; 3] {
        let paper_line = y.checked_sub(BORDER_LINES).filter(|&line| line < PAPER_LINES);
        let cells = paper_line.map_or(0..0, |line| line * COLUMNS..(line + 1) * COLUMNS);
        [&self.border[y * CELLS..][..CELLS], &self.bitmap[cells.clone()], &self.attributes[cells]]
    }
}

/// For each byte of the bitmap, which of its eight pixels are ink. Masks let a cell be coloured
/// with a few vector operations.
static INK_MASKS: [[u32; 8]; 256] = {
    let mut masks = [[0; 8]; 256];
    let mut pixel = 0;
    while pixel < 256 * 8 {
        let (bits, x) = (pixel / 8, pixel % 8);
        masks[bits][x] = if bits << x & 0x80 != 0 { u32::MAX } else { 0 };
        pixel += 1;
    }
    masks
};
