//! Executes one pass of a loop, and keeps a record of it.

use z80::Z80;

use crate::cpu::bus::{AddressSet, Bus, CycleKind, PassTiming, TimedCycle};
use crate::cpu::dispatch;
use crate::cpu::execution::Execution;
use crate::cpu::instruction::{Instruction, Quirk, SCHEDULES};
use crate::cpu::opcode::Opcode;
use crate::cpu::replay::Trace;
use crate::cpu::run::Run;

/// The most instructions that a pass may have. The ROM's scan of the keyboard has about sixty.
const MAX_INSTRUCTIONS: usize = 256;
/// The most writes in one pass that may change a byte of memory, even if later writes restore the
/// byte. A loop with more such writes is not skipped.
const MAX_CHANGES: usize = 32;

/// One instruction that was executed in a pass.
pub struct Executed {
    pub instruction: &'static Instruction,
    trace: Trace,
    is_timed: bool,
}

/// The record of one pass of a loop.
#[derive(Default)]
pub struct Pass {
    pub executed: Vec<Executed>,
    /// The T-state until which every port that this pass read is sure to give the same byte again.
    pub steady_until: u32,
    /// For each write in the pass that changed a byte: the address, and the byte's previous value.
    changes: Vec<(u16, u8)>,
    timing: PassTiming,
}

impl Pass {
    /// Executes and records instructions until PC returns to its current value. Returns `None` if the
    /// instructions cannot be a waiting loop, if the run has to stop first, or if the pass leaves
    /// memory changed.
    pub fn execute<B: Bus>(
        &mut self,
        core: &mut Z80,
        run: &mut Run<B>,
        stops: &AddressSet,
    ) -> Option<()> {
        let start = core.pc;
        self.executed.clear();
        self.changes.clear();
        self.steady_until = u32::MAX;
        while self.executed.len() < MAX_INSTRUCTIONS
            && run.bus.now() < run.limit.min(self.steady_until)
            && !run.bus.pages_at_fetch(core.pc)
            && !run.is_at_stop(core, stops)
        {
            self.execute_one(core, run)?;
            if core.pc == start {
                return self.has_kept_memory(&run.bus).then_some(());
            }
        }
        None
    }

    fn execute_one<B: Bus>(&mut self, core: &mut Z80, run: &mut Run<B>) -> Option<()> {
        let instruction = Instruction::of(Opcode::decode(&run.bus, core.pc));
        let mut execution = Execution::new(run, [None; 2], instruction);
        let mut may_wait = true;
        match instruction.quirk {
            _ if instruction.is_plain() => {
                execution.step(core);
                for (address, value) in execution.held_writes().into_iter().flatten() {
                    may_wait &= self.note_write(address, value, &execution.run.bus);
                }
                execution.finish_plainly(core);
            }
            Quirk::InputToA | Quirk::InputFromC => {
                dispatch::execute_slowly(core, &mut execution);
                let steady_until = execution.run.bus.steady_until(execution.trace.target);
                self.steady_until = self.steady_until.min(steady_until);
            }
            Quirk::CarryFlag | Quirk::JumpToIndex => dispatch::execute_slowly(core, &mut execution),
            _ => return None,
        }
        let trace = execution.trace;
        let is_timed = execution.is_timed();
        self.executed.push(Executed { instruction, trace, is_timed });
        may_wait.then_some(())
    }

    /// Notes a write that is about to be made. Returns false if the loop cannot then be skipped.
    fn note_write(&mut self, address: u16, value: u8, bus: &impl Bus) -> bool {
        let old = bus.peek(address);
        if old == value {
            return true;
        }
        self.changes.push((address, old));
        self.changes.len() <= MAX_CHANGES && !bus.is_displayed(address)
    }

    /// Whether the pass left memory unchanged: every byte that it changed is back at its original
    /// value.
    fn has_kept_memory(&self, bus: &impl Bus) -> bool {
        self.changes.iter().enumerate().all(|(index, &(address, old))| {
            bus.peek(address) == old
                || self.changes[..index].iter().any(|change| change.0 == address)
        })
    }

    pub fn fetches(&self) -> u32 {
        self.executed.iter().map(|executed| u32::from(executed.instruction.fetches)).sum()
    }

    /// Works out what the bus needs to know in order to time other passes like this one.
    pub fn timing<B: Bus>(&mut self, run: &Run<B>) -> &PassTiming {
        let PassTiming { t_states, cycles } = &mut self.timing;
        *t_states = 0;
        cycles.clear();
        for Executed { instruction, trace, is_timed } in &self.executed {
            let schedules = [instruction.until_input, instruction.schedule];
            for schedule in if *is_timed { &schedules[..] } else { &[] } {
                let calls = SCHEDULES[schedule.index()].0.iter();
                for call in calls.take_while(|call| u32::from(call.start) < trace.t_states) {
                    let kind = call.kind;
                    let address = trace.address_of(*call, run.refresh_address());
                    if kind == CycleKind::Input || run.is_timed(address) {
                        let start = *t_states + u32::from(call.start);
                        let starts =
                            start..start + if call.is_idle() { call.t_states.into() } else { 1 };
                        cycles.extend(starts.map(|start| TimedCycle { start, kind, address }));
                    }
                }
            }
            *t_states += trace.t_states;
        }
        &self.timing
    }
}
