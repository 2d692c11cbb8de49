//! Reads versions 1 to 3.

use anyhow::{Context, Result, ensure};

use super::packing::{END_MARKER, unpack};
use super::*;
use crate::cpu::Registers;
use crate::formats::SNAPSHOT_CUT_SHORT as CUT_SHORT;
use crate::machine::{BANK_LENGTH, RAM_LENGTH, Snapshot, SoundChip};

const EXTRA_LENGTHS: [usize; 3] = [VERSION_2_EXTRA, VERSION_3_EXTRA, PLUS_3_EXTRA];
const FLAG_PACKED: u8 = 0x20;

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
    let registers = registers(bytes, flags)?;
    let mut snapshot = if registers.pc != 0 {
        let mut snapshot = Snapshot::new(Hardware::Spectrum48, registers);
        snapshot.set_ram(&memory(&bytes[HEADER_LENGTH..], RAM_LENGTH, flags & FLAG_PACKED != 0)?);
        snapshot
    } else {
        later_version(bytes, registers)?
    };
    snapshot.ula_output = flags >> 1 & 7;
    snapshot.issue_2 = bytes[at::MODES] & MODE_ISSUE_2 != 0;
    Ok(snapshot)
}

fn later_version(bytes: &[u8], registers: Registers) -> Result<Snapshot> {
    let extra = usize::from(word(bytes, at::EXTRA_LENGTH));
    ensure!(EXTRA_LENGTHS.contains(&extra), "this is not a Z80 snapshot of version 1, 2 or 3");
    let (header, rest) = bytes.split_at_checked(at::EXTRA_PC + extra).context(CUT_SHORT)?;
    let hardware = hardware(header, extra == VERSION_2_EXTRA);
    let mut snapshot =
        Snapshot::new(hardware, Registers { pc: word(header, at::EXTRA_PC), ..registers });
    if extra != VERSION_2_EXTRA {
        snapshot.time = time(header, hardware);
    }
    if hardware.has_paging() {
        snapshot.paging = header[at::PAGING];
        snapshot.plus_3_paging = header.get(at::PLUS_3_PAGING).copied().unwrap_or(0);
    }
    if hardware.has_paging() || header[at::HARDWARE_FLAGS] & HAS_SOUND_CHIP != 0 {
        snapshot.sound_chip = Some(SoundChip {
            selected: header[at::SOUND_SELECTED],
            registers: std::array::from_fn(|number| header[at::SOUND_REGISTERS + number]),
            in_fuller_box: header[at::HARDWARE_FLAGS] & HAS_FULLER_BOX != 0,
        });
    }
    read_pages(rest, &mut snapshot)?;
    Ok(snapshot)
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
fn hardware(header: &[u8], is_version_2: bool) -> Hardware {
    let is_variant = header[at::HARDWARE_FLAGS] & HARDWARE_VARIANT != 0;
    // Version 3 put a new mode at 3, and moved the next two up.
    let mode = match header[at::HARDWARE] {
        mode @ (3 | 4) if is_version_2 => mode + 1,
        mode => mode,
    };
    match mode {
        1 | 5 if header[at::INTERFACE_1_PAGED] == YES => {
            Hardware::Other("Spectrum running the ROM of Interface 1")
        }
        3 | 6 if header[at::MGT_PAGED] == YES => {
            Hardware::Other("Spectrum running the ROM of an M.G.T. interface")
        }
        0 | 1 | 3 if is_variant => Hardware::Spectrum16,
        0 | 1 | 3 => Hardware::Spectrum48,
        2 => Hardware::Other("SamRam"),
        4..=6 if !is_variant => Hardware::Spectrum128,
        4..=6 | 12 => Hardware::Plus2,
        7 | 8 if !is_variant => Hardware::Plus3,
        7 | 8 | 13 => Hardware::Plus2A,
        9 => Hardware::Pentagon,
        10 => Hardware::Other("Scorpion"),
        11 => Hardware::Other("Didaktik"),
        14 => Hardware::Other("Timex TC2048"),
        15 => Hardware::Other("Timex TC2068"),
        128 => Hardware::Other("Timex TS2068"),
        _ => Hardware::Other("machine of an unknown kind"),
    }
}

/// The high counter goes up each quarter of a frame, from 3; the low one counts each quarter down.
fn time(header: &[u8], hardware: Hardware) -> u32 {
    let quarter = hardware.frame_length() / 4;
    let quarters = (u32::from(header[at::TIME_HIGH]) + 1) % 4 + 1;
    quarters * quarter - (u32::from(word(header, at::TIME_LOW)) + 1).min(quarter)
}

/// Other pages, such as a ROM, and whatever follows those that we need, are passed over. If the
/// file ends between pages, the snapshot is not whole.
fn read_pages(mut rest: &[u8], snapshot: &mut Snapshot) -> Result<()> {
    ensure!(!rest.is_empty(), CUT_SHORT);
    while !snapshot.is_whole() && !rest.is_empty() {
        let (&[low, high, number], after) = rest.split_first_chunk().context(CUT_SHORT)?;
        let length = usize::from(u16::from_le_bytes([low, high]));
        let stored = if length == NOT_PACKED { BANK_LENGTH } else { length };
        let (data, after) = after.split_at_checked(stored).context(CUT_SHORT)?;
        let hardware = snapshot.hardware;
        if let Some(&bank) =
            hardware.banks().iter().find(|&&bank| page_number(hardware, bank) == number)
        {
            ensure!(snapshot.banks[bank].is_none(), "the snapshot has page {number} twice");
            snapshot.banks[bank] = memory(data, BANK_LENGTH, length != NOT_PACKED)?.try_into().ok();
        }
        rest = after;
    }
    Ok(())
}

fn memory(data: &[u8], length: usize, is_packed: bool) -> Result<Vec<u8>> {
    if is_packed {
        unpack(data, length)
    } else {
        Ok(data.get(..length).context(CUT_SHORT)?.to_vec())
    }
}
