//! A bus that notes the use of chosen addresses and ports, and has the CPU pause after each.

use super::wiring::{CONTENDED_PAGES, Wiring, with_contended_top};
use crate::cpu::{ACCESS, AddressSet, Bus, Pages};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    In,
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub kind: Use,
    pub address: u16,
    /// What a write replaced. Otherwise it is the same as `value`.
    pub old: u8,
    pub value: u8,
    pub by: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Instruction(u16),
    Interrupt,
    TrappedLoad,
}

pub struct Watch {
    /// For each kind of use.
    addresses: [Box<AddressSet>; 4],
    /// With an uncontended bank at the top, and with a contended one.
    timed: [Pages; 2],
}

impl Watch {
    pub fn of(watched: impl Iterator<Item = (Use, u16)>) -> Self {
        let mut addresses = [(); 4].map(|()| AddressSet::of([]));
        let mut timed = CONTENDED_PAGES;
        for (kind, address) in watched {
            addresses[kind as usize].insert(address);
            if matches!(kind, Use::Read | Use::Write) && !timed.contains(address) {
                timed = timed.with(address, address);
            }
        }
        Self { addresses, timed: [timed, with_contended_top(timed)] }
    }

    pub fn has(&self, kind: Use, address: u16) -> bool {
        self.addresses[kind as usize].contains(address)
    }
}

/// Watched pages count as timed, so that every access to them is played out on the bus.
pub struct Watched<'a> {
    wiring: Wiring<'a>,
    watch: &'a Watch,
    cause: Cause,
}

impl<'a> Watched<'a> {
    pub fn new(wiring: Wiring<'a>, watch: &'a Watch) -> Self {
        Self { wiring, watch, cause: Cause::Interrupt }
    }

    fn note(&mut self, kind: Use, address: u16, old: u8, value: u8) {
        if self.watch.has(kind, address) {
            let by = self.cause;
            self.wiring.outputs.accesses.push(Access { kind, address, old, value, by });
            self.wiring.must_pause = true;
        }
    }
}

impl Bus for Watched<'_> {
    const IS_WATCHED: bool = true;

    fn now(&self) -> u32 {
        self.wiring.now()
    }

    fn advance(&mut self, t_states: u32) {
        self.wiring.advance(t_states);
    }

    fn peek(&self, address: u16) -> u8 {
        self.wiring.peek(address)
    }

    fn store(&mut self, address: u16, value: u8) {
        self.wiring.store(address, value);
    }

    fn timed(&self) -> &Pages {
        &self.watch.timed[usize::from(self.wiring.memory.top_is_contended())]
    }

    fn must_pause(&self) -> bool {
        self.wiring.must_pause()
    }

    fn note_refresh_skew(&mut self, change: u8) {
        self.wiring.note_refresh_skew(change);
    }

    fn note_instruction(&mut self, address: u16) {
        self.cause = Cause::Instruction(address);
    }

    fn hold(&mut self, address: u16, t_states: u32) {
        self.wiring.hold(address, t_states);
    }

    fn read(&mut self, address: u16) {
        self.note(Use::Read, address, self.peek(address), self.peek(address));
        self.hold(address, ACCESS);
    }

    fn write(&mut self, address: u16, value: u8) {
        self.note(Use::Write, address, self.peek(address), value);
        self.wiring.write(address, value);
    }

    fn input(&mut self, port: u16) -> u8 {
        let value = self.wiring.input(port);
        self.note(Use::In, port, value, value);
        value
    }

    fn output(&mut self, port: u16, value: u8) {
        self.note(Use::Out, port, value, value);
        self.wiring.output(port, value);
    }
}
