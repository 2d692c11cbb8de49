//! A panel's entries as tiles: where each one is, and how the selection moves among them.

use std::ops::Range;

use super::placing::PanelLayout;
use super::{Input, Panel, WHEEL_ROWS};
use crate::ui::action::Action;
use crate::ui::area::Area;

/// The least width of a tile, in tenths of an em.
const TILE_WIDTH: usize = 92;

/// The part of a grid that is in view, on a host that lays the tiles out itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub columns: usize,
    /// The index among the matches of the first tile in view, and the number in view.
    pub first: usize,
    pub count: usize,
}

/// One line of tiles. The first line of a section has a heading.
pub(super) struct TileLine {
    pub heading: &'static str,
    /// The indices of its tiles among the panel's matches.
    pub tiles: Range<usize>,
}

/// The lines of a grid, and the sizes of their parts.
pub(super) struct GridLayout {
    pub lines: Vec<TileLine>,
    /// The index of the first line that is shown.
    pub first_line: usize,
    body: Area,
    em: usize,
    tile_size: (usize, usize),
}

impl GridLayout {
    pub fn of(panel: &Panel, placing: &PanelLayout) -> Self {
        let em = placing.font.size;
        let columns = panel
            .viewport
            .map_or(10 * placing.body.width / (TILE_WIDTH * em), |it| it.columns)
            .max(1);
        let mut lines = Vec::new();
        for (heading, tiles) in panel.sections.iter() {
            lines.extend(tiles.clone().step_by(columns).map(|start| TileLine {
                heading: if start == tiles.start { heading } else { "" },
                tiles: start..tiles.end.min(start + columns),
            }));
        }
        let width = placing.body.width / columns;
        let words_height = placing.small_font.line_height() * 19 / 10;
        let mut grid = Self {
            lines,
            first_line: 0,
            body: placing.body,
            em,
            tile_size: (width, width * 3 / 4 + words_height + em / 4),
        };
        // Scroll no further than is needed to show the whole of the selected line.
        let selected = grid.line_of(panel.selected);
        let mut height = 0;
        let lines_that_fit = grid.lines.iter().take(selected + 1).rev().take_while(|line| {
            height += grid.heading_height(line) + grid.tile_size.1;
            height <= grid.body.height
        });
        let least = selected + 1 - lines_that_fit.count().max(1);
        grid.first_line = grid.line_of(panel.top).clamp(least, selected);
        grid
    }

    /// Each line that is at least partly in view, with the area of its heading.
    pub fn shown(&self) -> impl Iterator<Item = (&TileLine, Area)> {
        let placed = self.lines.iter().skip(self.first_line).scan(self.body.top, |top, line| {
            let heading = Area { top: *top, height: self.heading_height(line), ..self.body };
            *top = heading.bottom() + self.tile_size.1;
            Some((line, heading))
        });
        placed.take_while(|(_, heading)| heading.top < self.body.bottom())
    }

    /// The index among the matches, and the area, of each tile that is at least partly in view.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, Area)> {
        let (width, height) = self.tile_size;
        self.shown().flat_map(move |(line, heading)| {
            let lefts = (heading.left..).step_by(width.max(1));
            line.tiles.clone().zip(lefts.map(move |left| Area {
                left,
                top: heading.bottom(),
                width,
                height,
            }))
        })
    }

    /// The part of a tile that has its picture.
    pub fn picture_in(&self, tile: Area) -> Area {
        let inside = tile.inset(self.em / 3, self.em / 3);
        Area { height: inside.width * 3 / 4, ..inside }
    }

    /// The button in a tile's corner that opens its game's page.
    pub fn badge_in(&self, tile: Area) -> Area {
        let side = self.em * 3 / 2;
        self.picture_in(tile).inset(self.em / 5, self.em / 5).cut_top(side).cut_right(side)
    }

    fn heading_height(&self, line: &TileLine) -> usize {
        if line.heading.is_empty() { 0 } else { self.em * 3 / 2 }
    }

    fn line_of(&self, tile: usize) -> usize {
        self.lines.partition_point(|line| line.tiles.start <= tile).saturating_sub(1)
    }

    /// The tile that is some lines below `tile`, in the same column or the nearest one.
    fn below(&self, tile: usize, lines: isize) -> Option<usize> {
        let line = self.line_of(tile);
        let column = tile - self.lines.get(line)?.tiles.start;
        let tiles = &self.lines[line.saturating_add_signed(lines).min(self.lines.len() - 1)].tiles;
        Some((tiles.start + column).min(tiles.end - 1))
    }
}

impl Panel {
    /// Handles an input that moves among a grid's tiles or points at one.
    pub(super) fn move_in_grid(&mut self, input: Input, placing: &PanelLayout) -> Option<Action> {
        let grid = GridLayout::of(self, placing);
        self.top = grid.lines.get(grid.first_line)?.tiles.start;
        let last = self.matches.len() - 1;
        match input {
            Input::Left => self.selected = self.selected.saturating_sub(1),
            Input::Right => self.selected = last.min(self.selected + 1),
            Input::Move(isize::MIN) => self.selected = 0,
            Input::Move(isize::MAX) => self.selected = last,
            Input::Move(rows @ (-1 | 1)) => self.selected = grid.below(self.selected, rows)?,
            // A line of tiles is as high as several rows of a list.
            Input::Move(rows) => self.selected = grid.below(self.selected, rows / WHEEL_ROWS)?,
            Input::Point(x, y) | Input::Click(x, y) if placing.body.contains(x, y) => {
                let (index, tile) = grid.tiles().find(|(_, tile)| tile.contains(x, y))?;
                // Selecting a tile that is cut off would scroll it from under the pointer.
                if tile.bottom() <= placing.body.bottom() {
                    self.selected = index;
                }
                let action = &self.entry(index)?.action;
                let details = action.details().filter(|_| grid.badge_in(tile).contains(x, y));
                return matches!(input, Input::Click(..))
                    .then(|| details.unwrap_or_else(|| action.clone()));
            }
            _ => {}
        }
        None
    }
}
