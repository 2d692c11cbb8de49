//! Accepting interrupts, and waiting for them in a HALT.
//!
//! A Z80 that accepts an interrupt pushes PC and jumps to a handler. It accepts a maskable
//! interrupt only while the flip-flop IFF1 is set, and the interrupt mode says where the handler
//! is. A non-maskable interrupt (NMI) ignores both. The `z80` crate's own interrupt lines stay
//! unused, because the crate samples them at the wrong moment and cannot say when its pushes
//! happen.

use z80::Z80;

use super::bus::{Bus, CycleKind, FETCH, PassTiming, PassiveCycle, TimedCycle};
use super::latches::LastInstruction;
use super::registers::{self, flag};

/// The T-states of an acknowledge cycle with its two wait states, and one more to decrement SP.
const ACKNOWLEDGE: u32 = 7;
const MODE_1_HANDLER: u16 = 0x0038;
const NMI_HANDLER: u16 = 0x0066;
/// The bits of an RST opcode that give its address.
const RESTART_ADDRESS: u8 = 0x38;

/// Accepts a maskable interrupt if the CPU allows one, and returns whether it did. `data` is the byte
/// on the data bus, which in mode 0 is assumed to be an RST opcode.
pub fn accept(core: &mut Z80, bus: &mut impl Bus, previous: LastInstruction, data: u8) -> bool {
    if !core.iff1
        || matches!(previous, LastInstruction::InterruptDeferred | LastInstruction::Prefix { .. })
    {
        return false;
    }
    if previous == LastInstruction::Iff2Read {
        // An interrupt straight after LD A,I or LD A,R clears the P/V flag, because an NMOS Z80
        // clears IFF2 before the instruction has finished copying IFF2 to that flag.
        registers::change_flags(core, |_, f| f & !flag::PARITY);
    }
    core.iff1 = false;
    core.iff2 = false;
    core.halted = false;
    registers::refresh(core, 1);
    bus.advance(ACKNOWLEDGE);
    push_pc(core, bus);
    core.pc = match core.interrupt_mode {
        0 => (data & RESTART_ADDRESS).into(),
        1 => MODE_1_HANDLER,
        _ => read_vector(bus, u16::from_be_bytes([core.i, data])),
    };
    core.mem_ptr = core.pc;
    true
}

/// Accepts an NMI. The CPU first fetches an opcode, which it ignores. IFF2 keeps the old value of
/// IFF1, for RETN to put back.
pub fn accept_nmi(core: &mut Z80, bus: &mut impl Bus) {
    core.iff1 = false;
    core.halted = false;
    bus.pass(PassiveCycle::Fetch, core.pc);
    registers::refresh(core, 1);
    bus.pass(PassiveCycle::Idle, registers::refresh_address(core));
    push_pc(core, bus);
    core.pc = NMI_HANDLER;
    core.mem_ptr = NMI_HANDLER;
}

fn push_pc(core: &mut Z80, bus: &mut impl Bus) {
    for byte in core.pc.to_be_bytes() {
        core.sp = core.sp.wrapping_sub(1);
        bus.write(core.sp, byte);
    }
}

fn read_vector(bus: &mut impl Bus, address: u16) -> u16 {
    u16::from_le_bytes([address, address.wrapping_add(1)].map(|address| {
        bus.note_data_read(address);
        bus.pass(PassiveCycle::Read, address);
        bus.peek(address)
    }))
}

/// Lets a halted CPU wait until the clock reaches `until`. It keeps fetching the byte after the
/// HALT, and ignores that byte.
pub fn wait_halted(core: &mut Z80, bus: &mut impl Bus, until: u32) {
    if bus.timed().contains(core.pc) {
        if until > bus.now() + FETCH {
            let kind = CycleKind::Passive(PassiveCycle::Fetch);
            let cycles = vec![TimedCycle { start: 0, kind, address: core.pc }];
            let fetches = bus.repeat(&PassTiming { t_states: FETCH, cycles }, u32::MAX, until);
            registers::refresh(core, fetches);
        }
        while bus.now() < until {
            bus.note_refresh(registers::refresh_address(core));
            bus.pass(PassiveCycle::Fetch, core.pc);
            registers::refresh(core, 1);
        }
    } else {
        let fetches = until.saturating_sub(bus.now()).div_ceil(FETCH);
        bus.advance(fetches * FETCH);
        registers::refresh(core, fetches);
    }
}
