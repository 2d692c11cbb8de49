//! Follows the beam. The picture is filled in only when something is about to change it.

use super::board::{BORDER_BITS, Board};
use super::memory::Memory;
use super::model::{CELL_TIME, FETCH_PERIOD, Model};
use super::picture::{BORDER_COLUMNS, BORDER_LINES, CELLS, FLASH, Picture};
use super::screen::{COLUMNS, PAPER_LINES, attribute_address, bitmap_address, lines_showing};

/// FLASH swaps ink and paper after this many frames, and back again.
const FLASH_FRAMES: u8 = 16;

#[derive(Clone)]
pub struct Video {
    picture: Box<Picture>,
    /// How many cells of the border, and of the paper, this frame has filled in.
    border_done: usize,
    paper_done: usize,
}

impl Default for Video {
    fn default() -> Self {
        Self { picture: Picture::blank(), border_done: 0, paper_done: 0 }
    }
}

impl Video {
    /// Whole between frames; during one, new above the beam and old below it.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// Paints the border in `colour` up to the cell that the beam is in at `time`.
    pub(super) fn paint_border_until(&mut self, colour: u8, model: &Model, time: u32) {
        let corner = model.paper_start
            - BORDER_LINES as u32 * model.line_length
            - BORDER_COLUMNS as u32 * CELL_TIME;
        let elapsed = time.saturating_sub(corner);
        let (line, along) = (elapsed / model.line_length, elapsed % model.line_length);
        let passed = line as usize * CELLS + CELLS.min((along / CELL_TIME) as usize);
        let passed = passed.clamp(self.border_done, self.picture.border.len());
        self.picture.border[self.border_done..passed].fill(colour);
        self.border_done = passed;
    }

    /// Keeps the old byte at a screen address for any cell that the beam has passed with it.
    #[inline(always)]
    pub(super) fn before_write(&mut self, address: u16, memory: &Memory, model: &Model, time: u32) {
        let lines = lines_showing(address);
        let is_taken = self.paper_done >= lines.end * COLUMNS;
        if !is_taken && time >= model.first_fetch() + lines.start as u32 * model.line_length {
            self.fetch_until(memory, model, time);
        }
    }

    /// Takes from memory every cell that the ULA has fetched by `time`.
    pub(super) fn fetch_until(&mut self, memory: &Memory, model: &Model, time: u32) {
        let Some(elapsed) = time.checked_sub(model.first_fetch()) else { return };
        let (line, along) = (elapsed / model.line_length, elapsed % model.line_length);
        let columns = 2 * (along / FETCH_PERIOD + 1) as usize;
        let fetched = (line as usize * COLUMNS + columns.min(COLUMNS)).min(COLUMNS * PAPER_LINES);
        while self.paper_done < fetched {
            let (line, column) = (self.paper_done / COLUMNS, self.paper_done % COLUMNS);
            let count = (COLUMNS - column).min(fetched - self.paper_done);
            let cells = self.paper_done..self.paper_done + count;
            self.picture.bitmap[cells.clone()]
                .copy_from_slice(&memory.screen_from(bitmap_address(line, column))[..count]);
            self.picture.attributes[cells]
                .copy_from_slice(&memory.screen_from(attribute_address(line, column))[..count]);
            self.paper_done += count;
        }
    }

    fn draw_until(&mut self, memory: &Memory, board: &Board, time: u32) {
        self.paint_border_until(board.ula_output & BORDER_BITS, &board.model, time);
        self.fetch_until(memory, &board.model, time);
        if board.flash_counter / FLASH_FRAMES % 2 == 1 {
            let Picture { bitmap, attributes, .. } = &mut *self.picture;
            for (bits, attribute) in bitmap[..self.paper_done].iter_mut().zip(attributes) {
                *bits ^= if *attribute & FLASH != 0 { 0xFF } else { 0 };
            }
        }
    }

    pub(super) fn so_far(&self, memory: &Memory, board: &Board) -> Box<Picture> {
        let mut copy = self.clone();
        copy.draw_until(memory, board, board.now);
        copy.picture
    }

    pub(super) fn end_frame(&mut self, memory: &Memory, board: &Board) {
        self.draw_until(memory, board, board.model.frame_length());
        self.start_again();
    }

    /// Puts the beam back at the top.
    pub fn start_again(&mut self) {
        (self.border_done, self.paper_done) = (0, 0);
    }
}

/// The byte that the ULA is fetching at `time`, if any. It shows on a port that nothing answers.
pub fn floating_bus(memory: &Memory, model: &Model, time: u32) -> Option<u8> {
    let (line, along) = model.place_on_paper(time.wrapping_sub(model.first_fetch()))?;
    let column = 2 * (along / FETCH_PERIOD) as usize;
    let address = match along % FETCH_PERIOD {
        0 => bitmap_address(line, column),
        1 => attribute_address(line, column),
        2 => bitmap_address(line, column + 1),
        3 => attribute_address(line, column + 1),
        _ => return None,
    };
    Some(memory.screen_from(address)[0])
}
