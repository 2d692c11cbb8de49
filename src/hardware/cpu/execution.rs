//! Joins the `z80` crate to the bus for one instruction.
//!
//! That crate executes a whole instruction at once, while we note the addresses that it uses. An
//! address is "timed" if the bus wants to see each access to it, usually in order to delay it. If
//! the instruction used no timed address and no port, its total time is added to the clock.
//! Otherwise its cycles are replayed on the bus one by one.
//!
//! Writes are held back until the crate has finished. The delay changes no result, because no
//! instruction reads after it has written.

use std::cell::Cell;

use z80::{Z80, Z80_io};

use super::bus::Bus;
use super::inlining;
use super::instruction::Instruction;
use super::replay::{self, Trace};
use super::run::Run;

/// An instruction's first two bytes, where they are known at compile time, or `None` for a byte that
/// must be read from memory. Giving the `z80` crate these constants lets the compiler drop the code
/// for other opcodes.
pub type KnownBytes = [Option<u8>; 2];

/// Memory and the ports, as the `z80` crate sees them. Its methods are kept tiny, so that the
/// compiler inlines the functions that call them.
struct Recorder<'a, B> {
    bus: &'a B,
    /// The known bytes that the `z80` crate has yet to read.
    known: Cell<KnownBytes>,
    source: Cell<u16>,
    target: u16,
    written: u16,
    writes: u8,
    port_data: u8,
}

impl<B: Bus> Z80_io for Recorder<'_, B> {
    #[inline(always)]
    fn read_byte(&self, address: u16) -> u8 {
        self.source.set(address);
        let [next, later] = self.known.get();
        self.known.set([later, None]);
        next.unwrap_or_else(|| self.bus.peek(address))
    }

    #[inline(always)]
    fn write_byte(&mut self, address: u16, value: u8) {
        self.port_out(address, value);
        self.writes += 1;
    }

    #[inline(always)]
    fn port_in(&self, _port: u16) -> u8 {
        self.port_data
    }

    #[inline(always)]
    fn port_out(&mut self, port: u16, value: u8) {
        self.target = port;
        self.written = self.written >> 8 | u16::from(value) << 8;
    }
}

/// One instruction that is being executed.
pub struct Execution<'a, B> {
    pub run: &'a mut Run<B>,
    pub instruction: &'static Instruction,
    known: KnownBytes,
    pub trace: Trace,
    /// How many bytes the instruction writes to memory: none, one or two.
    pub writes: u8,
}

impl<'a, B: Bus> Execution<'a, B> {
    #[inline(always)]
    pub fn new(run: &'a mut Run<B>, known: KnownBytes, instruction: &'static Instruction) -> Self {
        Self { run, instruction, known, trace: Trace::default(), writes: 0 }
    }

    /// Finishes an executed instruction for which `Instruction::is_plain` is true: sets the CPU's
    /// latches, performs the deferred memory writes and advances the clock.
    #[inline(always)]
    pub fn finish_plainly(&mut self, core: &Z80) {
        self.run.latches = self.instruction.latches;
        self.settle(core);
    }

    /// Executes an instruction that reads no port. Returns its T-states without delays.
    #[inline(always)]
    pub fn execute(&mut self, core: &mut Z80) -> u32 {
        self.step(core);
        self.settle(core);
        self.trace.t_states
    }

    /// Has the `z80` crate execute the instruction, without advancing the clock. The caller must then
    /// call `settle`. R is left unchanged, because `Run` counts opcode fetches more cheaply than the
    /// crate does.
    #[inline(always)]
    pub fn step(&mut self, core: &mut Z80) {
        let r = core.r;
        self.step_with_r(core);
        core.r = r;
        self.run.count_fetches(self.instruction.fetches.into());
    }

    /// Has the `z80` crate execute the instruction, with no time passing, and keeps the value that
    /// it leaves in R. `settle` must follow.
    #[inline(always)]
    pub fn step_with_r(&mut self, core: &mut Z80) {
        let pc = core.pc;
        let mut recorder = Recorder {
            bus: &self.run.bus,
            known: Cell::new(self.known),
            source: Cell::new(pc),
            target: 0,
            written: 0,
            writes: 0,
            port_data: self.run.port_data,
        };
        let t_states = inlining::step(core, &mut recorder);
        let Recorder { source, target, written, writes, .. } = recorder;
        self.trace = Trace { pc, source: source.get(), target, written, t_states };
        self.writes = writes;
    }

    /// The address and the value of each memory write that the instruction has made but that has not
    /// yet reached the bus, earlier write first.
    #[inline(always)]
    pub fn held_writes(&self) -> [Option<(u16, u8)>; 2] {
        let [earlier_byte, last_byte] = self.trace.written.to_le_bytes();
        let earlier =
            (self.writes > 1).then_some((self.trace.target.wrapping_sub(1), earlier_byte));
        [earlier, (self.writes > 0).then_some((self.trace.target, last_byte))]
    }

    /// Whether an executed instruction may have used a port or a timed address.
    #[inline(always)]
    pub fn is_timed(&self) -> bool {
        let Self { run, instruction, trace, writes, .. } = self;
        run.is_timed(trace.pc)
            || instruction.reads_data && run.is_timed(trace.source)
            || *writes > 0 && run.is_timed(trace.target.wrapping_sub(1))
            || instruction.uses_port
    }

    /// Performs the deferred memory writes of an executed instruction, and advances the clock by the
    /// instruction's time, including any contention.
    #[inline(always)]
    pub fn settle(&mut self, core: &Z80) {
        if self.is_timed() {
            self.run.announce(self.trace.pc, core, 0);
            return replay::play(self.run, self.instruction.schedule, &self.trace);
        }
        let [earlier, last] = self.held_writes();
        self.store(earlier);
        self.store(last);
        self.run.bus.advance(self.trace.t_states);
    }

    #[inline(always)]
    fn store(&mut self, write: Option<(u16, u8)>) {
        if let Some((address, value)) = write {
            self.run.bus.store(address, value);
        }
    }

    /// Executes an instruction that reads `port`. The byte depends on the time, so the cycles up to
    /// the read are played before the `z80` crate runs. Returns the T-states without delays.
    #[inline(always)]
    pub fn execute_input(&mut self, core: &mut Z80, port: u16) -> u32 {
        let instruction = self.instruction;
        let lead = Trace { pc: core.pc, target: port, t_states: u32::MAX, ..Trace::default() };
        self.run.announce(core.pc, core, instruction.fetches);
        replay::play(self.run, instruction.until_input, &lead);
        self.step(core);
        if self.writes > 0 {
            replay::play(self.run, instruction.schedule, &self.trace);
        } else {
            self.trace.target = port;
        }
        self.trace.t_states
    }
}
