//! Skips the loops in which a tape loader waits, with exactly the result of running them.
//!
//! A loader spends nearly all its time counting until the signal from the tape changes. We execute
//! one pass of such a loop and look at what it did. Suppose that it came back to its start, and
//! changed nothing but a counter that is only tested for zero. Then the next pass will do the same,
//! for as long as the port gives the same byte. Those passes are skipped by adding to the clock,
//! the counter and the R register.

use z80::Z80;

use super::bus::{AddressSet, Bus, LoopPass};
use super::errata;
use super::instruction::Instruction;
use super::latches::CpuLatches;
use super::loop_roles::{self, Flags, Role};
use super::opcode::Opcode;
use super::registers::{self, Pair, flag};
use super::replayer::CycleReplayer;
use super::schedule::Base;

/// The most instructions that a skipped loop may have.
const LONGEST_PASS: usize = 16;

/// What last set the sign, zero and parity flags.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum FlagSource {
    /// An instruction before this pass.
    #[default]
    Earlier,
    Counter,
    /// The counter set them, and a later instruction changed the remaining flags.
    CounterAndMore,
    Other,
}

#[derive(Clone, Copy)]
struct Counter {
    register: u8,
    up: bool,
    opcode: u8,
}

/// What a pass has done so far.
#[derive(Default)]
struct PassSummary {
    counter: Option<Counter>,
    /// A bit for each register used by anything but the counting.
    uses: u8,
    flag_source: FlagSource,
    /// The flags that the pass tested before it had set them.
    inherited: u8,
}

impl PassSummary {
    /// Adds an instruction to the pass. Returns false if the loop then cannot be skipped.
    #[inline(always)]
    fn add(&mut self, role: Role, opcode: u8) -> bool {
        match role {
            Role::Works { uses, flags } | Role::Listens { uses, flags, .. } => {
                self.uses |= uses;
                self.flag_source = match (flags, self.flag_source) {
                    (Flags::Replaced, _) => FlagSource::Other,
                    (Flags::Touched, FlagSource::Counter) => FlagSource::CounterAndMore,
                    (_, unchanged) => unchanged,
                };
                true
            }
            Role::Counts { register, up, sets_flags } => {
                if sets_flags {
                    self.flag_source = FlagSource::Counter;
                }
                self.counter.replace(Counter { register, up, opcode }).is_none()
            }
            Role::Branches(tested) => {
                if self.flag_source == FlagSource::Earlier {
                    self.inherited |= tested;
                }
                matches!(self.flag_source, FlagSource::Earlier | FlagSource::Other)
                    || !shows_count(tested)
            }
        }
    }

    /// Returns the bits of AF that must end the pass unchanged for the next pass to do the same.
    /// Returns `None` if the next pass may differ anyway, because it depends on the count.
    fn carried_over(&self) -> Option<u16> {
        let counter = self.counter.map_or(0, |counter| 1 << counter.register);
        let flags = match self.flag_source {
            _ if self.uses & counter != 0 => return None,
            FlagSource::CounterAndMore => return None,
            FlagSource::Counter if shows_count(self.inherited) => return None,
            FlagSource::Counter | FlagSource::Other => self.inherited | flag::CARRY,
            FlagSource::Earlier => 0xFF,
        };
        Some(u16::from_be_bytes([if counter == 1 << loop_roles::A { 0 } else { 0xFF }, flags]))
    }
}

/// Whether these flags could tell more about a counter than that it is zero.
fn shows_count(flags: u8) -> bool {
    flags & (flag::SIGN | flag::PARITY) != 0
}

/// Borrows the CPU and its bus while one pass of a loop is executed and examined.
struct LoopRunner<'a, B> {
    core: &'a mut Z80,
    replayer: &'a mut CycleReplayer<B>,
    latches: &'a mut CpuLatches,
    until: u32,
}

