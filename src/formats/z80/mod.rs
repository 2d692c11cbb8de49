//! The snapshots of the emulator Z80, versions 1 to 3, of a 48K machine.

use anyhow::{Context, Result, bail, ensure};

use crate::cpu::Registers;
use crate::machine::{Model, RAM_LENGTH, Snapshot};

const HEADER_LENGTH: usize = 30;
const PAGE_LENGTH: usize = 0x4000;
/// The numbers of the pages at 0x4000, 0x8000 and 0xC000.
const PAGES: [u8; 3] = [8, 4, 5];
/// In place of a page's length.
const NOT_PACKED: usize = 0xFFFF;
/// Twice over, this starts a run: a count and a byte follow.
const RUN: u8 = 0xED;
const END_MARKER: [u8; 4] = [0, RUN, RUN, 0];

/// Places in the header, and in the extra header of versions 2 and 3, from the start of the file.
mod at {
    pub const PC: usize = 6;
    pub const FLAGS: usize = 12;
    pub const MODES: usize = 29;
    pub const EXTRA_LENGTH: usize = 30;
    pub const EXTRA_PC: usize = 32;
    pub const HARDWARE: usize = 34;
    pub const INTERFACE_1_PAGED: usize = 36;
    pub const HARDWARE_FLAGS: usize = 37;
    pub const TIME_LOW: usize = 55;
    pub const TIME_HIGH: usize = 57;
    pub const MGT_PAGED: usize = 59;
}

const VERSION_2_EXTRA: usize = 23;
const EXTRA_LENGTHS: [usize; 3] = [VERSION_2_EXTRA, 54, 55];
const FLAG_PACKED: u8 = 0x20;
const MODE_ISSUE_2: u8 = 0x04;
/// Makes a 48K a 16K, a 128K a +2, and a +3 a +2A.
const HARDWARE_VARIANT: u8 = 0x80;
const PAGED: u8 = 0xFF;
/// Versions 1 and 2 do not say. Z80 saved them as an interrupt fell due; this is a line before.
const USUAL_TIME: u32 = 69_664;

const CUT_SHORT: &str = "the snapshot is cut short";

/// Whether the bytes have the marks of a snapshot. The format has no signature.
pub fn is_likely(bytes: &[u8]) -> bool {
    if bytes.len() < HEADER_LENGTH + 2 {
        false
    } else if word(bytes, at::PC) == 0 {
        EXTRA_LENGTHS.contains(&word(bytes, at::EXTRA_LENGTH).into())
    } else {
        bytes.ends_with(&END_MARKER) || bytes.len() == HEADER_LENGTH + RAM_LENGTH
    }
}

pub fn read(bytes: &[u8]) -> Result<Snapshot> {
    ensure!(bytes.len() >= HEADER_LENGTH + 2, CUT_SHORT);
    // Some early programs wrote 255 here, meaning 1.
    let flags = if bytes[at::FLAGS] == 0xFF { 1 } else { bytes[at::FLAGS] };
    let mut registers = registers(bytes, flags)?;
    let (ram, time) = if registers.pc != 0 {
        (memory(&bytes[HEADER_LENGTH..], RAM_LENGTH, flags & FLAG_PACKED != 0)?, USUAL_TIME)
    } else {
        let extra = usize::from(word(bytes, at::EXTRA_LENGTH));
        ensure!(EXTRA_LENGTHS.contains(&extra), "this is not a Z80 snapshot of version 1, 2 or 3");
        let (header, rest) = bytes.split_at_checked(at::EXTRA_PC + extra).context(CUT_SHORT)?;
        let is_version_2 = extra == VERSION_2_EXTRA;
        check_hardware(header, is_version_2)?;
        registers.pc = word(header, at::EXTRA_PC);
        (pages(rest)?, if is_version_2 { USUAL_TIME } else { time(header) })
    };
    Ok(Snapshot {
        registers,
        ram: ram.try_into().ok().context(CUT_SHORT)?,
        border: flags >> 1 & 7,
        time,
        issue_2: bytes[at::MODES] & MODE_ISSUE_2 != 0,
    })
}

fn word(bytes: &[u8], place: usize) -> u16 {
    u16::from_le_bytes([bytes[place], bytes[place + 1]])
}

