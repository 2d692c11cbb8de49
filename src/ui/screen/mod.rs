//! Draws the Spectrum's picture at any size, with the border's colour out to the edges.
//!
//! It takes two steps. Each line of the picture is first stretched to the window's width. Each row
//! of the window is then one such line, or a mix of two. Most rows are a plain copy.

mod frames;
mod shade;
mod television;

use std::ops::Range;

pub use frames::Frames;
use shade::Shade;
use television::Television;

use super::canvas::Canvas;
use super::colours::{WHOLE, mix};
use super::layout::Layout;
use crate::hardware::machine::Picture;

/// The share of its brightness that a scanline's dark row loses.
const SCANLINE_DARKNESS: f64 = 0.25;

pub type Line = [u32; Picture::WIDTH];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    None,
    Scanlines,
    Television,
}

/// The source of one column or row of the window: a blend of two adjacent columns or lines of the
/// Spectrum's picture.
#[derive(Clone, Copy)]
struct Tap {
    first: usize,
    second: usize,
    /// The weight of `second` in the blend, out of `WHOLE` (256).
    share: u32,
}

impl Tap {
    /// A mix of the pixel at `position` and the next one. Beyond the picture, the pixel at its edge
    /// is repeated.
    fn new(position: f64, share: f64, length: usize) -> Self {
        let share = (share.clamp(0.0, 1.0) * f64::from(WHOLE)).round() as u32;
        let next = if share == 0 { position } else { position + 1.0 };
        let [first, second] = [position, next].map(|it| (it as usize).min(length - 1));
        Self { first, second, share: if first == second { 0 } else { share } }
    }

    /// The tap for the window pixel at offset `start` from the picture's edge. It blends two
    /// Spectrum pixels only if the window pixel straddles the boundary between them.
    fn sharp(start: f64, scale: f64, length: usize) -> Self {
        let position = ((start + 1e-6) / scale).floor();
        Self::new(position, start + 1.0 - (position + 1.0) * scale, length)
    }
}

#[derive(Clone, Copy)]
struct Row {
    lines: Tap,
    shade: Shade,
}

/// How to draw the picture for one layout and one filter.
pub struct Screen {
    pub(super) layout: Layout,
    pub(super) filter: Filter,
    columns: Vec<Tap>,
    /// The columns for a picture that has twice as many pixels across.
    wide_columns: Vec<Tap>,
    rows: Vec<Row>,
    television: Option<Television>,
    /// A cache of two picture lines stretched to the window's width, as `(line number, pixels)`.
    /// Index 0 holds an even line, and index 1 an odd line.
    stretched: [(Option<usize>, Vec<u32>); 2],
}

impl Screen {
    pub fn new(layout: Layout, filter: Filter) -> Self {
        let Layout { screen, scale, corner, .. } = layout;
        let [across, down] = [(screen.width, corner[0]), (screen.height, corner[1])]
            .map(|(length, start)| (0..length as isize).map(move |at| (at - start) as f64));
        let wide_columns =
            across.clone().map(|x| Tap::sharp(x, scale / 2.0, 2 * Picture::WIDTH)).collect();
        let television = (filter == Filter::Television).then(|| Television::new(screen, scale));
        let (columns, rows) = match &television {
            Some(tube) => (
                across.map(|x| tube.column(x)).collect(),
                down.enumerate().map(|(number, y)| tube.row(number, y)).collect(),
            ),
            None => (
                across.map(|x| Tap::sharp(x, scale, Picture::WIDTH)).collect(),
                down.map(|y| sharp_row(y, scale, filter)).collect(),
            ),
        };
        let stretched = std::array::from_fn(|_| (None, vec![0; screen.width]));
        Self { layout, filter, columns, wide_columns, rows, television, stretched }
    }

