//! A grid of coloured characters, with functions that write text clipped to the grid.

use unicode_width::UnicodeWidthChar;

use crate::ui::area::Area;
use crate::ui::colours::BLACK;
use crate::ui::text::{self, Monospace};

/// A foreground (ink) and a background (paper) colour, each as 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    pub ink: u32,
    pub paper: u32,
}

impl Pen {
    pub const fn new(ink: u32, paper: u32) -> Self {
        Self { ink, paper }
    }
}

/// A cell holds one character that is one column wide. Nothing can put a control character in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    character: char,
    pub pen: Pen,
}

impl Cell {
    /// A marker for a cell in which the host draws the picture as real pixels. Its paper value is
    /// not a real colour.
    pub const PIXELS: Self = Self::blank(u32::MAX);

    pub const fn blank(paper: u32) -> Self {
        Self { character: ' ', pen: Pen::new(BLACK, paper) }
    }

    pub fn new(character: char, pen: Pen) -> Self {
        match character {
            ' ' => Self::blank(pen.paper),
            _ if character.width() == Some(1) => Self { character, pen },
            _ => Self { character: '?', pen },
        }
    }

    pub fn character(self) -> char {
        self.character
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    cells: Vec<Cell>,
    pub size: (usize, usize),
}

impl Grid {
    pub fn new(size: (usize, usize)) -> Self {
        Self { cells: vec![Cell::blank(BLACK); size.0 * size.1], size }
    }

    pub fn get(&self, x: usize, y: usize) -> Option<Cell> {
        Area::of_size(self.size).contains(x, y).then(|| self.cells[y * self.size.0 + x])
    }

    pub fn set(&mut self, x: usize, y: usize, cell: Cell) {
        if Area::of_size(self.size).contains(x, y) {
            self.cells[y * self.size.0 + x] = cell;
        }
    }

    pub fn fill(&mut self, area: Area, cell: Cell) {
        area.places().for_each(|(x, y)| self.set(x, y, cell));
    }

    /// Writes from the left of an area's top row, as far as there is room.
    pub fn write(&mut self, text: &str, area: Area, pen: Pen) {
        if area.height == 0 {
            return;
        }
        let columns = area.left..area.right();
        columns.zip(text.chars()).for_each(|(x, it)| self.set(x, area.top, Cell::new(it, pen)));
    }

    /// Writes text at the right end of `area`'s top row, and shrinks `area` to exclude the columns
    /// used.
    pub fn write_right(&mut self, text: &str, area: &mut Area, pen: Pen) {
        self.write(text, area.cut_right(text.chars().count()), pen);
    }

    /// Writes wrapped text from the top of `area`, and shrinks `area` to exclude the rows used.
    pub fn write_wrapped(&mut self, text: &str, area: &mut Area, pen: Pen) {
        for line in text::wrapped(text, Monospace, area.width) {
            let row = area.cut_top(1);
            self.fill(row, Cell::blank(pen.paper));
            self.write(line, row, pen);
        }
    }
}
