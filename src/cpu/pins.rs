//! Joins the crate to the bus. The crate executes a whole instruction at once while we note the
//! addresses it uses; if the timing of any of them matters, its cycles are then played out.
//!
//! Timed writes and port writes wait for that replay. No instruction reads after it has written,
//! so the crate cannot tell.

use std::cell::Cell;

use z80::{Z80, Z80_io};

use super::bus::{ACCESS, Bus, FETCH, PORT_ACCESS};
use super::cycles::{At, Cycle};
use super::instruction::Instruction;
use super::registers::refresh_address;

pub struct Pins<B> {
    pub bus: B,
    /// Whether the current instruction needs its cycles played out.
    timed: Cell<bool>,
    /// Whether I points into timed memory, so that idle cycles can be delayed anywhere.
    refresh_timed: bool,
    /// The crate reads a word high byte first, so the last read is of the low byte.
    source: Cell<u16>,
    /// It writes a word low byte first, so the last write is of the high byte.
    target: u16,
    /// The last two bytes written, the later one in the top half.
    written: u16,
    pub port: u16,
    pub port_data: u8,
}

/// An instruction that the crate has executed and the bus has not yet seen.
#[derive(Clone, Copy)]
pub struct Executed {
    pub pc: u16,
    pub refresh: u16,
    pub t_states: u32,
}

impl<B: Bus> Z80_io for Pins<B> {
    #[inline(always)]
    fn read_byte(&self, address: u16) -> u8 {
        self.source.set(address);
        self.timed.set(self.timed.get() | self.bus.is_timed(address));
        self.bus.peek(address)
    }

    #[inline(always)]
    fn write_byte(&mut self, address: u16, value: u8) {
        self.target = address;
        self.written = self.written >> 8 | u16::from(value) << 8;
        if self.bus.is_timed(address) {
            self.timed.set(true);
        } else {
            self.bus.store(address, value);
        }
    }

    fn port_in(&self, _port: u16) -> u8 {
        self.port_data
    }

    fn port_out(&mut self, port: u16, value: u8) {
        (self.port, self.port_data) = (port, value);
        self.timed.set(true);
    }
}

impl<B: Bus> Pins<B> {
    pub fn new(bus: B, core: &Z80) -> Self {
        let mut pins = Self {
            bus,
            timed: Cell::new(false),
            refresh_timed: false,
            source: Cell::new(0),
            target: 0,
            written: 0,
            port: 0,
            port_data: 0,
        };
        pins.follow_refresh(core);
        pins
    }

    /// To be called when I has changed.
    pub fn follow_refresh(&mut self, core: &Z80) {
        self.refresh_timed = self.bus.is_timed(refresh_address(core));
    }

    /// Executes an instruction that reads no port. Returns its T-states without delays.
    #[inline(always)]
    pub fn execute(&mut self, core: &mut Z80, instruction: &Instruction) -> u32 {
        let executed = self.step(core);
        self.settle(instruction, executed);
        executed.t_states
    }

    /// The first half of `execute`, for a fix that comes between the two.
    #[inline(always)]
    pub fn step(&mut self, core: &mut Z80) -> Executed {
        let pc = core.pc;
        self.timed.set(self.refresh_timed);
        let t_states = core.step(self);
        Executed { pc, refresh: refresh_address(core), t_states }
    }

    #[inline(always)]
    pub fn settle(&mut self, instruction: &Instruction, executed: Executed) {
        if self.timed.get() {
            self.play(instruction, executed);
        } else {
            self.bus.advance(executed.t_states);
        }
    }

    /// Executes an instruction that reads `port`. What it reads depends on when, so the cycles
    /// up to the read are played before the crate runs. Returns its T-states without delays.
    pub fn execute_input(&mut self, core: &mut Z80, instruction: &Instruction, port: u16) -> u32 {
        let mut cycles = instruction.cycles.split_inclusive(|cycle| matches!(cycle, Cycle::Input));
        let (until_read, rest) = (cycles.next().unwrap_or(&[]), cycles.next().unwrap_or(&[]));
        let fetched = core.r.wrapping_add(instruction.fetches) & 0x7F | core.r & 0x80;
        let refresh = u16::from_be_bytes([core.i, fetched]);
        self.port = port;
        let operand = self.play_fetches(instruction, core.pc);
        let spent = self.play_cycles(until_read, operand, refresh, u32::MAX)
            + FETCH * u32::from(instruction.fetches);
        let t_states = core.step(self);
        self.play_cycles(rest, operand, refresh, t_states - spent);
        t_states
    }

    #[inline(never)]
    fn play(&mut self, instruction: &Instruction, executed: Executed) {
        let operand = self.play_fetches(instruction, executed.pc);
        let t_states = executed.t_states - FETCH * u32::from(instruction.fetches);
        self.play_cycles(instruction.cycles, operand, executed.refresh, t_states);
    }

    /// Returns the address after the opcode.
    #[inline(always)]
    fn play_fetches(&mut self, instruction: &Instruction, pc: u16) -> u16 {
        for offset in 0..instruction.fetches {
            self.bus.hold(pc.wrapping_add(offset.into()), FETCH);
        }
        pc.wrapping_add(instruction.fetches.into())
    }

    /// Plays cycles until they, or `t_states`, run out. Returns the T-states played.
    #[inline(always)]
    fn play_cycles(&mut self, cycles: &[Cycle], operand: u16, refresh: u16, t_states: u32) -> u32 {
        let (source, target) = (self.source.get(), self.target);
        // In the order of `At`.
        let addresses = [
            operand,
            operand.wrapping_add(1),
            refresh,
            source,
            source.wrapping_add(1),
            target,
            target.wrapping_sub(1),
            self.port,
        ];
        let mut played = 0;
        for &cycle in cycles {
            if played >= t_states {
                break;
            }
            played += match cycle {
                Cycle::Read(at) => {
                    self.bus.hold(addresses[at as usize], ACCESS);
                    ACCESS
                }
                Cycle::Write(at) => {
                    let [earlier, later] = self.written.to_le_bytes();
                    let value = if matches!(at, At::Target) { later } else { earlier };
                    self.bus.write(addresses[at as usize], value);
                    ACCESS
                }
                Cycle::Idle(at, count) => {
                    for _ in 0..count {
                        self.bus.hold(addresses[at as usize], 1);
                    }
                    count.into()
                }
                Cycle::Input => {
                    self.port_data = self.bus.input(self.port);
                    PORT_ACCESS
                }
                Cycle::Output => {
                    self.bus.output(self.port, self.port_data);
                    PORT_ACCESS
                }
            };
        }
        played
    }
}
