//! Shortcuts through the ROM's SA-BYTES. The ROM still sends the flag and the parity byte, and so
//! leaves its own results.

use std::ops::Range;

use crate::machine::{Key, Machine};

const SA_BYTES: Range<u16> = 0x04C2..0x053F;

pub fn is_running(machine: &Machine) -> bool {
    SA_BYTES.contains(&machine.cpu.pc()) && machine.memory().paging().has_basic_rom()
}

/// To be called at `Landmark::SavePilot`, where HL counts the pulses to come.
pub fn end_pilot(machine: &mut Machine) {
    // SPACE will do as the "any key" that starts a SAVE, but once the pilot is over it is BREAK.
    if !machine.keys().contains(Key::SPACE) {
        let mut registers = machine.cpu.registers();
        registers.hl = 1;
        machine.cpu.set_registers(&registers);
    }
}

/// To be called at `Landmark::SaveNext`. Takes the data that the ROM has yet to send.
pub fn take_data(machine: &mut Machine) -> Vec<u8> {
    let mut registers = machine.cpu.registers();
    let addresses = (0..registers.de).map(|offset| registers.ix.wrapping_add(offset));
    let data: Vec<u8> = addresses.map(|address| machine.memory().byte(address)).collect();
    // H has the parity so far.
    registers.hl ^= u16::from(data.iter().fold(0, |parity, byte| parity ^ byte)) << 8;
    (registers.ix, registers.de) = (registers.ix.wrapping_add(registers.de), 0);
    machine.cpu.set_registers(&registers);
    data
}

/// At `Landmark::SaveByte`, the byte that is about to be sent.
pub fn byte_sent(machine: &Machine) -> u8 {
    machine.cpu.registers().hl.to_le_bytes()[0]
}
