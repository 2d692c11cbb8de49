//! Where version 2.0.0 of the `z80` crate differs from a Zilog NMOS Z80, and the fix for each.
//!
//! Most differences are in behaviour that Zilog never documented, but that some programs and test
//! suites depend on: bits 5 and 3 of the flags, and an internal address latch known as MEMPTR. A
//! "block instruction", such as LDIR, repeats by moving PC back to itself. Each repeat is a "pass",
//! and an interrupt can come between two passes.

use z80::Z80;

use super::bus::{Bus, FETCH, PassiveCycle};
use super::execution::Execution;
use super::instruction::Quirk;
use super::latches::{CpuLatches, LastInstruction};
use super::opcode::{Group, Opcode};
use super::registers::{self, Pair, change_flags, flag};
use super::run::Run;

/// The T-states of a block instruction's pass, if another pass is to follow.
const REPEATING: u32 = 21;
/// The bit that is set in the opcodes of block instructions that count HL down.
const DECREMENTING: u8 = 0x08;

/// Executes an instruction, corrects any mistake that the `z80` crate makes in it, and updates the
/// CPU's latches. A block instruction such as LDIR or CPIR may go on repeating until the run has to
/// stop.
#[inline(always)]
pub fn execute<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    let last_instruction = fix(core, execution, execution.run.latches.last_instruction);
    execution.run.latches = CpuLatches { last_instruction, ..execution.instruction.latches };
}

#[inline(always)]
fn fix<B: Bus>(
    core: &mut Z80,
    execution: &mut Execution<B>,
    previous: LastInstruction,
) -> LastInstruction {
    match execution.instruction.quirk {
        Quirk::None => _ = execution.execute(core),
        Quirk::RedundantPrefix => return redundant_prefix(core, execution.run, previous),
        Quirk::CarryFlag => carry_flag(core, execution, previous),
        Quirk::InputToA => input_to_a(core, execution),
        Quirk::InputFromC => input_from_c(core, execution),
        Quirk::ReadSpecialRegister => read_special_register(core, execution),
        Quirk::WriteSpecialRegister => write_special_register(core, execution),
        Quirk::IndexToOrFromMemory => index_to_or_from_memory(core, execution),
        Quirk::JumpToIndex => jump_to_index(core, execution),
        Quirk::ReturnFromInterrupt => return return_from_interrupt(core, execution),
        Quirk::Undefined => undefined(core, execution),
        Quirk::RepeatingLoad => repeating_load(core, execution),
        Quirk::RepeatingCompare => repeating_compare(core, execution),
        Quirk::BlockInput => block_input(core, execution),
        Quirk::BlockOutput => block_output(core, execution),
    }
    execution.instruction.latches.last_instruction
}

/// Executes a DD or FD prefix that does not affect the next opcode, as a separate opcode fetch. The
/// `z80` crate would recurse through a chain of such prefixes, for ever if memory held nothing else.
fn redundant_prefix(
    core: &mut Z80,
    run: &mut Run<impl Bus>,
    previous: LastInstruction,
) -> LastInstruction {
    run.announce(core.pc, core, 1);
    run.bus.pass(PassiveCycle::Fetch, core.pc);
    core.pc = core.pc.wrapping_add(1);
    run.count_fetches(1);
    LastInstruction::Prefix { flags_set: previous.flags_set() }
}

/// Executes SCF or CCF, and corrects flag bits 5 and 3. A real Z80 takes those bits from
/// `(Q xor F) or A`, where Q is the latch that `latches` describes. The `z80` crate takes them from
/// A, which is right only when Q equals F.
#[inline(always)]
fn carry_flag<B: Bus>(core: &mut Z80, execution: &mut Execution<B>, previous: LastInstruction) {
    let kept = if previous.flags_set() {
        0
    } else {
        let [a, f] = registers::read(core, Pair::Af).to_be_bytes();
        f & !a & flag::COPIES
    };
    execution.execute(core);
    if kept != 0 {
        change_flags(core, |_, f| f | kept);
    }
}

