//! Repairs a snapshot that is not quite right, in the same way whatever its format. Each repair
//! comes with a warning.

use super::Parsed;
use crate::hardware::machine::{BANK_LENGTH, Snapshot};

/// The values that the ROMs leave in the I register: 0x3F once 48 BASIC has started, and 0 in a
/// 128K before then.
const I_OF_THE_ROMS: [u8; 2] = [0x3F, 0x00];
const LAST_INTERRUPT_MODE: u8 = 2;

/// Applies every repair that the snapshot needs, and adds a warning for each. Every snapshot format's
/// reader calls this last.
pub fn snapshot(mut parsed: Parsed<Snapshot>) -> Parsed<Snapshot> {
    let snapshot = &mut parsed.value;
    let warnings = [interrupt_mode(snapshot), missing_banks(snapshot), fuller_box(snapshot)];
    parsed.warnings.extend(warnings.into_iter().flatten().map(Into::into));
    parsed
}

/// The warning for a snapshot that was taken while an add-on had its own ROM in place of the
/// Spectrum's.
pub fn paged_rom(add_on: &str) -> String {
    format!("it was taken with the ROM of {add_on} paged in, which spectris lacks, so it may crash")
}

/// Replaces an interrupt mode that does not exist with a guess. Only mode 2 uses the I register, so
/// a program that has changed I is taken to want mode 2.
fn interrupt_mode(snapshot: &mut Snapshot) -> Option<String> {
    let registers = &mut snapshot.registers;
    let stated = Some(registers.interrupt_mode).filter(|&mode| mode > LAST_INTERRUPT_MODE)?;
    let guess = if I_OF_THE_ROMS.contains(&registers.i) { 1 } else { 2 };
    registers.interrupt_mode = guess;
    Some(format!("there is no interrupt mode {stated}, so mode {guess} is used"))
}

/// Fills a 128K snapshot's missing banks with zeros, provided that the paged-in banks are present.
/// Returns a warning if any bank was filled.
fn missing_banks(snapshot: &mut Snapshot) -> Option<String> {
    if snapshot.is_whole() || !snapshot.has_mapped_banks() {
        return None;
    }
    let mut missing = Vec::new();
    for &number in snapshot.hardware.banks() {
        if snapshot.banks[number].is_none() {
            snapshot.banks[number] = Some(Box::new([0; BANK_LENGTH]));
            missing.push(number.to_string());
        }
    }
    Some(format!(
        "the snapshot may be cut short: these RAM banks are missing, and start empty: {}",
        missing.join(", ")
    ))
}

/// Warns of a 48K whose AY chip is in a Fuller Box, an add-on with ports of its own.
fn fuller_box(snapshot: &Snapshot) -> Option<String> {
    let is_heard_only_there = snapshot.is_whole() && !snapshot.hardware.has_paging();
    (snapshot.sound_chip?.in_fuller_box && is_heard_only_there)
        .then(|| "its sound chip is in a Fuller Box, which spectris lacks".to_owned())
}
