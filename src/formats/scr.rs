//! SCR: the screen's memory, and nothing else.

use anyhow::{Result, bail};

use super::foreign::Foreign;
use super::plus3dos;
use crate::machine::{COLUMNS, ROWS, SCREEN};
use crate::tape::{FileKind, Header, Tape, saved_block};

const LENGTH: usize = (SCREEN.end - SCREEN.start) as usize;
const BITMAP_LENGTH: usize = LENGTH - COLUMNS * ROWS;
const BLACK_ON_WHITE: u8 = 0x38;
/// Screens of later machines: a Timex's two bitmaps, with or without a byte for their colour, and
/// an ordinary screen with a palette.
const TIMEX_LENGTHS: [usize; 2] = [2 * BITMAP_LENGTH, 2 * BITMAP_LENGTH + 1];
const ULA_PLUS_LENGTH: usize = LENGTH + 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen(Box<[u8; LENGTH]>);

impl Screen {
    /// Memory that is too short is taken to have no colours.
    pub fn at_start_of(memory: &[u8]) -> Self {
        Self(Box::new(std::array::from_fn(|at| memory.get(at).copied().unwrap_or(BLACK_ON_WHITE))))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[..]
    }

    /// What `SAVE "screen" SCREEN$` would write.
    pub fn as_tape(&self) -> Tape {
        let (name, length) = (*b"screen    ", LENGTH as u16);
        let header = Header {
            kind: FileKind::Code,
            name,
            length,
            parameter: SCREEN.start,
            lines_length: Header::UNUSED,
        };
        Tape::standard([header.block(), saved_block(Header::DATA_FLAG, self.bytes())])
    }
}

pub fn is_likely(bytes: &[u8]) -> bool {
    plus3dos::content(bytes).unwrap_or(bytes).len() == LENGTH
}

pub fn read(bytes: &[u8]) -> Result<Screen> {
    let bytes = plus3dos::content(bytes).unwrap_or(bytes);
    match bytes.len() {
        LENGTH | BITMAP_LENGTH => Ok(Screen::at_start_of(bytes)),
        ULA_PLUS_LENGTH => bail!(Foreign("a screen with a ULAplus palette")),
        length if TIMEX_LENGTHS.contains(&length) => bail!(Foreign("a screen of a Timex")),
        length => bail!("a Spectrum's screen has {LENGTH} bytes, and this has {length}"),
    }
}
