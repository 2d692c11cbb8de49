//! Draws the shape of a user-defined graphic, or of the DATA that would make one.
//!
//! Programs define their graphics in too many ways to be read from the text. So the program is run, and
//! the shape is taken from its memory.

use std::sync::Arc;

use super::document::Span;
use crate::basic::analysis::{Analysis, Word};
use crate::basic::keywords::{BIN, DATA, USR};
use crate::basic::{Item, listing};
use crate::emulator::Command;
use crate::firmware::rom::AMSTRAD_48;
use crate::firmware::sysvars::UDG;
use crate::hardware::machine::Memory;
use crate::session::{Config, Session};

/// The most frames for which a program is run, which is half a minute.
const MOST_FRAMES: u64 = 1500;
/// How many frames after its first change a shape is taken to be finished.
const SETTLING: u64 = 100;
/// Where the ROM's font has its capital A. The graphics start as copies of the capitals.
const CAPITAL_A: usize = 0x3E08;

type Shape = [u8; 8];

/// The graphic or the DATA at `offset`, and its shape as Markdown.
pub fn shape_at(analysis: &Analysis, offset: usize) -> Option<(Span, String)> {
    let line = analysis.line_at(offset)?;
    let word = analysis.word_at(offset)?;
    let statement =
        line.statements.iter().find(|words| words.iter().any(|it| it.range == word.range))?;
    let (span, shape) = match word.item {
        Item::Number(_) if statement[0].item == Item::Keyword(DATA) => in_data(statement, word)?,
        Item::Text => {
            let (span, letter) = letter_at(offset, word, statement, &analysis.text)?;
            (span, defined_by(&analysis.text, letter)?)
        }
        _ => return None,
    };
    let row = |byte: u8| {
        let pixels: String = (0..8).map(|x| if byte << x >= 0x80 { "██" } else { "··" }).collect();
        format!("{pixels} {byte:3}\n")
    };
    Some((span, format!("```\n{}```", String::from_iter(shape.map(row)))))
}

/// The eight bytes that `word` is one of, if it is in a run of bytes that divides into eights.
fn in_data(statement: &[Word], word: &Word) -> Option<(Span, Shape)> {
    let byte = |value: &[Word]| match value {
        [number] | [Word { item: Item::Keyword(BIN), .. }, number] => match number.item {
            Item::Number(it @ 0.0..=255.0) if it.fract() == 0.0 => {
                Some((number.range.clone(), it as u8))
            }
            _ => None,
        },
        _ => None,
    };
    let values = Vec::from_iter(statement[1..].split(|it| it.item == Item::Sign(b',')).map(byte));
    let runs = values.split(Option::is_none).filter(|run| run.len() % 8 == 0);
    let mut eights =
        runs.flat_map(|run| run.chunks(8)).map(|it| Vec::from_iter(it.iter().flatten()));
    let bytes = eights.find(|bytes| bytes.iter().any(|it| it.0 == word.range))?;
    Some((bytes[0].0.start..bytes[7].0.end, std::array::from_fn(|row| bytes[row].1)))
}

/// The letter of the graphic at `offset` in a string: either an escape such as `\a`, or the operand of USR.
fn letter_at(offset: usize, string: &Word, statement: &[Word], text: &str) -> Option<(Span, u8)> {
    let bytes = text.as_bytes();
    let follows_usr =
        |pair: &[Word]| pair[0].item == Item::Keyword(USR) && pair[1].range == string.range;
    let span = if statement.windows(2).any(follows_usr) && string.range.len() == 3 {
        string.range.start..string.range.end - 1
    } else {
        let start = [offset, offset.checked_sub(1)?]
            .into_iter()
            .find(|&it| bytes.get(it) == Some(&b'\\'))?;
        start..start + 2
    };
    let letter = bytes.get(span.end - 1)?.to_ascii_lowercase();
    (b'a'..=b'u').contains(&letter).then_some((span, letter))
}

/// The shape that a listing gives a graphic as it starts, or `None` if it leaves the letter as it was.
fn defined_by(text: &str, letter: u8) -> Option<Shape> {
    let mut program = listing::read_all(text).ok()?.0.programs.pop()?;
    program.autostart.get_or_insert(0);
    let mut emulator = Session::new(Config::default()).emulator().fork();
    emulator.apply(Command::OpenProgram(Arc::new(program)));
    while emulator.is_starting() && emulator.machine().frame() < MOST_FRAMES {
        emulator.run_frame();
    }
    let shape_in = |memory: &Memory, start: u16| -> Shape {
        std::array::from_fn(|row| {
            memory.byte(start.wrapping_add(8 * u16::from(letter - b'a') + row as u16))
        })
    };
    let font = &AMSTRAD_48[CAPITAL_A + 8 * usize::from(letter - b'a')..];
    let unchanged = *font.first_chunk()?;
    let mut shape = unchanged;
    let mut end = MOST_FRAMES;
    while emulator.machine().frame() < end {
        emulator.run_frame();
        let memory = emulator.machine().memory();
        let now = shape_in(memory, memory.word(UDG));
        if memory.has_basic_rom() && std::mem::replace(&mut shape, now) != now {
            end = end.min(emulator.machine().frame() + SETTLING);
        }
    }
    (shape != unchanged).then_some(shape)
}
