//! The tables through which the main loop reaches a function for each opcode.
//!
//! All those functions have the same source. But each is compiled for its own opcode, and so has
//! only that opcode's code from the crate, its own cycles and its own erratum.

use z80::Z80;

use super::bus::Bus;
use super::errata;
use super::execution::{Execution, KnownBytes};
use super::instruction::Instruction;
use super::opcode::{BITS_PREFIX, EXTENDED_PREFIX, IX_PREFIX, IY_PREFIX, NO_PREFIX};
use super::opcode::{Group, Opcode};
use super::run::Run;

/// Executes the instruction at PC.
type Handler<B> = fn(&mut Z80, &mut Run<B>);

#[inline(always)]
pub fn execute_next<B: Bus>(core: &mut Z80, run: &mut Run<B>) {
    look_up::<B, NO_PREFIX>(core, run);
}

/// Calls the handler of the opcode that follows `PREFIX`.
#[inline]
fn look_up<B: Bus, const PREFIX: u8>(core: &mut Z80, run: &mut Run<B>) {
    let opcode = run.bus.peek(core.pc.wrapping_add((PREFIX != NO_PREFIX).into()));
    const { &table::<B, PREFIX>() }.as_flattened()[usize::from(opcode)](core, run);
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

/// Executes the instruction that starts with `PREFIX` and the opcode whose halves are `HIGH` and
/// `LOW`.
fn handle<B: Bus, const PREFIX: u8, const HIGH: u8, const LOW: u8>(
    core: &mut Z80,
    run: &mut Run<B>,
) {
    let opcode = HIGH << 4 | LOW;
    let instruction = const { Instruction::of(Opcode::new(Group::after(PREFIX), HIGH << 4 | LOW)) };
    let known =
        if PREFIX == NO_PREFIX { [Some(opcode), None] } else { [Some(PREFIX), Some(opcode)] };
    // A watched bus is seldom used, so only the commonest instructions are compiled for it.
    if const { B::IS_WATCHED } {
        return match instruction.is_plain() && !is_prefix(opcode) {
            true => execute_plainly(core, run, known, instruction),
            false => execute_any(core, run),
        };
    }
    match (PREFIX, opcode) {
        (NO_PREFIX, BITS_PREFIX) => look_up::<B, BITS_PREFIX>(core, run),
        (NO_PREFIX, EXTENDED_PREFIX) => look_up::<B, EXTENDED_PREFIX>(core, run),
        (NO_PREFIX, IX_PREFIX) => look_up::<B, IX_PREFIX>(core, run),
        (NO_PREFIX, IY_PREFIX) => look_up::<B, IY_PREFIX>(core, run),
        (IX_PREFIX | IY_PREFIX, BITS_PREFIX) => {
            let opcode = Opcode::new(Group::IndexedBits, run.bus.peek(core.pc.wrapping_add(3)));
            execute_plainly(core, run, known, Instruction::of(opcode));
        }
        _ if instruction.is_plain() => execute_plainly(core, run, known, instruction),
        _ if instruction.is_rare() => execute_any(core, run),
        _ => execute_with_errata(core, &mut Execution::new(run, known, instruction)),
    }
}

const fn is_prefix(opcode: u8) -> bool {
    matches!(opcode, BITS_PREFIX | EXTENDED_PREFIX | IX_PREFIX | IY_PREFIX)
}

/// Executes the instruction at PC, with code that serves for every instruction.
#[inline(never)]
pub fn execute_any<B: Bus>(core: &mut Z80, run: &mut Run<B>) {
    let instruction = Instruction::of(Opcode::decode(&run.bus, core.pc));
    execute_slowly(core, &mut Execution::new(run, [None; 2], instruction));
}

#[inline(never)]
pub fn execute_slowly<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    execute_with_errata(core, execution);
}

// A debug build has one copy of each of the next two functions, which saves minutes of compiling.

#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
fn execute_plainly<B: Bus>(
    core: &mut Z80,
    run: &mut Run<B>,
    known: KnownBytes,
    instruction: &'static Instruction,
) {
    let (pc, mut execution) = (core.pc, Execution::new(run, known, instruction));
    execution.step(core);
    if instruction.is_jump && core.pc <= pc && !B::IS_WATCHED {
        execution.run.count_pass(core.pc);
    }
    execution.finish_plainly(core);
}

#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
fn execute_with_errata<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    errata::execute(core, execution);
    if core.halted || execution.instruction.uses_port && execution.run.bus.must_pause() {
        execution.run.limit = 0;
    }
}