/// Executes the instruction at PC. If that starts a waiting loop, skips as much of it as possible.
#[inline(never)]
pub fn execute<B: Bus>(
    core: &mut Z80,
    replayer: &mut CycleReplayer<B>,
    latches: &mut CpuLatches,
    until: u32,
    stops: &AddressSet,
) {
    let (first, r, started) = (Opcode::decode(&replayer.bus, core.pc), core.r, replayer.bus.now());
    let mut runner = LoopRunner { core, replayer, latches, until };
    let Some(role @ (Role::Listens { .. } | Role::Counts { .. })) = Role::of(first) else {
        return runner.step(first);
    };
    let Some((summary, after_first)) = runner.one_pass(first, role, stops) else { return };

    let LoopRunner { core, replayer, .. } = &mut runner;
    let count =
        summary.counter.map(|counter| (counter, registers::read_byte(core, counter.register)));
    let most = match count {
        Some((_, 0)) => return,
        Some((counter, value)) => u32::from(if counter.up { !value } else { value - 1 }),
        None => u32::MAX,
    };
    let now = replayer.bus.now();
    let passes = if let Role::Listens { lead, .. } = role {
        let pass =
            LoopPass { lead: lead.into(), port: replayer.get(Base::Port), rest: now - after_first };
        replayer.bus.repeat_input(pass, most, until)
    } else {
        let passes = most.min(until.saturating_sub(now) / (now - started));
        replayer.bus.advance(passes * (now - started));
        passes
    };
    registers::refresh(core, passes * u32::from(core.r.wrapping_sub(r) & 0x7F));
    if let (Some((counter, value)), 1..) = (count, passes) {
        counter.advance(core, value, passes as u8, summary.flag_source == FlagSource::Counter);
    }
    // The next pass is the one that leaves, so it is not worth examining.
    if replayer.bus.now() < until {
        runner.step(first);
    }
}

impl<B: Bus> LoopRunner<'_, B> {
    #[inline(always)]
    fn step(&mut self, code: Opcode) {
        let Self { core, replayer, latches, until } = self;
        **latches = errata::execute(core, replayer, Instruction::of(code), **latches, *until);
    }

    /// Executes instructions for as long as they could be one pass of a waiting loop. If they are,
    /// returns what the pass did and the time at which its first instruction ended.
    #[inline(always)]
    fn one_pass(
        &mut self,
        first: Opcode,
        role: Role,
        stops: &AddressSet,
    ) -> Option<(PassSummary, u32)> {
        let (start, sp, mut summary) = (self.core.pc, self.core.sp, PassSummary::default());
        let (mut code, mut role, mut af, mut after_first) = (first, role, None, None);
        for _ in 0..LONGEST_PASS {
            // Counting and branching change nothing that is carried over, and reading AF is slow.
            if af.is_none() && matches!(role, Role::Works { .. } | Role::Listens { .. }) {
                af = Some(registers::read(self.core, Pair::Af));
            }
            let pc = self.core.pc;
            summary.add(role, Instruction::of(code).opcode).then(|| self.step(code))?;
            let (now, next) = (self.replayer.bus.now(), self.core.pc);
            let after_first = *after_first.get_or_insert(now);
            // Delays at a timed address would make one pass longer than another.
            let is_timed = self.replayer.is_timed(pc)
                || self.replayer.is_timed(self.replayer.get(Base::Source));
            if is_timed || self.core.sp != sp || now >= self.until || stops.contains(next) {
                return None;
            }
            if next == start {
                let change = af.map_or(0, |af| af ^ registers::read(self.core, Pair::Af));
                return (change & summary.carried_over()? == 0).then_some((summary, after_first));
            }
            code = Opcode::decode(&self.replayer.bus, next);
            role = Role::of(code).filter(|role| !matches!(role, Role::Listens { .. }))?;
        }
        None
    }
}

impl Counter {
    /// Moves the counter on from `value` by `passes`.
    fn advance(self, core: &mut Z80, value: u8, passes: u8, leaves_flags: bool) {
        // If the counter's flags outlast the pass, the crate makes the last count and sets them.
        let by = passes - u8::from(leaves_flags);
        registers::write_byte(core, self.register, if self.up { value + by } else { value - by });
        if leaves_flags {
            registers::execute_untimed(core, self.opcode);
        }
    }
}
