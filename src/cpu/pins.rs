//! Joins the crate to the bus. The crate executes a whole instruction at once while we note the
//! addresses it uses; if the timing of any of them matters, its cycles are then played out.
//!
//! Timed writes and port writes wait for that replay. No instruction reads after it has written,
//! so the crate cannot tell.

use std::cell::Cell;

use z80::{Z80, Z80_io};

use super::beats::{Action, BASES, Base, Beat, Lead};
use super::bus::{ACCESS, AddressSet, Bus, Pages};
use super::instruction::{Code, Instruction, Page, Quirk};
use super::loops;
use super::registers::{refresh_address, refreshed};

/// After each instruction the crate counts down a delay for EI or, if there is none, checks its
/// interrupt lines. We do not use the lines, and the countdown is the quicker of the two.
const NEVER_DUE: u8 = 2;

pub struct Pins<B> {
    pub bus: B,
    /// The bus's timed addresses, and those from which an instruction or a word could reach them.
    timed: Pages,
    /// A write is waiting for the replay.
    is_writing: bool,
    /// The crate reads a word high byte first and writes it low byte first, so `Source` ends up
    /// as the low byte and `Target` as the high one. They are kept in 32 bits because the
    /// compiler loads that many, and loading more than was just stored stalls the host.
    bases: [Cell<u32>; BASES],
    /// A copy of I. Loading it together with the R that was just stored would do the same.
    refresh_page: u8,
    /// The last bytes written to an even and to an odd address.
    written: [u8; 2],
    pub port_data: u8,
}

/// The main loop's pins. It leaves instructions that use a port to `errata`.
impl<B: Bus> Z80_io for Pins<B> {
    #[inline(always)]
    fn read_byte(&self, address: u16) -> u8 {
        if B::HAS_TIMED_PAGES { self.read_noted(address) } else { self.bus.peek(address) }
    }

    #[inline(always)]
    fn write_byte(&mut self, address: u16, value: u8) {
        if B::HAS_TIMED_PAGES {
            self.write_noted(address, value);
        } else {
            self.bus.store(address, value);
        }
    }
}

/// The pins for instructions with a quirk. As a type of their own they get their own copy of the
/// crate's `step`, so that the main loop is the only caller of the other, which is then inlined.
struct Aside<'a, B>(&'a mut Pins<B>);

impl<B: Bus> Z80_io for Aside<'_, B> {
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

/// Has the compiler move a branch out of the main loop's way.
#[cold]
fn rarely() {}

impl<B: Bus> Pins<B> {
    pub fn new(bus: B, core: &Z80) -> Self {
        let mut pins = Self {
            bus,
            timed: Pages::NONE,
            is_writing: false,
            bases: Default::default(),
            refresh_page: 0,
            written: [0; 2],
            port_data: 0,
        };
        pins.follow_refresh(core);
        pins
    }

    /// To be called when I has changed. If it points into timed memory, an idle cycle of any
    /// instruction can be delayed.
    pub fn follow_refresh(&mut self, core: &Z80) {
        self.refresh_page = core.i;
        let timed = self.bus.timed();
        let is_everywhere = timed.contains(refresh_address(core));
        self.timed = if is_everywhere { Pages::ALL } else { timed.with_approaches() };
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
    pub fn is_called_off(&self) -> bool {
        B::IS_WATCHED && self.bus.must_pause()
    }

    /// The main loop. Executes instructions until the clock reaches `until`, the CPU halts or
    /// comes to one of `stops`, or the next one has a quirk or may start a delay loop. Returns the last.
    #[inline(always)]
    pub fn run(
        &mut self,
        core: &mut Z80,
        until: u32,
        stops: &AddressSet,
    ) -> Option<&'static Instruction> {
        // The bus hears of the time only when it needs to, so this can stay in a register.
        let start = self.bus.now();
        let (mut now, mut last) = (start, Code::new(Page::Plain, 0));
        while now < until && !core.halted && !self.is_called_off() {
            let pc = core.pc;
            let first_byte = self.bus.peek(pc);
            let may_loop = loops::counts_down::<B>(first_byte);
            if stops.contains(pc) | Code::needs_decoding(first_byte) | may_loop {
                rarely();
                let next = Code::decode(&self.bus, pc);
                if stops.contains(pc) || next.instruction().quirk != Quirk::None || may_loop {
                    break;
                }
                last = next;
            } else {
                last = Code::new(Page::Plain, first_byte);
            }
            core.iff_delay = NEVER_DUE;
            let t_states = core.step(self);
            if B::HAS_TIMED_PAGES && self.needs_replay(pc) {
                rarely();
                self.bus.advance(now - self.bus.now());
                self.replay(last.instruction(), pc, core.r, t_states);
                now = self.bus.now();
            } else {
                now += t_states;
            }
        }
        core.iff_delay = 0;
        self.bus.advance(now - self.bus.now());
        (now > start).then(|| last.instruction())
    }

