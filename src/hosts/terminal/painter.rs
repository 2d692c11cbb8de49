//! Builds the terminal output that redraws the cells which have changed, keeping it short where
//! that is easy.

use std::collections::HashMap;
use std::fmt::Write;

use anstyle::RgbColor;
use anstyle_lossy::palette::VGA;

use super::images::{Images, Protocol};
use crate::ui::cells::{Cell, Grid};
use crate::ui::{Area, Frames, Scene};

/// The escape sequences around a synchronised update, which the terminal shows all at once. A short
/// update does not need them.
const HOLD: &str = "\x1b[?2026h";
const SHOW: &str = "\x1b[?2026l";
const LONG_UPDATE: usize = 500;
const CLEAR: &str = "\x1b[m\x1b[2J";
/// The most colours whose SGR parameters are cached. Beyond this number the cache is cleared.
const MAX_CODES: usize = 4096;

pub struct Painter {
    has_true_colour: bool,
    images: Option<Images>,
    /// What each cell of the terminal shows, row by row, or `None` where that is unknown.
    shown: Vec<Option<Cell>>,
    size: (usize, usize),
    codes: HashMap<u32, String>,
}

/// Terminal output that is being built, with the cursor position and colours that will be in effect
/// after it (`None` if unknown).
#[derive(Default)]
struct Update {
    text: String,
    cursor: Option<(usize, usize)>,
    ink: Option<u32>,
    paper: Option<u32>,
}

impl Painter {
    pub fn new(has_true_colour: bool, protocol: Option<Protocol>) -> Self {
        let images = protocol.map(Images::new);
        Self { has_true_colour, images, shown: Vec::new(), size: (0, 0), codes: HashMap::new() }
    }

    /// Makes the next `paint` send everything again.
    pub fn invalidate(&mut self) {
        self.size = (0, 0);
    }

    /// Returns the bytes that bring the terminal up to date. `room` is the part of the grid that is
    /// left for pixels.
    pub fn paint(
        &mut self,
        mut grid: Grid,
        room: Area,
        cell_size: (usize, usize),
        frames: Frames,
        scene: &Scene,
    ) -> Vec<u8> {
        let mut update = Update::default();
        if std::mem::replace(&mut self.size, grid.size) != grid.size {
            self.shown = vec![None; grid.size.0 * grid.size.1];
            update.text += CLEAR;
            if let Some(images) = &mut self.images {
                update.text += &images.invalidate();
            }
        }
        let area = self.images.as_ref().map_or(room, |it| it.area_in(room, grid.size.1, cell_size));
        for (x, y) in room.places().filter(|&(x, y)| !area.contains(x, y)) {
            if grid.get(x, y) == Some(Cell::PIXELS) {
                grid.set(x, y, Cell::blank(0));
            }
        }
        // Text erases sixels, and sixels cover text. So blanks go first, then pixels, and then
        // text.
        let uncovered = self.write_cells(&grid, &mut update, |cell| cell == Cell::PIXELS);
        if let Some(images) = &mut self.images {
            for (covered, image) in
                images.changes((&grid, area), cell_size, frames, scene, &uncovered)
            {
                update.cursor = None;
                update.move_to(covered.left, covered.top);
                update.text += &image;
                update.cursor = None;
                if images.protocol == Protocol::Sixel {
                    // Any text that the sixels have covered must be written again.
                    for y in covered.rows() {
                        for cell in
                            &mut self.shown[y * grid.size.0..][covered.left..covered.right()]
                        {
                            cell.take_if(|cell| *cell != Cell::PIXELS);
                        }
                    }
                }
            }
        }
        self.write_cells(&grid, &mut update, |_| true);
        if update.text.len() > LONG_UPDATE {
            format!("{HOLD}{}{SHOW}", update.text)
        } else {
            update.text
        }
        .into()
    }

    /// Writes the changed cells that `is_due` accepts, and returns their positions.
    fn write_cells(
        &mut self,
        grid: &Grid,
        update: &mut Update,
        is_due: fn(Cell) -> bool,
    ) -> Vec<(usize, usize)> {
        let mut written = Vec::new();
        for index in 0..self.shown.len() {
            let (x, y) = (index % grid.size.0, index / grid.size.0);
            let Some(cell) =
                grid.get(x, y).filter(|&it| is_due(it) && self.shown[index] != Some(it))
            else {
                continue;
            };
            update.move_to(x, y);
            if update.paper.replace(cell.pen.paper) != Some(cell.pen.paper) {
                let _ = match cell {
                    Cell::PIXELS => write!(update.text, "\x1b[49m"),
                    _ => write!(update.text, "\x1b[48;{}m", self.code(cell.pen.paper)),
                };
            }
            if cell.character() != ' ' && update.ink.replace(cell.pen.ink) != Some(cell.pen.ink) {
                let _ = write!(update.text, "\x1b[38;{}m", self.code(cell.pen.ink));
            }
            update.text.push(cell.character());
            update.cursor = Some((x + 1, y));
            self.shown[index] = Some(cell);
            written.push((x, y));
        }
        written
    }

    /// The SGR parameters for a colour. The Spectrum's own colours are all among a terminal's 256,
    /// whose parameters are shorter.
    fn code(&mut self, colour: u32) -> &str {
        if self.codes.len() > MAX_CODES {
            self.codes.clear();
        }
        self.codes.entry(colour).or_insert_with(|| {
            let [_, red, green, blue] = colour.to_be_bytes();
            let nearest = anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue));
            let is_exact = anstyle_lossy::xterm_to_rgb(nearest, VGA) == RgbColor(red, green, blue);
            if self.has_true_colour && !is_exact {
                format!("2;{red};{green};{blue}")
            } else {
                format!("5;{}", nearest.0)
            }
        })
    }
}

impl Update {
    fn move_to(&mut self, x: usize, y: usize) {
        let _ = match self.cursor {
            Some(cursor) if cursor == (x, y) => Ok(()),
            Some((left, row)) if row == y && left < x => write!(self.text, "\x1b[{}C", x - left),
            _ => write!(self.text, "\x1b[{};{}H", y + 1, x + 1),
        };
    }
}
