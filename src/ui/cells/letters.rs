//! Draws each of the Spectrum's cells as its own character, in its own colours.
//!
//! A terminal's cell is half as wide as it is high. So on a screen of graphics, each Spectrum cell
//! is drawn two columns wide, which makes it square. The letters of words are then packed one to a
//! column, so that they remain readable.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::grid::{Cell, Grid, Pen};
use super::mosaic;
use crate::firmware::screen_text::{Alphabet, Shape};
use crate::hardware::machine::{COLUMNS, Picture, ROWS};
use crate::ui::area::Area;
use crate::ui::screen::Line;

/// How many times a letter must appear directly below an identical cell to count as a "brick": a
/// letter that a game uses as a solid block. These repeats must be in more than one column.
const MIN_BRICKS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Blank(u32),
    Letter(char, Pen),
    /// A letter that a program uses as a building block. The value is its paper colour.
    Brick(u32),
    Graphic,
}

pub struct Letters {
    rows: [[Shown; COLUMNS]; ROWS],
    pub different_shapes: usize,
}

impl Letters {
    pub fn read(lines: &[Line], alphabet: &Alphabet) -> Self {
        let mut shapes = HashSet::new();
        let mut read = |row: usize, column: usize| {
            let [across, down] = pixels_of(row, column);
            let pixels = || lines[down.clone()].iter().flat_map(|line| &line[across.clone()]);
            let corner = lines[down.start][across.start];
            let Some(&other) = pixels().find(|&&pixel| pixel != corner) else {
                return Shown::Blank(corner);
            };
            let bits = |line: &Line| {
                line[across.clone()].iter().fold(0, |bits, &it| bits << 1 | u8::from(it != corner))
            };
            let shape: Shape = std::array::from_fn(|line| bits(&lines[down.start + line]));
            let has_two_colours = pixels().all(|pixel| [corner, other].contains(pixel));
            let letter = if has_two_colours { alphabet.letter(shape) } else { None };
            match letter {
                Some((letter, false)) => Shown::Letter(letter, Pen::new(other, corner)),
                Some((letter, true)) => Shown::Letter(letter, Pen::new(corner, other)),
                None => {
                    shapes.insert(shape);
                    Shown::Graphic
                }
            }
        };
        let rows = std::array::from_fn(|row| std::array::from_fn(|column| read(row, column)));
        let mut letters = Self { rows, different_shapes: shapes.len() };
        letters.find_bricks();
        letters
    }

    /// The number of cells that are neither blank nor text.
    pub fn graphics(&self) -> usize {
        let cells = self.rows.as_flattened().iter();
        cells.filter(|shown| matches!(shown, Shown::Brick(_) | Shown::Graphic)).count()
    }

    /// Draws the screen in an area that is 32 or 64 columns wide. If the area is a row or two
    /// short, blank rows are left out.
    pub fn draw(&self, grid: &mut Grid, area: Area, lines: &[Line]) {
        let mut rows: Vec<usize> = (0..ROWS).collect();
        while rows.len() > area.height {
            let is_blank =
                |&row: &usize| self.rows[row].iter().all(|it| matches!(it, Shown::Blank(_)));
            rows.remove(rows.iter().rposition(is_blank).unwrap_or(0));
        }
        let width = area.width / COLUMNS;
        for (y, row) in area.rows().zip(rows) {
            let place =
                |column: usize| Area { left: area.left + column * width, top: y, width, height: 1 };
            for (column, &shown) in self.rows[row].iter().enumerate() {
                match shown.cell() {
                    Some(cell) => {
                        grid.fill(place(column), Cell::blank(cell.pen.paper));
                        grid.set(place(column).left, y, cell);
                    }
                    None => mosaic::draw(grid, place(column), lines, pixels_of(row, column)),
                }
            }
            if width <= 1 {
                continue;
            }
            for phrase in self.phrases(row) {
                let cells: Vec<Cell> =
                    self.rows[row][phrase.clone()].iter().filter_map(|it| it.cell()).collect();
                let mut room = Area { width: width * cells.len(), ..place(phrase.start) };
                grid.fill(room, Cell::blank(cells[0].pen.paper));
                if self.is_right_aligned(row, &phrase) {
                    room = room.cut_right(cells.len());
                }
                (room.left..).zip(cells).for_each(|(x, cell)| grid.set(x, y, cell));
            }
        }
    }

