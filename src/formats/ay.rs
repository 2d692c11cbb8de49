//! AY: music that has been taken out of a game, with the game's own code for playing it.
//!
//! Each track is some blocks of memory, the address of a routine that starts the tune, and that of
//! one to call at each interrupt. The format comes from the Amiga, so its numbers are big-endian.
//! A pointer is a signed offset from the pointer's own position in the file.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Parsed;
use crate::hardware::cpu::Registers;

pub const SIGNATURE: &[u8] = b"ZXAYEMUL";
const CUT_SHORT: &str = "the music is cut short";
const MAX_BLOCKS: usize = 256;
const LONGEST_TEXT: usize = 200;
const MEMORY_LENGTH: usize = 0x10000;

// Offsets in the header.
const AUTHOR: usize = 12;
const REMARK: usize = 14;
const LAST_TRACK: usize = 16;
const FIRST_TRACK: usize = 17;
const TRACKS: usize = 18;
// Offsets in a track's record.
const FRAMES: usize = 4;
const FADE_FRAMES: usize = 6;
const REGISTERS: usize = 8;
const ROUTINES: usize = 10;
const BLOCKS: usize = 12;

#[derive(Debug, PartialEq, Eq)]
pub struct Music {
    pub author: String,
    pub remark: String,
    /// The tracks, of which there is at least one.
    pub tracks: Vec<Tune>,
    /// The index in `tracks` of the track to play first.
    pub first: usize,
    file: Arc<[u8]>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Tune {
    pub title: String,
    /// The length in fiftieths of a second, if the file gives one.
    pub frames: Option<u32>,
    /// The value that every pair of registers holds when the tune starts.
    registers: u16,
    stack: u16,
    /// The address of the routine that starts the tune.
    start: u16,
    /// The address of the routine to call at each interrupt, or zero if the tune sets up interrupts
    /// of its own.
    each_frame: u16,
    /// Each block's address in memory, and its byte range in the file.
    blocks: Vec<(u16, Range<usize>)>,
}

struct AyFile<'a>(&'a [u8]);

impl AyFile<'_> {
    fn word(&self, at: usize) -> Option<u16> {
        Some(u16::from_be_bytes(*self.0.get(at..)?.first_chunk()?))
    }

    /// The offset in the file that the pointer at offset `at` points to. The specification makes a
    /// pointer signed, but some long files need it unsigned to reach more than 32 KiB ahead. So it
    /// is taken as unsigned if it would otherwise point before the start of the file.
    fn pointer(&self, at: usize) -> Option<usize> {
        let distance = self.word(at)?;
        let ahead = at + usize::from(distance);
        at.checked_add_signed((distance as i16).into()).or((ahead < self.0.len()).then_some(ahead))
    }

    /// The text that the pointer at offset `at` points to. It is in Latin-1, and ends with a zero.
    fn text(&self, at: usize) -> String {
        let bytes = self.pointer(at).and_then(|start| self.0.get(start..)).unwrap_or_default();
        let text = bytes
            .iter()
            .take(LONGEST_TEXT)
            .take_while(|&&byte| byte != 0)
            .map(|&byte| char::from(byte));
        text.collect::<String>().trim().to_owned()
    }

    /// Reads the track whose entry in the list of tracks is at offset `entry`.
    fn tune(&self, entry: usize) -> Option<Tune> {
        let record = self.pointer(entry + 2)?;
        let routines = self.pointer(record + ROUTINES)?;
        let list = self.pointer(record + BLOCKS)?;
        let block = |at: usize| {
            let address = self.word(at).filter(|&address| address != 0)?;
            // Many files state a length that runs past the end of the file or of memory.
            let start = self.pointer(at + 4)?.min(self.0.len());
            let length = usize::from(self.word(at + 2)?).min(MEMORY_LENGTH - usize::from(address));
            Some((address, start..self.0.len().min(start + length)))
        };
        let blocks: Vec<_> = (list..).step_by(6).take(MAX_BLOCKS).map_while(block).collect();
        let frames = self.word(record + FRAMES)?;
        let fade = self.word(record + FADE_FRAMES)?;
        Some(Tune {
            title: self.text(entry),
            frames: (frames > 0).then_some(u32::from(frames) + u32::from(fade)),
            registers: self.word(record + REGISTERS)?,
            stack: self.word(routines)?,
            start: self
                .word(routines + 2)
                .filter(|&address| address != 0)
                .unwrap_or(blocks.first()?.0),
            each_frame: self.word(routines + 4)?,
            blocks,
        })
    }
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Music>> {
    let file = AyFile(bytes);
    let list = file.pointer(TRACKS).context(CUT_SHORT)?;
    let count = usize::from(bytes[LAST_TRACK]) + 1;
    let tracks: Vec<Tune> = (0..count).map_while(|number| file.tune(list + 4 * number)).collect();
    ensure!(!tracks.is_empty(), CUT_SHORT);
    let warning = (tracks.len() < count)
        .then(|| format!("only {} of its {count} tracks can be read", tracks.len()));
    let first = usize::from(bytes[FIRST_TRACK]).min(tracks.len() - 1);
    let author = file.text(AUTHOR);
    let remark = file.text(REMARK);
    Ok(Parsed::new(Music { author, remark, tracks, first, file: bytes.into() }, warning))
}

impl Music {
    /// The 64K of RAM and the registers with which the format's specification starts a tune.
    pub fn start(&self, tune: &Tune) -> (Vec<u8>, Registers) {
        const RET: u8 = 0xC9;
        const CALL: u8 = 0xCD;
        const DI: u8 = 0xF3;
        const EI: u8 = 0xFB;
        const HALT: u8 = 0x76;
        const JR: u8 = 0x18;
        const IM_1: [u8; 2] = [0xED, 0x56];
        const IM_2: [u8; 2] = [0xED, 0x5E];
        const MODE_1_HANDLER: usize = 0x38;
        const PLAYER_VERSION: u8 = 3;

        let call = |address: u16| [&[CALL], &address.to_le_bytes()[..]].concat();
        let each_frame = match tune.each_frame {
            0 => [&IM_2[..], &[EI, HALT]].concat(),
            routine => [&IM_1[..], &[EI, HALT], &call(routine)].concat(),
        };
        let back = (each_frame.len() as u8 + 2).wrapping_neg();
        let mut memory = [vec![DI], call(tune.start), each_frame, vec![JR, back]].concat();
        for (end, filler) in [(0x100, RET), (0x4000, 0xFF), (MEMORY_LENGTH, 0)] {
            memory.resize(end, filler);
        }
        memory[MODE_1_HANDLER] = EI;
        for (address, range) in &tune.blocks {
            memory[usize::from(*address)..][..range.len()]
                .copy_from_slice(&self.file[range.clone()]);
        }
        let [af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy] = [tune.registers; _];
        #[rustfmt::skip]
        let registers = Registers {
            af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp: tune.stack, i: PLAYER_VERSION,
            ..Registers::default()
        };
        (memory, registers)
    }
}
