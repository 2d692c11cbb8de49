//! One frame's picture, with its border.
//!
//! A picture is kept as the bytes that the ULA fetched, and becomes pixels only when someone looks.
//! An attribute byte gives a cell's ink colour for the set bits of the bitmap, and its paper colour
//! for the clear ones. Its BRIGHT bit lightens both colours, and its FLASH bit keeps swapping them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::detail::{self, Detail};
use super::devices::ula_plus::UlaPlus;
use super::screen::{BRIGHT, FLASH, INK, PAPER_SHIFT};
use super::screen::{CELL_TIME, COLUMNS, PAPER_LINES, SCREEN, attribute_address, bitmap_address};

/// How much of the border is kept on each side, in cells across and in lines down.
pub const BORDER_COLUMNS: usize = 4;
pub const BORDER_LINES: usize = 24;
/// The width of the picture, in cells of eight pixels.
pub const CELLS: usize = COLUMNS + 2 * BORDER_COLUMNS;

/// The bits of a border's colour, which is an index into `PALETTE`. Only a Timex has a bright border.
const BORDER_COLOUR: u16 = 0x0F;
/// Multiplying a border colour by this value repeats it in all four nibbles, which gives a border
/// cell of that one colour.
const WHOLE_CELL: u16 = 0x1111;

/// A Spectrum's colours as 0xRRGGBB: eight normal, then eight bright.
pub const PALETTE: [u32; 16] = [
    0x000000, 0x0000D7, 0xD70000, 0xD700D7, 0x00D700, 0x00D7D7, 0xD7D700, 0xD7D7D7, //
    0x000000, 0x0000FF, 0xFF0000, 0xFF00FF, 0x00FF00, 0x00FFFF, 0xFFFF00, 0xFFFFFF,
];

/// A cell's ink and paper from ULAplus's palette, and then two ones, or else `PALETTE_OFF`. These are
/// plain bytes and not an `Option`, so that a cell is stored, and a line compared, at once.
type PlusColours = [u8; 4];
const PALETTE_OFF: PlusColours = [0; 4];

#[derive(PartialEq)]
pub struct Picture {
    /// The bytes fetched for each cell of each line of the paper, with FLASH already applied.
    pub(super) bitmap: [u8; COLUMNS * PAPER_LINES],
    pub(super) attributes: [u8; COLUMNS * PAPER_LINES],
    /// The border colours for each cell of each line, including the cells behind the paper. A cell
    /// has four bits of colour for each of its four T-states, with the leftmost in the lowest bits.
    border: [u16; CELLS * Self::HEIGHT],
    /// What ULAplus gave each cell of each line. This is empty if its palette has been off for a
    /// whole frame.
    plus_colours: Vec<PlusColours>,
    /// What more each cell of each line of the paper has. This is empty if none has more.
    pub(super) details: Vec<Detail>,
}

impl Clone for Picture {
    fn clone(&self) -> Self {
        Self { plus_colours: self.plus_colours.clone(), details: self.details.clone(), ..*self }
    }

    /// The derived method would copy the picture twice, by way of a temporary.
    fn clone_from(&mut self, source: &Self) {
        let Self { bitmap, attributes, border, plus_colours, details } = source;
        self.bitmap = *bitmap;
        self.attributes = *attributes;
        self.border = *border;
        self.plus_colours.clone_from(plus_colours);
        self.details.clone_from(details);
    }
}

impl Picture {
    pub const WIDTH: usize = 8 * CELLS;
    pub const HEIGHT: usize = PAPER_LINES + 2 * BORDER_LINES;
    /// The position of the paper in the picture, in pixels: the range of x, and the range of y.
    pub const PAPER: [Range<usize>; 2] = [
        8 * BORDER_COLUMNS..8 * (BORDER_COLUMNS + COLUMNS),
        BORDER_LINES..BORDER_LINES + PAPER_LINES,
    ];