    /// Marks the letters that are used as bricks. BASIC games often build walls and pieces from one
    /// letter on coloured papers. Such a letter is stacked on itself, and is never in a word on
    /// those papers. It is shown as its paper alone.
    fn find_bricks(&mut self) {
        let mut papers: HashMap<u32, usize> = HashMap::new();
        for cell in self.rows.as_flattened().iter().filter_map(|it| it.cell()) {
            *papers.entry(cell.pen.paper).or_default() += 1;
        }
        let ground = papers.into_iter().max_by_key(|&(paper, count)| (count, paper)).map(|it| it.0);
        let coloured = |shown: Shown| match shown {
            Shown::Letter(letter, pen) if Some(pen.paper) != ground && letter.is_alphabetic() => {
                Some(letter)
            }
            _ => None,
        };
        let mut stacked = HashMap::<char, Vec<usize>>::new();
        let mut in_words = HashSet::new();
        for (row, cells) in self.rows.iter().enumerate() {
            for (column, letter) in
                cells.iter().enumerate().filter_map(|(at, &it)| Some((at, coloured(it)?)))
            {
                if row > 0 && self.rows[row - 1][column] == cells[column] {
                    stacked.entry(letter).or_default().push(column);
                }
                let next = cells.get(column + 1).and_then(|&it| coloured(it));
                in_words.extend(
                    next.filter(|&next| next != letter)
                        .map(|next| [letter, next])
                        .into_iter()
                        .flatten(),
                );
            }
        }
        stacked.retain(|letter, columns| {
            !in_words.contains(letter)
                && columns.len() >= MIN_BRICKS
                && columns.iter().any(|&it| it != columns[0])
        });
        for shown in self.rows.as_flattened_mut() {
            if let (Some(letter), Shown::Letter(_, pen)) = (coloured(*shown), *shown)
                && stacked.contains_key(&letter)
            {
                *shown = Shown::Brick(pen.paper);
            }
        }
    }

    /// The columns of each run of words or numbers in a row. A run may have single spaces in it.
    fn phrases(&self, row: usize) -> Vec<Range<usize>> {
        let cells = &self.rows[row];
        let mut runs = Vec::<Range<usize>>::new();
        for column in (0..COLUMNS).filter(|&column| matches!(cells[column], Shown::Letter(..))) {
            match runs.last_mut() {
                Some(run) if matches!(cells[run.end..column], [] | [Shown::Blank(_)]) => {
                    run.end = column + 1
                }
                _ => runs.push(column..column + 1),
            }
        }
        // Keep only the runs that are numbers or words. Lone symbols, or one repeated letter, are
        // probably a game's pieces, and must not be moved.
        runs.retain(|run| {
            let text: Vec<char> =
                cells[run.clone()].iter().filter_map(|it| Some(it.cell()?.character())).collect();
            let is_word =
                |pair: &[char]| pair[0] != pair[1] && pair.iter().all(|it| it.is_alphanumeric());
            text.iter().all(char::is_ascii_digit) || text.windows(2).any(is_word)
        });
        runs
    }

    /// Whether a phrase is right-aligned: a phrase in the row above or below ends in the same
    /// column, and no phrase in those rows starts in the same column.
    fn is_right_aligned(&self, row: usize, phrase: &Range<usize>) -> bool {
        let rows = [row.wrapping_sub(1), row + 1].into_iter().filter(|&row| row < ROWS);
        let others: Vec<_> = rows.flat_map(|row| self.phrases(row)).collect();
        others.iter().any(|it| it.end == phrase.end)
            && others.iter().all(|it| it.start != phrase.start)
    }
}

impl Shown {
    fn cell(self) -> Option<Cell> {
        match self {
            Self::Blank(colour) | Self::Brick(colour) => Some(Cell::blank(colour)),
            Self::Letter(letter, pen) => Some(Cell::new(letter, pen)),
            Self::Graphic => None,
        }
    }
}

/// The ranges of the picture's columns and lines that a character cell covers.
fn pixels_of(row: usize, column: usize) -> [Range<usize>; 2] {
    let [left, top] = [Picture::PAPER[0].start + 8 * column, Picture::PAPER[1].start + 8 * row];
    [left..left + 8, top..top + 8]
}
