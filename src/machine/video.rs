//! Follows the television's beam, to make the picture that a real Spectrum would show.
//!
//! The ULA reads each byte of the screen just as the beam passes it. So a program that changes the
//! screen or the border in mid-frame shows the old state above the beam and the new state below.
//! We do not draw at every T-state. The picture catches up only when something is about to change
//! what the beam has already passed, and at the end of the frame.

use super::devices::ula::Ula;
use super::memory::Memory;
use super::model::Model;
use super::picture::{BORDER_COLUMNS, BORDER_LINES, CELLS, FLASH, Picture};
use super::screen::{CELL_TIME, COLUMNS, FETCH_PERIOD, PAPER_LINES};
use super::screen::{attribute_address, bitmap_address, lines_showing};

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
    /// The last frame's picture. During a frame, it has been partly overwritten by the new one.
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

    /// Catches up before a write to the screen, if the beam has already shown the old byte.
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

    /// Catches up, and then applies FLASH. That must happen only once to each picture.
    fn draw_until(&mut self, memory: &Memory, model: &Model, ula: &Ula, time: u32) {
        self.paint_border_until(ula.border(), model, time);
        self.fetch_until(memory, model, time);
        if ula.is_flash_swapped() {
            let Picture { bitmap, attributes, .. } = &mut *self.picture;
            for (bits, attribute) in bitmap[..self.paper_done].iter_mut().zip(attributes) {
                *bits ^= if *attribute & FLASH != 0 { 0xFF } else { 0 };
            }
        }
    }

    pub(super) fn so_far(
        &self,
        memory: &Memory,
        model: &Model,
        ula: &Ula,
        now: u32,
    ) -> Box<Picture> {
        let mut copy = self.clone();
        copy.draw_until(memory, model, ula, now);
        copy.picture
    }

    pub(super) fn end_frame(&mut self, memory: &Memory, model: &Model, ula: &Ula) {
        self.draw_until(memory, model, ula, model.frame_length());
        self.start_again();
    }

    /// Puts the beam back at the top.
    pub fn start_again(&mut self) {
        (self.border_done, self.paper_done) = (0, 0);
    }
}

/// The byte that the ULA is fetching at `time`, if any. A read of a port that no device answers
/// gives this byte, and some games use that to find the beam.
pub fn floating_bus(memory: &Memory, model: &Model, time: u32) -> Option<u8> {
    let (line, along) = model.beam_on_paper(time.wrapping_sub(model.first_fetch()))?;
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
