//! Where version 2.0.0 of the crate differs from a Zilog NMOS Z80, and the fix for each.

use z80::Z80;

use super::Interlude;
use super::beats::Base;
use super::bus::{Bus, FETCH};
use super::instruction::{Aftermath, Code, Instruction, Page, Quirk};
use super::pins::Pins;
use super::registers::{self, Pair, change_flags, flag};

/// T-states of a block instruction that is going round again.
const REPEATING: u32 = 21;
/// Set in the opcodes of block instructions that count HL down.
const DECREMENTING: u8 = 0x08;

/// Executes an instruction that has a quirk. One that repeats may go on until `until`.
#[inline(always)]
pub fn execute<B: Bus>(
    core: &mut Z80,
    pins: &mut Pins<B>,
    instruction: &Instruction,
    before: Interlude,
    until: u32,
) -> Interlude {
    let aftermath = if B::SKIPS_LOOPS && instruction.quirk == Quirk::None {
        pins.execute(core, instruction);
        instruction.aftermath
    } else {
        fix(core, pins, instruction, before.aftermath, until)
    };
    Interlude { aftermath, ended_with_fetch: instruction.is_only_fetches }
}

#[inline(never)]
fn fix<B: Bus>(
    core: &mut Z80,
    pins: &mut Pins<B>,
    instruction: &Instruction,
    previous: Aftermath,
    until: u32,
) -> Aftermath {
    match instruction.quirk {
        Quirk::None | Quirk::Output => _ = pins.execute(core, instruction),
        Quirk::RedundantPrefix => return redundant_prefix(core, &mut pins.bus, previous),
        Quirk::CarryFlag => carry_flag(core, pins, instruction, previous),
        Quirk::InputToA => input_to_a(core, pins, instruction),
        Quirk::InputFromC => input_from_c(core, pins, instruction),
        Quirk::ReadSpecialRegister => read_special_register(core, pins, instruction),
        Quirk::WriteSpecialRegister => write_special_register(core, pins, instruction),
        Quirk::IndexToOrFromMemory => index_to_or_from_memory(core, pins, instruction),
        Quirk::JumpToIndex => jump_to_index(core, pins, instruction),
        Quirk::ReturnFromInterrupt => return return_from_interrupt(core, pins, instruction),
        Quirk::Undefined => undefined(core, pins, instruction),
        Quirk::RepeatingLoad => repeating_load(core, pins, instruction, until),
        Quirk::RepeatingCompare => repeating_compare(core, pins, instruction),
        Quirk::BlockInput => block_input(core, pins, instruction),
        Quirk::BlockOutput => block_output(core, pins, instruction),
    }
    instruction.aftermath
}

/// A DD or FD that changes nothing is a fetch of its own. The crate would recurse through a
/// chain of them, for ever if memory holds nothing else.
fn redundant_prefix(core: &mut Z80, bus: &mut impl Bus, previous: Aftermath) -> Aftermath {
    bus.hold(core.pc, FETCH);
    core.pc = core.pc.wrapping_add(1);
    registers::refresh(core, 1);
    Aftermath::Prefix { flags_set: previous.flags_set() }
}

/// SCF and CCF take bits 5 and 3 from `(Q xor F) or A`. The crate takes them from A, which is
/// right only when Q equals F.
fn carry_flag<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction, previous: Aftermath) {
    let kept = if previous.flags_set() {
        0
    } else {
        let [a, f] = registers::read(core, Pair::Af).to_be_bytes();
        f & !a & flag::COPIES
    };
    pins.execute(core, this);
    if kept != 0 {
        change_flags(core, |_, f| f | kept);
    }
}

/// Right in the crate, but the port must be known before it runs.
fn input_to_a<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let [a, _] = registers::read(core, Pair::Af).to_be_bytes();
    let port = u16::from_be_bytes([a, pins.bus.peek(core.pc.wrapping_add(1))]);
    pins.execute_input(core, this, port);
}

/// IN r,(C) copies bits 5 and 3 of the byte to the flags, and leaves MEMPTR at BC + 1.
fn input_from_c<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let port = registers::read(core, Pair::Bc);
    pins.execute_input(core, this, port);
    change_flags(core, |_, f| with_copies(f, pins.port_data));
    core.mem_ptr = port.wrapping_add(1);
}

