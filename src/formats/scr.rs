//! SCR: a copy of the Spectrum's screen memory, with no header.
//!
//! It is 6,912 bytes: a bitmap of 256 by 192 pixels, and then a byte of colours for each cell of 8
//! by 8. The 64 bytes of a ULAplus palette may follow.
//!
//! A Timex's screen has two bitmaps and no such colours. With nothing after them, the second holds a
//! byte of colours for each line of a cell. With one byte after them, the two are the columns of a picture
//! that is 512 pixels across, and that byte has its colours. The palette may follow either.

use anyhow::{Result, bail};

use super::plus3dos;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{
    COLUMNS, Hardware, Picture, RAM_LENGTH, ROWS, SCREEN, SECOND_SCREEN, Scld, Snapshot, UlaPlus,
    bitmap_address,
};
use crate::hardware::tape::{FileKind, Header, Tape, saved_block};

const LENGTH: usize = (SCREEN.end - SCREEN.start) as usize;
const BITMAP_LENGTH: usize = LENGTH - COLUMNS * ROWS;
const BLACK_ON_WHITE: u8 = 0x38;
const HIGH_COLOUR_LENGTH: usize = 2 * BITMAP_LENGTH;
const WIDE_LENGTH: usize = HIGH_COLOUR_LENGTH + 1;
/// The lengths of the three kinds of screen, each without a palette.
const LENGTHS: [usize; 3] = [LENGTH, HIGH_COLOUR_LENGTH, WIDE_LENGTH];
const PALETTE_LENGTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    bytes: Box<[u8; LENGTH]>,
    pub ula_plus: Option<UlaPlus>,
    pub timex: Option<TimexScreen>,
}

/// What a screen in one of a Timex's modes has in place of its attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimexScreen {
    pub mode: Scld,
    /// The bytes of the second bitmap.
    pub second: Vec<u8>,
}

impl Screen {
    /// Copies a screen from the start of `memory`. If `memory` has only the bitmap, the attributes
    /// are set to black ink on white paper.
    pub fn at_start_of(memory: &[u8]) -> Self {
        let bytes = std::array::from_fn(|at| memory.get(at).copied().unwrap_or(BLACK_ON_WHITE));
        Self { bytes: Box::new(bytes), ula_plus: None, timex: None }
    }

    /// The screen that the snapshot's machine is displaying, with the ULAplus palette if that is on.
    pub fn of_snapshot(snapshot: &Snapshot) -> Self {
        let ula_plus = snapshot.add_ons.ula_plus.as_ref().filter(|chip| chip.is_on);
        let ula_plus = ula_plus.map(|chip| UlaPlus::showing(chip.palette));
        let bank = snapshot.screen_bank();
        let scld = snapshot.scld;
        let shown = &bank[scld.screen_offset().into()..];
        if !scld.has_more_detail() {
            return Self { ula_plus, ..Self::at_start_of(shown) };
        }
        let mut second = vec![0; BITMAP_LENGTH];
        let offset = |address: u16| usize::from(address - SCREEN.start);
        for (line, column) in (0..8 * ROWS).flat_map(|line| (0..COLUMNS).map(move |it| (line, it)))
        {
            second[offset(bitmap_address(line, column))] =
                bank[offset(scld.addresses(line, column)[1])];
        }
        let mode = scld.wide_attribute().map_or(Scld::HIGH_COLOUR, |_| Scld::wide_like(scld.0));
        let timex = Some(TimexScreen { mode, second });
        Self { ula_plus, timex, ..Self::at_start_of(&shown[..BITMAP_LENGTH]) }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..]
    }

    pub fn picture(&self) -> Picture {
        self.picture_in(0)
    }

    /// The picture, in a border of this colour.
    pub fn picture_in(&self, border: u8) -> Picture {
        let Some(timex) = &self.timex else {
            return Picture::still(self.bytes(), border, self.ula_plus.as_ref());
        };
        let mut ram = vec![0; RAM_LENGTH];
        ram[..LENGTH].copy_from_slice(self.bytes());
        ram[SECOND_SCREEN.into()..][..BITMAP_LENGTH].copy_from_slice(&timex.second);
        let mut snapshot = Snapshot::new(Hardware::Tc2048, Registers::default());
        snapshot.set_ram(&ram);
        snapshot.ula_output = border;
        snapshot.scld = timex.mode;
        snapshot.add_ons.ula_plus.clone_from(&self.ula_plus);
        snapshot.picture()
    }

    /// The screen as the bytes of an SCR file.
    pub fn file(&self) -> Vec<u8> {
        let mut file = self.bytes().to_vec();
        if let Some(TimexScreen { mode, second }) = &self.timex {
            file.truncate(BITMAP_LENGTH);
            file.extend(second);
            file.extend(mode.wide_attribute().map(|_| mode.0));
        }
        file.extend(self.ula_plus.iter().flat_map(|chip| chip.palette));
        file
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

/// The length of the screen in a file of this length, which may also have a palette.
fn screen_length(file_length: usize) -> Option<usize> {
    LENGTHS.into_iter().find(|&length| [length, length + PALETTE_LENGTH].contains(&file_length))
}

pub fn is_likely(bytes: &[u8]) -> bool {
    screen_length(plus3dos::content(bytes).unwrap_or(bytes).len()).is_some()
}

pub fn read(bytes: &[u8]) -> Result<Screen> {
    let bytes = plus3dos::content(bytes).unwrap_or(bytes);
    if bytes.len() == BITMAP_LENGTH {
        return Ok(Screen::at_start_of(bytes));
    }
    let Some(length) = screen_length(bytes.len()) else {
        bail!("a Spectrum's screen has {LENGTH} bytes, and this has {}", bytes.len())
    };
    let (screen, palette) = bytes.split_at(length);
    let ula_plus = palette.try_into().ok().map(UlaPlus::showing);
    if length == LENGTH {
        return Ok(Screen { ula_plus, ..Screen::at_start_of(screen) });
    }
    let mode = screen.get(HIGH_COLOUR_LENGTH).map_or(Scld::HIGH_COLOUR, |&it| Scld::wide_like(it));
    let timex =
        Some(TimexScreen { mode, second: screen[BITMAP_LENGTH..HIGH_COLOUR_LENGTH].into() });
    Ok(Screen { ula_plus, timex, ..Screen::at_start_of(&screen[..BITMAP_LENGTH]) })
}
