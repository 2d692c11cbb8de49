//! The layout of a panel's parts. Both drawing and mouse handling use it.

use std::sync::Arc;

use super::{Beside, Filmstrip, Form, MenuEntry, Panel, Preview};
use crate::ui::area::Area;
use crate::ui::font::Font;
use crate::ui::layout::Layout;
use crate::ui::text::{self, Ruler};

/// A panel's minimum width, in ems. Long rows widen it, up to `MAX_WIDTH` or the window's width. A
/// panel with a preview has `BROWSER_WIDTH`.
const MIN_WIDTH: usize = 25;
const BROWSER_WIDTH: usize = 50;
const TEXT_WIDTH: usize = 43;
const MAX_WIDTH: usize = 64;
/// The most rows that are measured to choose a panel's width. A tape's menu may have any number of
/// blocks.
const MAX_MEASURED: usize = 500;
/// The fixed number of rows in a list that has a preview beside it, so that the panel keeps its
/// size.
const BROWSER_ROWS: usize = 16;
/// The width of the list beside a filmstrip's large picture, in ems.
const FILMSTRIP_LIST_WIDTH: usize = 18;
/// The width of an option's value, with its two arrows, in ems.
const VALUE_WIDTH: usize = 11;

#[derive(Clone, Copy)]
pub struct PanelLayout {
    pub font: Font,
    pub small_font: Font,
    pub panel: Area,
    pub title: Area,
    pub subtitle: Area,
    /// The rows of a list, or the lines of a question.
    pub body: Area,
    pub preview: Area,
    /// The filmstrip, which is empty in most panels.
    pub strip: Area,
    pub help: Area,
    /// The text field, which shows what has been typed.
    pub field: Area,
    pub rows: usize,
    row_height: usize,
}

impl PanelLayout {
    pub fn of(panel: &Panel, layout: &Layout) -> Self {
        let em = layout.font_size;
        let font = Font::plain(em);
        let small_font = Font::plain((em * 5 / 6).max(10));
        let room = layout.window.inset(em / 2, em / 2);
        let is_list = panel.form == Form::List;
        let is_browser = is_list && panel.beside != Beside::Nothing;
        let listed =
            || panel.entries.iter().take(MAX_MEASURED).filter(|entry| is_list && entry.is_listed());
        let row_width =
            |it: &Arc<MenuEntry>| font.width(&it.label) + small_font.width(&it.note) + 4 * em;
        let widest = match panel.form {
            Form::List if is_browser => BROWSER_WIDTH * em,
            Form::List => listed().map(row_width).max().unwrap_or(0),
            Form::Text(_) => TEXT_WIDTH * em,
            Form::Grid | Form::Picture => room.width,
        };
        let width = if panel.form == Form::Grid {
            widest
        } else {
            widest.clamp(MIN_WIDTH * em, MAX_WIDTH * em)
        };
        let width = width.min(room.width);
        let text_width = width.saturating_sub(2 * em);

        let has_pictures = listed().any(|entry| entry.preview != Preview::None);
        let row_height = if has_pictures { em * 7 / 2 } else { em * 8 / 5 };
        // Reserve lines for the help text. They are also used to show in full a label that is too
        // long for its row.
        let help_lines = if is_browser || listed().any(|entry| !entry.help.is_empty()) {
            2
        } else if is_list && widest > width {
            3
        } else {
            0
        };
        let title = em * 2;
        let subtitle = if panel.subtitle.is_empty() { 0 } else { em * 8 / 5 };
        let help = help_lines * small_font.line_height() + help_lines.min(1) * em / 2;
        let field = em * 9 / 5;
        let padding = em / 3;
        let strip = panel.filmstrip().map_or(0, |_| Filmstrip::height(text_width, em));
        let others = title + subtitle + strip + help + field + 2 * padding;
        let wanted = match &panel.question {
            Some(question) => text::wrapped(question, font, text_width).len(),
            None if is_browser => BROWSER_ROWS,
            None if !is_list => usize::MAX,
            None => listed().count(),
        };
        let rows = wanted.min(room.height.saturating_sub(others) / row_height).max(1);

        let whole =
            room.centred(width, if is_list { others + rows * row_height } else { room.height });
        let mut rest = whole;
        let title = rest.cut_top(title);
        let subtitle = rest.cut_top(subtitle);
        let field = rest.cut_bottom(field);
        let help = rest.cut_bottom(help);
        let strip = rest.cut_bottom(strip).inset(em, 0);
        let mut body = rest.inset(padding, padding);
        let preview = body.cut_right(match panel.form {
            Form::Picture => width,
            _ if panel.filmstrip().is_some() => width.saturating_sub(FILMSTRIP_LIST_WIDTH * em),
            _ if is_browser => width * 36 / 100,
            _ => 0,
        });
        Self {
            font,
            small_font,
            panel: whole,
            title,
            subtitle,
            body,
            preview,
            strip,
            help,
            field,
            rows,
            row_height,
        }
    }

    pub fn row(&self, row: usize) -> Area {
        Area { top: self.body.top + row * self.row_height, height: self.row_height, ..self.body }
    }

    /// The arrows on each side of an option's value, if the row has room for them.
    pub fn arrows(&self, row: usize) -> Option<[Area; 2]> {
        let em = self.font.size;
        let mut value = self.row(row).cut_right(VALUE_WIDTH * em);
        let arrows = [value.cut_left(em * 3 / 2), value.cut_right(em * 3 / 2)];
        (value.width > 0).then_some(arrows)
    }
}
