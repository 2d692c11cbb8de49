//! The working state that the CPU keeps between instructions while it runs on a bus.

use z80::Z80;

use super::bus::{AddressSet, Bus, RegionSet};
use super::latches::CpuLatches;
use super::loops::Loops;
use super::registers::{self, refresh_address};

/// The state of one run of the CPU on a bus.
pub struct Run<B> {
    pub bus: B,
    pub latches: CpuLatches,
    /// The T-state at or after which no new instruction is started. Setting it to 0 ends the main
    /// loop.
    pub limit: u32,
    /// The state for skipping loops, or `None` if no loop is to be skipped.
    pub loops: Option<Box<Loops>>,
    /// The last byte that was read from a port.
    pub port_data: u8,
    /// The opcode fetches that have yet to be added to R. Only the low seven bits count.
    fetches: u8,
    /// The refresh address: I as the high byte, and R as the low. The low byte is kept up to date
    /// only if `Bus::IS_WATCHED` is true.
    refresh_address: u16,
    /// The addresses that make an instruction be replayed cycle by cycle: the bus's timed addresses,
    /// and the addresses just below them, from which an instruction or a word could extend into them.
    timed: RegionSet,
    /// What `timed` is in a timed stretch of the frame. In any other stretch it is empty.
    timed_in_stretch: RegionSet,
    is_timed_stretch: bool,
}

impl<B: Bus> Run<B> {
    pub fn new(bus: B, core: &Z80, latches: CpuLatches) -> Self {
        let mut run = Self {
            bus,
            latches,
            limit: 0,
            loops: None,
            port_data: 0,
            fetches: 0,
            refresh_address: 0,
            timed: RegionSet::NONE,
            timed_in_stretch: RegionSet::NONE,
            is_timed_stretch: true,
        };
        run.follow_i(core);
        run
    }

    /// Ends the run: brings R up to date, finishes the bus, and returns the latches.
    pub fn finish(mut self, core: &mut Z80) -> CpuLatches {
        self.update_r(core);
        self.bus.finish();
        self.latches
    }

    /// Updates the refresh address and the timed addresses after the I register has changed. If I
    /// points into timed memory, the idle cycles of any instruction can be delayed, so every address
    /// counts as timed.
    pub fn follow_i(&mut self, core: &Z80) {
        self.refresh_address = refresh_address(core);
        let timed = self.bus.timed();
        let is_everywhere = timed.contains(self.refresh_address);
        self.timed_in_stretch =
            if is_everywhere { RegionSet::ALL } else { timed.with_approaches() };
        if self.is_timed_stretch {
            self.timed = self.timed_in_stretch;
        }
    }

    /// Turns the timing of addresses on or off, for the instructions to come.
    pub fn set_timing(&mut self, is_timed: bool) {
        if std::mem::replace(&mut self.is_timed_stretch, is_timed) != is_timed {
            self.timed = if is_timed { self.timed_in_stretch } else { RegionSet::NONE };
        }
    }

    #[inline(always)]
    pub fn count_fetches(&mut self, fetches: u32) {
        self.fetches = self.fetches.wrapping_add(fetches as u8);
    }

    /// Counts a jump back to `start`. If that loop is due to be examined, ends the main loop.
    #[inline(always)]
    pub fn count_pass(&mut self, start: u16) {
        if self.loops.as_mut().is_some_and(|loops| loops.hints.count_pass(start)) {
            self.limit = 0;
        }
    }

    /// Adds to the R register the opcode fetches that have been counted since R was last updated.
    #[inline(always)]
    pub fn update_r(&mut self, core: &mut Z80) {
        registers::refresh(core, std::mem::take(&mut self.fetches).into());
    }

    #[inline(always)]
    pub fn refresh_address(&self) -> u16 {
        self.refresh_address
    }

    /// Tells a watched bus that the coming cycles belong to the instruction at `pc`, and gives the
    /// bus the refresh address. `uncounted` is the number of that instruction's opcode fetches that
    /// have not yet been passed to `count_fetches`.
    #[inline(always)]
    pub fn announce(&mut self, pc: u16, core: &Z80, uncounted: u8) {
        if B::IS_WATCHED {
            let r = registers::refreshed(core.r, self.fetches.wrapping_add(uncounted).into());
            self.refresh_address = self.refresh_address & 0xFF00 | u16::from(r);
            self.bus.note_instruction(pc);
            self.bus.note_refresh(self.refresh_address);
        }
    }

    #[inline(always)]
    pub fn is_timed(&self, address: u16) -> bool {
        self.timed.contains(address)
    }

    #[inline(always)]
    pub fn is_at_stop(&self, core: &Z80, stops: &AddressSet) -> bool {
        stops.contains(core.pc) && self.bus.heeds_stop(core.pc, core.sp)
    }

    /// Whether it is too late to start another instruction, or another pass of a repeating one.
    #[inline(always)]
    pub fn must_stop(&self) -> bool {
        self.bus.now() >= self.limit || B::IS_WATCHED && self.bus.must_pause()
    }
}
