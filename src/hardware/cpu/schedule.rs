//! Turns the table in `cycles` into flat lists of bus calls.
//!
//! This happens at compile time, so that the compiler can turn each list into straight code. Many
//! instructions have the same list, so the lists are kept in a catalogue and known by number.

use super::bus::{ACCESS, CycleKind, FETCH, PORT_ACCESS, PassiveCycle};
use super::cycles::{At, Cycle};

/// The most bus calls in one instruction. A shift of `(IX+d)` makes that many: two fetches and six
/// other cycles.
const MAX_BUS_CALLS: usize = 8;
/// The most schedules that the catalogue can hold.
pub const MAX_SCHEDULES: usize = 64;

/// The addresses that are noted while an instruction runs. Every address that the instruction puts
/// on the bus is a small offset from one of them.
#[derive(Clone, Copy)]
pub enum AddressBase {
    Pc,
    /// The registers I and R, as one address.
    Refresh,
    /// The last address that was read.
    Source,
    /// The last address that was written, or the port.
    Target,
}

/// One call to the bus, at the address `base + offset`. A run of idle T-states is one call.
#[derive(Clone, Copy)]
pub struct BusCall {
    pub kind: CycleKind,
    pub base: AddressBase,
    pub offset: i8,
    /// The call's start, in T-states from the start of the instruction. `t_states` is the call's
    /// length. Neither includes contention delays.
    pub start: u8,
    pub t_states: u8,
    /// Whether the instruction may have ended before this call. An instruction that ends early, such
    /// as a jump that is not taken, always ends just before or just after some idle T-states.
    pub is_optional: bool,
}

impl BusCall {
    const PADDING: Self = Self {
        kind: CycleKind::Passive(PassiveCycle::Fetch),
        base: AddressBase::Pc,
        offset: 0,
        start: u8::MAX,
        t_states: 0,
        is_optional: false,
    };

    pub const fn is_idle(self) -> bool {
        matches!(self.kind, CycleKind::Passive(PassiveCycle::Idle))
    }

    /// Whether the call reads memory that is not part of the instruction.
    pub const fn reads_data(self) -> bool {
        matches!(
            (self.kind, self.base),
            (CycleKind::Passive(PassiveCycle::Read), AddressBase::Source)
        )
    }
}

/// An instruction's calls to the bus, in order. Unused entries at the end are `BusCall::PADDING`,
/// which is never performed.
#[derive(Clone, Copy)]
pub struct Schedule(pub [BusCall; MAX_BUS_CALLS]);

impl Schedule {
    const EMPTY: Self = Self([BusCall::PADDING; MAX_BUS_CALLS]);

    /// Makes the two schedules of an instruction that has one or two opcode `fetches`, followed by
    /// `cycles`. The first schedule runs up to and including a port read, and is empty if there is no
    /// port read. The second has the remaining cycles.
    pub const fn pair(fetches: u8, cycles: &[Cycle]) -> [Self; 2] {
        let mut until_input = Self::EMPTY;
        let mut rest = Self::EMPTY;
        let mut done = 0;
        let mut next = 0;
        let mut start = 0;
        while done < fetches as usize + cycles.len() {
            let call = match done.checked_sub(fetches as usize) {
                None => BusCall { offset: done as i8, t_states: FETCH as u8, ..BusCall::PADDING },
                Some(cycle) => call_for(cycles[cycle], fetches as i8),
            };
            let is_optional = call.is_idle() || next > 0 && rest.0[next - 1].is_idle();
            rest.0[next] = BusCall { start, is_optional, ..call };
            done += 1;
            next += 1;
            start += call.t_states;
            if matches!(call.kind, CycleKind::Input) {
                until_input = rest;
                rest = Self::EMPTY;
                next = 0;
            }
        }
        [until_input, rest]
    }

    pub const fn reads_data(&self) -> bool {
        let mut call = 0;
        while call < MAX_BUS_CALLS && !self.0[call].reads_data() {
            call += 1;
        }
        call < MAX_BUS_CALLS
    }

    /// Encodes the schedule as a number that is unique to it. Schedules are compared by these
    /// numbers, because a `const fn` cannot use `==` on them.
    const fn fingerprint(&self) -> u128 {
        let mut fingerprint = 0;
        let mut call = 0;
        while call < MAX_BUS_CALLS && self.0[call].t_states > 0 {
            let BusCall { kind, base, offset, t_states, .. } = self.0[call];
            let kind = match kind {
                CycleKind::Passive(cycle) => cycle as u8,
                CycleKind::Write => 5,
                CycleKind::Input => 6,
                CycleKind::Output => 7,
            };
            let bytes = [kind << 4 | t_states, (base as u8) << 4 | (offset + 1) as u8];
            fingerprint = fingerprint << 16 | u16::from_le_bytes(bytes) as u128;
            call += 1;
        }
        fingerprint
    }
}

const fn call_for(cycle: Cycle, fetches: i8) -> BusCall {
    let (kind, at, t_states) = match cycle {
        Cycle::Read(at) => (CycleKind::Passive(PassiveCycle::Read), at, ACCESS as u8),
        Cycle::Write(at) => (CycleKind::Write, at, ACCESS as u8),
        Cycle::Idle(at, count) => (CycleKind::Passive(PassiveCycle::Idle), at, count),
        Cycle::Input => (CycleKind::Input, At::Port, PORT_ACCESS as u8),
        Cycle::Output => (CycleKind::Output, At::Port, PORT_ACCESS as u8),
    };
    let (base, offset) = match at {
        At::Operand => (AddressBase::Pc, fetches),
        At::SecondOperand => (AddressBase::Pc, fetches + 1),
        At::Refresh => (AddressBase::Refresh, 0),
        At::Source => (AddressBase::Source, 0),
        At::SourceHigh => (AddressBase::Source, 1),
        At::Target | At::Port => (AddressBase::Target, 0),
        At::TargetLow => (AddressBase::Target, -1),
    };
    BusCall { kind, base, offset, t_states, ..BusCall::PADDING }
}

/// A schedule's index in the catalogue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScheduleNumber(u8);

impl ScheduleNumber {
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % MAX_SCHEDULES
    }
}

/// A list of all the distinct schedules of bus cycles that the instructions have.
pub struct Catalogue {
    pub schedules: [Schedule; MAX_SCHEDULES],
    fingerprints: [u128; MAX_SCHEDULES],
    count: usize,
}

impl Catalogue {
    pub const fn new() -> Self {
        Self { schedules: [Schedule::EMPTY; _], fingerprints: [0; _], count: 0 }
    }

    /// Returns the number of a schedule, which is added if it is new.
    pub const fn enter(&mut self, schedule: &Schedule) -> ScheduleNumber {
        let fingerprint = schedule.fingerprint();
        let mut number = 0;
        while number < self.count && self.fingerprints[number] != fingerprint {
            number += 1;
        }
        if number == self.count {
            self.schedules[number] = *schedule;
            self.fingerprints[number] = fingerprint;
            self.count += 1;
        }
        ScheduleNumber(number as u8)
    }
}
