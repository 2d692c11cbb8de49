//! The slower bus that is used while something has to watch the CPU closely.
//!
//! Three features need this bus: a debugger's watchpoints, snow, and the Beta 128 disk interface,
//! which pages its ROM in and out at certain opcode fetches. This bus wraps the ordinary one, which
//! therefore needs no checks of its own. It tells the CPU that the watched regions of memory are
//! timed, as contended ones are, so the CPU replays every access to them here.

use super::bus::SpectrumBus;
use super::watch::{Access, AccessKind, Cause, Watch};
use crate::cpu::{Bus, PassTiming, PassiveCycle, RegionSet, Stretch};

pub struct WatchedBus<'a> {
    bus: SpectrumBus<'a>,
    watch: Option<&'a Watch>,
    timed: RegionSet,
    paging_fetches: &'static RegionSet,
    /// The refresh address, formed from I and R, or `None` if snow is not being emulated.
    refresh: Option<u16>,
    cause: Cause,
}

impl<'a> WatchedBus<'a> {
    pub fn new(bus: SpectrumBus<'a>, watch: Option<&'a Watch>) -> Self {
        let refresh = bus.shows_snow().then_some(0);
        let timed = match watch {
            _ if refresh.is_some() => RegionSet::ALL,
            Some(watch) => bus.timed().union(watch.regions()),
            None => *bus.timed(),
        };
        Self {
            paging_fetches: bus.paging_fetches(),
            bus,
            watch,
            timed,
            refresh,
            cause: Cause::Interrupt,
        }
    }

    /// Whether the bus is here only for the Beta 128, which needs to see no single access.
    fn is_only_paging(&self) -> bool {
        self.watch.is_none() && self.refresh.is_none()
    }

    fn note(&mut self, kind: AccessKind, address: u16, old: u8, value: u8) {
        if self.watch.is_some_and(|watch| watch.has(kind, address)) {
            let is_memory = matches!(kind, AccessKind::Read | AccessKind::Write);
            let bank = if is_memory { self.bus.bank_at(address) } else { None };
            self.bus.report(Access { kind, address, bank, old, value, by: self.cause });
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

    fn enter_stretch(&mut self) -> Stretch {
        if self.is_only_paging() { self.bus.enter_stretch() } else { Stretch::ALWAYS_TIMED }
    }

    fn pass(&mut self, cycle: PassiveCycle, address: u16) {
        self.bus.pass(cycle, address);
        if let (Some(refresh), PassiveCycle::Fetch) = (self.refresh, cycle) {
            self.bus.make_snow(refresh);
        }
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

    fn heeds_stop(&self, pc: u16, sp: u16) -> bool {
        self.bus.heeds_stop(pc, sp)
    }

    fn allows_skipping(&self) -> bool {
        self.is_only_paging()
    }

    fn steady_until(&self, port: u16) -> u32 {
        self.bus.steady_until(port)
    }

    fn is_displayed(&self, address: u16) -> bool {
        self.bus.is_displayed(address)
    }

    fn repeat(&mut self, pass: &PassTiming, max_passes: u32, until: u32) -> u32 {
        if self.is_only_paging() { self.bus.repeat(pass, max_passes, until) } else { 0 }
    }

    fn pages_at_fetch(&self, address: u16) -> bool {
        self.paging_fetches.contains(address)
    }

    fn note_refresh(&mut self, address: u16) {
        self.refresh = self.refresh.and(Some(address));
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