    /// Executes an instruction that reads no port. Returns its T-states without delays.
    pub fn execute(&mut self, core: &mut Z80, instruction: &Instruction) -> u32 {
        let pc = core.pc;
        let t_states = self.step(core);
        self.settle(instruction, pc, core.r, t_states);
        t_states
    }

    /// The first half of `execute`, for a fix that comes between the two.
    pub fn step(&mut self, core: &mut Z80) -> u32 {
        core.step(&mut Aside(self))
    }

    /// Lets the time pass of the instruction at `pc`, whose fetches left R at `r`.
    #[inline(always)]
    pub fn settle(&mut self, instruction: &Instruction, pc: u16, r: u8, t_states: u32) {
        if self.needs_replay(pc) {
            self.replay(instruction, pc, r, t_states);
        } else {
            self.bus.advance(t_states);
        }
    }

    /// Executes an instruction that reads `port`. What it reads depends on when, so the cycles
    /// up to the read are played before the crate runs. Returns its T-states without delays.
    pub fn execute_input(&mut self, core: &mut Z80, instruction: &Instruction, port: u16) -> u32 {
        let read = instruction.beats.iter().position(|beat| beat.action == Action::Input);
        let (until_read, rest) = instruction.beats.split_at(read.map_or(0, |read| read + 1));
        let spent = until_read.iter().map(|beat| u32::from(beat.t_states)).sum();
        self.set(Base::Port, port);
        self.aim(core.pc, refreshed(core.r, instruction.fetches.into()));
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
            | (B::HAS_TIMED_PAGES
                && self.timed.contains(pc) | self.timed.contains(self.get(Base::Source)))
    }

    #[inline(always)]
    fn replay(&mut self, instruction: &Instruction, pc: u16, r: u8, t_states: u32) {
        self.aim(pc, r);
        let Lead { beats, t_states: lead } = instruction.lead;
        if self.timed.contains(pc) || u32::from(lead) >= t_states {
            self.play(&instruction.beats, t_states);
        } else {
            self.bus.advance(lead.into());
            self.play(&instruction.beats[beats.into()..], t_states - u32::from(lead));
        }
    }

    #[inline(always)]
    fn aim(&mut self, pc: u16, r: u8) {
        self.bus.note_instruction(pc);
        self.set(Base::Pc, pc);
        self.set(Base::Refresh, u16::from_be_bytes([self.refresh_page, r]));
    }

    /// Plays beats until `t_states` are used up.
    #[inline(always)]
    fn play(&mut self, beats: &[Beat], mut t_states: u32) {
        for beat in beats {
            let address = self.get(beat.base).wrapping_add_signed(beat.offset.into());
            let is_data = matches!(beat.base, Base::Source) && u32::from(beat.t_states) == ACCESS;
            if B::IS_WATCHED && is_data {
                self.bus.read(address);
            } else if beat.action == Action::Hold {
                self.bus.hold(address, beat.t_states.into());
            } else {
                self.transfer(beat.action, address);
            }
            t_states -= u32::from(beat.t_states);
            if t_states == 0 {
                break;
            }
        }
    }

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
