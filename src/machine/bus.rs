//! The bus through which the CPU reaches memory and the devices, with the ULA's delays on it.

use super::board::Board;
use super::devices::gate_array::ContendedBus;
use super::devices::paging::Paging;
use super::devices::{ula, ula_plus};
use super::memory::Memory;
use super::outputs::Outputs;
use super::probes::Probes;
use super::screen::SCREEN;
use super::snow;
use super::watch::Access;
use crate::cpu::{ACCESS, Bus, LoopPass, PassiveCycle, RegionSet};

/// The address line that tells the top slot from the slot in which the screen usually is.
const TOP_HALF: u16 = 0x8000;

/// Borrows the parts of a machine for as long as its CPU runs.
///
/// With the default parameters this bus is right at any time. The CPU's main loop is compiled again
/// for each other set of parameters, which makes it quicker when it is safe to assume more:
///
/// - Without `TIMED`, the beam must be above or below the paper, so that nothing is delayed.
/// - Without `PAGED`, memory must be flat, which it never is on a +2A or a +3.
/// - With `LOADING`, the CPU skips the loops in which a tape loader waits.
pub struct SpectrumBus<
    'a,
    const TIMED: bool = true,
    const PAGED: bool = true,
    const LOADING: bool = false,
> {
    board: &'a mut Board,
    memory: &'a mut Memory,
    outputs: &'a mut Outputs,
    probes: Probes<'a>,
    must_pause: bool,
    /// A byte that a port read has left for the paging latch. `finish` loads it.
    paging_by_read: Option<Paging>,
}

impl<'a, const TIMED: bool, const PAGED: bool, const LOADING: bool>
    SpectrumBus<'a, TIMED, PAGED, LOADING>
{
    pub fn new(
        board: &'a mut Board,
        memory: &'a mut Memory,
        outputs: &'a mut Outputs,
        probes: Probes<'a>,
    ) -> Self {
        Self { board, memory, outputs, probes, must_pause: false, paging_by_read: None }
    }

    /// Reports an access that a debugger is watching, and has the CPU pause after this instruction.
    pub fn report(&mut self, access: Access) {
        self.outputs.accesses.push(access);
        self.must_pause = true;
    }

    /// The addresses at which an opcode fetch would page memory just now.
    pub fn paging_fetches(&self) -> &'static RegionSet {
        self.memory.tr_dos_switches()
    }

    pub fn shows_snow(&self) -> bool {
        self.board.shows_snow()
    }

    /// Lets an opcode fetch that has just ended make snow. `refresh` is the address in I and R.
    pub fn make_snow(&mut self, refresh: u16) {
        let Board { model, now, .. } = &*self.board;
        snow::fall(refresh, now - 1, self.memory, model, &mut self.outputs.video);
    }

    #[inline(always)]
    fn has_gate_array(&self) -> bool {
        PAGED && self.board.model.hardware.has_gate_array()
    }

    fn wait_for_ula(&mut self) {
        self.board.now += self.board.model.delay_at(self.board.now);
    }

    /// Lets `t_states` pass with `address` on the bus. `moved` gives the byte that goes to or from
    /// memory, if one does. The ULA delays any contended address, but the gate array delays only a
    /// real access.
    #[inline(always)]
    fn contend(&mut self, address: u16, t_states: u32, moved: impl FnOnce(&Self) -> Option<u8>) {
        let is_contended = if PAGED {
            self.memory.is_contended(address)
        } else {
            Memory::flat_is_contended(address)
        };
        if is_contended {
            if !self.has_gate_array() {
                self.wait_for_ula();
            } else if let Some(byte) = moved(self) {
                self.wait_for_ula();
                self.board.contended_bus = ContendedBus { byte, time: self.board.now + t_states };
            }
        }
        self.advance(t_states);
    }

    /// Plays the first T-state of a port cycle. To the ULA a port looks like a memory address.
    fn start_port_cycle(&mut self, port: u16) {
        self.contend(port, 1, |_| None);
    }

    /// Plays the middle two T-states of a port cycle. At its own ports, the ULA delays the CPU
    /// once. At any other it may delay each T-state.
    fn wait_for_port(&mut self, port: u16) {
        let is_ulas_own = ula::PORTS.contains(port)
            || (ula_plus::PORTS.contains(port) && self.board.add_ons.ula_plus.is_some());
        if is_ulas_own && !self.has_gate_array() {
            self.wait_for_ula();
            self.advance(2);
        } else {
            self.contend(port, 1, |_| None);
            self.contend(port, 1, |_| None);
            self.contend(port, 0, |_| None);
        }
    }
}

