//! Follows the television's beam, to make the picture that a real Spectrum would show.
//!
//! The ULA reads each byte of the screen just as the beam passes it. So a program that changes the
//! screen or the border in mid-frame shows the old state above the beam and the new state below.
//! We do not draw at every T-state. The picture catches up only when something is about to change
//! what the beam has already passed, and at the end of the frame.

use super::detail::{self, Detail};
use super::devices::ula::Ula;
use super::devices::ula_plus::UlaPlus;
use super::memory::Memory;
use super::model::Model;
use super::picture::{BORDER_COLUMNS, BORDER_LINES, CELLS, Picture};
use super::screen::{CELL_TIME, COLUMNS, FETCH_PERIOD, PAPER_LINES, PAPER_WIDTH_TIME};
use super::screen::{FLASH, PAPER_SHIFT, SCREEN, attribute_address, bitmap_address, lines_showing};

/// Everything that the picture is made from.
pub struct PictureSource<'a> {
    pub memory: &'a Memory,
    pub model: &'a Model,
    pub ula: &'a Ula,
    pub ula_plus: Option<&'a UlaPlus>,
}

impl PictureSource<'_> {
    /// The colour of the border, as an index into the palette. A Timex's wide screen extends its own
    /// paper over the border.
    #[inline]
    pub fn border(&self) -> u8 {
        let wide = self.memory.layout().scld.wide_attribute();
        wide.map_or(self.ula.border(), |attribute| attribute >> PAPER_SHIFT)
    }
}

/// The T-states in which the beam crosses one line of the picture.
const LINE_TIME: usize = CELLS * CELL_TIME as usize;

/// The picture, and how far this frame has drawn it.
#[derive(Clone)]
pub struct Video {
    picture: Box<Picture>,
    /// How much of the border has been drawn in this frame, in T-states of visible picture.
    /// `paper_done` is how much of the paper has been fetched, in cells of 8 by 1 pixels.
    border_done: usize,
    paper_done: usize,
    /// How many cells of the whole picture have been given ULAplus's colours, or kept the ULA's.
    colours_done: usize,
}

impl Default for Video {
    fn default() -> Self {
        Self { picture: Picture::blank(), border_done: 0, paper_done: 0, colours_done: 0 }
    }
}

impl Video {
    /// The last frame's picture. During a frame, it has been partly overwritten by the new one.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// Paints the border in `colour` up to where the beam is at `time`.
    pub(super) fn paint_border_until(&mut self, colour: u8, model: &Model, time: u32) {
        let corner = model.paper_start
            - BORDER_LINES as u32 * model.line_length
            - BORDER_COLUMNS as u32 * CELL_TIME;
        let elapsed = time.saturating_sub(corner);
        let line = elapsed / model.line_length;
        let along = elapsed % model.line_length;
        // Round down to a multiple of `border_step`, which is a power of two.
        let along = (along & !(model.border_step - 1)) as usize;
        let passed = line as usize * LINE_TIME + LINE_TIME.min(along);
        let passed = passed.clamp(self.border_done, LINE_TIME * Picture::HEIGHT);
        self.picture.paint_border(self.border_done..passed, colour);
        self.border_done = passed;
    }

    /// Colours the cells that the beam has passed by `time` from ULAplus's palette, if that is on.
    pub(super) fn colour_until(&mut self, source: &PictureSource, time: u32) {
        self.paint_border_until(source.border(), source.model, time);
        self.fetch_until(source.memory, source.model, time);
        let passed = self.border_done / CELL_TIME as usize;
        self.picture.recolour(self.colours_done..passed, source.ula_plus.filter(|chip| chip.is_on));
        self.colours_done = passed;
    }

    /// Overwrites the bitmap byte and the attribute that were fetched for one line of a paper cell.
    /// This is used to draw snow.
    pub(super) fn replace_cell(&mut self, line: usize, column: usize, [bits, attribute]: [u8; 2]) {
        let cell = line * COLUMNS + column;
        self.picture.bitmap[cell] = bits;
        self.picture.attributes[cell] = attribute;
    }

    /// Call this before a write to the screen at `address`. If the beam has already reached the old
    /// byte, this draws the paper up to `time`, so that the picture keeps the old value.
    #[inline(always)]
    pub(super) fn before_write(&mut self, address: u16, memory: &Memory, model: &Model, time: u32) {
        let lines = lines_showing(address);
        let is_taken = self.paper_done >= lines.end * COLUMNS;
        if !is_taken && time >= model.first_fetch() + lines.start as u32 * model.line_length {
            self.fetch_until(memory, model, time);
        }
    }

