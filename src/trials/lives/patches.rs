//! Finds the instruction that changed a counter, and the POKEs that might stop it.
//!
//! The instruction that stores a counter is often not the one that lowers it: the value may pass
//! through other registers, or be copied for each player. So every instruction that adds to the
//! counter's old value, or takes from it, is a suspect, and the last to run is the likeliest.

use std::collections::HashMap;

use super::counters::Location;
use crate::debug::{Observer, Pace};
use crate::firmware::sysvars::{CH_ADD, PROG, VARS};
use crate::formats::Poke;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::Machine;

const NOP: u8 = 0x00;
const DAA: u8 = 0x27;
const SCF: u8 = 0x37;
const OR_AT_HL: u8 = 0xB6;
const OR_A: u8 = 0xB7;
const CP_AT_HL: u8 = 0xBE;
const IX_PREFIX: u8 = 0xDD;
const IY_PREFIX: u8 = 0xFD;

/// The byte in a BASIC line that comes between a number's digits and its five bytes of value.
const NUMBER_MARK: u8 = 0x0E;
/// How far back from the end of a BASIC statement its numbers are looked for.
const STATEMENT_REACH: u16 = 24;

/// A suspect that ran within this many instructions of the store is likely however often it ran.
const NEAR: u64 = 40;
/// Any other suspect that ran more often than this is taken to be a loop's own counting.
const MAX_RUNS: u32 = 1;
const MAX_SUSPECTS: usize = 3;

/// POKEs that are made together.
pub type Patch = Vec<Poke>;

struct Suspect {
    runs: u32,
    /// The number of instructions that had run when this one last ran on the counter's value.
    last_run: Option<u64>,
    patches: Vec<Patch>,
}

/// Watches each instruction, and stops the run when the counter has taken its new value.
pub struct Tracer {
    location: Location,
    old: u8,
    new: u8,
    instructions: u64,
    /// Each instruction that counts, by its address.
    suspects: HashMap<u16, Suspect>,
}

impl Tracer {
    pub fn new(location: Location, old: u8, new: u8) -> Self {
        Self { location, old, new, instructions: 0, suspects: HashMap::new() }
    }

    /// The patches for each likely suspect, the likeliest first. `machine` is as the run left it.
    pub fn into_patches(self, machine: &Machine) -> Vec<Vec<Patch>> {
        let is_likely = |suspect: &Suspect| {
            let is_near = |last_run| self.instructions - last_run <= NEAR;
            suspect.last_run.is_some_and(|it| suspect.runs <= MAX_RUNS || is_near(it))
        };
        let mut suspects = Vec::from_iter(self.suspects.into_values().filter(is_likely));
        suspects.sort_by_key(|suspect| std::cmp::Reverse(suspect.last_run));
        let in_machine_code = suspects.into_iter().map(|suspect| suspect.patches);
        basic_patch(machine)
            .map(|it| vec![it])
            .into_iter()
            .chain(in_machine_code)
            .take(MAX_SUSPECTS)
            .collect()
    }
}

impl Observer for Tracer {
    fn pace(&self) -> Pace {
        Pace::EveryStep
    }

    fn stops_before(&mut self, machine: &Machine) -> bool {
        if self.location.read(machine) == self.new {
            return true;
        }
        self.instructions += 1;
        let pc = machine.cpu.pc();
        if machine.memory().is_ram(pc)
            && let Some((operand, replacements)) = counting_instruction(machine, pc)
        {
            let suspect = self.suspects.entry(pc).or_insert(Suspect {
                runs: 0,
                last_run: None,
                patches: Vec::new(),
            });
            suspect.runs += 1;
            if operand == self.old {
                suspect.last_run = Some(self.instructions);
                suspect.patches = replacements.iter().map(|it| patch(machine, pc, it)).collect();
            }
        }
        false
    }
}

/// Bytes to write over an instruction, each with its offset in the instruction.
type Replacement = &'static [(u16, u8)];

