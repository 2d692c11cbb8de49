//! Where version 2.0.0 of the crate differs from a Zilog NMOS Z80, and the fix for each.
//!
//! Most differences are in behaviour that Zilog never documented, but that some programs and test
//! suites depend on: bits 5 and 3 of the flags, and an internal address latch known as MEMPTR. A
//! "block instruction", such as LDIR, repeats by moving PC back to itself. Each repeat is a "pass",
//! and an interrupt can come between two passes.

use z80::Z80;

use super::bus::{Bus, FETCH, PassiveCycle};
use super::instruction::{Instruction, Quirk};
use super::latches::{CpuLatches, LastInstruction};
use super::opcode::{Group, Opcode};
use super::registers::{self, Pair, change_flags, flag};
use super::replayer::CycleReplayer;
use super::schedule::Base;

/// The T-states of a block instruction's pass, if another pass is to follow.
const REPEATING: u32 = 21;
/// The bit that is set in the opcodes of block instructions that count HL down.
const DECREMENTING: u8 = 0x08;

/// Executes an instruction with any fix that it needs, and returns the latches that it leaves. LDIR
/// and LDDR may go on repeating until the clock reaches `until`.
#[inline(always)]
pub fn execute<B: Bus>(
    core: &mut Z80,
    io: &mut CycleReplayer<B>,
    instruction: &Instruction,
    before: CpuLatches,
    until: u32,
) -> CpuLatches {
    let last = if B::SKIPS_LOOPS && instruction.quirk == Quirk::None {
        io.execute(core, instruction);
        instruction.latches.last_instruction
    } else {
        fix(core, io, instruction, before.last_instruction, until)
    };
    CpuLatches { last_instruction: last, ..instruction.latches }
}

#[inline(never)]
fn fix<B: Bus>(
    core: &mut Z80,
    io: &mut CycleReplayer<B>,
    instruction: &Instruction,
    previous: LastInstruction,
    until: u32,
) -> LastInstruction {
    match instruction.quirk {
        Quirk::None | Quirk::Output => _ = io.execute(core, instruction),
        Quirk::RedundantPrefix => return redundant_prefix(core, &mut io.bus, previous),
        Quirk::CarryFlag => carry_flag(core, io, instruction, previous),
        Quirk::InputToA => input_to_a(core, io, instruction),
        Quirk::InputFromC => input_from_c(core, io, instruction),
        Quirk::ReadSpecialRegister => read_special_register(core, io, instruction),
        Quirk::WriteSpecialRegister => write_special_register(core, io, instruction),
        Quirk::IndexToOrFromMemory => index_to_or_from_memory(core, io, instruction),
        Quirk::JumpToIndex => jump_to_index(core, io, instruction),
        Quirk::ReturnFromInterrupt => return return_from_interrupt(core, io, instruction),
        Quirk::Undefined => undefined(core, io, instruction),
        Quirk::RepeatingLoad => repeating_load(core, io, instruction, until),
        Quirk::RepeatingCompare => repeating_compare(core, io, instruction),
        Quirk::BlockInput => block_input(core, io, instruction),
        Quirk::BlockOutput => block_output(core, io, instruction),
    }
    instruction.latches.last_instruction
}

/// A DD or FD prefix that does not affect the next opcode is executed as a fetch of its own. The
/// crate would recurse through a chain of such prefixes, for ever if memory holds nothing else.
fn redundant_prefix(
    core: &mut Z80,
    bus: &mut impl Bus,
    previous: LastInstruction,
) -> LastInstruction {
    bus.pass(PassiveCycle::Fetch, core.pc);
    core.pc = core.pc.wrapping_add(1);
    registers::refresh(core, 1);
    LastInstruction::Prefix { flags_set: previous.flags_set() }
}

/// SCF and CCF take bits 5 and 3 from `(Q xor F) or A`. The crate takes them from A, which is
/// right only when Q equals F.
fn carry_flag<B: Bus>(
    core: &mut Z80,
    io: &mut CycleReplayer<B>,
    this: &Instruction,
    previous: LastInstruction,
) {
    let kept = if previous.flags_set() {
        0
    } else {
        let [a, f] = registers::read(core, Pair::Af).to_be_bytes();
        f & !a & flag::COPIES
    };
    io.execute(core, this);
    if kept != 0 {
        change_flags(core, |_, f| f | kept);
    }
}

/// IN A,(n) needs no fix. But the port has to be read, at the right time, before the crate runs.
fn input_to_a<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let [a, _] = registers::read(core, Pair::Af).to_be_bytes();
    let port = u16::from_be_bytes([a, io.bus.peek(core.pc.wrapping_add(1))]);
    io.execute_input(core, this, port);
}

/// IN r,(C) copies bits 5 and 3 of the byte to the flags, and leaves MEMPTR at BC + 1.
fn input_from_c<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let port = registers::read(core, Pair::Bc);
    io.execute_input(core, this, port);
    change_flags(core, |_, f| with_copies(f, io.port_data));
    core.mem_ptr = port.wrapping_add(1);
}

