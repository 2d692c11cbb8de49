//! Compares screens, cell by cell and by the colours that are seen.

use std::ops::{BitAnd, BitOr};

use crate::hardware::machine::{COLUMNS, Memory, ROWS, SCREEN, attribute_address, bitmap_address};

pub const CELLS: usize = COLUMNS * ROWS;
const FLASH: u8 = 0x80;
const BRIGHT: u8 = 0x40;

/// A copy of the displayed screen's memory.
#[derive(Clone, PartialEq, Eq)]
pub struct Shot(Box<[u8]>);

impl Shot {
    pub fn of(memory: &Memory) -> Self {
        Self(memory.screen_from(SCREEN.start).into())
    }

    /// The 32 bytes of pixels in a line.
    pub fn line(&self, line: usize) -> &[u8] {
        &self.0[usize::from(bitmap_address(line, 0) - SCREEN.start)..][..COLUMNS]
    }

    fn attributes(&self, row: usize) -> &[u8] {
        &self.0[usize::from(attribute_address(8 * row, 0) - SCREEN.start)..][..COLUMNS]
    }

    /// A cell's pixels, with its top line in the top byte, and then its attribute.
    fn cell(&self, (column, row): Position) -> (u64, u8) {
        let pixels = std::array::from_fn(|line| self.line(8 * row + line)[column]);
        (u64::from_be_bytes(pixels), self.attributes(row)[column])
    }

    /// The pixels of a cell whose colour differs from that in `other`.
    pub fn difference(&self, other: &Self, position: Position) -> u64 {
        let (pixels, attribute) = self.cell(position);
        let (other_pixels, other_attribute) = other.cell(position);
        if (attribute ^ other_attribute) & FLASH != 0 {
            return u64::MAX;
        }
        let mut difference = 0;
        for (mask, colour) in colours(pixels, attribute) {
            for (other_mask, other_colour) in colours(other_pixels, other_attribute) {
                if colour != other_colour {
                    difference |= mask & other_mask;
                }
            }
        }
        difference
    }

    /// Whether at least half of what is drawn here is gone in `other`. Colours are not compared.
    pub fn is_mostly_replaced_by(&self, other: &Self) -> bool {
        let bytes = (0..8 * ROWS).flat_map(|line| self.line(line).iter().zip(other.line(line)));
        let drawn = Vec::from_iter(bytes.filter(|(own, _)| **own != 0));
        2 * drawn.iter().filter(|(own, others)| own != others).count() >= drawn.len()
    }

    /// The cells that look different in `other`.
    pub fn cells_unlike(&self, other: &Self) -> CellSet {
        let mut cells = CellSet::default();
        if self == other {
            return cells;
        }
        for row in 0..ROWS {
            let lines = (8 * row..8 * row + 8).map(|line| (self.line(line), other.line(line)));
            let mut suspects = 0u32;
            for (own, others) in lines.chain([(self.attributes(row), other.attributes(row))]) {
                if own != others {
                    for column in 0..COLUMNS {
                        suspects |= u32::from(own[column] != others[column]) << column;
                    }
                }
            }
            for column in bits(suspects) {
                if self.difference(other, (column, row)) != 0 {
                    cells.insert((column, row));
                }
            }
        }
        cells
    }
}

/// A cell's ink and its paper, each as the mask of its pixels and its colour. Black is never bright.
fn colours(pixels: u64, attribute: u8) -> [(u64, u8); 2] {
    let shade = |colour: u8| if colour == 0 { 0 } else { colour | attribute & BRIGHT };
    [(pixels, shade(attribute & 7)), (!pixels, shade(attribute >> 3 & 7))]
}

/// The numbers of the bits that are set, from the lowest.
fn bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// A cell's column and row.
pub type Position = (usize, usize);

/// A set of the screen's cells, as a word for each row with a bit for each column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellSet([u32; ROWS]);

impl CellSet {
    pub fn insert(&mut self, (column, row): Position) {
        self.0[row] |= 1 << column;
    }

