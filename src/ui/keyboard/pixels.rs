//! Draws the keyboard as Sinclair made it: grey rubber keys in a black case, with the rainbow.

use super::legends::Legends;
use super::{CASE_HEIGHT, CASE_WIDTH, FOOT_HEIGHT, PITCH, Pressed, case, key_areas};
use crate::hardware::machine::Key;
use crate::ui::area::Area;
use crate::ui::canvas::{Align, Canvas};
use crate::ui::colours::{BLACK, PANEL, SELECTION, STRESSED, WHITE, mix};
use crate::ui::font::Font;
use crate::ui::text::Ruler;

const CASE: u32 = 0x0E0E10;
pub const RUBBER: u32 = 0x45525E;
const HELD: u32 = 0x16689C;
/// The colour of a key that the running program would act on.
pub const ACTIVE: u32 = 0x1E6B3A;
pub const RED: u32 = 0xFF6E62;
/// A lighter red for legends on the keys themselves, which is readable against the grey rubber.
pub const RED_ON_RUBBER: u32 = 0xFFA89E;
pub const GREEN: u32 = 0x55E06A;
/// The smallest font size for legends, in pixels. If they would be smaller, they are not drawn.
const MIN_FONT_SIZE: usize = 7;
const EXPLANATIONS: [(&str, u32); 4] = [
    ("Green: Tab, then the key", GREEN),
    ("Red: with Ctrl", RED_ON_RUBBER),
    ("Red below: Tab, then with Ctrl", RED),
    ("Yellow: your own keyboard's key", STRESSED),
];

pub fn draw(canvas: &mut Canvas, area: Area, pressed: Pressed) {
    if area.height == 0 {
        return;
    }
    let mut case = case(area);
    canvas.fill(area, PANEL);
    canvas.fill(case, CASE);
    let pitch = case.width * PITCH / CASE_WIDTH;
    let mut corner = case;
    canvas.rainbow(corner.cut_right(pitch * 5 / 4), pitch / 9 + 1, 0.36);
    let font = Font::plain(pitch * 16 / 100);
    for (key, cell) in key_areas(area) {
        draw_key(canvas, key, cell, font, pressed);
    }
    if font.size < MIN_FONT_SIZE {
        return;
    }
    let mut foot = case.cut_bottom(case.height * FOOT_HEIGHT / CASE_HEIGHT);
    foot.cut_left(pitch / 5);
    for (text, colour) in EXPLANATIONS {
        let room = foot.cut_left(font.width(text) + pitch * 2 / 5);
        canvas.write(text, room, Align::Left, font, colour);
    }
}

fn draw_key(canvas: &mut Canvas, key: Key, cell: Area, font: Font, pressed: Pressed) {
    let Legends { letter, name, keyword, symbol, above, below, on_a_pc } = Legends::of(key);
    let has_legends = font.size >= MIN_FONT_SIZE;
    let mut face = cell.inset(font.size * 2 / 5, 0);
    let margin = if has_legends { cell.height * 22 / 100 } else { cell.height / 10 };
    let top = face.cut_top(margin);
    let bottom = face.cut_bottom(margin);
    let radius = font.size * 2 / 5;
    let edge = font.size.div_ceil(8);
    if pressed.cursor == Some(key) {
        let ring = cell.centred(face.width + 2 * edge, face.height + 2 * edge);
        canvas.fill_rounded(ring, radius + edge, SELECTION);
    }
    let rubber = match key {
        _ if pressed.down.contains(key) => HELD,
        _ if pressed.active.contains(key) => ACTIVE,
        _ => RUBBER,
    };
    canvas.fill_rounded(face, radius, mix(rubber, BLACK, 110));
    face.cut_bottom(edge);
    canvas.fill_rounded(face, radius, rubber);

    let mut write = |text: &str, area: Area, align: Align, font: Font, colour: u32| {
        canvas.write(text, area, align, font.shrunk_to(text, area.width), colour);
    };
    let mut inside = face.inset(font.size / 4, edge / 2);
    let Some(letter) = letter else {
        let colour = if key == Key::SYMBOL_SHIFT { RED_ON_RUBBER } else { WHITE };
        let height = inside.height / if name[1].is_empty() { 1 } else { 2 };
        for line in name {
            write(line, inside.cut_top(height), Align::Centre, Font::bold(font.size + 1), colour);
        }
        return write(if has_legends { on_a_pc } else { "" }, bottom, Align::Left, font, STRESSED);
    };
    if !has_legends {
        return write(&letter.to_string(), inside, Align::Centre, Font::bold(inside.height), WHITE);
    }
    let large = Font::bold(font.size * 19 / 10);
    let is_digit = letter.is_ascii_digit();
    // A long keyword needs the key's whole width, so the letter is drawn above the keyword's line.
    let last_line = inside.cut_bottom(inside.height * 2 / 5);
    write(&keyword, last_line, Align::Right, font, WHITE);
    write(on_a_pc, last_line, Align::Right, font, STRESSED);
    let letter = letter.to_string();
    write(&letter, inside.cut_left(large.width(&letter) + edge), Align::Left, large, WHITE);
    let symbol_font =
        if symbol.chars().count() == 1 { Font::bold(font.size * 5 / 4) } else { font };
    write(&symbol, inside, Align::Right, symbol_font, RED_ON_RUBBER);
    write(&above, top, Align::Left, font, if is_digit { WHITE } else { GREEN });
    write(&below, bottom, Align::Left, font, RED);
}