/// LD A,I and LD A,R copy bits 5 and 3 of A to the flags.
fn read_special_register<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    io.execute(core, this);
    change_flags(core, |a, f| with_copies(f, a));
}

/// The idle cycle of LD I,A and LD R,A still has the old I and R on the bus.
fn write_special_register<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let (pc, r) = (core.pc, registers::refreshed(core.r, this.fetches.into()));
    let t_states = io.step(core);
    io.settle(this, pc, r, t_states);
    io.follow_refresh(core);
    io.bus.note_refresh_skew(core.r.wrapping_sub(r));
}

/// LD (nn),IX and LD IX,(nn) leave MEMPTR at nn + 1.
fn index_to_or_from_memory<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let address = [2, 3].map(|offset| io.bus.peek(core.pc.wrapping_add(offset)));
    io.execute(core, this);
    core.mem_ptr = u16::from_le_bytes(address).wrapping_add(1);
}

/// JP (IX) leaves MEMPTR alone.
fn jump_to_index<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let memptr = core.mem_ptr;
    io.execute(core, this);
    core.mem_ptr = memptr;
}

/// RETI copies IFF2 to IFF1, as RETN does. The copy comes too late for the interrupt check at
/// the end of the same instruction.
fn return_from_interrupt<B: Bus>(
    core: &mut Z80,
    io: &mut CycleReplayer<B>,
    this: &Instruction,
) -> LastInstruction {
    let was_enabled = core.iff1;
    io.execute(core, this);
    core.iff1 = core.iff2;
    if core.iff1 == was_enabled {
        this.latches.last_instruction
    } else {
        LastInstruction::InterruptDeferred
    }
}

/// An undefined ED opcode takes two fetches, where the crate counts no time at all. Two opcodes
/// that the crate ignores select interrupt mode 0.
fn undefined<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let pc = core.pc;
    io.step(core);
    io.settle(this, pc, core.r, 2 * FETCH);
    if matches!(this.opcode, 0x4E | 0x6E) {
        core.interrupt_mode = 0;
    }
}

/// Between passes, LDIR and LDDR show bits 13 and 11 of PC in the flags. The next pass replaces
/// those flags, so they are fixed only when something else is about to run.
fn repeating_load<B: Bus>(
    core: &mut Z80,
    io: &mut CycleReplayer<B>,
    this: &Instruction,
    until: u32,
) {
    let pc = core.pc;
    while io.execute(core, this) == REPEATING {
        let overwritten = Opcode::decode(&io.bus, pc) != Opcode::new(Group::Extended, this.opcode);
        if io.bus.now() >= until || overwritten || io.watch_wants_pause() {
            return change_flags(core, |_, f| with_copies(f, pc.to_be_bytes()[0]));
        }
    }
}

/// CPIR and CPDR show PC in the flags and MEMPTR between passes, and end as CPI and CPD do. The
/// crate adds one too many to MEMPTR at the end.
fn repeating_compare<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    if io.execute(core, this) == REPEATING {
        let [page, _] = core.pc.to_be_bytes();
        change_flags(core, |_, f| with_copies(f, page));
        core.mem_ptr = core.pc.wrapping_add(1);
    } else {
        core.mem_ptr = core.mem_ptr.wrapping_sub(1);
    }
}

/// The INI family needs a fix only between passes.
fn block_input<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let port = registers::read(core, Pair::Bc);
    if io.execute_input(core, this, port) == REPEATING {
        fix_flags_between_transfers(core, port.to_be_bytes()[0].wrapping_sub(1));
    }
}

/// The OUTI family decrements B before it addresses the port. The crate also works out OUTD's
/// flags as if L had gone up, and its MEMPTR one too low.
fn block_output<B: Bus>(core: &mut Z80, io: &mut CycleReplayer<B>, this: &Instruction) {
    let pc = core.pc;
    let t_states = io.step(core);
    let [b, c] = io.get(Base::Port).to_be_bytes();
    let b = b.wrapping_sub(1);
    let port = u16::from_be_bytes([b, c]);
    io.set(Base::Port, port);
    io.settle(this, pc, core.r, t_states);

    if this.opcode & DECREMENTING != 0 {
        let [_, l] = registers::read(core, Pair::Hl).to_be_bytes();
        let (sum, carried) = io.port_data.overflowing_add(l);
        let carries = if carried { flag::HALF_CARRY | flag::CARRY } else { 0 };
        let replaced = flag::HALF_CARRY | flag::CARRY | flag::PARITY;
        change_flags(core, |_, f| f & !replaced | carries | parity(sum & 7 ^ b));
        core.mem_ptr = port.wrapping_sub(1);
    }
    if t_states == REPEATING {
        fix_flags_between_transfers(core, b);
        core.mem_ptr = core.pc.wrapping_add(1);
    }
}

/// While INIR or OTIR steps PC back, the ALU adjusts B once more, which shows in H and P/V.
/// David Banks measured this on real chips in 2018.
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
