//! Draws a panel, with the black title, the stripes and the cyan bar of a Spectrum 128's menu.

use super::placing::PanelLayout;
use super::{MenuEntry, Panel, Preview};
use crate::ui::area::Area;
use crate::ui::canvas::{Align, Canvas};
use crate::ui::colours::{BAR, BLACK, OUTLINE, PANEL, QUIET_TEXT, SELECTION, TEXT, WHITE, mix};
use crate::ui::font::Font;
use crate::ui::layout::Layout;
use crate::ui::text::{self, Ruler};

impl Panel {
    pub(in crate::ui) fn draw(&self, canvas: &mut Canvas, layout: &Layout) {
        let placing = PanelLayout::of(self, layout);
        let PanelLayout { font, small_font, panel, .. } = placing;
        let em = font.size;
        canvas.fill(layout.window.centred(panel.width + 2, panel.height + 2), OUTLINE);
        canvas.fill(panel, PANEL);
        draw_title(canvas, self.title, placing.title, em);
        canvas.fill(placing.subtitle, BAR);
        let subtitle = placing.subtitle.inset(em, 0);
        // The end of a path is its most useful part, so shortening keeps the end.
        let shown = text::shortened(&self.subtitle, &[&self.subtitle], small_font, subtitle.width);
        canvas.write(&shown, subtitle, Align::Left, small_font, QUIET_TEXT);

        let note = match &self.question {
            Some(question) => text::wrapped(question, font, panel.width.saturating_sub(2 * em)),
            None if self.matches.is_empty() => vec!["Nothing matches"],
            None => Vec::new(),
        };
        for (row, line) in note.into_iter().take(placing.rows).enumerate() {
            canvas.write(line, placing.row(row).inset(em * 2 / 3, 0), Align::Left, font, TEXT);
        }
        self.draw_list(canvas, &placing);
        let beside = placing.preview.inset(em / 2, em / 3);
        draw_preview(canvas, &self.preview, Area { height: beside.width * 3 / 4, ..beside });
        self.draw_field(canvas, &placing);
    }

    fn draw_list(&self, canvas: &mut Canvas, placing: &PanelLayout) {
        let first = self.first_shown(placing.rows);
        let count = self.matches.len();
        let mut help = self.selection().map_or("", |entry| &entry.help);
        for (row, entry) in self.visible().skip(first).take(placing.rows).enumerate() {
            let neighbours = self.neighbours(first + row);
            let is_selected = first + row == self.selected;
            if !draw_row(canvas, placing, row, entry, &neighbours, is_selected) && is_selected {
                help = &entry.label;
            }
        }
        if count > placing.rows {
            let Area { top, height, .. } = placing.body;
            let width = placing.font.size / 5;
            let length = (height * placing.rows / count).max(8);
            let top = top + height.saturating_sub(length) * first / (count - placing.rows);
            let thumb = Area { left: placing.body.right(), top, width, height: length };
            canvas.fill_rounded(thumb, width, QUIET_TEXT);
        }

        let font = placing.small_font;
        let mut area = placing.help;
        canvas.fill(area.cut_top(1), mix(PANEL, OUTLINE, 128));
        area = area.inset(placing.font.size, font.size / 4);
        let fits = |font: &Font| {
            text::wrapped(help, *font, area.width).len() * font.line_height() <= area.height + 2
        };
        let least = Font::plain(font.size * 3 / 4);
        let font = (least.size..=font.size).rev().map(Font::plain).find(fits).unwrap_or(least);
        let lines = text::wrapped(help, font, area.width).into_iter();
        for line in lines.take((area.height + 2) / font.line_height()) {
            canvas.write(line, area.cut_top(font.line_height()), Align::Left, font, QUIET_TEXT);
        }
    }

    fn draw_field(&self, canvas: &mut Canvas, placing: &PanelLayout) {
        let PanelLayout { font, small_font, field, .. } = *placing;
        canvas.fill(field, BAR);
        let mut field = field.inset(font.size, 0);
        let escape_hint = self.escape_hint();
        let corner = field.cut_right(small_font.width(escape_hint) + font.size);
        canvas.write(escape_hint, corner, Align::Right, small_font, QUIET_TEXT);
        if let Some(placeholder) = self.placeholder() {
            canvas.write(placeholder, field, Align::Left, small_font, QUIET_TEXT);
        } else {
            let typed = text::tidied(&self.typed);
            let shown = text::shortened(&typed, &[&typed], font, field.width);
            canvas.write(&shown, field.cut_left(font.width(&shown) + 1), Align::Left, font, WHITE);
            canvas.fill(field.cut_left(font.size / 2).inset(0, font.size / 3), SELECTION);
        }
    }
}

fn draw_title(canvas: &mut Canvas, title: &str, mut area: Area, em: usize) {
    canvas.fill(area, BLACK);
    canvas.rainbow(area.cut_right(5 * em), em * 4 / 5, 0.6);
    let cell = 8 * ((em + 4) / 9).max(1);
    let mut cells = area.inset(em, 0).centred(usize::MAX, cell);
    for character in title.chars().take(cells.width / cell) {
        canvas.rom_character(character, cells.cut_left(cell), WHITE);
    }
}

/// Draws one entry. Returns whether its whole label fitted.
fn draw_row(
    canvas: &mut Canvas,
    placing: &PanelLayout,
    row: usize,
    entry: &MenuEntry,
    neighbours: &[&str],
    is_selected: bool,
) -> bool {
    let PanelLayout { font, small_font, .. } = *placing;
    let mut area = placing.row(row);
    let em = font.size;
    let (ink, quiet_ink) =
        if is_selected { (BLACK, mix(BLACK, SELECTION, 60)) } else { (TEXT, QUIET_TEXT) };
    if is_selected {
        canvas.fill_rounded(area, em / 4, SELECTION);
    }
    if entry.preview != Preview::None {
        let picture = area.cut_left(area.height * 4 / 3).inset(em / 4, em / 5);
        draw_preview(canvas, &entry.preview, picture);
    }
    area = area.inset(em * 2 / 3, 0);
    if entry.sideways.is_some()
        && let Some([left, right]) = placing.arrows(row)
    {
        area.width = left.left.saturating_sub(area.left);
        let value = Area { left: left.right(), width: right.left - left.right(), ..left };
        canvas.write(
            &entry.note,
            value,
            Align::Centre,
            font.shrunk_to(&entry.note, value.width),
            ink,
        );
        for (arrow, place) in [("‹", left), ("›", right)] {
            canvas.write(arrow, place, Align::Centre, Font::bold(em), quiet_ink);
        }
    } else if !entry.note.is_empty() {
        let note = text::shortened(&entry.note, &[], small_font, area.width / 2);
        let place = area.cut_right(small_font.width(&note) + em / 2);
        canvas.write(&note, place, Align::Right, small_font, quiet_ink);
    }
    let label = text::shortened(&entry.label, neighbours, font, area.width);
    canvas.write(&label, area, Align::Left, font, ink);
    label == entry.label
}

fn draw_preview(canvas: &mut Canvas, preview: &Preview, area: Area) {
    match preview {
        Preview::None => {}
        Preview::Blank => canvas.fill(area, BAR),
        Preview::Of(thumbnail) => {
            canvas.fill(area, OUTLINE);
            canvas.paper(&thumbnail.0, area.inset(1, 1));
        }
    }
}
