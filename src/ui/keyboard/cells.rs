//! The keyboard as a table of text, for a terminal.

use super::legends::Legends;
use super::pixels::{ACTIVE, GREEN, RED, RED_ON_RUBBER, RUBBER};
use super::{Pressed, ROWS, key_areas};
use crate::ui::area::Area;
use crate::ui::cells::{Cell, Grid, Pen};
use crate::ui::colours::{BLACK, SELECTION, STRESSED, TEXT, WHITE};

const EXPLANATION: &str = "Green: Tab first.  Red: with Alt.  Red below: Tab, then with Alt.";

/// Draws the keyboard at the top of `room`, so that the line that is being typed stays in view.
pub fn draw_cells(grid: &mut Grid, mut room: Area, pressed: Pressed) {
    let keys: Vec<_> =
        key_areas(Area::default()).map(|(key, _)| (key, lines(Legends::of(key)))).collect();
    let length = ROWS[0].1.len();
    let width = |column: usize| {
        let lines = keys.iter().skip(column).step_by(length).flat_map(|(_, lines)| lines);
        lines.map(|(text, _)| text.chars().count()).max().unwrap_or(0)
    };
    let mut case = room.cut_top(4 * ROWS.len() + 1);
    grid.fill(case, Cell::blank(BLACK));
    for row in keys.chunks(length) {
        let mut strip = case.cut_top(4);
        for (column, (key, lines)) in row.iter().enumerate() {
            let mut cell = strip.cut_left(width(column));
            strip.cut_left(1);
            for (number, (text, ink)) in lines.iter().enumerate() {
                let rubber = match *key {
                    key if pressed.down.contains(key) => SELECTION,
                    key if pressed.active.contains(key) => ACTIVE,
                    _ => RUBBER,
                };
                let place = cell.cut_top(1);
                let paper = if matches!(number, 1 | 2) { rubber } else { BLACK };
                grid.fill(place, Cell::blank(paper));
                grid.write(text, place, Pen::new(*ink, paper));
                if number == 1 && text.chars().nth(1) == Some(' ') {
                    grid.write(&text[..1], place, Pen::new(WHITE, paper));
                }
            }
        }
    }
    grid.write(EXPLANATION, case, Pen::new(TEXT, BLACK));
}

/// A key's four lines of text with their colours: one above the key, two on it, and one below it.
fn lines(
    Legends { letter, name, keyword, symbol, above, below, on_a_pc }: Legends,
) -> [(String, u32); 4] {
    let Some(letter) = letter else {
        return ["", name[0], name[1], ""].map(|text| (text.to_owned(), WHITE));
    };
    let face = (format!("{letter} {symbol}"), RED_ON_RUBBER);
    if letter.is_ascii_digit() {
        let [above, on_a_pc] = [&above, on_a_pc].map(|text| text.chars().take(6).collect());
        return [(above, WHITE), face, (on_a_pc, STRESSED), (below, RED)];
    }
    [(above, GREEN), face, (keyword, WHITE), (below, RED)]
}
