//! A buffer of 0xRRGGBB pixels, with drawing operations that are clipped to it.

use std::collections::HashMap;
use std::ops::Range;

use super::area::Area;
use super::colours::{RAINBOW, WHOLE, mix};
use super::font::{Dot, Font, Glyph};
use super::text::Ruler;
use super::thumbnail::Thumbnail;
use crate::basic::charset;
use crate::firmware::rom;
use crate::formats::Image;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Default)]
pub struct Canvas {
    pixels: Vec<u32>,
    width: usize,
    height: usize,
    /// A cache of rasterised glyphs. It is cleared when the canvas changes size.
    glyphs: HashMap<Glyph, Vec<Dot>>,
    /// A cache of resized images, the one that was drawn last first. Together they have no more
    /// pixels than the canvas.
    images: Vec<(Thumbnail, Image)>,
}

impl Canvas {
    /// Changes the size. The pixels then have to be drawn afresh.
    pub fn resize(&mut self, size: (usize, usize)) {
        if size != self.size() {
            (self.width, self.height) = size;
            self.pixels.resize(self.width * self.height, 0);
            self.glyphs.clear();
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn row(&mut self, y: usize) -> &mut [u32] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    pub fn fill(&mut self, area: Area, colour: u32) {
        self.for_rows(area, |_, pixels| pixels.fill(colour));
    }

    /// Blends `colour` into every pixel of an area. `share` is the colour's weight, out of `WHOLE`
    /// (256).
    pub fn tint(&mut self, area: Area, colour: u32, share: u32) {
        self.for_rows(area, |_, row| row.iter_mut().for_each(|it| *it = mix(*it, colour, share)));
    }

    /// Fills an area whose corners are rounded.
    pub fn fill_rounded(&mut self, area: Area, radius: usize, colour: u32) {
        let radius = radius.min(area.width / 2).min(area.height / 2);
        // How far a pixel's centre is past the start of a rounded corner, along one axis. It is 0
        // between the corners.
        let depth = |position: usize, length: usize| {
            (radius as f32 - position.min(length - 1 - position) as f32 - 0.5).max(0.0)
        };
        self.for_rows(area, |y, pixels| {
            let down = depth(y, area.height);
            if down == 0.0 {
                return pixels.fill(colour);
            }
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let across = depth(x, area.width);
                let inside = radius as f32 + 0.5 - (across * across + down * down).sqrt();
                *pixel = mix(*pixel, colour, (inside.clamp(0.0, 1.0) * WHOLE as f32) as u32);
            }
        });
    }

    /// Draws the Spectrum's four slanting rainbow stripes, starting at the bottom left of the area.
    /// Each is `width` pixels wide, and leans `slant` pixels to the right for each pixel up.
    pub fn rainbow(&mut self, area: Area, width: usize, slant: f32) {
        self.for_rows(area, |y, pixels| {
            let start = (area.height - y) as f32 * slant;
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let colour_at = |position: f32| {
                    let stripe = (position / width as f32).floor();
                    if stripe >= 0.0 {
                        RAINBOW.get(stripe as usize).copied().unwrap_or(*pixel)
                    } else {
                        *pixel
                    }
                };
                let position = x as f32 - start;
                let share = (position.rem_euclid(1.0) * WHOLE as f32) as u32;
                *pixel = mix(colour_at(position), colour_at(position + 1.0), share);
            }
        });
    }

    /// Draws a line of text, with its capitals midway between the area's top and bottom.
    pub fn write(&mut self, text: &str, area: Area, align: Align, font: Font, colour: u32) {
        let spare = area.width as isize - font.width(text) as isize;
        let left = area.left as isize
            + match align {
                Align::Left => 0,
                Align::Centre => spare / 2,
                Align::Right => spare,
            };
        let baseline = (area.top + (area.height + font.capital_height()) / 2) as isize;
        for (pen, glyph) in font.glyphs(text) {
            for &(x, y, coverage) in &*self.glyphs.entry(glyph).or_insert_with(|| glyph.dots()) {
                let (x, y) = ((left + pen as isize + x as isize) as usize, baseline + y as isize);
                if x < self.width && (y as usize) < self.height {
                    let pixel = &mut self.pixels[y as usize * self.width + x];
                    *pixel = mix(*pixel, colour, u32::from(coverage) * WHOLE / 255);
                }
            }
        }
    }

    /// Draws a character of the ROM's font. One that the font lacks becomes a question mark.
    pub fn rom_character(&mut self, character: char, cell: Area, colour: u32) {
        let glyph = rom::glyph(charset::from_unicode(character).unwrap_or(b'?'));
        self.for_rows(cell, |y, pixels| {
            let bits = glyph[8 * y / cell.height];
            for (x, pixel) in pixels.iter_mut().enumerate() {
                if bits << (8 * x / cell.width) & 0x80 != 0 {
                    *pixel = colour;
                }
            }
        });
    }

    /// Draws an image, stretched to the size of `area`.
    pub fn image(&mut self, thumbnail: &Thumbnail, area: Area) {
        let size = (area.width, area.height);
        if size.0 == 0 || size.1 == 0 {
            return;
        }
        let known =
            self.images.iter().position(|(it, resized)| it == thumbnail && resized.size() == size);
        let resized = known
            .map_or_else(|| thumbnail.image().resized(size), |index| self.images.remove(index).1);
        self.for_rows(area, |y, row| {
            row.copy_from_slice(&resized.pixels()[y * size.0..][..row.len()])
        });
        self.images.insert(0, (thumbnail.clone(), resized));
        let mut pixels_kept = 0;
        self.images.retain(|(_, image)| {
            pixels_kept += image.pixels().len();
            pixels_kept <= self.pixels.len()
        });
    }

    /// Calls `draw` on a canvas that ends just above the row `bottom`.
    pub fn above(&mut self, bottom: usize, draw: impl FnOnce(&mut Self)) {
        let height = self.height;
        self.height = height.min(bottom);
        draw(self);
        self.height = height;
    }

    /// Gives `draw` each row of an area that is on the canvas, numbered from the area's top.
    fn for_rows(&mut self, area: Area, mut draw: impl FnMut(usize, &mut [u32])) {
        let clip = |range: Range<usize>, limit: usize| range.start.min(limit)..range.end.min(limit);
        let columns = clip(area.left..area.right(), self.width);
        for y in clip(area.rows(), self.height) {
            draw(y - area.top, &mut self.row(y)[columns.clone()]);
        }
    }
}
