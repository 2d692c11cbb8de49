//! Where things go in a window: the picture at the top, then the keyboard, then the hint. The printer's paper
//! is to the right of the picture.

use super::area::Area;
use super::{hint, keyboard, printout};
use crate::hardware::machine::{Key, Picture};

/// The smallest font for menus, in pixels.
const MIN_FONT_SIZE: usize = 11;

/// How much of the border a window is opened with. A larger window shows more of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Border {
    #[default]
    Full,
    Small,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// Scales by a whole number, so that every Spectrum pixel is a square of the same size.
    #[default]
    Whole,
    /// The paper is as large as the window allows. Only the window pixels that straddle two
    /// Spectrum pixels are blended.
    Fill,
}

/// The settings that, together with the window's size, determine the window's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    pub border: Border,
    pub scaling: Scaling,
    pub has_hint: bool,
    pub has_keyboard: bool,
    pub has_printout: bool,
    /// Whether the picture has pixels of half the usual width, so that a whole scale has to be even.
    pub is_wide: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self {
            border: Border::Full,
            scaling: Scaling::Whole,
            has_hint: true,
            has_keyboard: false,
            has_printout: false,
            is_wide: false,
        }
    }
}

impl Framing {
    /// The size of the window that shows the picture and the hint at `scale`.
    pub fn window_size(self, scale: usize) -> (usize, usize) {
        let [columns, lines] = self.usual_crop();
        (columns * scale, lines * scale + self.hint_height(scale, columns * scale))
    }

    /// The `[width, height]` in Spectrum pixels of the paper plus the border that the `border`
    /// setting asks for.
    fn usual_crop(self) -> [usize; 2] {
        paper_with(match self.border {
            Border::Full => 24,
            Border::Small => 12,
            Border::None => 0,
        })
    }

    /// The `[width, height]` in Spectrum pixels of the smallest part of the picture that must be
    /// shown. Part of the border may be cropped to allow a larger scale.
    fn least_crop(self) -> [usize; 2] {
        paper_with(match (self.border, self.scaling) {
            (Border::None, _) => 0,
            _ if self.has_keyboard => 3,
            (_, Scaling::Whole) => 12,
            (Border::Full, Scaling::Fill) => 6,
            (Border::Small, Scaling::Fill) => 3,
        })
    }

    fn hint_height(self, scale: usize, width: usize) -> usize {
        if self.has_hint { hint::HEIGHT * hint_scale(scale, width) } else { 0 }
    }
}

/// The size of the paper with this many lines of border above and below it, and a border in
/// proportion on each side.
fn paper_with(border_lines: usize) -> [usize; 2] {
    let [columns, lines] = Picture::PAPER;
    [columns.len() + 2 * border_lines * 4 / 3, lines.len() + 2 * border_lines]
}

fn hint_scale(scale: usize, width: usize) -> usize {
    (2 * scale).div_ceil(3).min(width / hint::WIDTH).max(1)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub(super) window: Area,
    /// The area for the picture. The picture's border is extended to the edges of this area.
    pub(super) screen: Area,
    pub(super) printout: Area,
    pub(super) keyboard: Area,
    pub(super) hint: Area,
    /// The size of one Spectrum pixel, in window pixels.
    pub(super) scale: f64,
    /// The `[x, y]` in the window of the top left corner of the picture with its full border. It
    /// may lie outside the window.
    pub(super) corner: [isize; 2],
    /// The font size for menus and messages, in pixels.
    pub(super) font_size: usize,
}