    pub fn blank() -> Box<Self> {
        Box::new(Self {
            border: [0; CELLS * Self::HEIGHT],
            bitmap: [0; COLUMNS * PAPER_LINES],
            attributes: [0; COLUMNS * PAPER_LINES],
            plus_colours: Vec::new(),
            details: Vec::new(),
        })
    }

    /// Makes the picture of a screen's 6,912 bytes, with flashing cells in their unswapped colours.
    pub fn still(screen: &[u8], border: u8, ula_plus: Option<&UlaPlus>) -> Self {
        let cells = |address: fn(usize, usize) -> u16| {
            std::array::from_fn(|cell| {
                screen[usize::from(address(cell / COLUMNS, cell % COLUMNS) - SCREEN.start)]
            })
        };
        let mut picture = Self {
            border: [WHOLE_CELL * u16::from(border); _],
            bitmap: cells(bitmap_address),
            attributes: cells(attribute_address),
            plus_colours: Vec::new(),
            details: Vec::new(),
        };
        picture.recolour(0..picture.border.len(), ula_plus);
        picture
    }

    /// Paints part of the border in `colour`. `times` is a range of T-states from the picture's top
    /// left corner, counting only the visible part of each line.
    pub(super) fn paint_border(&mut self, times: Range<usize>, colour: u8) {
        let cell_time = CELL_TIME as usize;
        let whole = WHOLE_CELL * u16::from(colour);
        let first_whole = times.start.div_ceil(cell_time);
        if first_whole * cell_time > times.start {
            let cell = &mut self.border[first_whole - 1];
            let rest = u16::MAX << (4 * (times.start % cell_time));
            *cell = *cell & !rest | whole & rest;
        }
        self.border[first_whole..times.end.div_ceil(cell_time)].fill(whole);
    }

    /// Sets the ULAplus colours of `cells` from the palette in `ula_plus`. With `None`, the cells go
    /// back to the ordinary ULA's colours.
    pub(super) fn recolour(&mut self, cells: Range<usize>, ula_plus: Option<&UlaPlus>) {
        let Some(ula_plus) = ula_plus else {
            if cells.len() == self.border.len() {
                self.plus_colours.clear();
            }
            if let Some(colours) = self.plus_colours.get_mut(cells) {
                colours.fill(PALETTE_OFF);
            }
            return;
        };
        self.plus_colours.resize(self.border.len(), PALETTE_OFF);
        // Most lines have the border and the attributes of the line above, and so have its colours.
        let mut last_line = None;
        let mut colours = [PALETTE_OFF; CELLS];
        for y in cells.start / CELLS..cells.end.div_ceil(CELLS) {
            let border = self.border.as_chunks().0[y];
            let paper = self.attributes.as_chunks_mut().0.get_mut(y.wrapping_sub(BORDER_LINES));
            let line = (border, paper.as_deref().copied());
            if last_line.replace(line) != Some(line) {
                colours = plus_colours_of(line.0, line.1, ula_plus);
            }
            let [start, end] =
                [cells.start, cells.end].map(|cell| cell.saturating_sub(y * CELLS).min(CELLS));
            self.plus_colours[y * CELLS..][start..end].copy_from_slice(&colours[start..end]);
            // With ULAplus, the FLASH bit selects a palette group. Clear it, so that the cell is not
            // flashed later.
            if let Some(attributes) = paper {
                let [start, end] =
                    [start, end].map(|cell| cell.saturating_sub(BORDER_COLUMNS).min(COLUMNS));
                attributes[start..end].iter_mut().for_each(|attribute| *attribute &= !FLASH);
            }
        }
    }

    /// Every colour that the picture's pixels can have, as 0xRRGGBB.
    pub fn palette(&self) -> Vec<u32> {
        if self.plus_colours.is_empty() && !self.is_wide() {
            return PALETTE.into();
        }
        BTreeSet::from_iter((0..Self::HEIGHT).flat_map(|y| self.line(y))).into_iter().collect()
    }

    /// A line of pixels, each as 0xRRGGBB.
    pub fn line(&self, y: usize) -> [u32; Self::WIDTH] {
        let mut pixels = [0; Self::WIDTH];
        self.draw_line(y, &mut pixels);
        pixels
    }

