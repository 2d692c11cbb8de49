//! A row of pictures that spans the rewind history, with a cursor at the moment that is shown.

use super::pixels::draw_framed;
use crate::ui::action::{Action, Scrub};
use crate::ui::area::Area;
use crate::ui::canvas::Canvas;
use crate::ui::colours::{BAR, SELECTION, WHITE};
use crate::ui::thumbnail::Thumbnail;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filmstrip {
    /// The picture of the chosen moment, which is shown large.
    pub picture: Thumbnail,
    /// `COUNT` pictures at even intervals, oldest first.
    pub pictures: Vec<Thumbnail>,
    /// The chosen moment's position along the strip, from 0 to `LENGTH`.
    pub position: usize,
    /// The positions of the ends of the clip that would be saved.
    pub clip: [usize; 2],
}

impl Filmstrip {
    pub const COUNT: usize = 8;
    pub const LENGTH: usize = 1000;
    /// Left and Right move by a second.
    pub const SIDEWAYS: [Action; 2] = [Action::Scrub(Scrub::By(-50)), Action::Scrub(Scrub::By(50))];

    /// The height that a strip of this width needs, with the track below its pictures.
    pub(super) fn height(width: usize, em: usize) -> usize {
        width / Self::COUNT * 3 / 4 + em
    }

    /// The action for a click at `x` on a strip that fills `area`.
    pub(super) fn click(area: Area, x: usize) -> Action {
        let along =
            x.saturating_sub(area.left) * Self::LENGTH / area.width.saturating_sub(1).max(1);
        Action::Scrub(Scrub::To(along))
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area, em: usize) {
        let mut row = area;
        let track = row.cut_bottom(em).inset(0, em / 3);
        let width = row.width / Self::COUNT;
        for picture in &self.pictures {
            draw_framed(canvas, picture, row.cut_left(width).inset(1, 1));
        }
        let cursor_width = (em / 5).max(2);
        let x_of = |position| {
            area.left + area.width.saturating_sub(cursor_width) * position / Self::LENGTH
        };
        let [start, end] = self.clip.map(x_of);
        canvas.fill(track, BAR);
        canvas.fill(Area { left: start, width: end - start, ..track }, SELECTION);
        canvas.fill(Area { left: x_of(self.position), width: cursor_width, ..area }, WHITE);
    }
}