impl Layout {
    pub fn fitting((width, height): (usize, usize), framing: Framing) -> Self {
        let window = Area::of_size((width, height));
        let keyboard_height = if framing.has_keyboard { keyboard::height_in(window) } else { 0 };
        let printout_width = if framing.has_printout { printout::width_in(window) } else { 0 };
        let room = width.saturating_sub(printout_width);
        let [columns, _] = framing.usual_crop();
        let [least_columns, least_lines] = framing.least_crop();
        let whole = Framing { scaling: Scaling::Whole, ..framing }.least_crop();
        // Whether a whole-number scale fits. Cropping up to half the border may gain one step of
        // scale, but no more. From a scale of ten, that limit is what decides the width needed.
        let fits = |&scale: &usize| {
            (whole[0] * scale).max(columns * (scale - 1) + 1) <= room
                && whole[1] * scale + framing.hint_height(scale, width) + keyboard_height <= height
        };
        let whole_scale = (2..).take_while(fits).last().unwrap_or(1);
        let mut screen = window;
        let hint = screen.cut_bottom(framing.hint_height(whole_scale, width));
        let keyboard = screen.cut_bottom(keyboard_height);
        let printout = screen.cut_right(printout_width);
        let scale = match framing.scaling {
            Scaling::Whole if framing.is_wide => (whole_scale / 2 * 2).max(1) as f64,
            Scaling::Whole => whole_scale as f64,
            Scaling::Fill => (room as f64 / least_columns as f64)
                .min(screen.height as f64 / least_lines as f64)
                .max(1.0),
        };
        let centre =
            |room: usize, size: usize| ((room as f64 - size as f64 * scale) / 2.0) as isize;
        let corner = [centre(room, Picture::WIDTH), centre(screen.height, Picture::HEIGHT)];
        let font_size = (height.min(width * 4 / 5) / 44 + 2).max(MIN_FONT_SIZE);
        Self { window, screen, printout, keyboard, hint, scale, corner, font_size }
    }

    /// Converts a position in the window to Spectrum pixels, measured from the top left corner of
    /// the picture.
    pub fn picture_position(&self, x: usize, y: usize) -> [isize; 2] {
        [x as isize - self.corner[0], y as isize - self.corner[1]]
            .map(|it| (it as f64 / self.scale).floor() as isize)
    }

    pub fn key_at(&self, x: usize, y: usize) -> Option<Key> {
        keyboard::key_at(self.keyboard, x, y)
    }

    pub fn is_on_hint(&self, x: usize, y: usize) -> bool {
        self.hint.contains(x, y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_opened_at_a_scale_shows_the_picture_at_that_scale() {
        for (border, lost) in [(Border::Full, 0), (Border::Small, 12), (Border::None, 24)] {
            for (scale, has_hint) in (1..=16).flat_map(|scale| [(scale, true), (scale, false)]) {
                let framing = Framing { border, has_hint, ..Framing::default() };
                let layout = Layout::fitting(framing.window_size(scale), framing);
                let top = -lost * scale as isize;
                assert_eq!((layout.scale, layout.corner), (scale as f64, [top * 4 / 3, top]));
            }
        }
    }

    #[test]
    fn a_small_laptop_still_gets_three_times() {
        assert_eq!(Layout::fitting((1366, 700), Framing::default()).scale, 3.0);
    }

    #[test]
    fn a_full_hd_screen_gets_five_times_or_is_filled() {
        let scale = |scaling, border| {
            let framing = Framing { scaling, border, has_hint: false, ..Framing::default() };
            Layout::fitting((1920, 1080), framing).scale
        };
        assert_eq!(scale(Scaling::Whole, Border::Full), 5.0);
        assert!(scale(Scaling::Fill, Border::Full) > 5.25);
        assert_eq!(scale(Scaling::Fill, Border::None), 1080.0 / 192.0);
    }

    #[test]
    fn the_keyboard_hides_none_of_the_paper() {
        for size in [(640, 520), (960, 760), (1366, 768), (1920, 1080)] {
            let layout =
                Layout::fitting(size, Framing { has_keyboard: true, ..Framing::default() });
            let [top, bottom] = [0, layout.keyboard.top].map(|y| layout.picture_position(0, y)[1]);
            assert!(top <= 24 && bottom >= 216, "{size:?}");
        }
    }
}
