//! Tells a running +3 that it has gained a second drive.
//!
//! +3DOS looks for its drives only as it starts. If it finds one, it gives that drive both letters, and
//! asks for a change of disk whenever the other letter is used. A file that was meant for B would then be
//! written to the disk in A. The values here are those that differ between a start with one drive and a
//! start with two.

use super::sysvars::{HAS_DRIVE_B, on_128k::ROM_SWAPPING};
use crate::hardware::machine::{BANK_LENGTH, Hardware, Machine};

/// The bank in which +3DOS keeps its variables.
const DOS_BANK: usize = 7;
/// The address of the number of the drive that B stands for.
const UNIT_OF_B: u16 = 0xE34A;
/// The address of the pointer to the routine that asks for a change of disk, and where it points.
const CHANGE_DISK_POINTER: u16 = 0xE3EB;
const ASK_FOR_DISK: u16 = 0x2455;
/// The first instructions of the routines that +3 BASIC keeps in RAM: PUSH AF, and PUSH BC.
const START_OF_SWAPPING: u16 = 0xC5F5;

/// Gives the letter B to the second drive. It changes nothing that a program has put in +3DOS's place.
pub fn announce(machine: &mut Machine) {
    let variables = machine.memory().bank(DOS_BANK);
    let from = |address: u16| &variables[usize::from(address) % BANK_LENGTH..];
    let shares_a_drive = machine.model().hardware == Hardware::Plus3
        && from(UNIT_OF_B).starts_with(&[0])
        && from(CHANGE_DISK_POINTER).starts_with(&ASK_FOR_DISK.to_le_bytes());
    if !shares_a_drive {
        return;
    }
    machine.poke_bank(DOS_BANK, UNIT_OF_B, &[1]);
    machine.poke_bank(DOS_BANK, CHANGE_DISK_POINTER, &[0, 0]);
    if machine.memory().word(ROM_SWAPPING.start) == START_OF_SWAPPING {
        HAS_DRIVE_B.set(machine, true);
    }
}
