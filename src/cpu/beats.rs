//! An instruction's cycles laid out flat at compile time, so that playing them is one short loop.

use super::bus::{ACCESS, FETCH, PORT_ACCESS};
use super::cycles::{At, Cycle};

/// CPIR has the most: two fetches, a read and ten idle T-states.
const MOST_BEATS: usize = 13;

/// The addresses that an instruction's others are counted from.
#[derive(Clone, Copy)]
pub enum Base {
    Pc,
    Refresh,
    Source,
    Target,
    Port,
}

pub const BASES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Hold,
    Write,
    Input,
    Output,
}

/// One call to the bus.
#[derive(Clone, Copy)]
pub struct Beat {
    pub action: Action,
    pub base: Base,
    pub offset: i8,
    pub t_states: u8,
}

/// Any after the instruction's last are never reached, because its T-states have run out.
pub type Beats = [Beat; MOST_BEATS];

/// The beats before an instruction first touches data. Nothing can delay them unless the
/// instruction itself, or I, is at a timed address.
#[derive(Clone, Copy)]
pub struct Lead {
    pub beats: u8,
    pub t_states: u8,
}

impl Lead {
    pub const fn of(beats: &Beats) -> Self {
        let mut lead = Self { beats: 0, t_states: 0 };
        while (lead.beats as usize) < MOST_BEATS
            && matches!(beats[lead.beats as usize].base, Base::Pc | Base::Refresh)
        {
            lead.t_states += beats[lead.beats as usize].t_states;
            lead.beats += 1;
        }
        lead
    }
}

pub const fn flatten(fetches: i8, cycles: &[Cycle]) -> Beats {
    let fetch = Beat { action: Action::Hold, base: Base::Pc, offset: 0, t_states: FETCH as u8 };
    let mut beats = [fetch; MOST_BEATS];
    beats[1].offset = 1;
    let (mut cycle, mut next) = (0, fetches as usize);
    while cycle < cycles.len() {
        let (action, at, t_states, count) = match cycles[cycle] {
            Cycle::Read(at) => (Action::Hold, at, ACCESS, 1),
            Cycle::Write(at) => (Action::Write, at, ACCESS, 1),
            Cycle::Idle(at, count) => (Action::Hold, at, 1, count),
            Cycle::Input => (Action::Input, At::Port, PORT_ACCESS, 1),
            Cycle::Output => (Action::Output, At::Port, PORT_ACCESS, 1),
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
            beats[next] = Beat { action, base, offset, t_states: t_states as u8 };
            next += 1;
        }
        cycle += 1;
    }
    beats
}