/// If the instruction at `pc` adds or subtracts, returns the byte that it works on, and the ways to
/// make it leave that byte alone. `OR` comes first where the game may test the result for zero.
fn counting_instruction(machine: &Machine, pc: u16) -> Option<(u8, &'static [Replacement])> {
    let byte = |offset| machine.memory().byte(pc.wrapping_add(offset));
    let register = |number| operand(machine, &machine.cpu.registers(), number);
    Some(match byte(0) {
        // DEC A
        0x3D => (machine.cpu.a(), &[&[(0, OR_A)], &[(0, NOP)]]),
        // DEC (HL)
        0x35 => (register(6), &[&[(0, OR_AT_HL)], &[(0, NOP)]]),
        // INC or DEC of any other byte
        opcode if opcode & 0xC6 == 0x04 => (register(opcode >> 3), &[&[(0, NOP)]]),
        // DEC BC, DE or HL, whose low byte is the register after its high byte
        opcode @ (0x0B | 0x1B | 0x2B) => (register(opcode >> 3), &[&[(0, NOP)]]),
        // SUB n and SBC A,n
        0xD6 | 0xDE => (machine.cpu.a(), &[&[(1, 0)]]),
        // ADD A,n, which subtracts by adding 0xFF or 0x99, and then sets the carry unless A was 0
        0xC6 if byte(2) == DAA => (machine.cpu.a(), &[&[(1, 0)], &[(0, OR_A), (1, SCF), (2, NOP)]]),
        0xC6 => (machine.cpu.a(), &[&[(1, 0)], &[(0, OR_A), (1, SCF)]]),
        // SUB or SBC of a register or of (HL)
        0x90..=0x96 | 0x98..=0x9E => (machine.cpu.a(), &[&[(0, OR_A)]]),
        // INC or DEC of (IX+d) or (IY+d)
        prefix @ (IX_PREFIX | IY_PREFIX) if matches!(byte(1), 0x34 | 0x35) => {
            let registers = machine.cpu.registers();
            let base = if prefix == IX_PREFIX { registers.ix } else { registers.iy };
            let address = base.wrapping_add_signed((byte(2) as i8).into());
            (machine.memory().byte(address), &[&[(1, OR_AT_HL)], &[(1, CP_AT_HL)]])
        }
        _ => return None,
    })
}

/// The value of B, C, D, E, H, L, (HL) or A, by its number in an opcode.
fn operand(machine: &Machine, registers: &Registers, number: u8) -> u8 {
    let [[b, c], [d, e], [h, l], [a, _]] =
        [registers.bc, registers.de, registers.hl, registers.af].map(u16::to_be_bytes);
    [b, c, d, e, h, l, machine.memory().byte(registers.hl), a][usize::from(number & 7)]
}

fn patch(machine: &Machine, start: u16, replacement: Replacement) -> Patch {
    let poke = |&(offset, value): &(u16, u8)| {
        let address = start.wrapping_add(offset);
        let is_paged = address >= Poke::PAGED_MEMORY && machine.model().hardware.has_paging();
        Poke {
            bank: machine.memory().bank_at(address).filter(|_| is_paged),
            address,
            value: Some(value),
            original: Some(machine.memory().byte(address)),
        }
    };
    replacement.iter().map(poke).collect()
}

/// If the ROM is carrying out a statement such as `LET lives=lives-1`, the patch that makes its last
/// number 0. Only the hidden value changes, so the listing looks the same.
fn basic_patch(machine: &Machine) -> Option<Patch> {
    let memory = machine.memory();
    let end = memory.word(CH_ADD);
    if memory.is_ram(machine.cpu.pc()) || !(memory.word(PROG)..memory.word(VARS)).contains(&end) {
        return None;
    }
    let is_small_integer = |&mark: &u16| {
        matches!(Vec::from_iter(memory.bytes(mark, 6))[..], [NUMBER_MARK, 0, 0, 1..=255, 0, 0])
    };
    let mark = (end.saturating_sub(STATEMENT_REACH)..end).rev().find(is_small_integer)?;
    Some(patch(machine, mark, &[(3, 0)]))
}
