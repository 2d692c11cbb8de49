//! Pixels of 0xRRGGBB, and drawing that is clipped to them.

use std::ops::Range;

use crate::basic::charset;
use crate::firmware::rom;

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn contains(&self, x: usize, y: usize) -> bool {
        (self.left..self.left + self.width).contains(&x)
            && (self.top..self.top + self.height).contains(&y)
    }
}

#[derive(Default)]
pub struct Canvas {
    pixels: Vec<u32>,
    width: usize,
    height: usize,
}

impl Canvas {
    pub fn clear(&mut self, width: usize, height: usize, colour: u32) {
        (self.width, self.height) = (width, height);
        self.pixels.clear();
        self.pixels.resize(width * height, colour);
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Draws each colour as a square of `scale`, but nothing from row `bottom` down.
    pub fn stretch_line(
        &mut self,
        colours: &[u32],
        left: isize,
        top: isize,
        scale: usize,
        bottom: usize,
    ) {
        let mut rows = clip(top, scale, bottom.min(self.height));
        let Some(first) = rows.next() else { return };
        let row = &mut self.pixels[first * self.width..][..self.width];
        let columns = clip(left, colours.len() * scale, self.width);
        if scale == 1 && columns.len() == colours.len() {
            row[columns].copy_from_slice(colours);
        } else {
            for (x, &colour) in colours.iter().enumerate() {
                row[clip(left + (x * scale) as isize, scale, self.width)].fill(colour);
            }
        }
        for y in rows {
            self.pixels.copy_within(first * self.width..(first + 1) * self.width, y * self.width);
        }
    }

    pub fn fill(&mut self, area: Area, colour: u32) {
        for y in clip(area.top as isize, area.height, self.height) {
            self.pixels[y * self.width..][clip(area.left as isize, area.width, self.width)]
                .fill(colour);
        }
    }

    /// Takes a quarter off the brightness of `length` pixels of a row above `bottom`.
    pub fn dim(&mut self, left: isize, y: isize, length: usize, bottom: usize) {
        for y in clip(y, 1, bottom.min(self.height)) {
            let pixels = &mut self.pixels[y * self.width..][clip(left, length, self.width)];
            pixels.iter_mut().for_each(|pixel| *pixel -= *pixel >> 2 & 0x3F3F3F);
        }
    }

    /// Draws text in the ROM's font. A character that the font lacks becomes a question mark.
    pub fn text(&mut self, text: &str, left: usize, top: usize, scale: usize, colour: u32) {
        for (column, character) in text.chars().enumerate() {
            let code = charset::from_unicode(character).unwrap_or(b'?');
            self.glyph(code, (left + 8 * column * scale) as isize, top as isize, scale, colour);
        }
    }

    /// Draws a character of the ROM's font.
    pub fn glyph(&mut self, code: u8, left: isize, top: isize, scale: usize, colour: u32) {
        for (line, bits) in rom::glyph(code).into_iter().enumerate() {
            for y in clip(top + (line * scale) as isize, scale, self.height) {
                for x in (0..8).filter(|x| bits << x & 0x80 != 0) {
                    let columns = clip(left + (x * scale) as isize, scale, self.width);
                    self.pixels[y * self.width..][columns].fill(colour);
                }
            }
        }
    }
}

/// The part of `length` from `start` that lies between zero and `limit`.
fn clip(start: isize, length: usize, limit: usize) -> Range<usize> {
    let clamp = |place: isize| place.clamp(0, limit as isize) as usize;
    clamp(start)..clamp(start + length as isize)
}
