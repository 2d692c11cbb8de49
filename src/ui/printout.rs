//! Draws the printer's paper beside the picture. It comes out at the bottom, and moves up.

use super::area::Area;
use super::canvas::Canvas;
use super::cells::{Cell, Grid, Pen};
use super::colours::BAR;
use crate::firmware::printout::{self, LINE_HEIGHT};
use crate::firmware::screen_text::Alphabet;
use crate::hardware::machine::{COLUMNS, Paper, PaperRow, Picture};

/// The colours of the metallised paper, and of the black layer that the stylus uncovers.
const SILVER: u32 = 0xD4D6DA;
const BURNT: u32 = 0x16161A;
/// The blank edge on each side of the paper, in dots.
const MARGIN: usize = 8;
/// The width of the paper with its edges, in dots.
pub const WIDTH: usize = Paper::WIDTH + 2 * MARGIN;
pub const MIN_WINDOW_WIDTH: usize = Picture::WIDTH + WIDTH;
/// The width of the paper in a terminal, in columns.
pub const CELLS_WIDE: usize = COLUMNS;

/// The width that the paper takes in a window: about a third, at a whole scale.
pub fn width_in(window: Area) -> usize {
    WIDTH * (window.width / (3 * WIDTH)).max(1)
}

/// The newest rows of the paper, at most `count` of them.
pub fn newest_rows(paper: &Paper, count: usize) -> Vec<PaperRow> {
    paper.rows_from(paper.len().saturating_sub(count))
}

/// The `WIDTH` pixels of one row, with its edges.
pub fn pixels_of(row: &PaperRow) -> [u32; WIDTH] {
    std::array::from_fn(|x| {
        let dot = x.wrapping_sub(MARGIN);
        let is_burnt = row.get(dot / 8).is_some_and(|dots| dots << (dot % 8) & 0x80 != 0);
        if is_burnt { BURNT } else { SILVER }
    })
}

pub(super) fn draw(canvas: &mut Canvas, area: Area, paper: &Paper) {
    canvas.fill(area, BAR);
    let scale = area.width / WIDTH;
    if scale == 0 {
        return;
    }
    // The sheet has a blank edge above and below too.
    let blank = [PaperRow::default(); MARGIN];
    let rows = [&blank, &newest_rows(paper, area.height / scale)[..], &blank].concat();
    let from_bottom = rows.iter().rev().flat_map(|row| std::iter::repeat_n(pixels_of(row), scale));
    for (y, pixels) in area.rows().rev().zip(from_bottom) {
        for (dot, colour) in canvas.row(y)[area.left..].chunks_mut(scale).zip(pixels) {
            dot.fill(colour);
        }
    }
}

/// Draws the newest lines in a terminal, as text.
pub(super) fn draw_cells(grid: &mut Grid, mut area: Area, paper: &Paper, alphabet: &Alphabet) {
    grid.fill(area, Cell::blank(BAR));
    let first_line = paper.len().div_ceil(LINE_HEIGHT).saturating_sub(area.height);
    for line in printout::lines(&paper.rows_from(first_line * LINE_HEIGHT), alphabet).iter().rev() {
        let row = area.cut_bottom(1);
        grid.fill(row, Cell::blank(SILVER));
        grid.write(line, row, Pen::new(BURNT, SILVER));
    }
}
