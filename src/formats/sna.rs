//! SNA: the simplest snapshot format. It has no signature, and is recognised by its length.
//!
//! A file has 27 bytes of registers, and then the 48 KiB of RAM that the CPU sees. The header has
//! no field for PC, so a 48K snapshot has PC pushed on its stack. A 128K snapshot goes on with PC,
//! the paging register, a flag for the TR-DOS ROM, and the remaining banks.

use anyhow::{Context, Result, bail, ensure};

use super::fields::{Fields, PutFields};
use super::{Parsed, SNAPSHOT_CUT_SHORT, repair};
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{BANK_LENGTH, Hardware, RAM_LENGTH, RAM_START, Snapshot};

const HEADER_LENGTH: usize = 27;
const LENGTH_48K: usize = HEADER_LENGTH + RAM_LENGTH;
/// The two possible lengths of a 128K SNA file, in bytes. Banks 5 and 2 are always mapped, so if
/// either is also paged in at the top it is stored twice, and the file is a bank longer.
const LENGTHS_128K: [usize; 2] =
    [LENGTH_48K + 4 + 5 * BANK_LENGTH, LENGTH_48K + 4 + 6 * BANK_LENGTH];
const INTERRUPTS_ENABLED: u8 = 0x04;
/// The bytes with which old transfer programs padded a file to a whole number of records.
const PADDING: [u8; 2] = [0x00, 0x1A];
const LONGEST_PADDING: usize = 256;

/// The snapshot's length without any padding, or `None` if no SNA has that length.
fn true_length(bytes: &[u8]) -> Option<usize> {
    [LENGTH_48K].into_iter().chain(LENGTHS_128K).find(|&length| {
        bytes.get(length..).is_some_and(|extra| {
            extra.len() <= LONGEST_PADDING && extra.iter().all(|byte| PADDING.contains(byte))
        })
    })
}

pub fn is_likely(bytes: &[u8]) -> bool {
    true_length(bytes).is_some()
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Snapshot>> {
    let Some(length) = true_length(bytes) else {
        ensure!(bytes.len() > LENGTHS_128K[1], SNAPSHOT_CUT_SHORT);
        bail!("this is longer than any SNA snapshot of a Spectrum");
    };
    let mut file = Fields::new(&bytes[..length]);
    let i = file.byte()?;
    let [hl_alt, de_alt, bc_alt, af_alt, hl, de, bc, iy, ix] = file.words()?;
    let iff2 = file.byte()? & INTERRUPTS_ENABLED != 0;
    let r = file.byte()?;
    let [af, sp] = file.words()?;
    let interrupt_mode = file.byte()? & 3;
    let border = file.byte()? & 7;
    #[rustfmt::skip]
    let mut registers = Registers {
        sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, i, r, interrupt_mode,
        iff1: iff2, iff2, ..Registers::default()
    };
    let ram = file.take(RAM_LENGTH)?;

    let mut snapshot = if length == LENGTH_48K {
        let offset = stacked_word(sp).with_context(|| {
            format!("the snapshot is damaged: its stack pointer, 0x{sp:04X}, is not in RAM")
        })?;
        registers.pc = Fields::new(&ram[offset..]).word()?;
        registers.sp = sp.wrapping_add(2);
        Snapshot::new(Hardware::Spectrum48, registers)
    } else {
        registers.pc = file.word()?;
        let paging = file.byte()?;
        let disk_rom_is_paged = file.byte()? == 1;
        // The disk interface pages its ROM out as soon as the CPU runs anything in RAM.
        let tr_dos_is_paged = disk_rom_is_paged && registers.pc < RAM_START;
        let hardware = if tr_dos_is_paged { Hardware::Pentagon } else { Hardware::Spectrum128 };
        Snapshot { paging, tr_dos_is_paged, ..Snapshot::new(hardware, registers) }
    };
    snapshot.ula_output = border;
    snapshot.set_ram(ram);
    for number in other_banks(&snapshot) {
        let bank = file.take(BANK_LENGTH).ok().context(SNAPSHOT_CUT_SHORT)?;
        snapshot.banks[number] = bank.to_vec().try_into().ok();
    }
    Ok(repair::snapshot(Parsed::clean(snapshot)))
}

pub fn write(snapshot: &Snapshot) -> Result<Vec<u8>> {
    let Registers { mut sp, af, bc, de, hl, ix, iy, i, r, iff2, .. } = snapshot.registers;
    let Registers { af_alt, bc_alt, de_alt, hl_alt, interrupt_mode, .. } = snapshot.registers;
    // The format cannot say that the CPU is halted, so PC is moved back to run the HALT again.
    let pc = snapshot.registers.pc.wrapping_sub(snapshot.registers.halted.into());
    let mut memory = snapshot.ram();
    if snapshot.hardware.has_paging() {
        memory.put_words([pc]);
        memory.extend([snapshot.paging, snapshot.tr_dos_is_paged.into()]);
        memory.extend(other_banks(snapshot).into_iter().flat_map(|number| snapshot.bank(number)));
    } else {
        let offset = stacked_word(sp.wrapping_sub(2)).with_context(|| {
            format!("SNA keeps PC on the stack, and SP=0x{sp:04X} would put it in ROM; use .szx")
        })?;
        memory[offset..][..2].copy_from_slice(&pc.to_le_bytes());
        sp = sp.wrapping_sub(2);
    }

    let mut file = vec![i];
    file.put_words([hl_alt, de_alt, bc_alt, af_alt, hl, de, bc, iy, ix]);
    file.extend([if iff2 { INTERRUPTS_ENABLED } else { 0 }, r]);
    file.put_words([af, sp]);
    file.extend([interrupt_mode, snapshot.border()]);
    file.extend(memory);
    Ok(file)
}

/// The offset in RAM of the word at `sp`, if both of its bytes are in RAM.
fn stacked_word(sp: u16) -> Option<usize> {
    (RAM_START..u16::MAX).contains(&sp).then(|| usize::from(sp - RAM_START))
}

/// The numbers of the RAM banks that are not paged in, in the order in which a 128K SNA file stores
/// them.
fn other_banks(snapshot: &Snapshot) -> Vec<usize> {
    let mapped = snapshot.mapped_banks();
    snapshot.hardware.banks().iter().copied().filter(|number| !mapped.contains(number)).collect()
}
