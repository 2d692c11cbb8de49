//! The screen of the music player: the titles, the time, and a meter for each channel.

use crate::basic::charset;
use crate::firmware::rom;
use crate::formats::info;
use crate::hardware::audio::Sound;
use crate::hardware::machine::{
    BANK_LENGTH, COLUMNS, Picture, ROWS, SCREEN, attribute_address, bitmap_address,
};

const BRIGHT_WHITE_ON_BLACK: u8 = 0x47;
const TIME_ROW: usize = 17;
const FIRST_METER_ROW: usize = 19;
const METER_NAMES: [&str; 4] = ["A", "B", "C", "Beeper"];
const METER_COLUMN: usize = 8;
const METER_LENGTH: usize = COLUMNS - METER_COLUMN - 1;
/// One cell of a meter, and the bright green, yellow and red inks of its thirds.
const BAR: [u8; 8] = [0, 0xFE, 0xFE, 0xFE, 0xFE, 0xFE, 0xFE, 0];
const METER_INKS: [u8; 3] = [0x44, 0x46, 0x42];
const FULL_LEVEL: usize = 15;

/// Makes a RAM bank whose screen shows each of `texts` as a word-wrapped paragraph.
pub fn title_screen(texts: [&String; 4]) -> Box<[u8; BANK_LENGTH]> {
    let mut rows: Vec<Vec<u8>> = Vec::new();
    for text in texts.into_iter().filter(|text| !text.is_empty()) {
        rows.extend([vec![], vec![]]);
        let codes: Vec<u8> =
            text.chars().map(|it| charset::from_unicode(it).unwrap_or(b'?')).collect();
        for word in codes.split(|&code| code == b' ').flat_map(|word| word.chunks(COLUMNS - 1)) {
            match rows.last_mut().filter(|row| row.len() + word.len() < COLUMNS) {
                Some(row) => row.extend([b" ", word].concat()),
                None => rows.push([b" ", word].concat()),
            }
        }
    }
    let mut bank = Box::new([0; BANK_LENGTH]);
    bank[SCREEN.len() - COLUMNS * ROWS..SCREEN.len()].fill(BRIGHT_WHITE_ON_BLACK);
    for (row, codes) in rows.iter().enumerate().take(ROWS) {
        write_row(&mut bank[..], row, codes);
    }
    bank
}

/// The picture of `titles`, with the time and the meters over its last rows. `played` and `length`
/// are in frames.
pub fn with_meters(titles: &[u8], played: u64, length: Option<u32>, sound: &Sound) -> Picture {
    let mut screen = titles[..SCREEN.len()].to_vec();
    (TIME_ROW - 1..ROWS).for_each(|row| write_row(&mut screen, row, &[]));
    let length = length.map_or(String::new(), |it| format!(" of {}", info::track_time(it.into())));
    write_row(&mut screen, TIME_ROW, format!(" {}{length}", info::track_time(played)).as_bytes());
    for ((row, name), level) in (FIRST_METER_ROW..).zip(METER_NAMES).zip(levels(sound)) {
        write_row(&mut screen, row, format!(" {name}").as_bytes());
        for cell in 0..METER_LENGTH * level / FULL_LEVEL {
            let column = METER_COLUMN + cell;
            draw_cell(&mut screen, row, column, BAR);
            let ink = METER_INKS[METER_INKS.len() * cell * cell / METER_LENGTH.pow(2)];
            screen[usize::from(attribute_address(8 * row, column) - SCREEN.start)] = ink;
        }
    }
    Picture::still(&screen, 0, None)
}

/// The levels of the AY's three channels and of the beeper, up to `FULL_LEVEL`.
fn levels(sound: &Sound) -> [usize; 4] {
    let [a, b, c] = sound.chips[0].start.unwrap_or_default().levels();
    [a, b, c, if sound.steps.is_empty() { 0 } else { FULL_LEVEL }]
}

/// Writes a row of characters, and blanks the rest of the row.
fn write_row(screen: &mut [u8], row: usize, codes: &[u8]) {
    for column in 0..COLUMNS {
        draw_cell(screen, row, column, rom::glyph(codes.get(column).copied().unwrap_or(b' ')));
    }
}

fn draw_cell(screen: &mut [u8], row: usize, column: usize, pattern: [u8; 8]) {
    for (line, bits) in pattern.into_iter().enumerate() {
        screen[usize::from(bitmap_address(8 * row + line, column) - SCREEN.start)] = bits;
    }
}
