//! The main loop, which executes one instruction after another until the CPU has to stop.

use z80::Z80;

use super::bus::{AddressSet, Bus};
use super::dispatch::{execute_followed, execute_next};
use super::interrupts;
use super::latches::CpuLatches;
use super::run::Run;

/// The most T-states in one chain of handlers. An unoptimised build does not turn their calls into jumps,
/// so this limits its use of the stack.
const LONGEST_CHAIN: u32 = if cfg!(debug_assertions) { 1024 } else { 8192 };

/// An instruction that has just been executed, or one pass of a repeating one.
pub struct Followed {
    /// The instruction's first two bytes.
    pub code: [u8; 2],
    /// PC and SP, each before the instruction and after it.
    pub pc: [u16; 2],
    pub sp: [u16; 2],
    /// The instruction's T-states, with any delays.
    pub t_states: u32,
}

/// Runs the CPU until the clock reaches the T-state `until`, or the bus asks for a pause. Returns
/// true if the CPU stopped sooner because PC reached one of `stops`.
pub fn run_until<B: Bus>(core: &mut Z80, run: &mut Run<B>, until: u32, stops: &AddressSet) -> bool {
    while may_continue(core, run, until) {
        if core.halted {
            wait_halted(core, run, until);
            break;
        }
        if let Some(mut loops) = run.loops.take_if(|loops| loops.hints.is_due(core.pc)) {
            // The passes that are skipped may reach into any later stretch.
            run.limit = until;
            run.set_timing(true);
            loops.examine(core, run, stops);
            run.loops = Some(loops);
            continue;
        }
        let stretch = run.bus.enter_stretch();
        run.limit = until.min(stretch.end).min(run.bus.now() + LONGEST_CHAIN);
        run.set_timing(stretch.is_timed);
        if main_loop(core, run, stops) {
            return true;
        }
    }
    false
}

pub fn wait_halted<B: Bus>(core: &mut Z80, run: &mut Run<B>, until: u32) {
    run.latches = CpuLatches::default();
    run.update_r(core);
    interrupts::wait_halted(core, &mut run.bus, until);
}

#[inline(never)]
fn main_loop<B: Bus>(core: &mut Z80, run: &mut Run<B>, stops: &AddressSet) -> bool {
    while !run.must_stop() && !run.bus.pages_at_fetch(core.pc) {
        if run.is_at_stop(core, stops) {
            return true;
        }
        execute_next(core, run, stops);
    }
    false
}

/// Runs the CPU until the clock reaches `until`, calling `follower` after each instruction. Also
/// stops when `follower` returns true, when the bus asks for a pause, and at a HALT. Returns true if
/// PC reached one of `stops`.
#[inline(never)]
pub fn run_followed<B: Bus>(
    core: &mut Z80,
    run: &mut Run<B>,
    until: u32,
    stops: &AddressSet,
    mut follower: impl FnMut(&Followed) -> bool,
) -> bool {
    // A limit of zero makes a repeating instruction return after each pass, and ends every chain.
    run.limit = 0;
    while may_continue(core, run, until) && !core.halted {
        if run.is_at_stop(core, stops) {
            return true;
        }
        let pc = core.pc;
        let sp = core.sp;
        let start = run.bus.now();
        let code = [run.bus.peek(pc), run.bus.peek(pc.wrapping_add(1))];
        execute_followed(core, run, stops);
        let t_states = run.bus.now() - start;
        if follower(&Followed { code, pc: [pc, core.pc], sp: [sp, core.sp], t_states }) {
            break;
        }
    }
    false
}

#[inline(always)]
fn may_continue<B: Bus>(core: &Z80, run: &Run<B>, until: u32) -> bool {
    run.bus.now() < until && !run.bus.must_pause() && !run.bus.pages_at_fetch(core.pc)
}
