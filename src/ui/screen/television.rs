//! Makes the picture look as it did on a colour television.
//!
//! A PAL signal carries much less detail in colour than in brightness, so colours smear sideways.
//! The beam draws each line as a soft band, which is wider where it is bright. The tube has stripes
//! of red, green and blue, and its rounded face is darker towards the edges. The lines and the stripes
//! move light about and lose almost none, so the picture is as bright as a sharp one. Their strengths
//! were chosen by eye.

use std::f64::consts::TAU;

use super::shade::Shade;
use super::{Line, Row, Tap};
use crate::hardware::machine::Picture;
use crate::ui::area::Area;
use crate::ui::colours::{BLACK, WHOLE, mix};

/// How far the middle of a scanline is brightened and its gap is darkened, as a `Shade`'s swing.
const LINE_SWING: f64 = 1.0;
/// How far each phosphor stripe brightens its own colour. It darkens the other two by half as much.
const STRIPE_SWING: f64 = 0.6;
/// The fraction of brightness that is really lost in a gap, and at the edges of the tube.
const GAP_DARKNESS: f64 = 0.1;
const EDGE_DARKNESS: f64 = 0.2;
/// The gain that brightens the picture first, out of `WHOLE`, to make up for those losses.
const BOOST: i32 = 272;
/// The weight, out of `WHOLE`, of the blurred line that is mixed in to make bright pixels glow.
const GLOW: i32 = 30;
/// The radius of the screen's rounded corners, as a fraction of its height.
const CORNER: f64 = 0.045;

pub struct Television {
    area: Area,
    scale: f64,
    /// The gain and the swing of a `Shade` for each byte (colour channel) of a window row. They give
    /// the darker left and right edges, and the phosphor stripes.
    gains: Vec<u16>,
    swings: Vec<i16>,
}

impl Television {
    pub fn new(area: Area, scale: f64) -> Self {
        // Draw no phosphor stripes at small scales, where they would be coarser than the Spectrum's
        // pixels and would hide them.
        let swing = if scale >= 2.5 { STRIPE_SWING } else { 0.0 };
        let shades = |x: usize| {
            let shift = 8 * (2 - x % 3);
            let shade = |own| {
                Shade::new(vignette(x, area.width), if own == 0 { -swing / 2.0 } else { swing })
            };
            (0xFF_u32 << shift).to_ne_bytes().map(shade)
        };
        let (gains, swings) =
            (0..area.width).flat_map(shades).map(|it| (it.gain, it.swing)).unzip();
        Self { area, scale, gains, swings }
    }

    pub(super) fn column(&self, x: f64) -> Tap {
        self.soft_tap(x, 1.3, Picture::WIDTH)
    }

    /// How to draw the window's row `number`, which is `y` window pixels below the top of the
    /// picture.
    pub(super) fn row(&self, number: usize, y: f64) -> Row {
        // Below a scale of 2.5, sample at the top of the row instead of its centre. At a scale of
        // 2, both rows of a line would otherwise be equally bright, and no scanline would show.
        let along = (y + if self.scale < 2.5 { 0.0 } else { 0.5 }) / self.scale;
        let strength = ((self.scale - 1.0) / 1.5).min(1.0);
        let towards_gap = (TAU * along).cos();
        let gain = 1.0 - GAP_DARKNESS * strength * (0.5 + 0.5 * towards_gap);
        let shade = Shade::new(
            gain * vignette(number, self.area.height),
            -LINE_SWING * strength * towards_gap,
        );
        Row { lines: self.soft_tap(y, 2.0, Picture::HEIGHT), shade }
    }

    /// A tap that fades from each pixel to the next. With a `sharpness` of 1, the fade takes the
    /// whole distance between them.
    fn soft_tap(&self, start: f64, sharpness: f64, length: usize) -> Tap {
        let position = (start + 0.5) / self.scale - 0.5;
        Tap::new(position.floor(), (position - position.floor() - 0.5) * sharpness + 0.5, length)
    }

    pub fn mask(&self, pixels: &mut [u32]) {
        let bytes = bytemuck::cast_slice_mut::<u32, u8>(pixels);
        for (byte, (&gain, &swing)) in bytes.iter_mut().zip(self.gains.iter().zip(&self.swings)) {
            *byte = Shade { gain, swing }.of((*byte).into());
        }
    }

    pub fn round_corners(&self, y: usize, pixels: &mut [u32]) {
        let radius = (self.area.height as f64 * CORNER).min(pixels.len() as f64 / 2.0);
        let down = radius - y.min(self.area.height - 1 - y) as f64;
        if down <= 0.0 {
            return;
        }
        for x in 0..radius as usize {
            let outside = (down.hypot(radius - x as f64) - radius).clamp(0.0, 2.0) / 2.0;
            for x in [x, pixels.len() - 1 - x] {
                pixels[x] = mix(pixels[x], BLACK, (outside * f64::from(WHOLE)) as u32);
            }
        }
    }
}

fn vignette(position: usize, length: usize) -> f64 {
    let from_middle = (2 * position + 1) as f64 / length as f64 - 1.0;
    1.0 - EDGE_DARKNESS * from_middle.powi(8)
}

/// Blurs a line's colour but not its brightness, as PAL does. It also adds the glow, and brightens
/// the line by `BOOST`.
pub fn smear(line: &mut Line) {
    const REACH: usize = 2;
    let padded: [u32; Picture::WIDTH + 2 * REACH] =
        std::array::from_fn(|x| line[x.saturating_sub(REACH).min(Picture::WIDTH - 1)]);
    let levels = |colour: u32| [16, 8, 0].map(|shift| i32::from((colour >> shift) as u8));
    let luma = |[red, green, blue]: [i32; 3]| (77 * red + 150 * green + 29 * blue) >> 8;
    for (x, pixel) in line.iter_mut().enumerate() {
        let pair = |reach| mix(padded[x + REACH - reach], padded[x + REACH + reach], WHOLE / 2);
        let blurred = levels(mix(*pixel, mix(pair(1), pair(2), WHOLE / 4), WHOLE * 5 / 8));
        let detail = luma(levels(*pixel)) - luma(blurred);
        let [red, green, blue] = blurred.map(|level| {
            let sharp = (level + detail).max(0);
            ((sharp * (BOOST - GLOW) + level * GLOW) >> 8).min(0xFF) as u32
        });
        *pixel = red << 16 | green << 8 | blue;
    }
}