    /// Draws each row that shows a changed line of the picture, and each row in `covered_rows`,
    /// which an overlay has drawn on.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        frames: Frames,
        has_changed: &[bool; Picture::HEIGHT],
        covered_rows: &[Range<usize>],
    ) {
        self.stretched.iter_mut().for_each(|(number, _)| *number = None);
        let is_wide = frames.newest.is_wide();
        for y in 0..self.rows.len() {
            let row = self.rows[y];
            let Tap { first, second, share } = row.lines;
            if !has_changed[first]
                && !has_changed[second]
                && !covered_rows.iter().any(|it| it.contains(&y))
            {
                continue;
            }
            [first, second].into_iter().for_each(|line| self.stretch(frames, line, is_wide));
            let [first, second] = [first, second].map(|line| &self.stretched[line % 2].1[..]);
            let pixels = &mut canvas.row(y)[..first.len()];
            if share == 0 && row.shade == Shade::NONE {
                pixels.copy_from_slice(first);
            } else {
                mix_lines(pixels, [first, second], row);
            }
            if let Some(television) = &self.television {
                television.round_corners(y, pixels);
            }
        }
    }

    fn stretch(&mut self, frames: Frames, number: usize, is_wide: bool) {
        let (held, pixels) = &mut self.stretched[number % 2];
        if held.replace(number) == Some(number) {
            return;
        }
        if is_wide {
            // A wide picture has only two colours, so a television has none to smear.
            stretch_by_taps(&frames.wide_line(number), &self.wide_columns, pixels);
            return self.television.iter().for_each(|television| television.mask(pixels));
        }
        let is_plain = self.television.is_none() && self.layout.scale == 1.0;
        if is_plain && let Ok(line) = pixels.as_mut_slice().try_into() {
            return frames.draw_line(number, line);
        }
        let mut line = frames.line(number);
        if let Some(television) = &self.television {
            television::smear(&mut line);
            stretch_by_taps(&line, &self.columns, pixels);
            television.mask(pixels);
        } else {
            stretch_by_taps(&line, &self.columns, pixels);
        }
    }
}

fn sharp_row(y: f64, scale: f64, filter: Filter) -> Row {
    // A scanline's dark band is at the bottom of each line. `dark_above` gives the total height of
    // the bands above `y`.
    let band = (scale / 3.0).round();
    let dark_above =
        |y: f64| (y / scale).floor() * band + (y.rem_euclid(scale) - (scale - band)).max(0.0);
    let dark = if filter == Filter::Scanlines { dark_above(y + 1.0) - dark_above(y) } else { 0.0 };
    Row {
        lines: Tap::sharp(y, scale, Picture::HEIGHT),
        shade: Shade::new(1.0 - SCANLINE_DARKNESS * dark, 0.0),
    }
}

fn stretch_by_taps<const WIDTH: usize>(line: &[u32; WIDTH], columns: &[Tap], pixels: &mut [u32]) {
    for (pixel, &Tap { first, second, share }) in pixels.iter_mut().zip(columns) {
        *pixel = if share == 0 { line[first] } else { mix(line[first], line[second], share) };
    }
}

/// Mixes two lines into `pixels`, and applies the row's brightness. It works on single bytes with
/// 16-bit arithmetic, so that the compiler can process eight at a time.
fn mix_lines(pixels: &mut [u32], lines: [&[u32]; 2], Row { lines: tap, shade }: Row) {
    let [first, second]: [&[u8]; 2] = lines.map(bytemuck::cast_slice);
    let shares = [WHOLE - tap.share, tap.share].map(|share| share as u16);
    let part = |byte: u16, share: u16| byte.wrapping_mul(share);
    let bytes = bytemuck::cast_slice_mut::<u32, u8>(pixels);
    for (byte, (&first, &second)) in bytes.iter_mut().zip(first.iter().zip(second)) {
        let mixed = part(first.into(), shares[0]).wrapping_add(part(second.into(), shares[1])) >> 8;
        *byte = shade.of(mixed);
    }
}
