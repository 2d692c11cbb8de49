//! The tables through which the main loop reaches a function for each opcode.
//!
//! All those functions are instances of one generic function. Each instance is compiled for one
//! opcode, and so has only that opcode's code from the `z80` crate, its bus cycles and its fix from
//! `errata`.
//!
//! A handler of a plain, untimed instruction ends by calling the next instruction's handler itself. The
//! compiler makes that call a jump, so a chain of instructions runs without the main loop, and the host
//! predicts each jump by itself. That saves a tenth of a game's time.

use z80::Z80;

use super::bus::{AddressSet, Bus};
use super::errata;
use super::execution::{Execution, KnownBytes};
use super::instruction::Instruction;
use super::opcode::{BITS_PREFIX, EXTENDED_PREFIX, IX_PREFIX, IY_PREFIX, NO_PREFIX};
use super::opcode::{Group, Opcode};
use super::run::Run;

/// A function that executes the instruction at PC, and is compiled for that instruction's opcode. It
/// also gets the addresses at which a chain must end.
type Handler<B> = fn(&mut Z80, &mut Run<B>, &AddressSet);

/// Executes the instruction at PC for the main loop, and perhaps more, until the run must stop or PC is
/// at one of `stops`.
#[inline(always)]
pub fn execute_next<B: Bus>(core: &mut Z80, run: &mut Run<B>, stops: &AddressSet) {
    if const { has_own_match::<B>() } {
        execute_by_match(core, run, stops);
    } else {
        look_up::<B, NO_PREFIX>(core, run, stops);
    }
}

/// Executes the instruction at PC, for the loop that tells a debugger of each instruction.
#[inline(always)]
pub fn execute_followed<B: Bus>(core: &mut Z80, run: &mut Run<B>, stops: &AddressSet) {
    if const { has_own_match::<B>() } {
        // Use the general routine here. If `execute_by_match` had a second caller, the compiler would
        // not inline the opcode handlers into the main loop.
        execute_any(core, run);
    } else {
        look_up::<B, NO_PREFIX>(core, run, stops);
    }
}

/// Whether the main loop reaches the handlers by a `match`, and not through a table. A call through a
/// table is slow in WebAssembly, which checks each one. A `match` lets the compiler put the handlers
/// inside the main loop, which runs about 1.5 times as fast.
const fn has_own_match<B: Bus>() -> bool {
    cfg!(target_family = "wasm") && !B::IS_WATCHED
}

/// Whether a handler may go straight on to the next instruction.
const fn has_chains<B: Bus>() -> bool {
    !has_own_match::<B>() && !B::IS_WATCHED
}

