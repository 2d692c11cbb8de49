//! Calls the `z80` crate's `step` in a way that lets the compiler keep only the code of one opcode.
//!
//! The crate executes every opcode in a few large functions. If a caller's opcode is a constant,
//! the optimiser can copy just that opcode's few lines into the caller. It takes three rounds to
//! get there: it copies in `step`, then the code for the first byte, and then the code for any
//! second byte. Two things stand in its way.
//!
//! - `step` is too large to be copied unless it has a single caller. So `only_caller` is that
//!   caller, and it is hidden behind a pointer until `step` is inside it.
//! - The optimiser gives a function another round only when it has just found out where a pointer
//!   leads. So the T-states come back through a chain of pointers, which it follows one at a time.
//!
//! None of this changes a result, and none of it is left in the program. If a compiler does
//! otherwise the emulator is just slower, which `benches/instructions.py` shows.

use z80::{Z80, Z80_io};

type Step<Io> = fn(&mut Z80, &mut Io, &mut u32, &Link<Link<()>>);

/// One link in the chain of function pointers that carries an instruction's T-states out of `step`: a
/// function that passes the number on towards its destination, and the remaining links.
struct Link<Rest>(fn(u32, &mut u32, &Rest), Rest);

/// A value for the `z80` crate's EI countdown that does not run out in one step. With no countdown
/// the crate would check its interrupt lines, which we do not use.
const NEVER_DUE: u8 = 2;

/// Has the `z80` crate execute one instruction, and returns its T-states without delays.
#[inline(always)]
pub fn step<Io: Z80_io>(core: &mut Z80, io: &mut Io) -> u32 {
    let (mut pointer, mut t_states): (Step<Io>, u32) = (|_, _, _, _| {}, 0);
    aim(&mut pointer);
    let chain = Link(hand_on, Link(|value, destination, ()| *destination = value, ()));
    // Restoring `halted` and `iff_delay` after the call lets the compiler remove all four stores to
    // those fields.
    let (was_halted, iff_delay) = (core.halted, core.iff_delay);
    (core.halted, core.iff_delay) = (false, NEVER_DUE);
    pointer(core, io, &mut t_states, &chain);
    (core.halted, core.iff_delay) = (core.halted || was_halted, iff_delay);
    t_states
}

#[inline(always)]
fn only_caller<Io: Z80_io>(
    core: &mut Z80,
    io: &mut Io,
    destination: &mut u32,
    chain: &Link<Link<()>>,
) {
    hand_on(core.step(io), destination, chain);
}

fn hand_on<Rest>(value: u32, destination: &mut u32, link: &Link<Rest>) {
    link.0(value, destination, &link.1);
}

/// Points `pointer` at `only_caller`, by a route that the optimiser's first passes cannot follow.
fn aim<Io: Z80_io>(pointer: &mut Step<Io>) {
    let set: &dyn Fn(&mut Step<Io>) = &|pointer| *pointer = only_caller;
    set(pointer);
}
