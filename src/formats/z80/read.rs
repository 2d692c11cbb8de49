//! Reads Z80 snapshots of versions 1 to 3.

use anyhow::{Context, Result, ensure};

use super::packing::{END_MARKER, unpack};
use super::*;
use crate::formats::{Parsed, SNAPSHOT_CUT_SHORT as CUT_SHORT, repair};
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{BANK_LENGTH, RAM_LENGTH, RAM_START, Scld, Snapshot, SoundChip};

const EXTRA_LENGTHS: [usize; 3] = [VERSION_2_EXTRA, VERSION_3_EXTRA, PLUS_3_EXTRA];
const FLAG_PACKED: u8 = 0x20;
const INTERRUPT_MODE: u8 = 0x03;
// Values of the hardware field, as version 3 numbers them.
const SAM_RAM: u8 = 2;
const WITH_INTERFACE_1: [u8; 2] = [1, 5];
/// The marker in an SLT file, which is a snapshot followed by the levels that the game would load
/// from tape.
const LEVEL_DATA: &[u8] = b"\0\0\0SLT";

/// Whether a file is laid out as a Z80 snapshot is.
pub fn is_likely(bytes: &[u8]) -> bool {
    if bytes.len() < HEADER_LENGTH + 2 {
        false
    } else if word(bytes, at::PC) == 0 {
        EXTRA_LENGTHS.contains(&word(bytes, at::EXTRA_LENGTH).into())
    } else {
        bytes.ends_with(&END_MARKER) || bytes.len() == HEADER_LENGTH + RAM_LENGTH
    }
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Snapshot>> {
    ensure!(bytes.len() >= HEADER_LENGTH + 2, CUT_SHORT);
    // Some early programs wrote 255 in the flags byte, and that value is to be read as 1.
    let flags = if bytes[at::FLAGS] == 0xFF { 1 } else { bytes[at::FLAGS] };
    let registers = registers(bytes, flags);
    let mut warnings = Vec::new();
    let mut snapshot = if registers.pc != 0 {
        let mut snapshot = Snapshot::new(Hardware::Spectrum48, registers);
        snapshot.set_ram(&memory_of_version_1(&bytes[HEADER_LENGTH..], flags & FLAG_PACKED != 0)?);
        snapshot
    } else {
        later_version(bytes, registers, &mut warnings)?
    };
    snapshot.ula_output = flags >> 1 & 7;
    // Interrupt mode 3 does not exist. If the byte gives that mode, its Issue 2 bit is not trusted
    // either.
    let modes = bytes[at::MODES];
    snapshot.issue_2 = modes & MODE_ISSUE_2 != 0 && modes & INTERRUPT_MODE != INTERRUPT_MODE;
    Ok(repair::snapshot(Parsed::new(snapshot, warnings)))
}

fn memory_of_version_1(data: &[u8], is_packed: bool) -> Result<Vec<u8>> {
    let memory = if is_packed {
        unpack(data, RAM_LENGTH)
    } else {
        data.iter().copied().take(RAM_LENGTH).collect()
    };
    ensure!(memory.len() >= RAM_LENGTH, CUT_SHORT);
    ensure!(
        memory.len() == RAM_LENGTH,
        "the snapshot is damaged: its memory unpacks to more than 48 KiB"
    );
    Ok(memory)
}

fn later_version(
    bytes: &[u8],
    registers: Registers,
    warnings: &mut Vec<String>,
) -> Result<Snapshot> {
    let extra = usize::from(word(bytes, at::EXTRA_LENGTH));
    ensure!(EXTRA_LENGTHS.contains(&extra), "this is not a Z80 snapshot of version 1, 2 or 3");
    let (header, rest) = bytes.split_at_checked(at::EXTRA_PC + extra).context(CUT_SHORT)?;
    // Version 3 added a hardware number at 3, and moved the old 3 and 4 up by one.
    let mode = match header[at::HARDWARE] {
        mode @ (3 | 4) if extra == VERSION_2_EXTRA => mode + 1,
        mode => mode,
    };
    // Some files claim that an interface's ROM is paged in while a game is running in RAM. The
    // claim is believed only if PC is in ROM.
    let pc = word(header, at::EXTRA_PC);
    let is_in_rom = pc < RAM_START;
    if WITH_INTERFACE_1.contains(&mode) && header[at::INTERFACE_1_PAGED] == YES && is_in_rom {
        warnings.push(repair::paged_rom("Interface 1"));
    } else if mode == SAM_RAM {
        warnings.push("it was taken with a SamRam, which is left out".to_owned());
    }
    let hardware = hardware(header, mode, is_in_rom);
    let mut snapshot = Snapshot::new(hardware, Registers { pc, ..registers });
    if extra != VERSION_2_EXTRA {
        snapshot.time = time(header, hardware);
    }
    if hardware == Hardware::Tc2048 {
        snapshot.scld = Scld(header[at::SCREEN_MODE]);
    }
    if hardware.has_paging() {
        snapshot.paging = header[at::PAGING];
        snapshot.second_paging = header.get(at::PLUS_3_PAGING).copied().unwrap_or(0);
    }
    if hardware.has_paging() || header[at::HARDWARE_FLAGS] & HAS_SOUND_CHIP != 0 {
        snapshot.sound_chip = Some(SoundChip {
            selected: header[at::SOUND_SELECTED],
            registers: std::array::from_fn(|number| header[at::SOUND_REGISTERS + number]),
            in_fuller_box: header[at::HARDWARE_FLAGS] & HAS_FULLER_BOX != 0,
        });
    }
    read_pages(rest, &mut snapshot, warnings)?;
    Ok(snapshot)
}

fn word(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

fn registers(header: &[u8], flags: u8) -> Registers {
    Registers {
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
        interrupt_mode: header[at::MODES] & INTERRUPT_MODE,
        ..Registers::default()
    }
}

/// The machine that the header names. An interface that is plugged in is ignored, unless its ROM is
/// running.
fn hardware(header: &[u8], mode: u8, is_in_rom: bool) -> Hardware {
    let is_variant = header[at::HARDWARE_FLAGS] & HARDWARE_VARIANT != 0;
    match mode {
        // `get` is used because a version 2 header is too short to have the `MGT_PAGED` field.
        3 | 6 if header.get(at::MGT_PAGED) == Some(&YES) && is_in_rom => {
            Hardware::Other("Spectrum running the ROM of an M.G.T. interface")
        }
        0 | 1 | 3 if is_variant => Hardware::Spectrum16,
        0..=3 => Hardware::Spectrum48,
        4..=6 if !is_variant => Hardware::Spectrum128,
        4..=6 | 12 => Hardware::Plus2,
        7 | 8 if !is_variant => Hardware::Plus3,
        7 | 8 | 13 => Hardware::Plus2A,
        9 => Hardware::Pentagon,
        10 => Hardware::Other("Scorpion"),
        11 => Hardware::Other("Didaktik"),
        14 => Hardware::Tc2048,
        15 => Hardware::Other("Timex TC2068"),
        128 => Hardware::Other("Timex TS2068"),
        _ => Hardware::Other("machine of an unknown kind"),
    }
}

/// The T-state within the frame. The header's high counter goes up by one each quarter of a frame,
/// starting from 3 and wrapping at 4. The low counter counts down within each quarter.
fn time(header: &[u8], hardware: Hardware) -> u32 {
    let quarter = hardware.frame_length() / 4;
    let quarters = (u32::from(header[at::TIME_HIGH]) + 1) % 4 + 1;
    quarters * quarter - (u32::from(word(header, at::TIME_LOW)) + 1).min(quarter)
}

/// Reads pages until the snapshot has all of its RAM. Other pages, such as a ROM, are skipped. If
/// the file ends between two pages, the snapshot is left with banks missing.
fn read_pages(mut rest: &[u8], snapshot: &mut Snapshot, warnings: &mut Vec<String>) -> Result<()> {
    ensure!(!rest.is_empty(), CUT_SHORT);
    while !snapshot.is_whole() && !rest.is_empty() && !rest.starts_with(LEVEL_DATA) {
        let (&[low, high, number], after) = rest.split_first_chunk().context(CUT_SHORT)?;
        let length = usize::from(u16::from_le_bytes([low, high]));
        let stored = if length == NOT_PACKED { BANK_LENGTH } else { length };
        let (data, after) = after.split_at_checked(stored).context(CUT_SHORT)?;
        let hardware = snapshot.hardware;
        if let Some(&bank) =
            hardware.banks().iter().find(|&&bank| page_number(hardware, bank) == number)
        {
            ensure!(snapshot.banks[bank].is_none(), "the snapshot has page {number} twice");
            let mut page =
                if length == NOT_PACKED { data.to_vec() } else { unpack(data, BANK_LENGTH) };
            if page.len() != BANK_LENGTH {
                warnings.push(format!(
                    "page {number} is damaged: it unpacks to {} bytes, and not {BANK_LENGTH}",
                    page.len()
                ));
                page.resize(BANK_LENGTH, 0);
            }
            snapshot.banks[bank] = page.try_into().ok();
        }
        rest = after;
    }
    if rest.starts_with(LEVEL_DATA) {
        warnings.push("the levels that this SLT file holds are left out".to_owned());
    }
    Ok(())
}