#[inline(always)]
fn execute_by_match<B: Bus>(core: &mut Z80, run: &mut Run<B>, stops: &AddressSet) {
    macro_rules! match_opcodes {
        ($($opcode:literal)*) => {
            match run.bus.peek(core.pc) {
                $($opcode => handle::<B, NO_PREFIX, { $opcode >> 4 }, { $opcode & 0xF }>(core, run, stops),)*
            }
        };
    }
    match_opcodes! {
        0x00 0x01 0x02 0x03 0x04 0x05 0x06 0x07 0x08 0x09 0x0A 0x0B 0x0C 0x0D 0x0E 0x0F
        0x10 0x11 0x12 0x13 0x14 0x15 0x16 0x17 0x18 0x19 0x1A 0x1B 0x1C 0x1D 0x1E 0x1F
        0x20 0x21 0x22 0x23 0x24 0x25 0x26 0x27 0x28 0x29 0x2A 0x2B 0x2C 0x2D 0x2E 0x2F
        0x30 0x31 0x32 0x33 0x34 0x35 0x36 0x37 0x38 0x39 0x3A 0x3B 0x3C 0x3D 0x3E 0x3F
        0x40 0x41 0x42 0x43 0x44 0x45 0x46 0x47 0x48 0x49 0x4A 0x4B 0x4C 0x4D 0x4E 0x4F
        0x50 0x51 0x52 0x53 0x54 0x55 0x56 0x57 0x58 0x59 0x5A 0x5B 0x5C 0x5D 0x5E 0x5F
        0x60 0x61 0x62 0x63 0x64 0x65 0x66 0x67 0x68 0x69 0x6A 0x6B 0x6C 0x6D 0x6E 0x6F
        0x70 0x71 0x72 0x73 0x74 0x75 0x76 0x77 0x78 0x79 0x7A 0x7B 0x7C 0x7D 0x7E 0x7F
        0x80 0x81 0x82 0x83 0x84 0x85 0x86 0x87 0x88 0x89 0x8A 0x8B 0x8C 0x8D 0x8E 0x8F
        0x90 0x91 0x92 0x93 0x94 0x95 0x96 0x97 0x98 0x99 0x9A 0x9B 0x9C 0x9D 0x9E 0x9F
        0xA0 0xA1 0xA2 0xA3 0xA4 0xA5 0xA6 0xA7 0xA8 0xA9 0xAA 0xAB 0xAC 0xAD 0xAE 0xAF
        0xB0 0xB1 0xB2 0xB3 0xB4 0xB5 0xB6 0xB7 0xB8 0xB9 0xBA 0xBB 0xBC 0xBD 0xBE 0xBF
        0xC0 0xC1 0xC2 0xC3 0xC4 0xC5 0xC6 0xC7 0xC8 0xC9 0xCA 0xCB 0xCC 0xCD 0xCE 0xCF
        0xD0 0xD1 0xD2 0xD3 0xD4 0xD5 0xD6 0xD7 0xD8 0xD9 0xDA 0xDB 0xDC 0xDD 0xDE 0xDF
        0xE0 0xE1 0xE2 0xE3 0xE4 0xE5 0xE6 0xE7 0xE8 0xE9 0xEA 0xEB 0xEC 0xED 0xEE 0xEF
        0xF0 0xF1 0xF2 0xF3 0xF4 0xF5 0xF6 0xF7 0xF8 0xF9 0xFA 0xFB 0xFC 0xFD 0xFE 0xFF
    }
}

/// Calls the handler of the opcode that follows `PREFIX`.
#[inline]
fn look_up<B: Bus, const PREFIX: u8>(core: &mut Z80, run: &mut Run<B>, stops: &AddressSet) {
    let opcode = run.bus.peek(core.pc.wrapping_add((PREFIX != NO_PREFIX).into()));
    const { &table::<B, PREFIX>() }.as_flattened()[usize::from(opcode)](core, run, stops);
}

#[rustfmt::skip]
const fn table<B: Bus, const P: u8>() -> [[Handler<B>; 16]; 16] {
    [
        row::<B, P, 0>(), row::<B, P, 1>(), row::<B, P, 2>(), row::<B, P, 3>(),
        row::<B, P, 4>(), row::<B, P, 5>(), row::<B, P, 6>(), row::<B, P, 7>(),
        row::<B, P, 8>(), row::<B, P, 9>(), row::<B, P, 10>(), row::<B, P, 11>(),
        row::<B, P, 12>(), row::<B, P, 13>(), row::<B, P, 14>(), row::<B, P, 15>(),
    ]
}

/// The handlers of the opcodes whose top four bits are `H`, after the prefix `P`.
#[rustfmt::skip]
const fn row<B: Bus, const P: u8, const H: u8>() -> [Handler<B>; 16] {
    [
        handle::<B, P, H, 0>, handle::<B, P, H, 1>, handle::<B, P, H, 2>, handle::<B, P, H, 3>,
        handle::<B, P, H, 4>, handle::<B, P, H, 5>, handle::<B, P, H, 6>, handle::<B, P, H, 7>,
        handle::<B, P, H, 8>, handle::<B, P, H, 9>, handle::<B, P, H, 10>, handle::<B, P, H, 11>,
        handle::<B, P, H, 12>, handle::<B, P, H, 13>, handle::<B, P, H, 14>, handle::<B, P, H, 15>,
    ]
}

