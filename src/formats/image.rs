//! A picture of any size and colours, such as the scan of a cassette's inlay.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::png;
use crate::hardware::machine::Picture;

/// The most pixels in an image that is read. Decoding needs seven bytes for each.
const MAX_PIXELS: usize = 8_000_000;
/// The sum of the weights of the source pixels that make one pixel of a resized image.
const WHOLE: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    width: usize,
    /// The pixels as 0xRRGGBB, row by row. There is at least one.
    pixels: Vec<u32>,
}

impl Image {
    /// Decodes a PNG or a JPEG.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let ((width, _), pixels) =
            if png::is_png(bytes) { png::read(bytes, MAX_PIXELS)? } else { read_jpeg(bytes)? };
        ensure!(!pixels.is_empty(), "the picture is empty");
        Ok(Self { width, pixels })
    }

    /// A Spectrum's picture without its border.
    pub fn of_paper(picture: &Picture) -> Self {
        let [columns, lines] = Picture::PAPER;
        let mut pixels = Vec::with_capacity(columns.len() * lines.len());
        lines.for_each(|y| pixels.extend_from_slice(&picture.line(y)[columns.clone()]));
        Self { width: columns.len(), pixels }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.pixels.chunks(self.width)
    }

    /// The largest size that has this image's shape and fits in `room`, but at least one pixel.
    pub fn size_within(&self, (most_width, most_height): (usize, usize)) -> (usize, usize) {
        let (width, height) = self.size();
        let fitted_width = most_width.min(most_height * width / height).max(1);
        (fitted_width, (fitted_width * height).div_ceil(width).clamp(1, most_height.max(1)))
    }

    /// A copy of another size, in which each pixel is the mean of the pixels that it covers.
    pub fn resized(&self, (width, height): (usize, usize)) -> Self {
        let across = weights(width, self.width);
        let mut narrow = Vec::with_capacity(width * self.size().1);
        for row in self.rows() {
            narrow.extend(across.iter().map(|weights| mean(weights, |x| row[x])));
        }
        let mut pixels = Vec::with_capacity(width * height);
        for down in weights(height, self.size().1) {
            pixels.extend((0..width).map(|x| mean(&down, |y| narrow[y * width + x])));
        }
        Self { width, pixels }
    }
}

/// For each pixel along one axis of a resized image, the source pixels under it and their weights.
fn weights(length: usize, source_length: usize) -> Vec<Vec<(usize, u32)>> {
    let under = |position: usize| {
        let start = position * source_length;
        let end = start + source_length;
        let weight_before = |edge: usize| (edge.clamp(start, end) - start) * WHOLE / source_length;
        let weight = |at: usize| weight_before((at + 1) * length) - weight_before(at * length);
        Vec::from_iter((start / length..end.div_ceil(length)).map(|at| (at, weight(at) as u32)))
    };
    (0..length).map(under).collect()
}

/// The weighted mean of some pixels. Red and blue are summed together, in the two halves of a word.
fn mean(weights: &[(usize, u32)], pixel_at: impl Fn(usize) -> u32) -> u32 {
    let mut red_and_blue = 0;
    let mut green = 0;
    for &(at, weight) in weights {
        let pixel = pixel_at(at);
        red_and_blue += (pixel & 0xFF00FF) * weight;
        green += (pixel & 0x00FF00) * weight;
    }
    (red_and_blue / WHOLE as u32) & 0xFF00FF | (green / WHOLE as u32) & 0x00FF00
}

fn read_jpeg(bytes: &[u8]) -> Result<((usize, usize), Vec<u32>)> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().context("it is neither a PNG nor a JPEG")?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    ensure!(width * height <= MAX_PIXELS, "at {width}x{height}, it is too large");
    let samples = decoder.decode().context("it is damaged")?;
    ensure!(samples.len() == 3 * width * height, "its colours are of an unknown kind");
    let colour = |&[red, green, blue]: &[u8; 3]| u32::from_be_bytes([0, red, green, blue]);
    Ok(((width, height), samples.as_chunks().0.iter().map(colour).collect()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn halving_gives_the_mean_and_doubling_repeats() {
        let image = Image { width: 2, pixels: vec![0xFF0000, 0x0000FF, 0x00FF00, 0x000000] };
        assert_eq!(image.resized((1, 1)).pixels, [0x3F3F3F]);
        assert_eq!(image.resized((4, 2)).pixels[..4], [0xFF0000, 0xFF0000, 0x0000FF, 0x0000FF]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn a_plain_colour_survives_any_resizing(
            colour in 0u32..1 << 24, width in 1usize..700, height in 1usize..20, room in (0usize..90, 0usize..90),
        ) {
            let image = Image { width, pixels: vec![colour; width * height] };
            let size = image.size_within(room);
            prop_assert!(size.0 <= room.0.max(1) && size.1 <= room.1.max(1));
            prop_assert_eq!(image.resized(size).pixels, vec![colour; size.0 * size.1]);
        }
    }
}
