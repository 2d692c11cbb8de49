//! Loads a block from tape at once, in place of the ROM's routine LD-BYTES. This is "the trap".
//!
//! A block is a flag byte, the data and a parity byte. A file is two blocks: a header with its
//! name, and then its contents. We copy the bytes into memory, skip to just after the last byte
//! that the ROM would have read, and let the ROM carry on from there. It judges the flag, the
//! length and the parity itself, and so ends with the same registers as after a real load.

use super::addresses::{BYTE_READ, returns};
use crate::hardware::cpu::flag;
use crate::hardware::machine::{Machine, Outputs};
use crate::hardware::tape::{Header, MILLISECOND, NAME_LENGTH};

/// The T-states from a byte's last edge to `BYTE_READ`: half a pass of the loop that waits for an
/// edge, and 131 more.
const EDGE_TO_BYTE_READ: u32 = 160;
/// The longest time, in T-states, from the end of a tape's last block to the final edge that ends
/// its last pulse.
const CLOSING_EDGE: u32 = 2 * MILLISECOND as u32;
/// The value that the ROM loads into B before it times a bit. B counts up from there.
const BIT_TIMER: u8 = 0xB0;
/// The bit of register C in which LD-BYTES keeps the tape signal's last level. The ROM inverts all
/// of C at each edge.
const LAST_LEVEL: u8 = 0x20;
/// The bits of register C that LD-BYTES inverts after the sync pulses, to turn the border's stripes
/// blue and yellow.
const DATA_COLOURS: u8 = 0x03;
/// The byte that `LOAD ""` puts in place of the first letter of the name that it wants.
const ANY_NAME: u8 = 0xFF;
/// The flags that `XOR L` leaves when two bytes match.
const MATCHED: u8 = flag::ZERO | flag::PARITY;

/// The address of the header in which the ROM has described the file that it wants. Call it at
/// `Landmark::LoadCommand`.
pub fn wanted_header(machine: &Machine) -> u16 {
    machine.cpu.registers().ix
}

/// The address of the header in which +3 BASIC has described the file that it wants, or `None` if
/// the file is to come from a disk. Call it at `Landmark::Plus3LoadCommand`.
pub fn plus_3_wanted_header(machine: &Machine) -> Option<u16> {
    const HEADER_FIELDS: u16 = Header::BLOCK_LENGTH as u16 - 2;
    let is_from_tape = machine.cpu.registers().f() & flag::ZERO != 0;
    is_from_tape.then(|| wanted_header(machine).wrapping_sub(HEADER_FIELDS))
}

/// The file that LOAD, VERIFY or MERGE is looking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WantedFile {
    kind: u8,
    /// The name, padded with spaces. It is `None` for `LOAD ""`, which takes any name.
    pub name: Option<[u8; NAME_LENGTH]>,
    /// The address of the header in which the ROM has described the file.
    header: u16,
}

impl WantedFile {
    /// Reads the description that the ROM has put at the address `header`.
    pub fn at(header: u16, machine: &Machine) -> Self {
        let [kind, name @ ..]: [u8; 1 + NAME_LENGTH] =
            std::array::from_fn(|offset| machine.memory().byte(header.wrapping_add(offset as u16)));
        Self { kind, name: (name[0] != ANY_NAME).then_some(name), header }
    }

    pub fn matches(&self, header: &Header) -> bool {
        self.has_kind_of(header) && self.name.is_none_or(|name| name == header.name)
    }

    /// Whether `header` is of the wanted kind, such as a program or code, whatever its name.
    pub fn has_kind_of(&self, header: &Header) -> bool {
        header.kind as u8 == self.kind
    }

    /// The address and the value of the poke that makes the waiting ROM take a file of any name.
    pub fn poke_for_any_name(&self) -> (u16, u8) {
        (self.header.wrapping_add(1), ANY_NAME)
    }
}

/// The block that a loader is waiting for, if it uses its registers as the ROM's LD-BYTES does.
/// Most loaders are copies of that routine. For any other, the flag and the length mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WantedBlock {
    flag: u8,
    /// The number of bytes between the flag and the parity byte.
    length: usize,
}

