//! Plays an instruction's cycles on the bus, one by one, after the `z80` crate has executed it.
//!
//! A schedule is an instruction's list of bus cycles. Each schedule has its own instance of one
//! generic function, which the compiler reduces to just that schedule's calls to the bus.

use super::bus::{Bus, CycleKind, PassiveCycle};
use super::instruction;
use super::run::Run;
use super::schedule::{AddressBase, BusCall, MAX_SCHEDULES, ScheduleNumber};

/// The addresses and bytes that one instruction has used.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    pub pc: u16,
    /// The last address that was read, and the last address or port that was written. The `z80`
    /// crate reads a word high byte first and writes it low byte first, so `source` ends up at the
    /// low byte and `target` at the high one.
    pub source: u16,
    pub target: u16,
    /// The last two bytes that were written. The later one is the high byte.
    pub written: u16,
    /// The instruction's T-states without delays. Bus cycles that would start at or after this time
    /// are not performed, as when a jump is not taken.
    pub t_states: u32,
}

impl Trace {
    /// The address that `call` puts on the bus. `refresh` is the address formed by the I and R
    /// registers.
    #[inline(always)]
    pub fn address_of(&self, call: BusCall, refresh: u16) -> u16 {
        let base = match call.base {
            AddressBase::Pc => self.pc,
            AddressBase::Refresh => refresh,
            AddressBase::Source => self.source,
            AddressBase::Target => self.target,
        };
        base.wrapping_add_signed(call.offset.into())
    }
}

/// A function that plays one schedule on the bus. The fields of a `Trace` are separate arguments,
/// so that they stay in the host's registers.
type Player<B> = fn(&mut Run<B>, u16, u16, u16, u16, u32);

#[inline(always)]
pub fn play<B: Bus>(run: &mut Run<B>, schedule: ScheduleNumber, trace: &Trace) {
    let players = const {
        &[
            row::<B, 0>(),
            row::<B, 1>(),
            row::<B, 2>(),
            row::<B, 3>(),
            row::<B, 4>(),
            row::<B, 5>(),
            row::<B, 6>(),
            row::<B, 7>(),
        ]
    };
    let Trace { pc, source, target, written, t_states } = *trace;
    players.as_flattened()[schedule.index()](run, pc, source, target, written, t_states);
}

const ROW_LENGTH: usize = MAX_SCHEDULES / 8;

const fn row<B: Bus, const ROW: usize>() -> [Player<B>; ROW_LENGTH] {
    [
        player::<B, ROW, 0>,
        player::<B, ROW, 1>,
        player::<B, ROW, 2>,
        player::<B, ROW, 3>,
        player::<B, ROW, 4>,
        player::<B, ROW, 5>,
        player::<B, ROW, 6>,
        player::<B, ROW, 7>,
    ]
}

#[inline(never)]
fn player<B: Bus, const ROW: usize, const COLUMN: usize>(
    run: &mut Run<B>,
    pc: u16,
    source: u16,
    target: u16,
    written: u16,
    t_states: u32,
) {
    let trace = Trace { pc, source, target, written, t_states };
    // The calls are written out because the compiler would not always unroll a loop.
    let [a, b, c, d, e, f, g, h] = const { instruction::SCHEDULES[ROW * ROW_LENGTH + COLUMN].0 };
    _ = call_bus(a, run, &trace)
        && call_bus(b, run, &trace)
        && call_bus(c, run, &trace)
        && call_bus(d, run, &trace)
        && call_bus(e, run, &trace)
        && call_bus(f, run, &trace)
        && call_bus(g, run, &trace)
        && call_bus(h, run, &trace);
}

/// Performs one bus cycle of an instruction, and returns true. Returns false, and does nothing, if
/// the instruction ended before this cycle.
#[inline(always)]
fn call_bus<B: Bus>(call: BusCall, run: &mut Run<B>, trace: &Trace) -> bool {
    if call.t_states == 0 || call.is_optional && u32::from(call.start) >= trace.t_states {
        return false;
    }
    let address = trace.address_of(call, run.refresh_address());
    let [earlier_byte, last_byte] = trace.written.to_le_bytes();
    if call.reads_data() {
        run.bus.note_data_read(address);
    }
    match call.kind {
        CycleKind::Passive(PassiveCycle::Idle) => run.bus.idle(address, call.t_states.into()),
        CycleKind::Passive(cycle) => run.bus.pass(cycle, address),
        CycleKind::Write if call.offset < 0 => run.bus.write(address, earlier_byte),
        CycleKind::Write => run.bus.write(address, last_byte),
        CycleKind::Input => run.port_data = run.bus.input(address),
        CycleKind::Output => run.bus.output(address, last_byte),
    }
    true
}
