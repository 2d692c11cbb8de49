//! Accepting interrupts and waiting for them. The crate's own interrupt lines stay unused: it
//! samples them at the wrong moment, and cannot say when its pushes happen.

use z80::Z80;

use super::bus::{Bus, FETCH};
use super::instruction::Aftermath;
use super::registers::{self, flag};

/// An acknowledge cycle with its two wait states, and one more T-state to decrement SP.
const ACKNOWLEDGE: u32 = 7;
const MODE_1_HANDLER: u16 = 0x0038;
const NMI_HANDLER: u16 = 0x0066;
/// The bits of an RST opcode that give its address.
const RESTART_ADDRESS: u8 = 0x38;

/// Accepts a maskable interrupt if the CPU allows it. In mode 0, `data` is taken to be an RST.
pub fn accept(core: &mut Z80, bus: &mut impl Bus, previous: Aftermath, data: u8) -> bool {
    if !core.iff1 || matches!(previous, Aftermath::InterruptDeferred | Aftermath::Prefix { .. }) {
        return false;
    }
    if previous == Aftermath::Iff2Read {
        // An NMOS chip clears IFF2 before LD A,I has finished copying it.
        registers::change_flags(core, |_, f| f & !flag::PARITY);
    }
    (core.iff1, core.iff2, core.halted) = (false, false, false);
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

/// The CPU fetches an opcode and ignores it. IFF2 keeps the old state for RETN.
pub fn accept_nmi(core: &mut Z80, bus: &mut impl Bus) {
    (core.iff1, core.halted) = (false, false);
    bus.hold(core.pc, FETCH);
    registers::refresh(core, 1);
    bus.hold(registers::refresh_address(core), 1);
    push_pc(core, bus);
    (core.pc, core.mem_ptr) = (NMI_HANDLER, NMI_HANDLER);
}

fn push_pc(core: &mut Z80, bus: &mut impl Bus) {
    for byte in core.pc.to_be_bytes() {
        core.sp = core.sp.wrapping_sub(1);
        bus.write(core.sp, byte);
    }
}

fn read_vector(bus: &mut impl Bus, address: u16) -> u16 {
    u16::from_le_bytes([address, address.wrapping_add(1)].map(|address| {
        bus.read(address);
        bus.peek(address)
    }))
}

/// A halted CPU keeps fetching the byte after the HALT, and ignores it.
pub fn wait_halted(core: &mut Z80, bus: &mut impl Bus, until: u32) {
    if bus.timed().contains(core.pc) {
        while bus.now() < until {
            bus.hold(core.pc, FETCH);
            registers::refresh(core, 1);
        }
    } else {
        let fetches = until.saturating_sub(bus.now()).div_ceil(FETCH);
        bus.advance(fetches * FETCH);
        registers::refresh(core, fetches);
    }
}
