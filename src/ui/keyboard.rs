//! The 48K's keyboard with all its legends, drawn below the picture. The legends are what the ROM
//! decodes, so they cannot be wrong.

use super::canvas::{Area, Canvas};
use crate::basic::{charset, keywords};
use crate::firmware::editor::Mode;
use crate::firmware::key_codes;
use crate::machine::{Key, Keys};

/// The keyboard's sizes, in pixels of the font.
const KEY_HEIGHT: usize = 52;
const LINE: usize = 10;
pub const HEIGHT: usize = 4 * KEY_HEIGHT + 2 * LINE + 4;
const KEYS_IN_ROW: usize = 10;
/// `^` and `$` stand for the two shifts.
const ROWS: [&[u8; KEYS_IN_ROW]; 4] = [b"1234567890", b"qwertyuiop", b"asdfghjkl\r", b"^zxcvbnm$ "];
const WITH_CAPS_SHIFT: [&str; 10] = [
    "EDIT",
    "CAPS LOCK",
    "TRUE VID",
    "INV VIDEO",
    "LEFT",
    "DOWN",
    "UP",
    "RIGHT",
    "GRAPHICS",
    "DELETE",
];
const ON_A_PC: [&str; 10] =
    ["Home", "End", "PageUp", "PageDown", "Left", "Down", "Up", "Right", "Insert", "Backspace"];

const CASE: u32 = 0x101012;
const RUBBER: u32 = 0x3C4650;
const HELD: u32 = 0x1E64A0;
const WHITE: u32 = 0xFFFFFF;
const RED: u32 = 0xFF8C82;
const GREEN: u32 = 0x6EE66E;
const YELLOW: u32 = 0xFFE14D;

fn keys(area: Area, scale: usize) -> impl Iterator<Item = (Key, Area)> {
    let (width, height) = (area.width / KEYS_IN_ROW, KEY_HEIGHT * scale);
    ROWS.into_iter().flatten().enumerate().filter_map(move |(place, &legend)| {
        let key = match legend {
            b'^' => Key::CAPS_SHIFT,
            b'$' => Key::SYMBOL_SHIFT,
            _ => Key::all().find(|key| key.legend() == legend)?,
        };
        let (left, top) =
            (area.left + place % KEYS_IN_ROW * width, area.top + place / KEYS_IN_ROW * height);
        Some((key, Area { left, top, width, height }))
    })
}

pub(super) fn key_at(area: Area, scale: usize, x: usize, y: usize) -> Option<Key> {
    keys(area, scale).find(|(_, area)| area.contains(x, y)).map(|(key, _)| key)
}

/// From the top: above the key, three lines on it, and below it.
fn legends(key: Key) -> [(String, u32); 5] {
    let gives = |shift: Keys, mode| {
        let code = key_codes::decode(shift | key, mode).unwrap_or(0);
        keywords::name(code)
            .map(str::to_owned)
            .or(charset::to_unicode(code).map(String::from))
            .unwrap_or_default()
    };
    let (symbol, legend) = (Key::SYMBOL_SHIFT.into(), key.legend());
    let name = char::from(legend).to_ascii_uppercase().to_string();
    let plain = |lines: [&str; 3]| {
        [("", WHITE), (lines[0], WHITE), (lines[1], WHITE), (lines[2], YELLOW), ("", WHITE)]
            .map(|(text, colour)| (text.to_owned(), colour))
    };
    let (above, third) = match legend {
        b'a'..=b'z' => {
            let keyword = keywords::name(keywords::on_key(legend)).unwrap_or_default();
            ((gives(Keys::NONE, Mode::Extended), GREEN), (keyword.to_owned(), WHITE))
        }
        b'0'..=b'9' => {
            let place = usize::from(legend - b'0' + 9) % KEYS_IN_ROW;
            ((WITH_CAPS_SHIFT[place].to_owned(), WHITE), (ON_A_PC[place].to_owned(), YELLOW))
        }
        b'\r' => return plain(["ENTER", "", "Enter"]),
        b' ' => return plain(["SPACE", "BREAK is", "Esc"]),
        _ if key == Key::CAPS_SHIFT => return plain(["CAPS", "SHIFT", "Shift"]),
        _ => return plain(["SYMBOL", "SHIFT", "Ctrl"]),
    };
    [
        above,
        (name, WHITE),
        (gives(symbol, Mode::Letters), RED),
        third,
        (gives(symbol, Mode::Extended), RED),
    ]
}

pub(super) fn draw(canvas: &mut Canvas, area: Area, scale: usize, held: Keys) {
    canvas.fill(area, CASE);
    let centred = |canvas: &mut Canvas, text: &str, area: Area, top: usize, colour: u32| {
        // The font has a blank column on each side, which a narrow window does without.
        let count = text.chars().count();
        let advance = (area.width / count.max(1)).clamp(6 * scale, 8 * scale);
        let left = area.left + area.width.saturating_sub(count * advance) / 2;
        for (place, character) in text.chars().take(area.width / advance).enumerate() {
            canvas.text(
                character.encode_utf8(&mut [0; 4]),
                left + place * advance,
                top,
                scale,
                colour,
            );
        }
    };
    for (key, cell) in keys(area, scale) {
        let face = Area {
            left: cell.left + 2 * scale,
            top: cell.top + (LINE + 1) * scale,
            width: cell.width.saturating_sub(4 * scale),
            height: 3 * LINE * scale,
        };
        canvas.fill(face, if held.contains(key) { HELD } else { RUBBER });
        for (line, (text, colour)) in legends(key).into_iter().enumerate() {
            centred(canvas, &text, cell, cell.top + (2 + line * LINE) * scale, colour);
        }
    }
    let top = area.top + (4 * KEY_HEIGHT + 2) * scale;
    let half = |place: usize| Area {
        left: area.left + place * area.width / 2,
        width: area.width / 2,
        ..area
    };
    centred(canvas, "Green: Tab, then the key", half(0), top, GREEN);
    centred(canvas, "Yellow: the PC's own key for it", half(1), top, YELLOW);
    centred(canvas, "Red, on a key: Ctrl with it", half(0), top + LINE * scale, RED);
    centred(canvas, "Red, below: Tab, then Ctrl with it", half(1), top + LINE * scale, RED);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_keyword_is_on_a_key() {
        let shown: Vec<String> = Key::all().flat_map(legends).map(|(text, _)| text).collect();
        let missing: Vec<_> =
            keywords::all().filter(|(_, name)| !shown.iter().any(|text| text == name)).collect();
        assert_eq!(missing, []);
        let on_j = legends(Key::with_legend(b'j').unwrap()).map(|(text, _)| text);
        assert_eq!(on_j, ["VAL", "J", "-", "LOAD", "VAL$"]);
    }

    #[test]
    fn all_forty_keys_are_where_a_spectrum_has_them() {
        let area = Area { left: 0, top: 500, width: 960, height: HEIGHT };
        assert_eq!(keys(area, 1).fold(Keys::NONE, |all, (key, _)| all | key).iter().count(), 40);
        assert_eq!(key_at(area, 1, 950, 560), Key::with_legend(b'p'));
        assert_eq!(
            (key_at(area, 1, 5, 690), key_at(area, 1, 5, 499)),
            (Some(Key::CAPS_SHIFT), None)
        );
    }
}
