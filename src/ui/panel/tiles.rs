//! Draws a grid's tiles.

use super::grid::GridLayout;
use super::pixels::draw_scroll_bar;
use super::placing::PanelLayout;
use super::{MenuEntry, Panel};
use crate::ui::area::Area;
use crate::ui::canvas::{Align, Canvas};
use crate::ui::colours::{BAR, BLACK, PANEL, QUIET_TEXT, SELECTION, STRESSED, TEXT, mix};
use crate::ui::font::Font;
use crate::ui::text;

impl Panel {
    pub(super) fn draw_tiles(&self, canvas: &mut Canvas, placing: &PanelLayout) {
        let grid = GridLayout::of(self, placing);
        let em = placing.font.size;
        canvas.above(placing.body.bottom(), |canvas| {
            for (line, heading) in grid.shown() {
                let font = Font::bold(placing.small_font.size);
                canvas.write(line.heading, heading.inset(em / 3, 0), Align::Left, font, STRESSED);
            }
            for (index, tile) in grid.tiles() {
                if let Some(entry) = self.entry(index) {
                    self.draw_tile(canvas, entry, tile, index == self.selected, (&grid, placing));
                }
            }
        });
        let shown = grid.shown().count().saturating_sub(1).max(1);
        if grid.first_line > 0 || grid.lines.len() > shown + 1 {
            draw_scroll_bar(
                canvas,
                placing,
                grid.first_line..grid.first_line + shown,
                grid.lines.len(),
            );
        }
    }

    fn draw_tile(
        &self,
        canvas: &mut Canvas,
        entry: &MenuEntry,
        tile: Area,
        is_selected: bool,
        (grid, placing): (&GridLayout, &PanelLayout),
    ) {
        let em = placing.font.size;
        let (ink, quiet_ink) =
            if is_selected { (BLACK, mix(BLACK, SELECTION, 60)) } else { (TEXT, QUIET_TEXT) };
        if is_selected {
            canvas.fill_rounded(tile, em / 3, SELECTION);
        }
        let picture = grid.picture_in(tile);
        match self.picture_of(entry) {
            Some(thumbnail) => canvas.image(thumbnail, picture),
            None if entry.action.file().is_some() => draw_cassette(canvas, picture),
            None => draw_folder(canvas, picture),
        }
        if is_selected && entry.action.details().is_some() {
            let badge = grid.badge_in(tile);
            canvas.fill_rounded(badge, badge.width / 2, BLACK);
            canvas.fill_rounded(badge.inset(2, 2), badge.width / 2, SELECTION);
            canvas.write("i", badge, Align::Centre, Font::bold(em), BLACK);
        }
        let mut words = Area { top: picture.bottom() + em / 6, height: tile.height, ..picture };
        let note_font = Font::plain((em * 2 / 3).max(9));
        for (line, font, colour) in
            [(&entry.label, placing.small_font, ink), (&entry.note, note_font, quiet_ink)]
        {
            let shown = text::truncated(line, font, words.width);
            canvas.write(&shown, words.cut_top(font.line_height()), Align::Left, font, colour);
        }
    }
}

/// Stands in for a picture that has not been found.
fn draw_cassette(canvas: &mut Canvas, area: Area) {
    canvas.fill(area, BAR);
    let unit = area.width / 20;
    let shell = area.centred(11 * unit, 7 * unit);
    canvas.fill_rounded(shell, unit, mix(PANEL, QUIET_TEXT, 40));
    let mut window = shell.centred(7 * unit, 2 * unit);
    canvas.fill_rounded(window, unit, PANEL);
    for reel in [window.cut_left(2 * unit), window.cut_right(2 * unit)] {
        canvas.fill_rounded(reel, unit, BAR);
    }
}

/// The picture of a tile that leads to the folders, and not to a game.
fn draw_folder(canvas: &mut Canvas, area: Area) {
    canvas.fill(area, BAR);
    let unit = area.width / 20;
    let colour = mix(PANEL, STRESSED, 170);
    let mut folder = area.centred(9 * unit, 7 * unit);
    canvas.fill_rounded(Area { width: 4 * unit, ..folder }, unit / 2, colour);
    folder.cut_top(unit);
    canvas.fill_rounded(folder, unit / 2, colour);
}
