//! A rectangle of pixels. Cutting one never gives a negative size, however small the window is.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn of_size((width, height): (usize, usize)) -> Self {
        Self { left: 0, top: 0, width, height }
    }

    pub fn right(self) -> usize {
        self.left + self.width
    }

    pub fn bottom(self) -> usize {
        self.top + self.height
    }

    pub fn rows(self) -> Range<usize> {
        self.top..self.bottom()
    }

    /// The `(x, y)` position of each point in the area, row by row.
    pub fn places(self) -> impl Iterator<Item = (usize, usize)> {
        self.rows().flat_map(move |y| (self.left..self.right()).map(move |x| (x, y)))
    }

    pub fn contains(self, x: usize, y: usize) -> bool {
        (self.left..self.right()).contains(&x) && self.rows().contains(&y)
    }

    /// This area with `across` removed from both the left and the right, and `down` from both the
    /// top and the bottom.
    pub fn inset(self, across: usize, down: usize) -> Self {
        self.centred(self.width.saturating_sub(2 * across), self.height.saturating_sub(2 * down))
    }

    /// An area of at most this size, in the middle of this one.
    pub fn centred(self, width: usize, height: usize) -> Self {
        let (width, height) = (width.min(self.width), height.min(self.height));
        let (left, top) = ((self.width - width) / 2, (self.height - height) / 2);
        Self { left: self.left + left, top: self.top + top, width, height }
    }

    /// Removes a strip from the top, and returns that strip.
    pub fn cut_top(&mut self, height: usize) -> Self {
        let strip = Self { height: height.min(self.height), ..*self };
        self.top = strip.bottom();
        self.height -= strip.height;
        strip
    }

    pub fn cut_bottom(&mut self, height: usize) -> Self {
        let rest = self.cut_top(self.height.saturating_sub(height));
        std::mem::replace(self, rest)
    }

    pub fn cut_left(&mut self, width: usize) -> Self {
        let strip = Self { width: width.min(self.width), ..*self };
        self.left = strip.right();
        self.width -= strip.width;
        strip
    }

    pub fn cut_right(&mut self, width: usize) -> Self {
        let rest = self.cut_left(self.width.saturating_sub(width));
        std::mem::replace(self, rest)
    }
}