/// Executes the instruction that has the prefix `PREFIX`, and the opcode whose high and low four bits
/// are `HIGH` and `LOW`.
fn handle<B: Bus, const PREFIX: u8, const HIGH: u8, const LOW: u8>(
    core: &mut Z80,
    run: &mut Run<B>,
    stops: &AddressSet,
) {
    let opcode = HIGH << 4 | LOW;
    let instruction = const { Instruction::of(Opcode::new(Group::after(PREFIX), HIGH << 4 | LOW)) };
    let known =
        if PREFIX == NO_PREFIX { [Some(opcode), None] } else { [Some(PREFIX), Some(opcode)] };
    // A watched bus is seldom used, so only plain unprefixed instructions get specialised code for
    // it. All other instructions go through `execute_any`.
    if const { B::IS_WATCHED } {
        return if instruction.is_plain() && !is_prefix(opcode) {
            execute_plainly(core, run, known, instruction, stops)
        } else {
            execute_any(core, run)
        };
    }
    match (PREFIX, opcode) {
        (NO_PREFIX, BITS_PREFIX) => look_up::<B, BITS_PREFIX>(core, run, stops),
        (NO_PREFIX, EXTENDED_PREFIX) => look_up::<B, EXTENDED_PREFIX>(core, run, stops),
        (NO_PREFIX, IX_PREFIX) => look_up::<B, IX_PREFIX>(core, run, stops),
        (NO_PREFIX, IY_PREFIX) => look_up::<B, IY_PREFIX>(core, run, stops),
        (IX_PREFIX | IY_PREFIX, BITS_PREFIX) => {
            let opcode = Opcode::new(Group::IndexedBits, run.bus.peek(core.pc.wrapping_add(3)));
            execute_plainly(core, run, known, Instruction::of(opcode), stops);
        }
        _ if instruction.is_plain() => execute_plainly(core, run, known, instruction, stops),
        _ if instruction.is_rare() => execute_any(core, run),
        _ => execute_with_errata(core, &mut Execution::new(run, known, instruction)),
    }
}

const fn is_prefix(opcode: u8) -> bool {
    matches!(opcode, BITS_PREFIX | EXTENDED_PREFIX | IX_PREFIX | IY_PREFIX)
}

/// Decodes and executes the instruction at PC, with one general routine that is not specialised for
/// the opcode.
#[inline(never)]
pub fn execute_any<B: Bus>(core: &mut Z80, run: &mut Run<B>) {
    let instruction = Instruction::of(Opcode::decode(&run.bus, core.pc));
    execute_slowly(core, &mut Execution::new(run, [None; 2], instruction));
}

/// Executes an instruction with any fix that it needs. It is never inlined, so all callers share
/// one copy.
#[inline(never)]
pub fn execute_slowly<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    execute_with_errata(core, execution);
}

// `execute_plainly` and `execute_with_errata` are not inlined in the debug build of this crate's own
// tests, which would take longer to compile than they take to run.

#[cfg_attr(all(test, debug_assertions), inline(never))]
#[cfg_attr(not(all(test, debug_assertions)), inline(always))]
fn execute_plainly<B: Bus>(
    core: &mut Z80,
    run: &mut Run<B>,
    known: KnownBytes,
    instruction: &'static Instruction,
    stops: &AddressSet,
) {
    let pc = core.pc;
    let mut execution = Execution::new(run, known, instruction);
    execution.step(core);
    if instruction.is_jump && core.pc <= pc {
        execution.run.count_pass(core.pc);
    }
    // A timed instruction ends the chain. Its replay is then a tail call, and the handler saves no registers.
    if execution.is_timed() {
        return execution.finish_plainly(core);
    }
    execution.finish_plainly(core);
    if const { has_chains::<B>() } && !run.must_stop() && !stops.contains(core.pc) {
        look_up::<B, NO_PREFIX>(core, run, stops);
    }
}

#[cfg_attr(all(test, debug_assertions), inline(never))]
#[cfg_attr(not(all(test, debug_assertions)), inline(always))]
fn execute_with_errata<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    errata::execute(core, execution);
    if core.halted || execution.instruction.uses_port && execution.run.bus.must_pause() {
        execution.run.limit = 0;
    }
}
