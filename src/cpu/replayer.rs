//! Joins the `z80` crate to the bus, and holds the CPU's main loop.
//!
//! That crate executes a whole instruction at once, while we note the addresses that it uses. An
//! address is "timed" if the bus wants to see each access to it, usually in order to delay it. If
//! the instruction used no timed address and no port, its total time is added to the clock.
//! Otherwise its cycles are replayed on the bus one by one.
//!
//! Writes to timed addresses and to ports are held back until that replay. The delay changes no
//! result, because no instruction reads after it has written.

use std::cell::Cell;

use z80::{Z80, Z80_io};

use super::bus::{AddressSet, Bus, PassiveCycle, RegionSet};
use super::instruction::{Instruction, Quirk, needs_decoding};
use super::loop_roles;
use super::opcode::{Group, Opcode};
use super::registers::{refresh_address, refreshed};
use super::schedule::{Action, BASES, Base, BusCall, Lead};

/// A value for the crate's EI countdown that never runs out, since we set it before each
/// instruction. With no countdown the crate would check its interrupt lines, which takes longer.
const NEVER_DUE: u8 = 2;

pub struct CycleReplayer<B> {
    pub bus: B,
    /// The bus's timed addresses, and those from which an instruction or a word could reach them.
    timed: RegionSet,
    /// Whether a write is being held back for the replay.
    is_writing: bool,
    /// The address of each `Base`. The crate reads a word high byte first and writes it low byte
    /// first, so `Source` ends up at the low byte and `Target` at the high one. Each is kept in 32
    /// bits because the compiler loads that many, and a load wider than the store stalls the host.
    bases: [Cell<u32>; BASES],
    /// A copy of the I register. The compiler would load the crate's I and R as one word, just
    /// after R alone was stored, and that too stalls the host.
    refresh_page: u8,
    /// The last bytes written to an even and to an odd address, which is enough for a word.
    written: [u8; 2],
    /// The byte that the instruction has read from a port, or is writing to one.
    pub port_data: u8,
}

/// Memory as the crate sees it in the main loop, which leaves instructions with ports to `errata`.
impl<B: Bus> Z80_io for CycleReplayer<B> {
    #[inline(always)]
    fn read_byte(&self, address: u16) -> u8 {
        if B::HAS_TIMED_ADDRESSES { self.read_noted(address) } else { self.bus.peek(address) }
    }

    #[inline(always)]
    fn write_byte(&mut self, address: u16, value: u8) {
        if B::HAS_TIMED_ADDRESSES {
            self.write_noted(address, value);
        } else {
            self.bus.store(address, value);
        }
    }
}

/// Memory and ports as the crate sees them during an instruction with a quirk. Being a separate
/// type, it gets its own compiled copy of the crate's `step`. The main loop's copy then has only
/// one caller, and so is inlined.
struct QuirkIo<'a, B>(&'a mut CycleReplayer<B>);

impl<B: Bus> Z80_io for QuirkIo<'_, B> {
    fn read_byte(&self, address: u16) -> u8 {
        self.0.read_noted(address)
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.0.write_noted(address, value);
    }

    fn port_in(&self, _port: u16) -> u8 {
        self.0.port_data
    }

    fn port_out(&mut self, port: u16, value: u8) {
        self.0.set(Base::Port, port);
        (self.0.port_data, self.0.is_writing) = (value, true);
    }
}

/// Marks a branch as unlikely, so that the compiler moves it out of the main loop's way.
#[cold]
fn rarely() {}

impl<B: Bus> CycleReplayer<B> {
    pub fn new(bus: B, core: &Z80) -> Self {
        let mut replayer = Self {
            bus,
            timed: RegionSet::NONE,
            is_writing: false,
            bases: Default::default(),
            refresh_page: 0,
            written: [0; 2],
            port_data: 0,
        };
        replayer.follow_refresh(core);
        replayer
    }

    /// Takes note of a new value in the I register. If I points into timed memory, the idle cycles
    /// of any instruction can be delayed, so every address counts as timed.
    pub fn follow_refresh(&mut self, core: &Z80) {
        self.refresh_page = core.i;
        let timed = self.bus.timed();
        let is_everywhere = timed.contains(refresh_address(core));
        self.timed = if is_everywhere { RegionSet::ALL } else { timed.with_approaches() };
    }

    #[inline(always)]
    pub fn is_timed(&self, address: u16) -> bool {
        self.timed.contains(address)
    }

    #[inline(always)]
    pub fn get(&self, base: Base) -> u16 {
        self.bases[base as usize].get() as u16
    }

    #[inline(always)]
    pub fn set(&self, base: Base, address: u16) {
        self.bases[base as usize].set(address.into());
    }

    #[inline(always)]
    pub fn watch_wants_pause(&self) -> bool {
        B::IS_WATCHED && self.bus.must_pause()
    }