    /// Takes from memory all the cells that are left. Call it only once the beam is below the paper.
    #[inline]
    pub(super) fn finish_paper(&mut self, memory: &Memory, model: &Model) {
        if self.paper_done < COLUMNS * PAPER_LINES {
            self.fetch_until(memory, model, model.frame_length());
        }
    }

    /// Takes from memory every cell that the ULA has fetched by `time`.
    #[inline(never)]
    pub(super) fn fetch_until(&mut self, memory: &Memory, model: &Model, time: u32) {
        let Some(elapsed) = time.checked_sub(model.first_fetch()) else { return };
        let line = elapsed / model.line_length;
        let along = elapsed % model.line_length;
        let columns = 2 * (along / FETCH_PERIOD + 1) as usize;
        let fetched = (line as usize * COLUMNS + columns.min(COLUMNS)).min(COLUMNS * PAPER_LINES);
        if memory.layout().has_detailed_screen() || !self.picture.details.is_empty() {
            return self.fetch_in_any_mode(memory, fetched);
        }
        let screen = memory.screen_from(SCREEN.start).as_chunks::<COLUMNS>().0;
        let run_at = |address: u16| &screen[usize::from(address - SCREEN.start) / COLUMNS];
        while self.paper_done < fetched {
            let line = self.paper_done / COLUMNS;
            let column = self.paper_done % COLUMNS;
            let end = COLUMNS.min(fetched - line * COLUMNS);
            let fetch = |cells: &mut [u8], address: u16| {
                let cells = &mut cells.as_chunks_mut().0[line];
                let bytes = run_at(address);
                // Copying a whole line is by far the most common case, and its fixed size avoids a
                // call to `memcpy`.
                if end - column == COLUMNS {
                    *cells = *bytes;
                } else {
                    cells[column..end].copy_from_slice(&bytes[column..end]);
                }
            };
            fetch(&mut self.picture.bitmap, bitmap_address(line, 0));
            fetch(&mut self.picture.attributes, attribute_address(line, 0));
            self.paper_done += end - column;
        }
    }

    /// Takes cells from memory one by one, until `fetched` of them have been taken in this frame.
    #[cold]
    fn fetch_in_any_mode(&mut self, memory: &Memory, fetched: usize) {
        let Picture { bitmap, attributes, details, .. } = &mut *self.picture;
        details.resize(bitmap.len(), Detail::None);
        for cell in self.paper_done..fetched {
            (bitmap[cell], attributes[cell], details[cell]) =
                detail::fetch(memory, cell / COLUMNS, cell % COLUMNS);
        }
        self.paper_done = self.paper_done.max(fetched);
    }

    /// Draws the picture up to the T-state `time`, and then inverts the flashing cells if FLASH is in
    /// its swapped phase. Call this only once for each picture, because a second call would invert
    /// them back.
    fn draw_until(&mut self, source: &PictureSource, time: u32) {
        self.colour_until(source, time);
        if source.ula.is_flash_swapped() {
            let Picture { bitmap, attributes, .. } = &mut *self.picture;
            for (bits, attribute) in bitmap[..self.paper_done].iter_mut().zip(attributes) {
                *bits ^= if *attribute & FLASH != 0 { 0xFF } else { 0 };
            }
        }
    }

    /// A copy of the picture, drawn as far as the beam has come by `now`.
    pub(super) fn so_far(&self, source: &PictureSource, now: u32) -> Box<Picture> {
        let mut copy = self.clone();
        copy.draw_until(source, now);
        copy.picture
    }

    pub(super) fn end_frame(&mut self, source: &PictureSource) {
        self.draw_until(source, source.model.frame_length());
        if self.picture.details.iter().all(|detail| *detail == Detail::None) {
            self.picture.details.clear();
        }
        self.start_again();
    }

    /// Moves the drawing position back to the top of the picture, for a new frame.
    pub fn start_again(&mut self) {
        self.border_done = 0;
        self.paper_done = 0;
        self.colours_done = 0;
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

/// The last screen byte that has been fetched in this frame by the T-state `time`, and the T-state of
/// that fetch. `None` if the first fetch is still to come.
pub fn last_fetch(memory: &Memory, model: &Model, time: u32) -> Option<(u8, u32)> {
    let elapsed = time.checked_sub(model.first_fetch())?;
    let line = (elapsed / model.line_length).min(PAPER_LINES as u32 - 1);
    let along = (elapsed - line * model.line_length).min(PAPER_WIDTH_TIME - 1);
    let idle = (along % FETCH_PERIOD).saturating_sub(FETCH_PERIOD / 2 - 1);
    let time = model.first_fetch() + line * model.line_length + along - idle;
    Some((floating_bus(memory, model, time)?, time))
}
