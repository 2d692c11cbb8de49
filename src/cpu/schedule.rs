//! Turns the table in `cycles` into a flat list of bus calls for each instruction.
//!
//! This happens at compile time, so that playing an instruction's cycles is one short loop.

use super::bus::{ACCESS, PORT_ACCESS, PassiveCycle};
use super::cycles::{At, Cycle};

/// CPIR makes the most calls: two fetches, a read and ten idle T-states.
const MOST_CALLS: usize = 13;

/// The addresses that are noted while an instruction runs. Every address that the instruction puts
/// on the bus is a small offset from one of them.
#[derive(Clone, Copy)]
pub enum Base {
    Pc,
    /// The registers I and R, as one address.
    Refresh,
    /// The last address that was read.
    Source,
    /// The last address that was written.
    Target,
    Port,
}

pub const BASES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Pass(PassiveCycle),
    Write,
    Input,
    Output,
}

/// One call to the bus, at the address `base + offset`.
#[derive(Clone, Copy)]
pub struct BusCall {
    pub action: Action,
    pub base: Base,
    pub offset: i8,
    pub t_states: u8,
}

/// An instruction's calls in order. The entries after its last are padding, and are never reached
/// because its T-states run out first.
pub type Schedule = [BusCall; MOST_CALLS];

/// The part of a schedule before the instruction first touches data. Nothing can delay this part
/// unless PC or the I register points at a timed address.
#[derive(Clone, Copy)]
pub struct Lead {
    pub calls: u8,
    pub t_states: u8,
}

impl Lead {
    pub const fn of(schedule: &Schedule) -> Self {
        let mut lead = Self { calls: 0, t_states: 0 };
        while (lead.calls as usize) < MOST_CALLS
            && matches!(schedule[lead.calls as usize].base, Base::Pc | Base::Refresh)
        {
            lead.t_states += schedule[lead.calls as usize].t_states;
            lead.calls += 1;
        }
        lead
    }
}

impl BusCall {
    const fn new(action: Action, base: Base, offset: i8) -> Self {
        let t_states = match action {
            Action::Pass(cycle) => cycle.t_states(),
            Action::Write => ACCESS,
            Action::Input | Action::Output => PORT_ACCESS,
        };
        Self { action, base, offset, t_states: t_states as u8 }
    }
}

/// Makes the schedule of an instruction that has one or two opcode `fetches`, and then `cycles`.
pub const fn flatten(fetches: i8, cycles: &[Cycle]) -> Schedule {
    let mut schedule = [BusCall::new(Action::Pass(PassiveCycle::Fetch), Base::Pc, 0); MOST_CALLS];
    schedule[1].offset = 1;
    let (mut cycle, mut next) = (0, fetches as usize);
    while cycle < cycles.len() {
        let (action, at, count) = match cycles[cycle] {
            Cycle::Read(at) => (Action::Pass(PassiveCycle::Read), at, 1),
            Cycle::Write(at) => (Action::Write, at, 1),
            Cycle::Idle(at, count) => (Action::Pass(PassiveCycle::Idle), at, count),
            Cycle::Input => (Action::Input, At::Port, 1),
            Cycle::Output => (Action::Output, At::Port, 1),
        };
        let (base, offset) = match at {
            At::Operand => (Base::Pc, fetches),
            At::SecondOperand => (Base::Pc, fetches + 1),
            At::Refresh => (Base::Refresh, 0),
            At::Source => (Base::Source, 0),
            At::SourceHigh => (Base::Source, 1),
            At::Target => (Base::Target, 0),
            At::TargetLow => (Base::Target, -1),
            At::Port => (Base::Port, 0),
        };
        let end = next + count as usize;
        while next < end {
            schedule[next] = BusCall::new(action, base, offset);
            next += 1;
        }
        cycle += 1;
    }
    schedule
}
