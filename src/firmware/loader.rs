//! Loads a block at once, in place of the ROM's LD-BYTES.
//!
//! We skip to just after the last byte that the ROM would have read, and let it carry on from
//! there. It judges the flag, the length and the parity itself, and so leaves its own results.

use crate::cpu::flag;
use crate::machine::{Machine, Outputs};

/// In LD-BYTES, with a byte in L and the parity so far in H.
const BYTE_READ: u16 = 0x05DB;
/// The return addresses that reading a bit leaves below the stack pointer, lowest first.
const BIT_CALLS: [u16; 2] = [0x05E6, 0x05CD];
/// B's starting count for timing a bit.
const BIT_TIMER: u8 = 0xB0;
/// C, which holds the EAR level and the border colour, at the end of any byte.
const LEVEL_AND_BORDER: u8 = 0xFE;
/// The flags that `XOR L` leaves when two bytes match.
const MATCHED: u8 = flag::ZERO | flag::PARITY;

/// To be called at `Landmark::LoadBytes`. Does nothing if there is no block to come.
pub fn load_block(machine: &mut Machine, outputs: &mut Outputs) {
    let mut registers = machine.cpu.registers();
    let break_pressed = registers.f() & flag::ZERO == 0;
    let Some(block) = machine.deck().blocks_to_come().first().filter(|_| !break_pressed).cloned()
    else {
        return;
    };

    // The caller's A and flags are in the alternate pair by now.
    let [wanted_flag, request] = registers.af_alt.to_be_bytes();
    let mut flag_is_next = request & flag::ZERO == 0;
    let verifying = request & flag::CARRY == 0;
    let mut c = LEVEL_AND_BORDER;
    let (mut parity, mut last, mut read) = (0, 0, 0);
    let memory = machine.memory_mut();
    for &byte in &block.bytes {
        (parity, last, read) = (parity ^ byte, byte, read + 1);
        let expected = if flag_is_next { wanted_flag } else { memory.byte(registers.ix) };
        let mismatch = (flag_is_next || verifying) && byte != expected;
        if registers.de == 0 || read == block.bytes.len() || mismatch {
            break;
        }
        if flag_is_next {
            // The ROM parks the caller's carry in C while it compares, and loses C's top bit.
            flag_is_next = false;
            c &= 0x7F;
            let f = MATCHED | c & flag::COPIES | request & flag::CARRY;
            registers.af_alt = u16::from_be_bytes([c, f]);
            continue;
        }
        if verifying {
            registers.af_alt = MATCHED.into();
        } else {
            memory.set_byte(registers.ix, byte);
        }
        registers.ix = registers.ix.wrapping_add(1);
        registers.de -= 1;
    }
    memory.set_bytes(registers.sp.wrapping_sub(4), BIT_CALLS.map(u16::to_le_bytes).as_flattened());

    registers.bc = u16::from_be_bytes([BIT_TIMER, c]);
    registers.hl = u16::from_be_bytes([parity, last]);
    registers.pc = BYTE_READ;
    machine.cpu.set_registers(&registers);
    let deck = machine.deck_mut(outputs);
    deck.skip_into_next_block(read);
    // Some loaders ask the ROM for the start of a block, and read the rest themselves.
    deck.set_motor(read < block.bytes.len());
}
