//! Draws a panel as text, for a terminal.

use super::{Beside, Form, Panel, Preview, document};
use crate::ui::area::Area;
use crate::ui::cells::{Cell, Grid, Pen, mosaic};
use crate::ui::colours::{BAR, BLACK, PANEL, QUIET_TEXT, RAINBOW, SELECTION, TEXT, WHITE};
use crate::ui::text::{self, Monospace};

const USUAL_WIDTH: usize = 56;
const BROWSER_WIDTH: usize = 130;
const BROWSER_ROWS: usize = 16;
/// The fewest columns that must remain for the list's labels if a preview picture is to be shown
/// beside them.
const NAMES_WIDTH: usize = 60;
const PICTURE_WIDTH: usize = 40;
const FILMSTRIP_LIST_WIDTH: usize = 34;
const HELP_ROWS: usize = 2;

impl Panel {
    pub(in crate::ui) fn draw_cells(&self, grid: &mut Grid, room: Area) {
        let listed = || self.entries.iter().filter(|entry| entry.is_listed());
        let has_pictures =
            self.beside != Beside::Nothing || listed().any(|it| it.preview != Preview::None);
        let widths = listed().map(|it| it.label.chars().count() + it.note.chars().count() + 8);
        let width = match self.form {
            Form::Text(_) => document::COLUMNS + 2,
            _ if has_pictures => BROWSER_WIDTH,
            _ => widths.max().unwrap_or(0).max(USUAL_WIDTH),
        };
        let rows = match self.question {
            Some(_) => 0,
            None if self.form != Form::List || self.filmstrip().is_some() => room.height,
            None if has_pictures => BROWSER_ROWS,
            None => listed().count(),
        };
        let subtitle_rows = usize::from(!self.subtitle.is_empty());
        let mut area = room.centred(width, rows + subtitle_rows + HELP_ROWS + 3);
        grid.fill(area, Cell::blank(PANEL));
        let title = area.cut_top(1);
        let field = area.cut_bottom(1);
        grid.fill(title, Cell::blank(BLACK));
        let mut title = title.inset(1, 0);
        grid.write(&self.title, title, Pen::new(WHITE, BLACK));
        RAINBOW.iter().rev().for_each(|&colour| grid.fill(title.cut_right(2), Cell::blank(colour)));
        let subtitle = area.cut_top(subtitle_rows).inset(1, 0);
        let shown = text::shortened(&self.subtitle, &[&self.subtitle], Monospace, subtitle.width);
        grid.write(&shown, subtitle, Pen::new(QUIET_TEXT, PANEL));

        self.draw_typed(grid, field);
        match &self.form {
            Form::Text(document) => {
                let mut area = area.inset(1, 0);
                for line in document.lines_from(self.selected, area.width).take(area.height) {
                    grid.write(line, area.cut_top(1), Pen::new(TEXT, PANEL));
                }
            }
            Form::Picture => self.draw_picture(grid, area),
            Form::List | Form::Grid => self.draw_choices(grid, area, has_pictures),
        }
    }

    fn draw_choices(&self, grid: &mut Grid, mut area: Area, has_pictures: bool) {
        let mut below = area.cut_bottom(HELP_ROWS + 1).inset(1, 0);
        below.cut_top(1);
        if self.filmstrip().is_some() {
            let room = area.width.saturating_sub(FILMSTRIP_LIST_WIDTH);
            self.draw_picture(grid, area.cut_right(room).inset(1, 0));
        } else if has_pictures && area.width >= NAMES_WIDTH + PICTURE_WIDTH {
            self.draw_picture(grid, area.cut_right(PICTURE_WIDTH + 2).inset(1, 0));
        }
        let help = self.draw_rows(grid, area);
        let (text, ink) = self.question.as_deref().map_or((help, QUIET_TEXT), |it| (it, TEXT));
        grid.write_wrapped(text, &mut below, Pen::new(ink, PANEL));
    }

    /// Draws the visible rows. Returns the help for the selected row, or its label if that had to
    /// be shortened.
    fn draw_rows(&self, grid: &mut Grid, mut area: Area) -> &str {
        let first = self.first_shown(area.height);
        let mut help = "Nothing matches";
        for (index, entry) in self.visible().enumerate().skip(first).take(area.height) {
            let is_selected = index == self.selected;
            let [pen, quiet] = if is_selected {
                [Pen::new(BLACK, SELECTION); 2]
            } else {
                [TEXT, QUIET_TEXT].map(|ink| Pen::new(ink, PANEL))
            };
            let mut row = area.cut_top(1);
            grid.fill(row, Cell::blank(pen.paper));
            // Mark the selected row with `>` as well as with colour, because a terminal may have no
            // colours.
            grid.write(if is_selected { ">" } else { "" }, row.cut_left(2), pen);
            let note = text::shortened(&entry.note, &[], Monospace, row.width / 2);
            let note = if entry.sideways.is_some() {
                format!(" < {note} > ")
            } else {
                format!(" {note} ")
            };
            grid.write_right(&note, &mut row, quiet);
            let label =
                text::shortened(&entry.label, &self.neighbours(index), Monospace, row.width);
            grid.write(&label, row, pen);
            if is_selected {
                help = if label == entry.label { &entry.help } else { &entry.label };
            }
        }
        help
    }

    fn draw_picture(&self, grid: &mut Grid, area: Area) {
        let beside = self.pictures_beside().into_iter().next().flatten();
        if let Some(thumbnail) = beside.or_else(|| self.picture_of(self.selection()?)) {
            let image = thumbnail.image();
            // A terminal's cell is twice as high as it is wide.
            let (columns, half_rows) = image.size_within((area.width, 2 * area.height));
            let (width, height) = image.size();
            let rows = Vec::from_iter(image.rows());
            mosaic::draw(grid, area.centred(columns, half_rows / 2), &rows, [0..width, 0..height]);
        }
    }

    fn draw_typed(&self, grid: &mut Grid, field: Area) {
        grid.fill(field, Cell::blank(BAR));
        let mut field = field.inset(1, 0);
        let quiet = Pen::new(QUIET_TEXT, BAR);
        let escape_hint = self.escape_hint(|hint| 3 * hint.len() <= 2 * field.width);
        grid.write_right(&format!(" {escape_hint}"), &mut field, quiet);
        let typed = text::tidied(&self.typed) + "_";
        match self.placeholder() {
            Some(placeholder) => grid.write(placeholder, field, quiet),
            None => grid.write(
                &text::shortened(&typed, &[&typed], Monospace, field.width),
                field,
                Pen::new(WHITE, BAR),
            ),
        }
    }
}
