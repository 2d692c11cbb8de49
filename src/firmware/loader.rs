//! Loads a block at once, in place of the ROM's LD-BYTES.
//!
//! We skip to just after the last byte that the ROM would have read, and let it carry on from
//! there. It judges the flag, the length and the parity itself, and so leaves its own results.

use crate::cpu::flag;
use crate::machine::{Machine, Outputs};
use crate::tape::{Header, MILLISECOND, NAME_LENGTH};

/// In LD-BYTES, with a byte in L and the parity so far in H.
const BYTE_READ: u16 = 0x05DB;
/// T-states from a byte's last edge to `BYTE_READ`: half a pass of LD-SAMPLE, and 131 of the ROM's.
const EDGE_TO_BYTE_READ: u32 = 160;
/// The edge that closes a tape's last sound comes within this many T-states.
const CLOSING_EDGE: u32 = 2 * MILLISECOND as u32;
/// The return addresses that reading a bit leaves below the stack pointer, lowest first.
const BIT_CALLS: [u16; 2] = [0x05E6, 0x05CD];
/// B's starting count for timing a bit.
const BIT_TIMER: u8 = 0xB0;
/// C holds the last EAR level in this bit, and is turned over at each edge.
const LAST_LEVEL: u8 = 0x20;
/// After the sync pulses these bits of C are turned over, for blue and yellow stripes.
const DATA_COLOURS: u8 = 0x03;
/// Where LD-BYTES returns to when it is called by LOAD, VERIFY and MERGE.
const IN_BASIC: [u16; 2] = [0x0771, 0x0805];
/// In place of a name's first letter.
const ANY_NAME: u8 = 0xFF;
/// The flags that `XOR L` leaves when two bytes match.
const MATCHED: u8 = flag::ZERO | flag::PARITY;

/// At `Landmark::LoadCommand`, a test for the header that the ROM is after.
pub fn wanted_file(machine: &Machine) -> impl Fn(&Header) -> bool + use<> {
    let start = machine.cpu.registers().ix;
    let [kind, name @ ..]: [u8; 1 + NAME_LENGTH] =
        std::array::from_fn(|offset| machine.memory().byte(start.wrapping_add(offset as u16)));
    move |header| header.kind as u8 == kind && (name[0] == ANY_NAME || header.name == name)
}

/// At `Landmark::LoadRequest`, a test for the block that machine code is after.
pub fn wanted_block(machine: &Machine) -> Option<impl Fn(&[u8]) -> bool + use<>> {
    let registers = machine.cpu.registers();
    let ([flag, _], length) = (registers.af_alt.to_be_bytes(), usize::from(registers.de));
    let is_wanted = move |block: &[u8]| block.len() == length + 2 && block[0] == flag;
    (!IN_BASIC.contains(&machine.stack_word(1))).then_some(is_wanted)
}

/// To be called at `Landmark::LoadBytes`. Returns false, with nothing done, unless the next sound
/// on the tape is a block that the ROM would read.
pub fn load_block(machine: &mut Machine, outputs: &mut Outputs) -> bool {
    let mut registers = machine.cpu.registers();
    let break_pressed = registers.f() & flag::ZERO == 0;
    let Some(cued) = machine.deck_mut(outputs).cued_for_rom().filter(|_| !break_pressed) else {
        return false;
    };
    let (Some(block), mut deck) = (cued.data(), cued.clone()) else { return false };

    // Every bit has two edges, so each byte ends at the level at which the first began.
    deck.skip_bytes(0);
    let [_, mut c] = registers.bc.to_be_bytes();
    c ^= DATA_COLOURS ^ if (c & LAST_LEVEL != 0) == deck.level() { 0 } else { 0xFF };

    // The caller's A and flags are in the alternate pair by now.
    let [wanted_flag, request] = registers.af_alt.to_be_bytes();
    let mut flag_is_next = request & flag::ZERO == 0;
    let verifying = request & flag::CARRY == 0;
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
    deck.skip_bytes(read);
    // The tape rolls on, as it would have. Some loaders read the rest of the block themselves.
    deck.set_motor(true);
    deck.advance(EDGE_TO_BYTE_READ, |_, _| {});
    if deck.is_playing() && deck.is_spent() {
        deck.advance(CLOSING_EDGE, |_, _| {});
        deck.set_motor(false);
    }
    *machine.deck_mut(outputs) = deck;
    true
}