/// Executes IN A,(n). The result needs no correction, but the port has to be read at the right
/// T-state before the `z80` crate runs.
#[inline(always)]
fn input_to_a<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    let [a, _] = registers::read(core, Pair::Af).to_be_bytes();
    let port = u16::from_be_bytes([a, execution.run.bus.peek(core.pc.wrapping_add(1))]);
    execution.execute_input(core, port);
}

/// Executes IN r,(C), and adds what the `z80` crate omits: bits 5 and 3 of the byte are copied to the
/// flags, and MEMPTR is set to BC + 1.
#[inline(always)]
fn input_from_c<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    let port = registers::read(core, Pair::Bc);
    execution.execute_input(core, port);
    change_flags(core, |_, f| with_copies(f, execution.run.port_data));
    core.mem_ptr = port.wrapping_add(1);
}

/// Executes LD A,I or LD A,R, and then copies bits 5 and 3 of A to the flags, as a real Z80 does.
#[inline(always)]
fn read_special_register<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    execution.run.update_r(core);
    execution.step_with_r(core);
    execution.settle(core);
    change_flags(core, |a, f| with_copies(f, a));
}

/// Executes LD I,A or LD R,A. The instruction's idle cycle still has the old values of I and R on the
/// address bus, so the new value takes effect after that cycle.
#[inline(always)]
fn write_special_register<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    execution.run.update_r(core);
    let old_r = registers::refreshed(core.r, execution.instruction.fetches.into());
    execution.step_with_r(core);
    let new_r = std::mem::replace(&mut core.r, old_r);
    execution.settle(core);
    core.r = new_r;
    execution.run.follow_i(core);
    execution.run.bus.note_refresh_skew(new_r.wrapping_sub(old_r));
}

/// Executes LD (nn),IX or LD IX,(nn), or the IY form, and then sets MEMPTR to nn + 1, as a real Z80
/// does.
#[inline(always)]
fn index_to_or_from_memory<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    let address = [2, 3].map(|offset| execution.run.bus.peek(core.pc.wrapping_add(offset)));
    execution.execute(core);
    core.mem_ptr = u16::from_le_bytes(address).wrapping_add(1);
}

/// Executes JP (IX) or JP (IY), and then restores MEMPTR, which a real Z80 leaves unchanged.
#[inline(always)]
fn jump_to_index<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    let memptr = core.mem_ptr;
    execution.execute(core);
    core.mem_ptr = memptr;
}

/// Executes RETI or RETN, both of which copy IFF2 to IFF1. The copy comes too late for the interrupt
/// check at the end of the same instruction, so a change to IFF1 returns `InterruptDeferred`.
#[inline(always)]
fn return_from_interrupt<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) -> LastInstruction {
    let was_enabled = core.iff1;
    execution.execute(core);
    core.iff1 = core.iff2;
    if core.iff1 == was_enabled {
        execution.instruction.latches.last_instruction
    } else {
        LastInstruction::InterruptDeferred
    }
}

/// Executes an ED opcode that the `z80` crate does not define. Such an opcode takes two fetches, but
/// the crate counts no time at all. Two of these opcodes, 0x4E and 0x6E, select interrupt mode 0.
#[inline(always)]
fn undefined<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    execution.step(core);
    execution.trace.t_states = 2 * FETCH;
    execution.settle(core);
    if matches!(execution.instruction.opcode, 0x4E | 0x6E) {
        core.interrupt_mode = 0;
    }
}

/// Executes passes of LDIR or LDDR until it ends or has to pause. Between passes, a real Z80 copies
/// bits 13 and 11 of PC to flag bits 5 and 3. The next pass replaces those flags, so they are
/// corrected only when something else is about to run.
#[inline(always)]
fn repeating_load<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    while execution.execute(core) == REPEATING {
        let is_overwritten = Opcode::decode(&execution.run.bus, core.pc)
            != Opcode::new(Group::Extended, execution.instruction.opcode);
        if is_overwritten || execution.run.must_stop() {
            let [page, _] = core.pc.to_be_bytes();
            return change_flags(core, |_, f| with_copies(f, page));
        }
    }
}

