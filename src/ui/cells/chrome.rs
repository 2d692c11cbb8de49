//! A terminal's status bar: the hint, the status marks, the messages, and reminders of Ctrl+G and
//! Ctrl+C. The bar is below the picture or, in a terminal of the usual 24 rows, beside it.

use super::grid::{Cell, Grid, Pen};
use crate::hardware::machine::{COLUMNS, ROWS};
use crate::ui::HintKeys;
use crate::ui::area::Area;
use crate::ui::colours::{ALARM, BAR, NEWS, STRESSED, TEXT, WHITE};
use crate::ui::overlay::Message;
use crate::ui::text::{self, Monospace};
use crate::ui::view::Scene;

const SIDE_WIDTH: usize = 16;
/// The fewest rows in which the picture is drawn. It is less than `ROWS` because a status line,
/// such as tmux's, leaves a terminal a row or two short.
const MIN_ROWS: usize = ROWS - 2;
/// The number of terminal columns that the hint needs in order to fit on one line.
const HINT_WIDTH: usize = 80;

pub struct Chrome {
    pub screen: Area,
    bar: Area,
    is_beside: bool,
}

impl Chrome {
    /// Lays out a terminal of this size. Returns `None` if the terminal is too small.
    pub fn fitting((columns, rows): (usize, usize)) -> Option<Self> {
        let mut screen = Area::of_size((columns, rows));
        let height = if columns < HINT_WIDTH { 5 } else { 2 };
        let is_beside = rows < ROWS + height;
        let bar = if is_beside { screen.cut_right(SIDE_WIDTH) } else { screen.cut_bottom(height) };
        (screen.width >= COLUMNS && screen.height >= MIN_ROWS).then_some(Self {
            screen,
            bar,
            is_beside,
        })
    }

    pub fn draw(&self, grid: &mut Grid, scene: &Scene, interrupt: &str) {
        grid.fill(self.bar, Cell::blank(BAR));
        let mut bar = self.bar;
        bar.cut_left(1);
        let marks = scene.marks.iter().map(|mark| format!("*{}*", mark.words()));
        let machine = scene.framing.has_hint.then(|| scene.hint.machine.to_owned());
        let ways_out = ["*Ctrl+G* menu".to_owned(), format!("*Ctrl+C* {interrupt}")];
        let status: Vec<String> = ways_out.into_iter().chain(machine).chain(marks).collect();
        let mut phrases = Vec::new();
        if scene.framing.has_hint {
            phrases.extend(scene.hint.phrases(HintKeys::Terminal));
        }
        let mut room_for_messages = self.screen;
        if self.is_beside {
            let mut foot = bar.cut_bottom(status.len());
            status.iter().for_each(|phrase| write_stressed(grid, phrase, &mut foot.cut_top(1)));
            phrases.iter().for_each(|phrase| write_stressed(grid, phrase, &mut bar));
            bar.cut_top(1);
            let rows = |it: &Message| text::wrapped(&it.text, Monospace, bar.width).len();
            if scene.message.as_ref().map_or(0, rows) < bar.height {
                room_for_messages = bar;
            }
        } else {
            let mut foot = bar.cut_bottom(bar.height / 2);
            write_stressed(grid, &status.join("   "), &mut foot);
            write_stressed(grid, &phrases.join("  "), &mut bar);
        }
        if let Some(Message { text, is_error, .. }) = &scene.message {
            let pen = Pen::new(WHITE, if *is_error { ALARM } else { NEWS });
            grid.write_wrapped(text, &mut room_for_messages, pen);
        }
    }
}

/// Writes wrapped text, and highlights the parts that are between asterisks.
fn write_stressed(grid: &mut Grid, text: &str, area: &mut Area) {
    let parts = text.split('*').zip([TEXT, STRESSED].into_iter().cycle());
    let mut inks =
        parts.flat_map(|(part, ink)| part.chars().filter(|&it| it != ' ').map(move |_| ink));
    for line in text::wrapped(&text.replace('*', ""), Monospace, area.width) {
        let mut row = area.cut_top(1);
        for character in line.chars() {
            let ink = if character == ' ' { TEXT } else { inks.next().unwrap_or(TEXT) };
            grid.write(character.encode_utf8(&mut [0; 4]), row.cut_left(1), Pen::new(ink, BAR));
        }
    }
}
