//! The bus through which the CPU reaches memory and the devices, with the ULA's delays on it.

use std::ops::Range;

use super::board::Board;
use super::contention::{Delays, LONG_IDLE};
use super::devices::paging::Paging;
use super::devices::{scld, ula, ula_plus};
use super::hardware::Hardware;
use super::memory::Memory;
use super::outputs::Outputs;
use super::port_map::Readable;
use super::probes::Probes;
use super::repeating::Repetition;
use super::screen::SCREEN;
use super::snow;
use super::watch::Access;
use crate::cpu::{ACCESS, Bus, CycleKind, PORT_ACCESS, PassiveCycle, RegionSet};
use crate::cpu::{LONGEST_INSTRUCTION, PassTiming, Stretch, TimedCycle};

/// The CPU's bus, which borrows the parts of a machine for as long as its CPU runs.
///
/// If `PAGED` is true, the bus works with any memory layout. If it is false, the bus is faster, but
/// `Memory::is_flat` must be true, which it never is on some models. The CPU's instructions are
/// compiled once for each value of `PAGED`.
pub struct SpectrumBus<'a, const PAGED: bool = true> {
    /// A working copy of `Board::now`, the T-state within the frame. It is written back to the board
    /// before each port access, and when the run finishes.
    now: u32,
    /// The model's contention delays. This field and `has_gate_array` are copied from the model
    /// because every contended access needs them.
    delays: Delays,
    has_gate_array: bool,
    /// The address lines that place a byte within the screen.
    screen_lines: u16,
    board: &'a mut Board,
    memory: &'a mut Memory,
    outputs: &'a mut Outputs,
    probes: Probes<'a>,
    must_pause: bool,
    /// The byte that a read of the 128K's paging port has accidentally put in the paging latch, if
    /// any. `finish` applies it once the instruction has ended.
    paging_by_read: Option<Paging>,
}

impl<'a, const PAGED: bool> SpectrumBus<'a, PAGED> {
    pub fn new(
        board: &'a mut Board,
        memory: &'a mut Memory,
        outputs: &'a mut Outputs,
        probes: Probes<'a>,
    ) -> Self {
        Self {
            now: board.now,
            delays: board.model.delays(),
            has_gate_array: board.model.hardware.has_gate_array(),
            screen_lines: !board.model.screen_aliases,
            board,
            memory,
            outputs,
            probes,
            must_pause: false,
            paging_by_read: None,
        }
    }

    pub(super) fn bank_at(&self, address: u16) -> Option<u8> {
        self.memory.bank_at(address)
    }

    /// Reports an access that a debugger is watching, and has the CPU pause after this instruction.
    pub fn report(&mut self, access: Access) {
        self.outputs.accesses.push(access);
        self.must_pause = true;
    }

    /// The addresses at which an opcode fetch would page TR-DOS in or out, with the current paging.
    pub fn paging_fetches(&self) -> &'static RegionSet {
        self.memory.tr_dos_switches()
    }

    pub fn shows_snow(&self) -> bool {
        self.board.shows_snow()
    }

    /// Adds any snow that is caused by an opcode fetch that has just ended. `refresh` is the
    /// address in I and R.
    pub fn make_snow(&mut self, refresh: u16) {
        snow::fall(refresh, self.now - 1, self.memory, &self.board.model, &mut self.outputs.video);
    }

    #[inline(always)]
    fn has_gate_array(&self) -> bool {
        PAGED && self.has_gate_array
    }

    #[inline(always)]
    fn wait_for_ula(&mut self) {
        self.now += self.delays.at(self.now);
    }

    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        if PAGED { self.memory.is_contended(address) } else { Memory::flat_is_contended(address) }
    }

    /// The address between 0x4000 and 0x5AFF that corresponds to `address`, if `address` could be screen
    /// memory. Paging is not checked, so the same part of the top slot always counts.
    #[inline(always)]
    fn on_screen(&self, address: u16) -> Option<u16> {
        Some(if PAGED { address & self.screen_lines } else { address })
            .filter(|address| SCREEN.contains(address))
    }

    #[inline(never)]
    fn write_to_screen(&mut self, address: u16, on_screen: u16, value: u8) {
        self.outputs.video.before_write(on_screen, self.memory, &self.board.model, self.now);
        self.store(address, value);
    }

    /// Advances the clock by a cycle of `t_states` with `address` on the bus, plus any contention
    /// delay. `moved` returns the byte that is read or written, or `None` for an idle cycle. The ULA
    /// delays any cycle at a contended address, but the gate array of a +2A or a +3 delays only a
    /// real read or write.
    #[inline(always)]
    fn contend(&mut self, address: u16, t_states: u32, moved: impl FnOnce(&Self) -> Option<u8>) {
        if self.is_contended(address) {
            if !self.has_gate_array() {
                self.wait_for_ula();
            } else if let Some(byte) = moved(self) {
                self.wait_for_ula();
                self.board.contended_bus.byte = byte;
                self.board.contended_bus.time = self.now + t_states;
            }
        }
        self.advance(t_states);
    }

    /// For each T-state of a port cycle, whether the ULA can delay it. The ULA contends a port number
    /// as if it were a memory address, except that for the ULA's own ports it delays the second
    /// T-state and no later one.
    #[inline(always)]
    fn port_waits(&self, port: u16) -> [bool; PORT_ACCESS as usize] {
        let is_timex = PAGED && self.board.model.hardware == Hardware::Tc2048;
        let is_ulas_own =
            if is_timex { scld::is_own_port(port) } else { ula::PORTS.contains(port) }
                || (ula_plus::PORTS.contains(port) && self.board.add_ons.ula_plus.is_some());
        let is_contended = self.is_contended(port);
        if self.has_gate_array() {
            [false; _]
        } else if is_ulas_own {
            [is_contended, true, false, false]
        } else {
            [is_contended; _]
        }
    }

    /// Advances the clock through part of a port cycle, with any contention delays. `t_states` is a
    /// range within the cycle's four T-states.
    #[inline(always)]
    fn play_port_cycle(&mut self, port: u16, t_states: Range<usize>) {
        let waits = self.port_waits(port);
        for t_state in t_states {
            if waits[t_state] {
                self.wait_for_ula();
            }
            self.advance(1);
        }
    }
}

