//! Saves a block at once, by taking shortcuts through the ROM's routine SA-BYTES.
//!
//! On tape a block is a pilot tone of some seconds, a flag byte, the data and a parity byte. We cut
//! the tone short and take the data straight from memory. The ROM still sends the flag and the
//! parity byte, and so it ends with the same registers as after a real save.

use super::addresses::SA_BYTES;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{Key, Machine, RomId};

/// Whether the CPU is in SA-BYTES.
pub fn is_running(machine: &Machine) -> bool {
    let pc = machine.cpu.pc();
    SA_BYTES.contains(&pc) && machine.memory().rom_at(pc) == Some(RomId::Basic)
}

/// Cuts the pilot tone short. Call it at `Landmark::SavePilot`, where HL counts the pulses to come.
pub fn end_pilot(machine: &mut Machine) {
    let registers = machine.cpu.registers();
    // Let the pilot tone run while SPACE is down. SPACE may be the "any key" that started the SAVE,
    // but after the pilot tone the ROM would read it as BREAK.
    if registers.hl != 1 && !machine.keys().contains(Key::SPACE) {
        machine.set_registers(&Registers { hl: 1, ..registers });
    }
}

/// Returns the data that SA-BYTES has yet to send (DE bytes from IX), and updates the registers as
/// if it had been sent. Call it at `Landmark::SaveNext`.
pub fn take_data(machine: &mut Machine) -> Vec<u8> {
    let mut registers = machine.cpu.registers();
    let addresses = (0..registers.de).map(|offset| registers.ix.wrapping_add(offset));
    let data: Vec<u8> = addresses.map(|address| machine.memory().byte(address)).collect();
    // SA-BYTES keeps the running parity in H, so include the skipped bytes in it.
    registers.hl ^= u16::from(data.iter().fold(0, |parity, byte| parity ^ byte)) << 8;
    registers.ix = registers.ix.wrapping_add(registers.de);
    registers.de = 0;
    if !data.is_empty() {
        machine.set_registers(&registers);
    }
    data
}

/// The byte that is about to be sent. Call it at `Landmark::SaveByte`.
pub fn byte_sent(machine: &Machine) -> u8 {
    machine.cpu.registers().hl.to_le_bytes()[0]
}
