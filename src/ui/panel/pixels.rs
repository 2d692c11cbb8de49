//! Draws a panel, with the black title, the stripes and the cyan bar of a Spectrum 128's menu.

use std::ops::Range;

use super::document::{self, Document};
use super::placing::PanelLayout;
use super::{Form, MenuEntry, Panel, Preview};
use crate::basic::charset;
use crate::ui::area::Area;
use crate::ui::canvas::{Align, Canvas};
use crate::ui::colours::{BAR, BLACK, OUTLINE, PANEL, QUIET_TEXT, SELECTION, TEXT, WHITE, mix};
use crate::ui::font::Font;
use crate::ui::layout::Layout;
use crate::ui::text::{self, Ruler};
use crate::ui::thumbnail::Thumbnail;

impl Panel {
    pub(in crate::ui) fn draw(&self, canvas: &mut Canvas, layout: &Layout) {
        let placing = PanelLayout::of(self, layout);
        let PanelLayout { font, small_font, panel, .. } = placing;
        let em = font.size;
        canvas.fill(layout.window.centred(panel.width + 2, panel.height + 2), OUTLINE);
        canvas.fill(panel, PANEL);
        draw_title(canvas, &self.title, placing.title, em);
        canvas.fill(placing.subtitle, BAR);
        let subtitle = placing.subtitle.inset(em, 0);
        // The end of a path is its most useful part, so shortening keeps the end.
        let shown = text::shortened(&self.subtitle, &[&self.subtitle], small_font, subtitle.width);
        canvas.write(&shown, subtitle, Align::Left, small_font, QUIET_TEXT);

        match &self.form {
            Form::List => self.draw_list(canvas, &placing),
            Form::Grid => self.draw_tiles(canvas, &placing),
            Form::Text(document) => self.draw_document(canvas, document, &placing),
            Form::Picture => {}
        }
        let note = match (&self.question, &self.form) {
            (Some(question), _) => {
                text::wrapped(question, font, panel.width.saturating_sub(2 * em))
            }
            (None, Form::List | Form::Grid) if self.matches.is_empty() => vec!["Nothing matches"],
            _ => Vec::new(),
        };
        for (row, line) in note.into_iter().take(placing.rows).enumerate() {
            canvas.write(line, placing.row(row).inset(em * 2 / 3, 0), Align::Left, font, TEXT);
        }
        self.draw_pictures_beside(canvas, placing.preview.inset(em / 2, em / 3), em / 2);
        if let Some(filmstrip) = self.filmstrip() {
            filmstrip.draw(canvas, placing.strip, em);
        }
        self.draw_field(canvas, &placing);
    }

    /// Draws the pictures one above another. The last may take all the room that is left.
    fn draw_pictures_beside(&self, canvas: &mut Canvas, mut room: Area, gap: usize) {
        if self.form == Form::Picture || self.filmstrip().is_some() {
            return self
                .pictures_beside()
                .into_iter()
                .flatten()
                .for_each(|it| draw_framed(canvas, it, room));
        }
        for (index, picture) in self.pictures_beside().into_iter().enumerate() {
            let place = room.cut_top(if index == 0 { room.width * 3 / 4 } else { room.height });
            room.cut_top(gap);
            match picture {
                Some(thumbnail) => draw_framed(canvas, thumbnail, place),
                None => canvas.fill(place, BAR),
            }
        }
    }

    fn draw_document(&self, canvas: &mut Canvas, document: &Document, placing: &PanelLayout) {
        let mut area = placing.body.inset(placing.font.size * 2 / 3, 0);
        let font = Font::fixed(placing.small_font.size)
            .shrunk_to(&" ".repeat(document::COLUMNS), area.width);
        let rows = area.height / font.line_height();
        for line in document.lines_from(self.selected, document::COLUMNS).take(rows) {
            canvas.write(line, area.cut_top(font.line_height()), Align::Left, font, TEXT);
        }
        if document.line_count() > rows {
            draw_scroll_bar(
                canvas,
                placing,
                self.selected..self.selected + rows,
                document.line_count(),
            );
        }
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
            draw_scroll_bar(canvas, placing, first..first + placing.rows, count);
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
        let escape_hint = self.escape_hint(|hint| 3 * small_font.width(hint) <= 2 * field.width);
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
    // A game's title may be too long for the ROM's font, or have letters that it lacks.
    if title.chars().count() * cell > cells.width
        || title.chars().any(|it| charset::from_unicode(it).is_none())
    {
        let font = Font::bold(em);
        return canvas.write(
            &text::truncated(title, font, cells.width),
            cells,
            Align::Left,
            font,
            WHITE,
        );
    }
    for character in title.chars() {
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
        match &entry.preview {
            Preview::Of(thumbnail) => draw_framed(canvas, thumbnail, picture),
            _ => canvas.fill(picture, BAR),
        }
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

/// Draws a picture as large as fits in `room`, with a line round it.
pub(super) fn draw_framed(canvas: &mut Canvas, thumbnail: &Thumbnail, room: Area) {
    let inside = room.inset(1, 1);
    let (width, height) = thumbnail.image().size_within((inside.width, inside.height));
    canvas.fill(room.centred(width + 2, height + 2), OUTLINE);
    canvas.image(thumbnail, inside.centred(width, height));
}

/// Draws a bar beside the panel's body, to show that it has the lines `shown` out of `count`.
pub(super) fn draw_scroll_bar(
    canvas: &mut Canvas,
    placing: &PanelLayout,
    shown: Range<usize>,
    count: usize,
) {
    let Area { top, height, .. } = placing.body;
    let width = placing.font.size / 5;
    let length = (height * shown.len() / count).max(8);
    let hidden = count.saturating_sub(shown.len()).max(1);
    let top = top + height.saturating_sub(length) * shown.start.min(hidden) / hidden;
    canvas.fill_rounded(
        Area { left: placing.body.right(), top, width, height: length },
        width,
        QUIET_TEXT,
    );
}