impl<const TIMED: bool, const PAGED: bool, const LOADING: bool> Bus
    for SpectrumBus<'_, TIMED, PAGED, LOADING>
{
    const HAS_TIMED_ADDRESSES: bool = TIMED;
    const SKIPS_LOOPS: bool = LOADING;

    #[inline(always)]
    fn now(&self) -> u32 {
        self.board.now
    }

    #[inline(always)]
    fn advance(&mut self, t_states: u32) {
        self.board.now += t_states;
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        if PAGED { self.memory.byte(address) } else { self.memory.flat_byte(address) }
    }

    #[inline(always)]
    fn store(&mut self, address: u16, value: u8) {
        if PAGED {
            self.memory.store(address, value)
        } else {
            self.memory.flat_store(address, value)
        }
    }

    #[inline(always)]
    fn timed(&self) -> &RegionSet {
        if TIMED { self.memory.contended_addresses() } else { &RegionSet::NONE }
    }

    #[inline(always)]
    fn pass(&mut self, cycle: PassiveCycle, address: u16) {
        self.contend(address, cycle.t_states(), |bus| {
            (cycle != PassiveCycle::Idle).then(|| bus.peek(address))
        });
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.contend(address, ACCESS, |_| Some(value));
        // Either screen may be in the top slot. If neither is, catching up early does no harm.
        let on_screen = if PAGED { address & !TOP_HALF } else { address };
        if SCREEN.contains(&on_screen) {
            let Board { model, now, .. } = &*self.board;
            self.outputs.video.before_write(on_screen, self.memory, model, *now);
        }
        self.store(address, value);
    }

    fn input(&mut self, port: u16) -> u8 {
        self.start_port_cycle(port);
        self.wait_for_port(port);
        let value = self.board.read_port(port, self.memory, self.outputs);
        // Recordings are made by emulators that leave this fault out, so a replay does too.
        if self.board.model.ports.paged_by_reading.is_some_and(|ports| ports.contains(port))
            && !self.memory.paging().is_locked()
            && self.probes.rzx_input.is_none()
        {
            (self.paging_by_read, self.must_pause) = (Some(Paging(value)), true);
        }
        self.advance(1);
        self.probes.intercept_read(value)
    }

    fn output(&mut self, port: u16, value: u8) {
        self.start_port_cycle(port);
        let layout = self.memory.layout();
        self.board.write_port(port, value, self.memory, self.outputs);
        // New paging may call for another kind of bus, and changes which addresses are timed.
        self.must_pause |= self.memory.layout() != layout;
        self.wait_for_port(port);
        self.advance(1);
    }

    #[inline(always)]
    fn must_pause(&self) -> bool {
        self.must_pause
    }

    /// A read pages memory only now that its instruction is over. An INI goes on to write after its
    /// read, and this bus may be one that takes memory to be flat.
    #[inline(always)]
    fn finish(&mut self) {
        if let Some(paging) = self.paging_by_read.take() {
            self.board.page(paging, self.memory, self.outputs);
            if let Some(log) = &mut self.probes.port_log {
                log.has_paged_by_reading = true;
            }
        }
    }

    fn note_refresh_skew(&mut self, change: u8) {
        self.outputs.refresh_skew = self.outputs.refresh_skew.wrapping_add(change);
    }

    fn repeat_input(&mut self, pass: LoopPass, most: u32, until: u32) -> u32 {
        if !ula::PORTS.contains(pass.port) {
            return 0;
        }
        // The last read brought the tape up to date, and the keys change only between frames.
        let next_edge = self.board.tape.next_edge();
        let mut passes = 0;
        while passes < most {
            let start = self.board.now;
            self.advance(pass.lead);
            self.start_port_cycle(pass.port);
            self.wait_for_port(pass.port);
            let is_steady = u64::from(self.board.now) < next_edge;
            self.advance(1 + pass.rest);
            if !is_steady || self.board.now > until {
                self.board.now = start;
                break;
            }
            passes += 1;
        }
        self.board.ula.reads += passes;
        passes
    }
}
