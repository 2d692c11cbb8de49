//! Turns a PNG into a Spectrum's screen.
//!
//! Each cell of 8 by 8 pixels can have only two colours, which are both bright or both not. A cell that
//! has more gets the pair that is nearest to its pixels.

use anyhow::{Result, bail};

use super::{Parsed, Screen, png};
use crate::hardware::machine::{
    COLUMNS, PALETTE, Picture, ROWS, SCREEN, attribute_address, bitmap_address,
};

/// The most cells that the warning names.
const MOST_NAMED: usize = 12;
/// The index in `PALETTE` of the first bright colour.
const BRIGHT: usize = 8;
const WHITE: usize = 7;

/// For each of a cell's 64 pixels, its distance from each colour of `PALETTE`.
type Distances = Vec<[u32; 16]>;

pub fn read(bytes: &[u8]) -> Result<Parsed<Screen>> {
    let ((width, height), pixels) = png::read(bytes, Picture::WIDTH * Picture::HEIGHT)?;
    let [columns, lines] = Picture::PAPER;
    let (left, top) = match (width, height) {
        (Picture::WIDTH, Picture::HEIGHT) => (columns.start, lines.start),
        size if size == (columns.len(), lines.len()) => (0, 0),
        _ => bail!(
            "a screen has 256x192 pixels, or 320x240 with its border, and this has {width}x{height}"
        ),
    };
    let mut memory = vec![0; SCREEN.len()];
    let mut fitted = Vec::new();
    for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        let pixel =
            |at: usize| pixels[(top + 8 * row + at / 8) * width + left + 8 * column + at % 8];
        let distances: Distances =
            (0..64).map(|at| PALETTE.map(|colour| distance(pixel(at), colour))).collect();
        let [ink, paper] = best_colours(&distances);
        let mut store = |address: u16, byte: u8| memory[usize::from(address - SCREEN.start)] = byte;
        for (line, pixels) in (8 * row..).zip(distances.chunks(8)) {
            let bits = pixels.iter().fold(0, |bits, it| bits << 1 | u8::from(it[ink] < it[paper]));
            store(bitmap_address(line, column), bits);
        }
        store(attribute_address(8 * row, column), ((paper << 3) | (ink % BRIGHT)) as u8);
        if distances.iter().any(|it| it.iter().any(|&other| other < it[ink].min(it[paper]))) {
            fitted.push(format!("{row},{column}"));
        }
    }
    Ok(Parsed::new(Screen::at_start_of(&memory), warning(&fitted)))
}

/// The square of the distance between two colours.
fn distance(one: u32, other: u32) -> u32 {
    let channels = one.to_be_bytes().into_iter().zip(other.to_be_bytes());
    channels.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
}

/// The ink and the paper that are nearest to a cell's pixels, as indexes into `PALETTE`. The paper is
/// the commoner colour.
fn best_colours(distances: &Distances) -> [usize; 2] {
    let pairs = [0, BRIGHT].into_iter().flat_map(|first| {
        (first..first + BRIGHT).flat_map(move |one| (first..one).map(move |other| [one, other]))
    });
    let error = |&[one, other]: &[usize; 2]| -> u32 {
        distances.iter().map(|it| it[one].min(it[other])).sum()
    };
    let [one, other] = pairs.min_by_key(error).unwrap_or_default();
    // A cell of one colour gets an ink in which a program's printing will show.
    let plain = |paper: usize| {
        let ink = if paper % BRIGHT < 4 { WHITE } else { 0 };
        [paper / BRIGHT * BRIGHT + ink, paper]
    };
    match distances.iter().filter(|it| it[one] < it[other]).count() {
        0 => plain(other),
        1..32 => [one, other],
        64 => plain(one),
        _ => [other, one],
    }
}

fn warning(cells: &[String]) -> Option<String> {
    let named = cells[..cells.len().min(MOST_NAMED)].join(" ");
    let more = match cells.len().saturating_sub(MOST_NAMED) {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    (!cells.is_empty()).then(|| {
        format!(
            "a cell can have two colours of one brightness, so these were fitted, by row and column: {named}{more}"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paper_of(picture: &Picture) -> Vec<u32> {
        let [columns, lines] = Picture::PAPER;
        lines.flat_map(|y| picture.line(y)[columns.clone()].to_vec()).collect()
    }

    #[test]
    fn a_picture_of_any_screen_comes_back_pixel_for_pixel() {
        let noise = std::iter::successors(Some(1u32), |it| Some(it.wrapping_mul(69_069) + 1));
        let memory = Vec::from_iter(noise.map(|it| (it >> 24) as u8).take(SCREEN.len()));
        let picture = Screen::at_start_of(&memory).picture();
        for file in [png::write(&picture), png::write_pixels(256, &paper_of(&picture))] {
            let Parsed { value, warnings } = read(&file.unwrap()).unwrap();
            assert!(warnings.is_empty() && paper_of(&value.picture()) == paper_of(&picture));
        }
    }

    #[test]
    fn a_third_colour_or_a_second_brightness_is_fitted_and_named_but_another_shade_is_not() {
        let mut pixels = vec![0xCDCDCD; 256 * 192];
        pixels[8 * 256 + 16..][..4].copy_from_slice(&[0xCD0000, 0xCD0000, 0xCD0000, 0xCD00CD]);
        pixels[191 * 256 + 255] = 0x0000FF;
        let Parsed { value, warnings } = read(&png::write_pixels(256, &pixels).unwrap()).unwrap();
        assert!(warnings[0].text.ends_with(": 1,2 23,31"), "{warnings:?}");
        // Red ink on white paper.
        assert_eq!([value.bytes()[6144 + 34], value.bytes()[34]], [7 << 3 | 2, 0xF0]);
    }
}
