//! SCR: a copy of the Spectrum's screen memory, with no header.
//!
//! It is 6,912 bytes: a bitmap of 256 by 192 pixels, and then a byte of colours for each cell of 8
//! by 8. The 64 bytes of a ULAplus palette may follow.

use anyhow::{Result, bail};

use super::foreign::Foreign;
use super::plus3dos;
use crate::hardware::machine::{COLUMNS, Picture, ROWS, SCREEN, Snapshot, UlaPlus};
use crate::hardware::tape::{FileKind, Header, Tape, saved_block};

const LENGTH: usize = (SCREEN.end - SCREEN.start) as usize;
const BITMAP_LENGTH: usize = LENGTH - COLUMNS * ROWS;
const BLACK_ON_WHITE: u8 = 0x38;
/// The lengths in bytes of Timex screen files, which spectris cannot show. A Timex screen has two
/// bitmaps, which may be followed by a byte for their colour.
const TIMEX_LENGTHS: [usize; 2] = [2 * BITMAP_LENGTH, 2 * BITMAP_LENGTH + 1];
const ULA_PLUS_LENGTH: usize = LENGTH + 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    bytes: Box<[u8; LENGTH]>,
    pub ula_plus: Option<UlaPlus>,
}

impl Screen {
    /// Copies a screen from the start of `memory`. If `memory` has only the bitmap, the attributes
    /// are set to black ink on white paper.
    pub fn at_start_of(memory: &[u8]) -> Self {
        let bytes = std::array::from_fn(|at| memory.get(at).copied().unwrap_or(BLACK_ON_WHITE));
        Self { bytes: Box::new(bytes), ula_plus: None }
    }

    /// The screen that the snapshot's machine is displaying, with the ULAplus palette if that is on.
    pub fn of_snapshot(snapshot: &Snapshot) -> Self {
        let ula_plus = snapshot.add_ons.ula_plus.as_ref().filter(|chip| chip.is_on);
        let ula_plus = ula_plus.map(|chip| UlaPlus::showing(chip.palette));
        Self { ula_plus, ..Self::at_start_of(snapshot.screen_bank()) }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..]
    }

    pub fn picture(&self) -> Picture {
        Picture::still(self.bytes(), 0, self.ula_plus.as_ref())
    }

    /// The screen as the bytes of an SCR file.
    pub fn file(&self) -> Vec<u8> {
        [self.bytes(), self.ula_plus.as_ref().map_or(&[], |chip| &chip.palette)].concat()
    }

    /// The tape that `SAVE "screen" SCREEN$` would write.
    pub fn as_tape(&self) -> Tape {
        let name = *b"screen    ";
        let length = LENGTH as u16;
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
    [LENGTH, ULA_PLUS_LENGTH].contains(&plus3dos::content(bytes).unwrap_or(bytes).len())
}

pub fn read(bytes: &[u8]) -> Result<Screen> {
    let bytes = plus3dos::content(bytes).unwrap_or(bytes);
    match bytes.len() {
        LENGTH | BITMAP_LENGTH => Ok(Screen::at_start_of(bytes)),
        ULA_PLUS_LENGTH => Ok(Screen {
            ula_plus: Some(UlaPlus::showing(bytes[LENGTH..].try_into()?)),
            ..Screen::at_start_of(bytes)
        }),
        length if TIMEX_LENGTHS.contains(&length) => bail!(Foreign("a screen of a Timex")),
        length => bail!("a Spectrum's screen has {LENGTH} bytes, and this has {length}"),
    }
}
