//! Where things go in a window. The picture is only ever scaled by a whole number, so it is sharp.

use super::hint;
use crate::machine::Picture;

/// Up to half of the border may be cut off, if that allows a larger scale.
const LEAST_WIDTH: usize = 288;
const LEAST_HEIGHT: usize = 216;

pub struct Layout {
    pub scale: usize,
    /// The corner of the picture, which may lie outside the window.
    pub left: isize,
    pub top: isize,
    pub hint_top: usize,
    pub text_scale: usize,
}

/// The window that shows everything at `scale`.
pub fn window_size(scale: usize) -> (usize, usize) {
    (Picture::WIDTH * scale, Picture::HEIGHT * scale + hint_height(scale))
}

impl Layout {
    pub fn fitting(width: usize, height: usize) -> Self {
        // Past ten times, half a border is a whole step of the scale, so that stops being allowed.
        let fits = |&scale: &usize| {
            (LEAST_WIDTH * scale).max(Picture::WIDTH * (scale - 1) + 1) <= width
                && LEAST_HEIGHT * scale + hint_height(scale) <= height
        };
        let scale = (2..).take_while(fits).last().unwrap_or(1);
        let hint_top = height.saturating_sub(hint_height(scale));
        let centre = |room: usize, size: usize| (room as isize - (size * scale) as isize) / 2;
        Self {
            scale,
            left: centre(width, Picture::WIDTH),
            top: centre(hint_top, Picture::HEIGHT),
            hint_top,
            text_scale: text_scale(scale).min(width / hint::WIDTH).max(1),
        }
    }
}

fn text_scale(scale: usize) -> usize {
    (2 * scale).div_ceil(3)
}

fn hint_height(scale: usize) -> usize {
    hint::HEIGHT * text_scale(scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_opened_at_a_scale_shows_the_whole_picture_at_that_scale() {
        for scale in 1..=16 {
            let (width, height) = window_size(scale);
            let layout = Layout::fitting(width, height);
            assert_eq!((layout.scale, layout.left, layout.top), (scale, 0, 0));
        }
    }

    #[test]
    fn a_small_laptop_still_gets_three_times() {
        assert_eq!(Layout::fitting(1366, 700).scale, 3);
    }
}
