//! The row of keys from which a gamepad chooses, along the bottom of the picture.

use std::ops::Range;

use super::canvas::{Align, Canvas};
use super::colours::{BLACK, NEWS, OUTLINE, SELECTION, WHITE};
use super::font::Font;
use super::layout::Layout;
use super::text::Ruler;

/// The most keys that are shown at once. A longer row scrolls to keep the selected key in view.
const MOST_SHOWN: usize = 9;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyRow {
    pub names: Vec<String>,
    pub selected: usize,
}

impl KeyRow {
    /// Draws the row, and returns the rows of pixels that it covers.
    pub(super) fn draw(&self, canvas: &mut Canvas, layout: &Layout) -> Range<usize> {
        let font = Font::bold(layout.font_size);
        let gap = font.size / 3;
        let height = font.size * 17 / 10;
        let first = self
            .selected
            .saturating_sub(MOST_SHOWN / 2)
            .min(self.names.len().saturating_sub(MOST_SHOWN));
        let mut labels = Vec::from_iter(
            self.names.iter().map(String::as_str).enumerate().skip(first).take(MOST_SHOWN),
        );
        if first > 0 {
            labels.insert(0, (usize::MAX, "‹"));
        }
        if first + MOST_SHOWN < self.names.len() {
            labels.push((usize::MAX, "›"));
        }
        let width = |label: &str| height.max(font.width(label) + font.size);
        let total = labels.iter().map(|(_, label)| width(label) + gap).sum();
        let mut room = layout.screen.inset(gap, gap).cut_bottom(height).centred(total, height);
        let rows = room.rows();
        for (index, label) in labels {
            let area = room.cut_left(width(label));
            room.cut_left(gap);
            let [fill, ink] =
                if index == self.selected { [SELECTION, BLACK] } else { [NEWS, WHITE] };
            canvas.fill_rounded(area, gap, OUTLINE);
            canvas.fill_rounded(area.inset(1, 1), gap, fill);
            canvas.write(label, area, Align::Centre, font, ink);
        }
        rows
    }
}
