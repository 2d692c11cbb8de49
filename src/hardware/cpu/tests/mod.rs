mod errata;
mod fuse;
mod single_step;
mod timing;

use std::collections::VecDeque;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Event {
    Pass(PassiveCycle, u16),
    Write(u16, u8),
    Input(u16, u8),
    Output(u16, u8),
}

/// 64K of RAM that delays nothing, and notes each cycle with the time at which it starts.
struct Bench {
    memory: Vec<u8>,
    now: u32,
    events: Vec<(u32, Event)>,
    /// The bytes that port reads will give. After these, a port gives the top byte of its address.
    inputs: VecDeque<u8>,
}

impl Bench {
    fn filled(pattern: &[u8]) -> Self {
        let memory = pattern.repeat(0x10000 / pattern.len());
        Self { memory, now: 0, events: Vec::new(), inputs: VecDeque::new() }
    }

    fn note(&mut self, event: Event, t_states: u32) {
        self.events.push((self.now, event));
        self.now += t_states;
    }

    /// Runs one instruction with all of its prefixes.
    fn execute(&mut self, cpu: &mut Cpu) {
        cpu.step(&mut *self);
        while matches!(cpu.latches.last_instruction, LastInstruction::Prefix { .. }) {
            cpu.step(&mut *self);
        }
    }
}

impl Bus for &mut Bench {
    const IS_WATCHED: bool = true;

    fn now(&self) -> u32 {
        self.now
    }

    fn advance(&mut self, t_states: u32) {
        self.now += t_states;
    }

    fn peek(&self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }

    fn store(&mut self, _: u16, _: u8) {
        panic!("every address is timed");
    }

    fn timed(&self) -> &RegionSet {
        &RegionSet::ALL
    }

    fn pass(&mut self, cycle: PassiveCycle, address: u16) {
        self.note(Event::Pass(cycle, address), cycle.t_states());
    }

    fn write(&mut self, address: u16, value: u8) {
        self.memory[usize::from(address)] = value;
        self.note(Event::Write(address, value), 3);
    }

    fn input(&mut self, port: u16) -> u8 {
        let value = self.inputs.pop_front().unwrap_or((port >> 8) as u8);
        self.note(Event::Input(port, value), 4);
        value
    }

    fn output(&mut self, port: u16, value: u8) {
        self.note(Event::Output(port, value), 4);
    }
}

/// A CPU about to run `code`, which is put at its PC in memory that is otherwise zero.
fn set_up(code: &[u8], registers: Registers) -> (Cpu, Bench) {
    let mut bench = Bench::filled(&[0]);
    bench.memory[usize::from(registers.pc)..][..code.len()].copy_from_slice(code);
    (Cpu::new(&registers), bench)
}

/// The registers and the bus after `count` instructions of `code`.
fn after(count: usize, code: &[u8], registers: Registers) -> (Registers, Bench) {
    let (mut cpu, mut bench) = set_up(code, registers);
    (0..count).for_each(|_| bench.execute(&mut cpu));
    (cpu.registers(), bench)
}

fn zeroed() -> Registers {
    Registers::default()
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn registers_read_back_as_they_were_set(words: [u16; 13], i: u8, r: u8, halted: bool) {
        let [pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, memptr] = words;
        let registers = Registers {
            pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, memptr, i, r, halted,
            interrupt_mode: 2, iff1: false, iff2: true,
        };
        let cpu = Cpu::new(&registers);
        proptest::prop_assert_eq!([cpu.registers(), cpu.clone().registers()], [registers; 2]);
    }
}