    pub fn draw_line(&self, y: usize, pixels: &mut [u32; Self::WIDTH]) {
        let cells = pixels.as_chunks_mut::<8>().0;
        let PictureLine { border, paper, plus_colours } = self.parts_of_line(y);
        let [bitmap, attributes] =
            paper.map_or([&[][..]; 2], |paper| paper.map(|bytes| &bytes[..]));
        let paint = |cell: &mut [u32; 8], bits: u8, ink: u32, paper: u32| {
            let masks = &INK_MASKS[usize::from(bits)];
            for x in 0..8 {
                cell[x] = paper ^ (ink ^ paper) & masks[x];
            }
        };
        for column in (0..BORDER_COLUMNS).chain(BORDER_COLUMNS + bitmap.len()..CELLS) {
            let cell = &mut cells[column];
            let colours = border[column];
            let colour_at =
                |x: usize| PALETTE[usize::from(colours >> (4 * (x / 2)) & BORDER_COLOUR)];
            let is_whole = colours.rotate_left(4) == colours;
            *cell = if is_whole { [colour_at(0); 8] } else { std::array::from_fn(colour_at) };
        }
        for ((cell, &bits), &attribute) in
            cells[BORDER_COLUMNS..].iter_mut().zip(bitmap).zip(attributes)
        {
            let [ink, paper] = ink_and_paper(attribute);
            paint(cell, bits, ink, paper);
        }
        for (column, &colours @ [ink, paper, ..]) in plus_colours.iter().enumerate() {
            let bits = bitmap.get(column.wrapping_sub(BORDER_COLUMNS)).copied().unwrap_or(0);
            if colours != PALETTE_OFF {
                paint(&mut cells[column], bits, UlaPlus::colour(ink), UlaPlus::colour(paper));
            }
        }
        if !self.details.is_empty() {
            self.draw_details(y, pixels);
        }
    }

    /// Whether any part of the picture has pixels of half the usual width, which only `wide_line` shows.
    pub fn is_wide(&self) -> bool {
        self.details.iter().any(|detail| matches!(detail, Detail::Wide(_)))
    }

    /// A line with two pixels for each of `line`'s. They differ only where the picture is wide.
    pub fn wide_line(&self, y: usize) -> [u32; 2 * Self::WIDTH] {
        let narrow = self.line(y);
        let mut pixels = std::array::from_fn(|x| narrow[x / 2]);
        let cells = pixels.as_chunks_mut().0[BORDER_COLUMNS..].iter_mut();
        for (column, (cell, detail)) in cells.zip(self.details_of_line(y)).enumerate() {
            if let Detail::Wide(second) = *detail {
                *cell = self.wide_cell(y, column, second);
            }
        }
        pixels
    }

    #[cold]
    fn draw_details(&self, y: usize, pixels: &mut [u32; Self::WIDTH]) {
        let cells = pixels.as_chunks_mut().0[BORDER_COLUMNS..].iter_mut();
        for (column, (cell, detail)) in cells.zip(self.details_of_line(y)).enumerate() {
            match *detail {
                Detail::None => {}
                Detail::Wide(second) => *cell = detail::narrowed(self.wide_cell(y, column, second)),
                Detail::Colours(bytes) => *cell = detail::coloured_pixels(bytes),
            }
        }
    }

    /// The pixels of a cell of the paper whose second byte of pixels is `second`.
    fn wide_cell(&self, y: usize, column: usize, second: u8) -> [u32; 16] {
        let cell = (y - BORDER_LINES) * COLUMNS + column;
        let colours = match self.plus_colours.get(y * CELLS + BORDER_COLUMNS + column) {
            Some(&colours @ [ink, paper, ..]) if colours != PALETTE_OFF => {
                [ink, paper].map(UlaPlus::colour)
            }
            _ => ink_and_paper(self.attributes[cell]),
        };
        detail::wide_pixels([self.bitmap[cell], second], colours)
    }

