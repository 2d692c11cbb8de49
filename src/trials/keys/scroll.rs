//! Tells whether the scenery has scrolled between two screens, and which way.

use super::cells::{CellSet, Position, Shot};
use crate::hardware::machine::{COLUMNS, ROWS};

const LINES: usize = 8 * ROWS;
/// The farthest that the scenery is looked for, in pixels.
const REACH: i32 = 24;
/// The directions in which scenery scrolls: along each axis, and along an isometric game's diagonals.
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (2, 1), (2, -1)];
/// The fewest cells that must change.
const FEWEST_CELLS: usize = 14;
/// How far the changes must be spread across or down the screen, in cells. One large sprite can be
/// as wide as the lesser spread, and moves the opposite way to scenery. So changes within the greater
/// spread must also be many, or be scattered in several clusters.
const LESSER_SPREAD: [usize; 2] = [11, 9];
const GREATER_SPREAD: [usize; 2] = [19, 15];
const LARGEST_SPRITE: usize = 130;
const FEWEST_CLUSTERS: usize = 3;
/// The most cells that are compared. They are picked evenly from those that have changed.
const MOST_CELLS: usize = 64;

/// Whether enough cells have changed, and widely enough, for scrolling to be the cause.
pub fn is_possible(changed: CellSet) -> bool {
    let cells = Vec::from_iter(changed.iter());
    let is_more_than_a_sprite = || {
        cells.len() > LARGEST_SPRITE
            || is_spread(&cells, GREATER_SPREAD)
            || changed.clusters().len() >= FEWEST_CLUSTERS
    };
    cells.len() >= FEWEST_CELLS && is_spread(&cells, LESSER_SPREAD) && is_more_than_a_sprite()
}

fn is_spread(cells: &[Position], [across, down]: [usize; 2]) -> bool {
    spread(cells.iter().map(|cell| cell.0)) >= across
        || spread(cells.iter().map(|cell| cell.1)) >= down
}

/// How far the scenery in `after` lies to the right of that in `before`, and how far below. `changed`
/// is the cells that differ. Returns `None` if no scrolling explains the change.
pub fn between(before: &Shot, after: &Shot, changed: CellSet) -> Option<(i32, i32)> {
    let cells = Vec::from_iter(changed.iter().step_by(changed.len().div_ceil(MOST_CELLS).max(1)));
    let old = Pixels::of(before);
    let new = Pixels::of(after);
    let mismatch = |(column, row): (usize, usize), (right, down): (i32, i32)| -> u32 {
        let x = 8 * column as i32;
        let lines = 8 * row as i32..8 * row as i32 + 8;
        lines.map(|y| (new.byte(x, y) ^ old.byte(x - right, y - down)).count_ones()).sum()
    };
    let total = |shift| cells.iter().map(|&cell| mismatch(cell, shift)).sum::<u32>();
    // The nearest shifts come first and win ties, because a patterned background repeats.
    let shifts = (1..=REACH).flat_map(|far| {
        let both_ways = DIRECTIONS
            .into_iter()
            .flat_map(move |(x, y)| [(x * far, y * far), (-x * far, -y * far)]);
        both_ways.filter(|(x, _)| x.abs() <= REACH)
    });
    let (best_total, best) = shifts.map(|shift| (total(shift), shift)).min_by_key(|it| it.0)?;
    let mut explained = cells.clone();
    explained.retain(|&cell| 2 * mismatch(cell, best) < mismatch(cell, (0, 0)));
    let fits =
        10 * best_total < 7 * total((0, 0)) && 10 * best_total < 8 * total((-best.0, -best.1));
    (fits && is_spread(&explained, LESSER_SPREAD) && 2 * explained.len() >= FEWEST_CELLS)
        .then_some(best)
}

/// The distance from the least of the numbers to the greatest, leaving out a tenth at each end.
fn spread(numbers: impl Iterator<Item = usize>) -> usize {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    let outliers = numbers.len() / 10;
    let middle = &numbers[outliers..numbers.len() - outliers];
    middle.last().zip(middle.first()).map_or(0, |(most, least)| most - least)
}

/// A screen's pixels, with the lines in their order from the top.
struct Pixels(Vec<u8>);

impl Pixels {
    fn of(shot: &Shot) -> Self {
        Self(Vec::from_iter((0..LINES).map(|line| shot.line(line))).concat())
    }

    /// The eight pixels from `x` on in line `y`. There are none outside the screen.
    fn byte(&self, x: i32, y: i32) -> u8 {
        let at = |column: i32| {
            let is_inside = (0..COLUMNS as i32).contains(&column) && (0..LINES as i32).contains(&y);
            if is_inside { self.0[y as usize * COLUMNS + column as usize] } else { 0 }
        };
        (u16::from_be_bytes([at(x >> 3), at((x >> 3) + 1)]) << (x & 7) >> 8) as u8
    }
}