    pub fn contains(&self, (column, row): Position) -> bool {
        self.0[row] & 1 << column != 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; ROWS]
    }

    pub fn iter(self) -> impl Iterator<Item = Position> {
        (0..ROWS).flat_map(move |row| bits(self.0[row]).map(move |column| (column, row)))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    pub fn overlaps(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The cells, together with all their neighbours.
    pub fn grown(self) -> Self {
        let wide = self.0.map(|row| row | row << 1 | row >> 1);
        Self(std::array::from_fn(|row| {
            wide[row.saturating_sub(1)] | wide[row] | wide[(row + 1).min(ROWS - 1)]
        }))
    }

    /// Splits the set into groups of cells that touch, or have only one cell between them.
    pub fn clusters(mut self) -> Vec<Self> {
        let mut clusters = Vec::new();
        while let Some(first) = self.iter().next() {
            let mut cluster = Self::from_iter([first]);
            loop {
                let larger = cluster.grown().grown() & self;
                if std::mem::replace(&mut cluster, larger) == larger {
                    break;
                }
            }
            self = self.without(cluster);
            clusters.push(cluster);
        }
        clusters
    }

    /// The cells that are in at least `least` of the sets.
    pub fn common_to(sets: impl Iterator<Item = Self>, least: usize) -> Self {
        let mut counts = [[0; COLUMNS]; ROWS];
        let mut common = Self::default();
        for (column, row) in sets.flat_map(Self::iter) {
            counts[row][column] += 1;
            if counts[row][column] == least {
                common.insert((column, row));
            }
        }
        common
    }
}

impl FromIterator<Position> for CellSet {
    fn from_iter<T: IntoIterator<Item = Position>>(positions: T) -> Self {
        let mut set = Self::default();
        positions.into_iter().for_each(|position| set.insert(position));
        set
    }
}

impl BitOr for CellSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }
}

/// The mean x and y of the pixels that are set in some cells, or `None` if none is set.
pub fn centre_of(cells: impl Iterator<Item = (Position, u64)>) -> Option<[f32; 2]> {
    const LEFT_COLUMN: u64 = 0x8080_8080_8080_8080;
    const TOP_LINE: u64 = 0xFF << 56;
    let mut count = 0;
    let mut sums = [0; 2];
    for ((column, row), pixels) in cells {
        count += pixels.count_ones();
        for step in 0..8 {
            sums[0] += (8 * column as u32 + step) * (pixels & LEFT_COLUMN >> step).count_ones();
            sums[1] += (8 * row as u32 + step) * (pixels & TOP_LINE >> (8 * step)).count_ones();
        }
    }
    (count > 0).then(|| sums.map(|sum| sum as f32 / count as f32))
}

/// The smallest rectangle round some pixels. Each pair is the least and the greatest coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub x: [i32; 2],
    pub y: [i32; 2],
}

impl Bounds {
    /// The bounds of the pixels that are set in some cells, or `None` if none is set.
    pub fn of(cells: impl Iterator<Item = (Position, u64)>) -> Option<Self> {
        let of_cell = |((column, row), pixels): (Position, u64)| {
            let columns = pixels.to_be_bytes().into_iter().fold(0, BitOr::bitor);
            let left = 8 * column as i32;
            let top = 8 * row as i32;
            Self {
                x: [
                    left + columns.leading_zeros() as i32,
                    left + 7 - columns.trailing_zeros() as i32,
                ],
                y: [
                    top + pixels.leading_zeros() as i32 / 8,
                    top + 7 - pixels.trailing_zeros() as i32 / 8,
                ],
            }
        };
        let join =
            |[least, most]: [i32; 2], other: [i32; 2]| [least.min(other[0]), most.max(other[1])];
        let each = cells.filter(|(_, pixels)| *pixels != 0).map(of_cell);
        each.reduce(|one, other| Self { x: join(one.x, other.x), y: join(one.y, other.y) })
    }

    pub fn along(&self, axis: Axis) -> [i32; 2] {
        match axis {
            Axis::Horizontal => self.x,
            Axis::Vertical => self.y,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    pub fn other(self) -> Self {
        match self {
            Self::Horizontal => Self::Vertical,
            Self::Vertical => Self::Horizontal,
        }
    }
}