/// Executes passes of CPIR or CPDR until it ends or has to pause. Between passes, MEMPTR is PC + 1
/// and flag bits 5 and 3 come from PC; those flags are corrected only on a pause. The last pass
/// should leave MEMPTR as CPI or CPD does, but the `z80` crate leaves it one too high.
#[inline(always)]
fn repeating_compare<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    while execution.execute(core) == REPEATING {
        core.mem_ptr = core.pc.wrapping_add(1);
        if execution.run.must_stop() {
            let [page, _] = core.pc.to_be_bytes();
            return change_flags(core, |_, f| with_copies(f, page));
        }
    }
    core.mem_ptr = core.mem_ptr.wrapping_sub(1);
}

/// Executes INI, IND, or one pass of INIR or INDR. The flags need correcting only if another pass is
/// to follow.
#[inline(always)]
fn block_input<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    let port = registers::read(core, Pair::Bc);
    if execution.execute_input(core, port) == REPEATING {
        fix_flags_between_transfers(core, port.to_be_bytes()[0].wrapping_sub(1));
    }
}

/// Executes OUTI, OUTD, or one pass of OTIR or OTDR, with three corrections to the `z80` crate. B
/// must be decremented before the port is addressed. For OUTD, the crate also works out the flags as
/// if L had gone up, and leaves MEMPTR one too low.
#[inline(always)]
fn block_output<B: Bus>(core: &mut Z80, execution: &mut Execution<B>) {
    execution.step(core);
    let [b, c] = execution.trace.target.to_be_bytes();
    let b = b.wrapping_sub(1);
    let port = u16::from_be_bytes([b, c]);
    execution.trace.target = port;
    execution.settle(core);

    if execution.instruction.opcode & DECREMENTING != 0 {
        let [_, l] = registers::read(core, Pair::Hl).to_be_bytes();
        let [byte, _] = execution.trace.written.to_be_bytes();
        let (sum, carried) = byte.overflowing_add(l);
        let carries = if carried { flag::HALF_CARRY | flag::CARRY } else { 0 };
        let replaced = flag::HALF_CARRY | flag::CARRY | flag::PARITY;
        change_flags(core, |_, f| f & !replaced | carries | parity(sum & 7 ^ b));
        core.mem_ptr = port.wrapping_sub(1);
    }
    if execution.trace.t_states == REPEATING {
        fix_flags_between_transfers(core, b);
        core.mem_ptr = core.pc.wrapping_add(1);
    }
}

/// Corrects the flags between two passes of INIR, INDR, OTIR or OTDR. While the instruction moves PC
/// back, the ALU adjusts B once more, which affects H and P/V. David Banks measured this on real
/// chips in 2018.
#[inline(always)]
fn fix_flags_between_transfers(core: &mut Z80, b: u8) {
    let [page, _] = core.pc.to_be_bytes();
    change_flags(core, |_, f| {
        let adjusted = match (f & flag::CARRY != 0, f & flag::SUBTRACT != 0) {
            (false, _) => b,
            (true, false) => b.wrapping_add(1),
            (true, true) => b.wrapping_sub(1),
        };
        let half_carry = (adjusted ^ b) & flag::HALF_CARRY;
        let odd = parity(adjusted & 7) ^ flag::PARITY;
        with_copies(f & !flag::HALF_CARRY | half_carry, page) ^ odd
    });
}

/// Returns the flags `f` with bits 5 and 3 taken from `source`.
fn with_copies(f: u8, source: u8) -> u8 {
    f & !flag::COPIES | source & flag::COPIES
}

fn parity(value: u8) -> u8 {
    if value.count_ones().is_multiple_of(2) { flag::PARITY } else { 0 }
}
