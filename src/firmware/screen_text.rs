//! Reads the screen as text.
//!
//! A Spectrum has no text mode: characters are drawn as pixels. So we match each cell's pixels
//! against the ROM's font and any font that the program has set, both plain and inverted.

use std::collections::HashMap;

use super::rom;
use super::sysvars::{CHARS, UDG};
use crate::basic::charset::{self, BLOCKS, PRINTABLE, UNKNOWN_SHAPE, USER_GRAPHICS};
use crate::hardware::machine::{COLUMNS, Memory, ROWS, attribute_address, bitmap_address};

/// The eight lines of a cell's pixels.
pub type Shape = [u8; 8];

const SOLID: char = '█';

#[derive(Clone, Copy)]
struct Cell {
    character: char,
    inverse: bool,
}

/// The character shapes that can be recognised on the screen: the ROM's font, and any font that the
/// program has set.
pub struct Alphabet(HashMap<Shape, Cell>);

impl Alphabet {
    pub fn of(memory: &Memory) -> Self {
        Self(known_shapes(memory))
    }

    /// The characters that a row of cells shows.
    pub fn read(&self, shapes: [Shape; COLUMNS]) -> String {
        let unknown = Cell { character: UNKNOWN_SHAPE, inverse: false };
        row_text(&shapes.map(|shape| *self.0.get(&shape).unwrap_or(&unknown)))
    }

    /// The letter that has this shape, and whether it is inverted. A block graphic is not a letter.
    pub fn letter(&self, shape: Shape) -> Option<(char, bool)> {
        let is_letter = |cell: &&Cell| {
            charset::from_unicode(cell.character).is_some_and(|code| PRINTABLE.contains(&code))
        };
        self.0.get(&shape).filter(is_letter).map(|cell| (cell.character, cell.inverse))
    }
}

/// The screen's 24 rows, each of 32 characters.
pub fn rows(memory: &Memory) -> Vec<String> {
    rows_in(&Alphabet::of(memory), memory)
}

/// The screen's 24 rows, with each user-defined graphic shown as a letter in a circle.
pub fn rows_with_graphics(memory: &Memory) -> Vec<String> {
    rows_in(&Alphabet(shapes_with_graphics(memory)), memory)
}

/// The code of the character or the graphic in a cell, if its shape is recognised.
pub fn code_at(memory: &Memory, row: usize, column: usize) -> Option<u8> {
    let character = shapes_with_graphics(memory).get(&shape_at(memory, row, column))?.character;
    charset::from_unicode(character).or(charset::from_circled(character))
}

/// A cell's attribute byte, and its fields. `ink` and `paper` are from 0 to 7.
pub struct Colours {
    pub attribute: u8,
    pub ink: u8,
    pub paper: u8,
    pub is_bright: bool,
}

pub fn colours(memory: &Memory, row: usize, column: usize) -> Colours {
    let attribute = memory.screen_from(attribute_address(8 * row, column))[0];
    Colours {
        attribute,
        ink: attribute % 8,
        paper: attribute / 8 % 8,
        is_bright: attribute / 64 % 2 == 1,
    }
}

/// The known shapes, with the user-defined graphics added. A graphic that has not been defined is a
/// copy of its letter, and is read as that letter.
fn shapes_with_graphics(memory: &Memory) -> HashMap<Shape, Cell> {
    let mut shapes = known_shapes(memory);
    let first = memory.word(UDG);
    for inverse in [false, true] {
        for (code, start) in USER_GRAPHICS.zip((0..).step_by(8)) {
            let line = |line: usize| memory.unpaged(first.wrapping_add(start + line as u16), 1)[0];
            let shape = std::array::from_fn(line).map(|line| if inverse { !line } else { line });
            let character = charset::to_circled(code).unwrap_or(UNKNOWN_SHAPE);
            shapes.entry(shape).or_insert(Cell { character, inverse });
        }
    }
    shapes
}

fn rows_in(alphabet: &Alphabet, memory: &Memory) -> Vec<String> {
    let shapes = |row| std::array::from_fn(|column| shape_at(memory, row, column));
    (0..ROWS).map(|row| alphabet.read(shapes(row))).collect()
}

fn shape_at(memory: &Memory, row: usize, column: usize) -> Shape {
    std::array::from_fn(|line| memory.screen_from(bitmap_address(8 * row + line, column))[0])
}

/// Turns a row of cells into text. An inverse space looks like a solid block, so solid cells next
/// to an inverse character are read as spaces.
fn row_text(cells: &[Cell; COLUMNS]) -> String {
    let leads_to_inverse = |cells: &mut dyn Iterator<Item = &Cell>| {
        cells.filter(|cell| cell.character != SOLID).take(1).any(|cell| cell.inverse)
    };
    let character = |(column, cell): (usize, &Cell)| {
        let is_space = cell.character == SOLID
            && (leads_to_inverse(&mut cells[column..].iter())
                || leads_to_inverse(&mut cells[..column].iter().rev()));
        if is_space { ' ' } else { cell.character }
    };
    cells.iter().enumerate().map(character).collect()
}

/// Maps each shape that we can read to its character. If two share a shape, the first listed wins.
fn known_shapes(memory: &Memory) -> HashMap<Shape, Cell> {
    let font = memory.word(CHARS);
    let program_glyph = |code: u8| -> Shape {
        let start = font.wrapping_add(8 * u16::from(code));
        std::array::from_fn(|line| memory.unpaged(start.wrapping_add(line as u16), 1)[0])
    };
    let letters = || {
        let of_rom = PRINTABLE.map(|code| (rom::glyph(code), code));
        of_rom.chain(PRINTABLE.map(|code| (program_glyph(code), code)))
    };
    let upright = BLOCKS.map(|code| (block_shape(code), code)).chain(letters());
    let inverse = letters().map(|(shape, code)| (shape.map(|line| !line), code, true));

    let mut shapes = HashMap::with_capacity(4 * PRINTABLE.len());
    for (shape, code, inverse) in upright.map(|(shape, code)| (shape, code, false)).chain(inverse) {
        let character = charset::to_unicode(code).unwrap_or(UNKNOWN_SHAPE);
        shapes.entry(shape).or_insert(Cell { character, inverse });
    }
    shapes
}

/// The shape of a block graphic, whose code has a bit for each quarter of the cell.
fn block_shape(code: u8) -> Shape {
    std::array::from_fn(|line| {
        let half = if line < 4 { code } else { code >> 2 };
        (half & 1) * 0x0F + (half >> 1 & 1) * 0xF0
    })
}
