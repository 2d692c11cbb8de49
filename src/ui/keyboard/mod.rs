//! The 48K's rubber keyboard, shown below the picture: where its keys are.

mod cells;
pub mod legends;
mod pixels;

pub(super) use cells::draw_cells;
pub(super) use pixels::draw;

use super::area::Area;
use crate::hardware::machine::{Key, Keys};

/// The narrowest window, in pixels, in which the keyboard's legends are large enough to read.
pub const MIN_WIDTH: usize = 640;

/// The distance from one key to the next, in layout units. The keyboard's other sizes use the same
/// units.
const PITCH: usize = 20;
const CASE_WIDTH: usize = 222;
/// Each row's indent in layout units, and its keys. `^` stands for CAPS SHIFT, and `$` for SYMBOL
/// SHIFT.
const ROWS: [(usize, &[u8; 10]); 4] =
    [(2, b"1234567890"), (11, b"qwertyuiop"), (16, b"asdfghjkl\r"), (2, b"^zxcvbnm$ ")];
/// The height of a row of keys, in layout units. `FOOT_HEIGHT` is that of the line which explains
/// the colours.
const ROW_HEIGHT: usize = 16;
const FOOT_HEIGHT: usize = 6;
const CASE_HEIGHT: usize = 1 + ROWS.len() * ROW_HEIGHT + FOOT_HEIGHT;

/// The keys that are highlighted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressed {
    pub down: Keys,
    /// The keys that the running program would act on.
    pub active: Keys,
    /// The key that a gamepad's cursor is on, if any.
    pub cursor: Option<Key>,
}

/// The height of the keyboard in a window of this size.
pub(super) fn height_in(window: Area) -> usize {
    (window.width * CASE_HEIGHT / CASE_WIDTH).min(window.height * 42 / 100)
}

/// The rectangle of the keyboard's case, as large as fits in `area`.
fn case(area: Area) -> Area {
    area.centred(area.height * CASE_WIDTH / CASE_HEIGHT * 11 / 10, area.height)
}

/// Each key with its cell, which includes the legends above and below the key.
fn key_areas(area: Area) -> impl Iterator<Item = (Key, Area)> {
    let case = case(area);
    let x = move |units: usize| case.left + units * case.width / CASE_WIDTH;
    let y = move |row: usize| case.top + (1 + row * ROW_HEIGHT) * case.height / CASE_HEIGHT;
    ROWS.into_iter().enumerate().flat_map(move |(row, (indent, legends))| {
        legends.iter().scan(indent, move |left, &legend| {
            let (key, width) = match legend {
                b'^' => (Key::CAPS_SHIFT, PITCH + 5),
                b'$' => (Key::SYMBOL_SHIFT, PITCH),
                b' ' => (Key::SPACE, PITCH + 11),
                _ => (Key::from_legend(legend)?, PITCH),
            };
            let start = x(std::mem::replace(left, *left + width));
            let (width, height) = (x(*left) - start, y(row + 1) - y(row));
            Some((key, Area { left: start, top: y(row), width, height }))
        })
    })
}

pub(super) fn key_at(area: Area, x: usize, y: usize) -> Option<Key> {
    key_areas(area).find(|(_, cell)| cell.contains(x, y)).map(|(key, _)| key)
}

/// The forty keys, row by row from the top left.
pub fn keys() -> impl Iterator<Item = Key> {
    key_areas(Area::default()).map(|(key, _)| key)
}

/// The key that is `right` columns to the right of `key` and `down` rows below it, wrapping around
/// at the edges.
pub fn key_beside(key: Key, right: isize, down: isize) -> Key {
    let keys: Vec<Key> = keys().collect();
    let index = keys.iter().position(|&it| it == key).unwrap_or(0);
    let length = ROWS[0].1.len();
    let moved =
        |from: usize, by: isize, count: usize| (from + count).saturating_add_signed(by) % count;
    keys[moved(index / length, down, ROWS.len()) * length + moved(index % length, right, length)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_forty_keys_are_where_a_spectrum_has_them() {
        let area = Area { left: 0, top: 400, width: 960, height: 307 };
        assert_eq!(key_areas(area).fold(Keys::NONE, |all, (key, _)| all | key).iter().count(), 40);
        assert_eq!(key_at(area, 870, 510), Key::with_letter_or_digit(b'p'));
        assert_eq!((key_at(area, 20, 650), key_at(area, 20, 399)), (Some(Key::CAPS_SHIFT), None));
        assert_eq!(key_beside(Key::CAPS_SHIFT, -1, 0), Key::SPACE);
        assert_eq!(key_beside(Key::SPACE, 0, -1), Key::ENTER);
    }
}