impl WantedBlock {
    pub fn of(machine: &Machine) -> Self {
        let registers = machine.cpu.registers();
        let [flag, _] = registers.af_alt.to_be_bytes();
        Self { flag, length: registers.de.into() }
    }

    pub fn matches(&self, block: &[u8]) -> bool {
        block.len() == self.length + 2 && block[0] == self.flag
    }

    pub fn is_header(&self) -> bool {
        self.flag == Header::FLAG && self.length + 2 == Header::BLOCK_LENGTH
    }
}

/// Whether the CPU is in the ROM's routine that reads a block from tape.
pub fn is_running(machine: &Machine) -> bool {
    super::addresses::LD_BYTES.contains(&machine.cpu.pc())
}

/// Whether LD-BYTES was called by BASIC's LOAD, VERIFY or MERGE, and not by a program's machine
/// code. Call it at `Landmark::LoadRequest`.
pub fn is_called_by_basic(machine: &Machine) -> bool {
    returns::TO_LOAD_COMMAND.contains(&machine.stack_word(1))
}

/// Loads the tape's next block instantly. Call it at `Landmark::LoadBytes`. Returns false, having
/// loaded nothing, if BREAK is pressed or the tape's next signal is not a block that the ROM could
/// read.
pub fn load_block(machine: &mut Machine, outputs: &mut Outputs) -> bool {
    let mut registers = machine.cpu.registers();
    let break_pressed = registers.f() & flag::ZERO == 0;
    let Some(cued) = machine.deck_mut(outputs).cued_for_rom() else { return false };
    if break_pressed {
        return false;
    }
    let Some(block) = cued.data() else { return false };
    let mut deck = cued.clone();

    // Skip to the start of the data, to find the signal's level. Every bit has two edges, so the
    // level is the same after every byte.
    deck.skip_bytes(0);
    let [_, mut c] = registers.bc.to_be_bytes();
    c ^= DATA_COLOURS ^ if (c & LAST_LEVEL != 0) == deck.level() { 0 } else { 0xFF };

    // By this point LD-BYTES has moved its caller's A (the flag byte) and F into AF'.
    let [wanted_flag, request] = registers.af_alt.to_be_bytes();
    let mut flag_is_next = request & flag::ZERO == 0;
    let verifying = request & flag::CARRY == 0;
    let mut parity = 0;
    let mut last_byte = 0;
    let mut bytes_read = 0;
    for &byte in &block.bytes {
        parity ^= byte;
        last_byte = byte;
        bytes_read += 1;
        let expected = if flag_is_next { wanted_flag } else { machine.memory().byte(registers.ix) };
        let mismatch = (flag_is_next || verifying) && byte != expected;
        if registers.de == 0 || bytes_read == block.bytes.len() || mismatch {
            break;
        }
        if flag_is_next {
            // The ROM saves the caller's carry flag in C while it compares the flag byte, which
            // loses C's top bit.
            flag_is_next = false;
            c &= 0x7F;
            let f = MATCHED | c & flag::COPIES | request & flag::CARRY;
            registers.af_alt = u16::from_be_bytes([c, f]);
            continue;
        }
        if verifying {
            registers.af_alt = MATCHED.into();
        } else {
            machine.poke(registers.ix, &[byte]);
        }
        registers.ix = registers.ix.wrapping_add(1);
        registers.de -= 1;
    }
    machine.poke(
        registers.sp.wrapping_sub(4),
        returns::FROM_READING_BIT.map(u16::to_le_bytes).as_flattened(),
    );

    registers.bc = u16::from_be_bytes([BIT_TIMER, c]);
    registers.hl = u16::from_be_bytes([parity, last_byte]);
    registers.pc = BYTE_READ;
    machine.set_registers(&registers);
    deck.skip_bytes(bytes_read);
    // Leave the tape playing, as after a real load, because some loaders read the rest of the block
    // themselves.
    deck.set_motor(true);
    deck.advance(EDGE_TO_BYTE_READ, |_, _| {});
    if deck.is_playing() && deck.is_spent() {
        deck.advance(CLOSING_EDGE, |_, _| {});
        deck.set_motor(false);
    }
    *machine.deck_mut(outputs) = deck;
    true
}