/// LD A,I and LD A,R copy bits 5 and 3 of A to the flags.
fn read_special_register<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    pins.execute(core, this);
    change_flags(core, |a, f| with_copies(f, a));
}

/// The idle cycle of LD I,A and LD R,A still has the old I and R on the bus.
fn write_special_register<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let (pc, r) = (core.pc, registers::refreshed(core.r, this.fetches.into()));
    let t_states = pins.step(core);
    pins.settle(this, pc, r, t_states);
    pins.follow_refresh(core);
    pins.bus.note_refresh_skew(core.r.wrapping_sub(r));
}

/// LD (nn),IX and LD IX,(nn) leave MEMPTR at nn + 1.
fn index_to_or_from_memory<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let address = [2, 3].map(|offset| pins.bus.peek(core.pc.wrapping_add(offset)));
    pins.execute(core, this);
    core.mem_ptr = u16::from_le_bytes(address).wrapping_add(1);
}

/// JP (IX) leaves MEMPTR alone.
fn jump_to_index<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let memptr = core.mem_ptr;
    pins.execute(core, this);
    core.mem_ptr = memptr;
}

/// RETI copies IFF2 to IFF1, as RETN does. The copy comes too late for the interrupt check at
/// the end of the same instruction.
fn return_from_interrupt<B: Bus>(
    core: &mut Z80,
    pins: &mut Pins<B>,
    this: &Instruction,
) -> Aftermath {
    let was_enabled = core.iff1;
    pins.execute(core, this);
    core.iff1 = core.iff2;
    if core.iff1 == was_enabled { this.aftermath } else { Aftermath::InterruptDeferred }
}

/// An undefined ED opcode takes two fetches, where the crate counts no time at all. Two of those
/// that it ignores select IM 0.
fn undefined<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let pc = core.pc;
    pins.step(core);
    pins.settle(this, pc, core.r, 2 * FETCH);
    if matches!(this.opcode, 0x4E | 0x6E) {
        core.interrupt_mode = 0;
    }
}

/// Between passes, LDIR and LDDR show bits 13 and 11 of PC in the flags. The next pass replaces
/// them, so they are fixed only when something else is about to run.
fn repeating_load<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction, until: u32) {
    let pc = core.pc;
    while pins.execute(core, this) == REPEATING {
        let overwritten = Code::decode(&pins.bus, pc) != Code::new(Page::Extended, this.opcode);
        if pins.bus.now() >= until || overwritten || pins.is_called_off() {
            return change_flags(core, |_, f| with_copies(f, pc.to_be_bytes()[0]));
        }
    }
}

/// CPIR and CPDR show PC in the flags and MEMPTR between passes, and end as CPI and CPD do. The
/// crate adds one too many to MEMPTR at the end.
fn repeating_compare<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    if pins.execute(core, this) == REPEATING {
        let [page, _] = core.pc.to_be_bytes();
        change_flags(core, |_, f| with_copies(f, page));
        core.mem_ptr = core.pc.wrapping_add(1);
    } else {
        core.mem_ptr = core.mem_ptr.wrapping_sub(1);
    }
}

fn block_input<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let port = registers::read(core, Pair::Bc);
    if pins.execute_input(core, this, port) == REPEATING {
        fix_flags_between_transfers(core, port.to_be_bytes()[0].wrapping_sub(1));
    }
}

/// The OUTI family decrements B before it addresses the port. The crate also works out OUTD's
/// flags as if L had gone up, and its MEMPTR one too low.
fn block_output<B: Bus>(core: &mut Z80, pins: &mut Pins<B>, this: &Instruction) {
    let pc = core.pc;
    let t_states = pins.step(core);
    let [b, c] = pins.get(Base::Port).to_be_bytes();
    let b = b.wrapping_sub(1);
    let port = u16::from_be_bytes([b, c]);
    pins.set(Base::Port, port);
    pins.settle(this, pc, core.r, t_states);

    if this.opcode & DECREMENTING != 0 {
        let [_, l] = registers::read(core, Pair::Hl).to_be_bytes();
        let (sum, carried) = pins.port_data.overflowing_add(l);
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

fn with_copies(f: u8, source: u8) -> u8 {
    f & !flag::COPIES | source & flag::COPIES
}

fn parity(value: u8) -> u8 {
    if value.count_ones().is_multiple_of(2) { flag::PARITY } else { 0 }
}