impl<const PAGED: bool> Bus for SpectrumBus<'_, PAGED> {
    #[inline(always)]
    fn now(&self) -> u32 {
        self.now
    }

    #[inline(always)]
    fn advance(&mut self, t_states: u32) {
        self.now += t_states;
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
        self.memory.contended_addresses()
    }

    /// Above and below the paper the ULA reads no memory, so it delays nothing and sees no write. A
    /// gate array notes each contended access all the same.
    fn enter_stretch(&mut self) -> Stretch {
        let model = &self.board.model;
        let paper = model.paper_time();
        let first_timed = paper.start - LONGEST_INSTRUCTION;
        if self.has_gate_array() {
            Stretch::ALWAYS_TIMED
        } else if self.now < first_timed {
            Stretch { end: first_timed, is_timed: false }
        } else if self.now < paper.end {
            Stretch { end: paper.end, is_timed: true }
        } else {
            self.outputs.video.finish_paper(self.memory, model);
            Stretch { end: u32::MAX, is_timed: false }
        }
    }

    #[inline(always)]
    fn pass(&mut self, cycle: PassiveCycle, address: u16) {
        self.contend(address, cycle.t_states(), |bus| {
            (cycle != PassiveCycle::Idle).then(|| bus.peek(address))
        });
    }

    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        if !self.is_contended(address) || self.has_gate_array() {
            return self.advance(t_states);
        }
        if t_states == LONG_IDLE {
            return self.advance(self.delays.of_long_idle(self.now) + LONG_IDLE);
        }
        for _ in 0..t_states {
            self.wait_for_ula();
            self.advance(1);
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.contend(address, ACCESS, |_| Some(value));
        match self.on_screen(address) {
            Some(on_screen) => self.write_to_screen(address, on_screen, value),
            None => self.store(address, value),
        }
    }

    fn input(&mut self, port: u16) -> u8 {
        self.play_port_cycle(port, 0..4);
        // The CPU samples the data bus at the start of the port cycle's last T-state.
        self.board.now = self.now - 1;
        let value = self.board.read_port(port, self.memory, self.outputs);
        // On a 128K, reading the paging port also writes to the latch. The emulators that make RZX
        // recordings do not emulate that fault, so it is disabled during RZX playback.
        if self.board.model.ports.paged_by_reading.is_some_and(|ports| ports.contains(port))
            && !self.memory.is_in_48k_mode()
            && self.probes.rzx_input.is_none()
        {
            self.paging_by_read = Some(Paging(value));
            self.must_pause = true;
        }
        self.probes.intercept_read(value)
    }

    fn output(&mut self, port: u16, value: u8) {
        self.play_port_cycle(port, 0..1);
        self.board.now = self.now;
        // End the run if the paging has changed. The new layout may need the other kind of bus (flat
        // or paged), and may change which addresses are contended.
        self.must_pause |= self.board.write_port(port, value, self.memory, self.outputs);
        self.play_port_cycle(port, 1..4);
    }

    #[inline(always)]
    fn must_pause(&self) -> bool {
        self.must_pause
    }

    /// Writes the clock back to the board, and applies any paging that a port read has caused. The
    /// paging is deferred until the instruction is over, because an INI writes to memory after its
    /// read, and this bus may be assuming the flat 48K layout.
    #[inline(always)]
    fn finish(&mut self) {
        self.board.now = self.now;
        if let Some(paging) = self.paging_by_read.take() {
            self.board.page(paging, self.memory, self.outputs);
            if let Some(log) = &mut self.probes.port_log {
                log.has_paged_by_reading = true;
            }
        }
    }

    fn heeds_stop(&self, pc: u16, sp: u16) -> bool {
        self.probes.stop_filter.is_none_or(|filter| filter(pc, sp, self.memory))
    }

    fn steady_until(&self, port: u16) -> u32 {
        if self.must_pause || self.probes.follows_port_reads() {
            0
        } else {
            self.board.steady_until(port, self.memory)
        }
    }

    fn is_displayed(&self, address: u16) -> bool {
        self.on_screen(address).is_some()
    }

    fn repeat(&mut self, pass: &PassTiming, max_passes: u32, until: u32) -> u32 {
        let mut waits = Vec::new();
        let mut ula_reads = 0;
        for &TimedCycle { start, kind, address } in &pass.cycles {
            if kind == CycleKind::Input {
                let t_states = (start..).zip(self.port_waits(address));
                waits.extend(t_states.filter_map(|(time, can_wait)| can_wait.then_some(time)));
                let reader = self.board.first_reader(address, self.memory);
                ula_reads += u32::from(reader == Some(Readable::Ula));
            } else if self.is_contended(address)
                && !(self.has_gate_array() && kind == CycleKind::Passive(PassiveCycle::Idle))
            {
                waits.push(start);
            }
        }
        let repetition = Repetition { t_states: pass.t_states, waits: &waits, delays: self.delays };
        let passes;
        (passes, self.now) = repetition.take(self.now, max_passes, until);
        self.board.ula.reads += passes * ula_reads;
        passes
    }

    fn note_refresh_skew(&mut self, change: u8) {
        self.outputs.refresh_skew = self.outputs.refresh_skew.wrapping_add(change);
    }
}
