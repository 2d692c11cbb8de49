//! What is drawn over the picture: a message at the top, and status marks in the bottom right
//! corner. Both stay within the border when they fit there.

use std::ops::Range;

use super::action::Action;
use super::area::Area;
use super::canvas::{Align, Canvas};
use super::colours::{ALARM, NEWS, OUTLINE, TEXT, WHITE};
use super::font::Font;
use super::layout::Layout;
use super::text::{self, Ruler};
use crate::session::CaptureKind;

/// A message that would not fit the window gets a smaller font, down to this size.
const MIN_FONT_SIZE: usize = 7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
    /// The action of the button beside the message, on a host that has buttons.
    pub action: Option<Action>,
}

impl Message {
    pub fn news(text: impl AsRef<str>) -> Self {
        Self { text: text::tidied(text.as_ref()), is_error: false, action: None }
    }

    pub fn offer(text: impl AsRef<str>, action: Action) -> Self {
        Self { action: Some(action), ..Self::news(text) }
    }

    pub fn error(text: impl AsRef<str>) -> Self {
        Self { is_error: true, ..Self::news(text) }
    }
}

/// A status indicator, which is shown for as long as its state lasts.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Machine(&'static str),
    Recording(CaptureKind),
    Muted,
    Paused,
    /// The game is about to go on, after a load.
    Ready,
    /// The speed as a multiple of the true speed, or `None` for top speed.
    Speed(Option<f64>),
    /// The tape is loading. The value is the percentage played, or `None` if the hint shows that.
    Tape(Option<usize>),
    Disk,
}

impl Mark {
    pub fn words(&self) -> String {
        match self {
            Self::Machine(name) => (*name).to_owned(),
            Self::Recording(kind) => format!("● {}", kind.extension().to_uppercase()),
            Self::Muted => "Muted".to_owned(),
            Self::Paused => "Paused".to_owned(),
            Self::Ready => "Get ready".to_owned(),
            Self::Speed(Some(speed)) => format!("Speed {:.0}%", 100.0 * speed),
            Self::Speed(None) => "Top speed".to_owned(),
            Self::Tape(Some(percent)) => format!("▶ Tape {percent}%"),
            Self::Tape(None) => "▶ Tape".to_owned(),
            Self::Disk => "● Disk".to_owned(),
        }
    }
}

/// Draws a message at the top of the window. Returns the rows that it covers.
pub fn draw_message(canvas: &mut Canvas, layout: &Layout, message: &Message) -> Range<usize> {
    let margin = layout.font_size / 3;
    let room = layout.window.inset(margin, margin);
    let fits = |font: &Font| lay_out_message(message, *font, room).0.height <= room.height;
    let mut fonts = (MIN_FONT_SIZE..=layout.font_size).rev().map(Font::plain);
    let font = fonts.find(fits).unwrap_or(Font::plain(MIN_FONT_SIZE));
    let (area, lines) = lay_out_message(message, font, room);
    draw_background(canvas, area, font, message.is_error);
    let mut inside = area.inset(0, font.size / 3);
    for line in lines {
        canvas.write(line, inside.cut_top(font.line_height()), Align::Centre, font, WHITE);
    }
    0..area.bottom() + margin
}

/// The area that a message takes at the top of `room`, and its wrapped lines.
fn lay_out_message(message: &Message, font: Font, room: Area) -> (Area, Vec<&str>) {
    let padding = 3 * font.size / 2;
    let lines = text::wrapped(&message.text, font, room.width.saturating_sub(padding));
    let width = lines.iter().map(|line| font.width(line)).max().unwrap_or(0) + padding;
    let height = lines.len() * font.line_height() + 2 * (font.size / 3);
    (Area { top: room.top, height, ..room.centred(width, 0) }, lines)
}

/// Draws the status marks from right to left, along the bottom of the picture. Returns the rows of
/// pixels that they cover.
pub fn draw_marks(canvas: &mut Canvas, layout: &Layout, marks: &[Mark]) -> Range<usize> {
    let font = Font::bold((layout.font_size * 7 / 10).max(9));
    let gap = layout.font_size / 3;
    let mut room = layout.screen.inset(gap, gap).cut_bottom(font.size * 17 / 10);
    for mark in marks {
        let words = mark.words();
        let area = room.cut_right(font.width(&words) + font.size);
        room.cut_right(gap);
        draw_background(canvas, area, font, matches!(mark, Mark::Recording(_)));
        canvas.write(&words, area, Align::Centre, font, TEXT);
    }
    if marks.is_empty() { 0..0 } else { room.rows() }
}

/// Draws the background for some text, with an outline that shows against any border colour.
fn draw_background(canvas: &mut Canvas, area: Area, font: Font, is_red: bool) {
    canvas.fill_rounded(area, font.size / 2, if is_red { ALARM } else { OUTLINE });
    canvas.fill_rounded(area.inset(1, 1), font.size / 2, if is_red { ALARM } else { NEWS });
}
