//! Draws pixels as Unicode's quarter blocks. A character has four quarters, but only two colours.

use std::ops::Range;

use super::grid::{Cell, Grid, Pen};
use crate::hardware::machine::Picture;
use crate::ui::area::Area;

/// The quarter-block characters whose bottom right quarter is paper. Bits 0 to 2 of the index mean
/// ink at the top left, the top right and the bottom left. The other eight patterns are drawn by
/// swapping the colours.
const BLOCKS: [char; 8] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛'];
/// Two colours are drawn as one if each of their channels (0 to 255) differs by no more than this.
const ALIKE: u32 = 40;

type Colour = [u32; 3];

/// The largest area within `room` that has the 4:3 shape of the Spectrum's screen, given that a
/// terminal cell is twice as high as it is wide.
pub fn fitted(room: Area) -> Area {
    let height = room.height.min(room.width * 3 / 8);
    // If there is room, round the height down so that each Spectrum pixel covers a whole number of
    // half-cells, and no pixels are blended.
    let exact = Picture::PAPER[1].len() / 2;
    let height = if height >= exact { height - height % exact } else { height };
    room.centred(height * 8 / 3, height)
}

/// Draws these columns and lines of a picture over the whole of `area`.
pub fn draw(
    grid: &mut Grid,
    area: Area,
    lines: &[impl AsRef<[u32]>],
    [columns, rows]: [Range<usize>; 2],
) {
    // The source pixels under one half of a cell. There is always at least one.
    let under = |half: usize, cells: usize, source: &Range<usize>| {
        let [start, end] =
            [half, half + 1].map(|it| source.start + it * source.len() / (2 * cells));
        start..end.max(start + 1)
    };
    for (x, y) in Area::of_size((area.width, area.height)).places() {
        let quarters = [0, 1, 2, 3].map(|quarter| {
            let across = under(2 * x + quarter % 2, area.width, &columns);
            let down = &lines[under(2 * y + quarter / 2, area.height, &rows)];
            mean(
                down.iter().flat_map(|line| &line.as_ref()[across.clone()]).map(|&it| channels(it)),
            )
        });
        grid.set(area.left + x, area.top + y, nearest(quarters));
    }
}

fn nearest(quarters: [Colour; 4]) -> Cell {
    if quarters == [quarters[0]; 4] {
        return Cell::blank(packed(quarters[0]));
    }
    let colours = |block: usize| {
        [1, 0].map(|side| mean((0..4).filter(|it| block >> it & 1 == side).map(|it| quarters[it])))
    };
    let error = |&block: &usize| {
        let [ink, paper] = colours(block);
        let shown = (0..4).map(|it| if block >> it & 1 == 1 { ink } else { paper });
        let pairs = shown.flatten().zip(quarters.as_flattened());
        pairs.map(|(shown, &wanted)| shown.abs_diff(wanted).pow(2)).sum::<u32>()
    };
    let block = (1..BLOCKS.len()).min_by_key(error).unwrap_or(1);
    match colours(block) {
        [ink, paper] if (0..3).any(|it| ink[it].abs_diff(paper[it]) > ALIKE) => {
            Cell::new(BLOCKS[block], Pen::new(packed(ink), packed(paper)))
        }
        _ => Cell::blank(packed(mean(quarters.into_iter()))),
    }
}

fn mean(colours: impl Iterator<Item = Colour>) -> Colour {
    let add =
        |(sum, count): (Colour, u32), it: Colour| ([0, 1, 2].map(|at| sum[at] + it[at]), count + 1);
    let (sum, count) = colours.fold(([0; 3], 0), add);
    sum.map(|channel| channel / count.max(1))
}

fn channels(colour: u32) -> Colour {
    [16, 8, 0].map(|shift| colour >> shift & 0xFF)
}

fn packed([red, green, blue]: Colour) -> u32 {
    red << 16 | green << 8 | blue
}
