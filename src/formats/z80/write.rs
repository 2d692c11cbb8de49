//! Writes Z80 snapshots of version 3.

use super::packing::pack;
use super::*;
use crate::formats::fields::PutFields;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{BANK_LENGTH, Model, Snapshot};

pub fn write(snapshot: &Snapshot) -> Vec<u8> {
    let mut file = header(snapshot);
    let hardware = snapshot.hardware;
    let mut pages = hardware.banks().to_vec();
    pages.sort_by_key(|&bank| page_number(hardware, bank));
    for bank in pages {
        let packed = pack(snapshot.bank(bank));
        let is_shorter = packed.len() < BANK_LENGTH;
        file.put_number(2, if is_shorter { packed.len() } else { NOT_PACKED });
        file.push(page_number(hardware, bank));
        file.extend(if is_shorter { &packed[..] } else { snapshot.bank(bank) });
    }
    file
}

/// The PC to store. The format cannot say that the CPU is halted, so PC is moved back to run the
/// HALT again, unless an interrupt is just about to wake the CPU.
fn resume_address(snapshot: &Snapshot) -> u16 {
    let Registers { pc, halted, iff1, .. } = snapshot.registers;
    let is_waking = iff1 && snapshot.time < Model::SPECTRUM_48K.interrupt_length;
    pc.wrapping_sub((halted && !is_waking).into())
}

fn header(snapshot: &Snapshot) -> Vec<u8> {
    let Registers { sp, af, bc, de, hl, ix, iy, i, r, iff1, iff2, .. } = snapshot.registers;
    let Registers { af_alt, bc_alt, de_alt, hl_alt, interrupt_mode, .. } = snapshot.registers;
    let (mode, variant, extra) = match snapshot.hardware {
        Hardware::Spectrum16 => (0, HARDWARE_VARIANT, VERSION_3_EXTRA),
        Hardware::Spectrum48 | Hardware::Other(_) => (0, 0, VERSION_3_EXTRA),
        Hardware::Spectrum128 => (4, 0, VERSION_3_EXTRA),
        Hardware::Plus2 => (4, HARDWARE_VARIANT, VERSION_3_EXTRA),
        Hardware::Plus3 => (7, 0, PLUS_3_EXTRA),
        Hardware::Plus2A => (7, HARDWARE_VARIANT, PLUS_3_EXTRA),
        Hardware::Pentagon | Hardware::Pentagon512 | Hardware::Pentagon1024 => {
            (9, 0, VERSION_3_EXTRA)
        }
        Hardware::Tc2048 => (14, 0, VERSION_3_EXTRA),
    };

    let mut header = Vec::new();
    header.put_words([af.swap_bytes(), bc, hl, 0, sp]);
    header.extend([i, r & 0x7F, r >> 7 | snapshot.border() << 1]);
    header.put_words([de, bc_alt, de_alt, hl_alt, af_alt.swap_bytes(), iy, ix]);
    let issue = if snapshot.issue_2 { MODE_ISSUE_2 } else { 0 };
    header.extend([iff1.into(), iff2.into(), interrupt_mode | issue]);
    header.put_words([extra as u16, resume_address(snapshot)]);
    header.resize(at::EXTRA_PC + extra, 0);

    header[at::HARDWARE] = mode;
    header[at::HARDWARE_FLAGS] = variant;
    header[at::PAGING] = snapshot.paging;
    header[at::SCREEN_MODE] = snapshot.scld.0;
    if let Some(chip) = snapshot.sound_chip {
        let fuller_box = if chip.in_fuller_box { HAS_FULLER_BOX } else { 0 };
        header[at::HARDWARE_FLAGS] |= HAS_SOUND_CHIP | fuller_box;
        header[at::SOUND_SELECTED] = chip.selected;
        header[at::SOUND_REGISTERS..][..chip.registers.len()].copy_from_slice(&chip.registers);
    }
    let quarter = snapshot.hardware.frame_length() / 4;
    let countdown = (quarter - 1 - snapshot.time % quarter) as u16;
    header[at::TIME_LOW..][..2].copy_from_slice(&countdown.to_le_bytes());
    header[at::TIME_HIGH] = ((snapshot.time / quarter + 3) % 4) as u8;
    header[at::LOW_MEMORY_IS_ROM..][..2].fill(YES);
    if let Some(paging) = header.get_mut(at::PLUS_3_PAGING) {
        *paging = snapshot.second_paging;
    }
    header
}