fn registers(header: &[u8], flags: u8) -> Result<Registers> {
    let interrupt_mode = header[at::MODES] & 3;
    ensure!(interrupt_mode < 3, "this is not a Z80 snapshot: there is no interrupt mode 3");
    Ok(Registers {
        af: word(header, 0).swap_bytes(),
        bc: word(header, 2),
        hl: word(header, 4),
        pc: word(header, at::PC),
        sp: word(header, 8),
        i: header[10],
        r: header[11] & 0x7F | flags << 7,
        de: word(header, 13),
        bc_alt: word(header, 15),
        de_alt: word(header, 17),
        hl_alt: word(header, 19),
        af_alt: word(header, 21).swap_bytes(),
        iy: word(header, 23),
        ix: word(header, 25),
        iff1: header[27] != 0,
        iff2: header[28] != 0,
        interrupt_mode,
        ..Registers::default()
    })
}

/// An interface that is only plugged in does no harm, as long as its ROM is not paged in.
fn check_hardware(header: &[u8], is_version_2: bool) -> Result<()> {
    let is_variant = header[at::HARDWARE_FLAGS] & HARDWARE_VARIANT != 0;
    // Version 3 put a new mode at 3, and moved the next two up.
    let mode = match header[at::HARDWARE] {
        mode @ (3 | 4) if is_version_2 => mode + 1,
        mode => mode,
    };
    let machine = match mode {
        0 | 1 | 3 if is_variant => "a 16K Spectrum",
        1 if header[at::INTERFACE_1_PAGED] == PAGED => "a 48K running the ROM of Interface 1",
        3 if header[at::MGT_PAGED] == PAGED => "a 48K running the ROM of an M.G.T. interface",
        0 | 1 | 3 => return Ok(()),
        2 => "a SamRam",
        4..=6 if !is_variant => "a 128K Spectrum",
        4..=6 | 12 => "a Spectrum +2",
        7 | 8 if !is_variant => "a Spectrum +3",
        7 | 8 | 13 => "a Spectrum +2A",
        9 => "a Pentagon",
        10 => "a Scorpion",
        11 => "a Didaktik",
        14 | 15 | 128 => "a Timex",
        _ => "an unknown machine",
    };
    bail!("the snapshot is of {machine}, and spectris has only the 48K")
}

/// The high counter goes up each quarter of a frame, from 3; the low one counts each quarter down.
fn time(header: &[u8]) -> u32 {
    let quarter = Model::SPECTRUM_48K.frame_length() / 4;
    let quarters = (u32::from(header[at::TIME_HIGH]) + 1) % 4 + 1;
    quarters * quarter - (u32::from(word(header, at::TIME_LOW)) + 1).min(quarter)
}

/// Other pages, such as a ROM, and whatever follows the three that we need, are passed over.
fn pages(mut rest: &[u8]) -> Result<Vec<u8>> {
    let mut found: [Vec<u8>; 3] = Default::default();
    while found.iter().any(Vec::is_empty) {
        let (&[low, high, number], after) = rest.split_first_chunk().context(CUT_SHORT)?;
        let length = usize::from(u16::from_le_bytes([low, high]));
        let stored = if length == NOT_PACKED { PAGE_LENGTH } else { length };
        let (data, after) = after.split_at_checked(stored).context(CUT_SHORT)?;
        if let Some(slot) = PAGES.iter().position(|&page| page == number) {
            ensure!(found[slot].is_empty(), "the snapshot has page {number} twice");
            found[slot] = memory(data, PAGE_LENGTH, length != NOT_PACKED)?;
        }
        rest = after;
    }
    Ok(found.concat())
}

fn memory(mut data: &[u8], length: usize, is_packed: bool) -> Result<Vec<u8>> {
    if !is_packed {
        return Ok(data.get(..length).context(CUT_SHORT)?.to_vec());
    }
    let mut memory = Vec::with_capacity(length);
    while memory.len() < length {
        let (count, byte, rest) = match *data {
            [RUN, RUN, count, byte, ref rest @ ..] => (count, byte, rest),
            [byte, ref rest @ ..] => (1, byte, rest),
            [] => bail!(CUT_SHORT),
        };
        memory.resize(memory.len() + usize::from(count), byte);
        data = rest;
    }
    ensure!(memory.len() == length, "the snapshot is damaged: its memory unpacks to too much");
    Ok(memory)
}

#[cfg(test)]
mod tests;
