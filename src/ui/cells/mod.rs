//! What a terminal shows, drawn on a grid of characters: the same scene as the window's.

mod chrome;
mod grid;
mod letters;
pub(super) mod mosaic;
#[cfg(test)]
mod tests;

use std::time::Duration;

use chrome::Chrome;
pub use grid::{Cell, Grid, Pen};
use letters::Letters;

use super::area::Area;
use super::colours::{BLACK, TEXT};
use super::screen::Frames;
use super::view::Scene;
use super::{keyboard, printout};
use crate::firmware::screen_text::Alphabet;
use crate::hardware::machine::{COLUMNS, Picture, ROWS};

/// The fewest graphics cells for which the screen is drawn with two terminal columns per Spectrum
/// cell, which makes the cells square.
const MIN_GRAPHICS: usize = 12;
/// The fewest distinct non-text cell patterns for which the screen counts as a picture, and is
/// better drawn with block characters than as text.
const MIN_SHAPES: usize = 48;
/// The fewest terminal rows in which block characters show more detail than text does.
const MIN_ROWS_FOR_BLOCKS: usize = 36;
/// How long a more detailed layout is kept after the screen stops needing it, as happens between
/// two levels of a game.
const LAYOUT_HOLD_TIME: Duration = Duration::from_secs(2);

/// How the Spectrum's picture is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Text,
    Blocks,
    /// As text, but with block characters while the screen shows a detailed picture and the
    /// terminal is large enough.
    TextOrBlocks,
    /// The picture's cells are left for the host to put pixels in.
    Pixels,
}

/// The layouts for drawing the picture in characters, from the least detailed to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CellLayout {
    Narrow,
    Wide,
    Blocks,
}

pub struct CellView {
    style: Style,
    /// The verb that follows "Ctrl+C" in the status bar: "exits" or "debugs".
    interrupt: &'static str,
    /// The layout in use, and the time at which the screen last needed it.
    layout: (CellLayout, Duration),
}

impl CellView {
    pub fn new(style: Style, interrupt: &'static str) -> Self {
        Self { style, interrupt, layout: (CellLayout::Narrow, Duration::ZERO) }
    }

    /// Draws a scene. Returns the grid, and the area of it that the picture takes, which may be
    /// empty.
    pub fn draw(
        &mut self,
        now: Duration,
        size: (usize, usize),
        (frames, alphabet): (Frames, &Alphabet),
        scene: &Scene,
    ) -> (Grid, Area) {
        let mut grid = Grid::new(size);
        let Some(mut chrome) = Chrome::fitting(size) else {
            let advice = "The terminal is too small: it needs 48x22. Ctrl+C";
            let advice = format!("{advice} {}.", self.interrupt);
            grid.write_wrapped(&advice, &mut Area::of_size(size), Pen::new(TEXT, BLACK));
            return (grid, Area::default());
        };
        let has_room = chrome.screen.width >= COLUMNS + printout::CELLS_WIDE;
        if scene.framing.has_printout && scene.panel.is_none() && has_room {
            let area = chrome.screen.cut_right(printout::CELLS_WIDE);
            printout::draw_cells(&mut grid, area, &scene.printout, alphabet);
        }
        if self.style == Style::Pixels {
            grid.fill(chrome.screen, Cell::PIXELS);
        } else {
            self.draw_picture(now, &mut grid, chrome.screen, frames, alphabet);
        }
        if let Some(panel) = &scene.panel {
            panel.draw_cells(&mut grid, chrome.screen);
        }
        chrome.draw(&mut grid, scene, self.interrupt);
        if scene.framing.has_keyboard && scene.panel.is_none() {
            keyboard::draw_cells(&mut grid, Area::of_size(size), scene.pressed);
        }
        (grid, chrome.screen)
    }

    fn draw_picture(
        &mut self,
        now: Duration,
        grid: &mut Grid,
        area: Area,
        frames: Frames,
        alphabet: &Alphabet,
    ) {
        let lines: Vec<_> = (0..Picture::HEIGHT).map(|y| frames.line(y)).collect();
        let letters = Letters::read(&lines, alphabet);
        let has_room = area.height >= MIN_ROWS_FOR_BLOCKS && area.width >= 3 * COLUMNS;
        let wanted = match self.style {
            Style::Blocks => CellLayout::Blocks,
            Style::TextOrBlocks if has_room && letters.different_shapes >= MIN_SHAPES => {
                CellLayout::Blocks
            }
            _ if letters.graphics() >= MIN_GRAPHICS => CellLayout::Wide,
            _ => CellLayout::Narrow,
        };
        if wanted >= self.layout.0 || now > self.layout.1 + LAYOUT_HOLD_TIME {
            self.layout = (wanted, now);
        }
        let paper = match self.layout.0 {
            CellLayout::Blocks => mosaic::fitted(area),
            CellLayout::Wide if area.width >= 2 * COLUMNS => area.centred(2 * COLUMNS, ROWS),
            _ => area.centred(COLUMNS, ROWS),
        };
        for y in area.rows() {
            let down = (y as isize - paper.top as isize) * Picture::PAPER[1].len() as isize;
            let line =
                Picture::PAPER[1].start.saturating_add_signed(down / paper.height.max(1) as isize);
            let border = lines[line.min(Picture::HEIGHT - 1)][0];
            grid.fill(Area { top: y, height: 1, ..area }, Cell::blank(border));
        }
        match self.layout.0 {
            CellLayout::Blocks => mosaic::draw(grid, paper, &lines, Picture::PAPER),
            _ => letters.draw(grid, paper, &lines),
        }
    }
}