    /// The main loop. Executes instructions until the clock reaches `until` or the CPU halts. It
    /// also stops before an instruction that is at one of `stops`, has a quirk, or may start a
    /// delay loop. Returns the last instruction that it executed.
    #[inline(always)]
    pub fn run(
        &mut self,
        core: &mut Z80,
        until: u32,
        stops: &AddressSet,
    ) -> Option<&'static Instruction> {
        // The bus is told the time only when it needs it, so `now` can stay in a host register.
        let start = self.bus.now();
        let (mut now, mut last) = (start, Opcode::new(Group::Plain, 0));
        while now < until
            && !core.halted
            && !self.watch_wants_pause()
            && !self.bus.pages_at_fetch(core.pc)
        {
            let pc = core.pc;
            let first_byte = self.bus.peek(pc);
            let may_loop = loop_roles::may_start_delay::<B>(first_byte);
            if stops.contains(pc) | needs_decoding(first_byte) | may_loop {
                rarely();
                let next = Opcode::decode(&self.bus, pc);
                if stops.contains(pc) || Instruction::of(next).quirk != Quirk::None || may_loop {
                    break;
                }
                last = next;
            } else {
                last = Opcode::new(Group::Plain, first_byte);
            }
            core.iff_delay = NEVER_DUE;
            let t_states = core.step(self);
            if B::HAS_TIMED_ADDRESSES && self.needs_replay(pc) {
                rarely();
                self.bus.advance(now - self.bus.now());
                self.replay(Instruction::of(last), pc, core.r, t_states);
                now = self.bus.now();
            } else {
                now += t_states;
            }
        }
        core.iff_delay = 0;
        self.bus.advance(now - self.bus.now());
        (now > start).then(|| Instruction::of(last))
    }

    /// Executes an instruction that reads no port. Returns its T-states without delays.
    pub fn execute(&mut self, core: &mut Z80, instruction: &Instruction) -> u32 {
        let pc = core.pc;
        let t_states = self.step(core);
        self.settle(instruction, pc, core.r, t_states);
        t_states
    }

    /// Has the crate execute an instruction, with no time passing. `settle` must follow.
    pub fn step(&mut self, core: &mut Z80) -> u32 {
        core.step(&mut QuirkIo(self))
    }

    /// Lets the time of an executed instruction pass. It was at `pc`, and its fetches left R at
    /// `r`.
    #[inline(always)]
    pub fn settle(&mut self, instruction: &Instruction, pc: u16, r: u8, t_states: u32) {
        if self.needs_replay(pc) {
            self.replay(instruction, pc, r, t_states);
        } else {
            self.bus.advance(t_states);
        }
    }

    /// Executes an instruction that reads `port`. The byte depends on the time, so the cycles up to
    /// the read are played before the crate runs. Returns the T-states without delays.
    pub fn execute_input(&mut self, core: &mut Z80, instruction: &Instruction, port: u16) -> u32 {
        let read = instruction.schedule.iter().position(|call| call.action == Action::Input);
        let (until_read, rest) = instruction.schedule.split_at(read.map_or(0, |read| read + 1));
        let spent = until_read.iter().map(|call| u32::from(call.t_states)).sum();
        self.set(Base::Port, port);
        self.start_instruction(core.pc, refreshed(core.r, instruction.fetches.into()));
        self.play(until_read, spent);
        let t_states = self.step(core);
        if t_states > spent {
            self.play(rest, t_states - spent);
        }
        t_states
    }

    #[inline(always)]
    fn read_noted(&self, address: u16) -> u8 {
        self.set(Base::Source, address);
        self.bus.peek(address)
    }

    #[inline(always)]
    fn write_noted(&mut self, address: u16, value: u8) {
        self.set(Base::Target, address);
        self.written[usize::from(address % 2)] = value;
        if self.timed.contains(address) {
            self.is_writing = true;
        } else {
            self.bus.store(address, value);
        }
    }

    #[inline(always)]
    fn needs_replay(&self, pc: u16) -> bool {
        self.is_writing
            | (B::HAS_TIMED_ADDRESSES
                && self.timed.contains(pc) | self.timed.contains(self.get(Base::Source)))
    }

    /// Plays the cycles of an executed instruction, skipping its lead if nothing can delay that.
    #[inline(always)]
    fn replay(&mut self, instruction: &Instruction, pc: u16, r: u8, t_states: u32) {
        self.start_instruction(pc, r);
        let Lead { calls, t_states: lead } = instruction.lead;
        if self.timed.contains(pc) || u32::from(lead) >= t_states {
            self.play(&instruction.schedule, t_states);
        } else {
            self.bus.advance(lead.into());
            self.play(&instruction.schedule[calls.into()..], t_states - u32::from(lead));
        }
    }

    #[inline(always)]
    fn start_instruction(&mut self, pc: u16, r: u8) {
        self.bus.note_instruction(pc);
        self.set(Base::Pc, pc);
        let refresh = u16::from_be_bytes([self.refresh_page, r]);
        self.set(Base::Refresh, refresh);
        self.bus.note_refresh(refresh);
    }

    /// Makes calls to the bus until `t_states` are used up.
    #[inline(always)]
    fn play(&mut self, calls: &[BusCall], mut t_states: u32) {
        for call in calls {
            let address = self.get(call.base).wrapping_add_signed(call.offset.into());
            if let Action::Pass(cycle) = call.action {
                if B::IS_WATCHED && matches!((cycle, call.base), (PassiveCycle::Read, Base::Source))
                {
                    self.bus.note_data_read(address);
                }
                self.bus.pass(cycle, address);
            } else {
                self.transfer(call.action, address);
            }
            t_states -= u32::from(call.t_states);
            if t_states == 0 {
                break;
            }
        }
    }

    /// Plays a cycle that moves a byte to memory, or to or from a port.
    #[inline(never)]
    fn transfer(&mut self, action: Action, address: u16) {
        self.is_writing = false;
        match action {
            Action::Input => self.port_data = self.bus.input(address),
            Action::Output => self.bus.output(address, self.port_data),
            _ => self.bus.write(address, self.written[usize::from(address % 2)]),
        }
    }
}
