//! The picture to show, which may be a blend of two frames.
//!
//! Some programs alternate two screens at every frame, and rely on the eye to mix them into new
//! colours. That works only on a display that is synchronised with the Spectrum. On any other
//! display the picture flickers, unless we blend the frames ourselves.

use super::Line;
use crate::hardware::machine::Picture;

#[derive(Clone, Copy)]
pub struct Frames<'a> {
    pub newest: &'a Picture,
    /// The frame before `newest`, if the two are to be blended.
    pub previous: Option<&'a Picture>,
}

impl<'a> From<&'a Picture> for Frames<'a> {
    fn from(newest: &'a Picture) -> Self {
        Self { newest, previous: None }
    }
}

impl Frames<'_> {
    pub(in crate::ui) fn line(self, y: usize) -> Line {
        let mut line = [0; _];
        self.draw_line(y, &mut line);
        line
    }

    pub(super) fn draw_line(self, y: usize, line: &mut Line) {
        self.newest.draw_line(y, line);
        if let Some(previous) = self.previous.filter(|it| !it.has_same_line(self.newest, y)) {
            blend_lines(line, &previous.line(y));
        }
    }

    /// A line with twice as many pixels, for a picture that is wide.
    pub(super) fn wide_line(self, y: usize) -> [u32; 2 * Picture::WIDTH] {
        let mut line = self.newest.wide_line(y);
        if let Some(previous) = self.previous {
            blend_lines(&mut line, &previous.wide_line(y));
        }
        line
    }

    /// Whether line `y` looks the same in `self` as in `other`. The order of two blended frames
    /// does not matter.
    pub fn has_same_line(self, other: Self, y: usize) -> bool {
        let same = |one: &Picture, other: &Picture| one.has_same_line(other, y);
        match (self.previous, other.previous) {
            (None, None) => same(self.newest, other.newest),
            (Some(own), Some(its)) => {
                same(self.newest, other.newest) && same(own, its)
                    || same(self.newest, its) && same(own, other.newest)
            }
            _ => false,
        }
    }
}

fn blend_lines(line: &mut [u32], other: &[u32]) {
    for (pixel, &other) in line.iter_mut().zip(other) {
        *pixel = blend(*pixel, other);
    }
}

/// Blends two colours by averaging their light. The light of a channel is taken as the square of
/// its level.
fn blend(one: u32, other: u32) -> u32 {
    let level = |shift: u32| {
        let [one, other] = [one, other].map(|it| f32::from((it >> shift) as u8));
        ((((one * one + other * other) / 2.0).sqrt() + 0.5) as u32) << shift
    };
    if one == other { one } else { level(16) | level(8) | level(0) }
}