    fn details_of_line(&self, y: usize) -> &[Detail] {
        let lines = self.details.as_chunks::<COLUMNS>().0;
        lines.get(y.wrapping_sub(BORDER_LINES)).map_or(&[], |line| line)
    }

    /// The number of character cells whose colours differ between two pictures.
    pub fn cells_recoloured(&self, other: &Self) -> usize {
        let lines = self.attributes.chunks(COLUMNS).zip(other.attributes.chunks(COLUMNS));
        let cells = lines.step_by(8).flat_map(|(own, others)| own.iter().zip(others));
        cells.filter(|(own, others)| own != others).count()
    }

    pub fn has_same_line(&self, other: &Self, y: usize) -> bool {
        let own = self.parts_of_line(y);
        let others = other.parts_of_line(y);
        let has_same_paper = own
            .paper
            .zip(others.paper)
            .is_none_or(|(own, others)| own[0] == others[0] && own[1] == others[1]);
        // Folding the differences together is quicker than the call to `memcmp` that `==` would make.
        let border_change =
            own.border.iter().zip(others.border).fold(0, |bits, (own, others)| bits | own ^ others);
        let is_plain =
            |picture: &Self| picture.plus_colours.is_empty() && picture.details.is_empty();
        let has_same_extras = || {
            own.plus_colours == others.plus_colours
                && self.details_of_line(y) == other.details_of_line(y)
        };
        has_same_paper
            && border_change == 0
            && (is_plain(self) && is_plain(other) || has_same_extras())
    }

    #[inline(always)]
    fn parts_of_line(&self, y: usize) -> PictureLine<'_> {
        let paper_line = y.checked_sub(BORDER_LINES).filter(|&line| line < PAPER_LINES);
        let paper = [&self.bitmap, &self.attributes];
        PictureLine {
            border: &self.border.as_chunks().0[y],
            paper: paper_line.map(|line| paper.map(|cells| &cells.as_chunks().0[line])),
            plus_colours: self.plus_colours.get(y * CELLS..(y + 1) * CELLS).unwrap_or_default(),
        }
    }
}

/// The colours that ULAplus gives a line with this border and, if it crosses the paper, these attributes.
fn plus_colours_of(
    border: [u16; CELLS],
    paper: Option<[u8; COLUMNS]>,
    ula_plus: &UlaPlus,
) -> [PlusColours; CELLS] {
    // A border's colour has its bright bit just above the other three, as an attribute's paper has.
    let mut attributes = border.map(|colours| ((colours & BORDER_COLOUR) as u8) << PAPER_SHIFT);
    if let Some(paper) = paper {
        attributes[BORDER_COLUMNS..][..COLUMNS].copy_from_slice(&paper);
    }
    attributes.map(|attribute| {
        let [ink, paper] = ula_plus.ink_and_paper(attribute);
        [ink, paper, 1, 1]
    })
}

#[inline(always)]
fn ink_and_paper(attribute: u8) -> [u32; 2] {
    let bright = if attribute & BRIGHT != 0 { 8 } else { 0 };
    [attribute, attribute >> PAPER_SHIFT].map(|colour| PALETTE[usize::from(colour & INK | bright)])
}

/// The parts of a picture's fields that belong to one line.
struct PictureLine<'a> {
    border: &'a [u16; CELLS],
    /// The bitmap and the attributes, unless the line is above or below the paper.
    paper: Option<[&'a [u8; COLUMNS]; 2]>,
    plus_colours: &'a [PlusColours],
}

/// For each byte of the bitmap, which of its eight pixels are ink. Masks let a cell be coloured
/// with a few vector operations.
static INK_MASKS: [[u32; 8]; 256] = {
    let mut masks = [[0; 8]; 256];
    let mut pixel = 0;
    while pixel < 256 * 8 {
        let bits = pixel / 8;
        let x = pixel % 8;
        masks[bits][x] = if bits << x & 0x80 != 0 { u32::MAX } else { 0 };
        pixel += 1;
    }
    masks
};
