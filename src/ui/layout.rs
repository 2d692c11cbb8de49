//! Where things go in a window. The picture is only ever scaled by a whole number, so it is sharp.

use std::ops::Range;

use super::canvas::Area;
use super::panel::Room;
use super::{hint, keyboard};
use crate::machine::{Key, Picture};

/// The keyboard is drawn at twice the size in a window of twice this width and height, and so on.
const KEYBOARD_STEP: (usize, usize) = (800, 500);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Border {
    #[default]
    Full,
    Small,
    None,
}

impl Border {
    /// The columns and lines of the picture that are shown.
    pub(super) fn crop(self) -> [Range<usize>; 2] {
        let halves = match self {
            Self::Full => 0,
            Self::Small => 1,
            Self::None => 2,
        };
        [16 * halves..Picture::WIDTH - 16 * halves, 12 * halves..Picture::HEIGHT - 12 * halves]
    }
}

pub struct Layout {
    pub(super) scale: usize,
    /// The corner of what is shown of the picture, which may lie outside the window.
    pub(super) left: isize,
    pub(super) top: isize,
    /// Where the picture has to stop.
    pub(super) bottom: usize,
    pub(super) keyboard: Option<(Area, usize)>,
    pub(super) hint_top: usize,
    pub(super) text_scale: usize,
    width: usize,
}

/// The window that shows everything at `scale`.
pub fn window_size(scale: usize, border: Border) -> (usize, usize) {
    let [columns, lines] = border.crop();
    (
        columns.len() * scale,
        lines.len() * scale + hint::HEIGHT * text_scale(scale, columns.len() * scale),
    )
}

impl Layout {
    pub fn fitting((width, height): (usize, usize), border: Border, has_keyboard: bool) -> Self {
        let keyboard_scale = (width / KEYBOARD_STEP.0).min(height / KEYBOARD_STEP.1).max(1);
        let keyboard_height = if has_keyboard { keyboard::HEIGHT * keyboard_scale } else { 0 };
        let hint_height = |scale| hint::HEIGHT * text_scale(scale, width);
        // Up to half of a full border may be cut off, if that allows a larger scale. Past ten
        // times, half a border is a whole step of the scale, so that stops being allowed.
        let [columns, lines] = border.crop().map(|range| range.len());
        let [least_columns, least_lines] = Border::Small.crop().map(|range| range.len());
        let fits = |&scale: &usize| {
            (columns.min(least_columns) * scale).max(columns * (scale - 1) + 1) <= width
                && lines.min(least_lines) * scale + hint_height(scale) + keyboard_height <= height
        };
        let scale = (2..).take_while(fits).last().unwrap_or(1);
        let hint_top = height.saturating_sub(hint_height(scale));
        let bottom = hint_top.saturating_sub(keyboard_height);
        let centre = |room: usize, size: usize| (room as isize - (size * scale) as isize) / 2;
        let keyboard = Area { left: 0, top: bottom, width, height: keyboard_height };
        Self {
            scale,
            left: centre(width, columns),
            top: centre(bottom, lines),
            bottom,
            keyboard: has_keyboard.then_some((keyboard, keyboard_scale)),
            hint_top,
            text_scale: text_scale(scale, width),
            width,
        }
    }

    pub fn room(&self) -> Room {
        Room { width: self.width, height: self.hint_top, scale: self.text_scale }
    }

    /// A place in the window, in the Spectrum's pixels from the corner of what is shown.
    pub fn picture_place(&self, x: usize, y: usize) -> [isize; 2] {
        [x as isize - self.left, y as isize - self.top].map(|it| it.div_euclid(self.scale as isize))
    }

    pub fn key_at(&self, x: usize, y: usize) -> Option<Key> {
        self.keyboard.and_then(|(area, scale)| keyboard::key_at(area, scale, x, y))
    }
}

fn text_scale(scale: usize, width: usize) -> usize {
    (2 * scale).div_ceil(3).min(width / hint::WIDTH).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_opened_at_a_scale_shows_the_whole_picture_at_that_scale() {
        for (scale, border) in (1..=16).flat_map(|scale| {
            [Border::Full, Border::Small, Border::None].map(|border| (scale, border))
        }) {
            let layout = Layout::fitting(window_size(scale, border), border, false);
            assert_eq!((layout.scale, layout.left, layout.top), (scale, 0, 0));
        }
    }

    #[test]
    fn a_small_laptop_still_gets_three_times() {
        assert_eq!(Layout::fitting((1366, 700), Border::Full, false).scale, 3);
    }

    #[test]
    fn the_keyboard_hides_none_of_the_paper() {
        for size in [(640, 520), (960, 760), (1366, 768), (1920, 1080)] {
            let layout = Layout::fitting(size, Border::Full, true);
            let paper =
                layout.top + 24 * layout.scale as isize..layout.top + 216 * layout.scale as isize;
            assert!(
                paper.start >= 0 && paper.end <= layout.keyboard.unwrap().0.top as isize,
                "{size:?}"
            );
        }
    }
}
