//! The bus that is used while a debugger is watching addresses or ports.
//!
//! It wraps the ordinary bus, which therefore needs no checks of its own. It counts the watched
//! regions of memory as timed, so that the CPU plays out every access to them cycle by cycle.

use super::bus::SpectrumBus;
use super::watch::{Access, AccessKind, Cause, Watch};
use crate::cpu::{Bus, PassiveCycle, RegionSet};

pub struct WatchedBus<'a> {
    bus: SpectrumBus<'a>,
    watch: &'a Watch,
    timed: RegionSet,
    cause: Cause,
}

impl<'a> WatchedBus<'a> {
    pub fn new(bus: SpectrumBus<'a>, watch: &'a Watch) -> Self {
        Self { timed: bus.timed().union(watch.regions()), bus, watch, cause: Cause::Interrupt }
    }

    fn note(&mut self, kind: AccessKind, address: u16, old: u8, value: u8) {
        if self.watch.has(kind, address) {
            self.bus.report(Access { kind, address, old, value, by: self.cause });
        }
    }
}

impl Bus for WatchedBus<'_> {
    const IS_WATCHED: bool = true;

    fn now(&self) -> u32 {
        self.bus.now()
    }

    fn advance(&mut self, t_states: u32) {
        self.bus.advance(t_states);
    }

    fn peek(&self, address: u16) -> u8 {
        self.bus.peek(address)
    }

    fn store(&mut self, address: u16, value: u8) {
        self.bus.store(address, value);
    }

    fn timed(&self) -> &RegionSet {
        &self.timed
    }

    fn pass(&mut self, cycle: PassiveCycle, address: u16) {
        self.bus.pass(cycle, address);
    }

    fn write(&mut self, address: u16, value: u8) {
        self.note(AccessKind::Write, address, self.peek(address), value);
        self.bus.write(address, value);
    }

    fn input(&mut self, port: u16) -> u8 {
        let value = self.bus.input(port);
        self.note(AccessKind::In, port, value, value);
        value
    }

    fn output(&mut self, port: u16, value: u8) {
        self.note(AccessKind::Out, port, value, value);
        self.bus.output(port, value);
    }

    fn must_pause(&self) -> bool {
        self.bus.must_pause()
    }

    fn finish(&mut self) {
        self.bus.finish();
    }

    fn note_refresh_skew(&mut self, change: u8) {
        self.bus.note_refresh_skew(change);
    }

    fn note_instruction(&mut self, address: u16) {
        self.cause = Cause::Instruction(address);
    }

    fn note_data_read(&mut self, address: u16) {
        self.note(AccessKind::Read, address, self.peek(address), self.peek(address));
    }
}
