//! Skips the loops in which a tape loader waits, with exactly the result of running them.
//!
//! One pass is executed, and watched. If it came back to its start, and all that it changed was a
//! counter on which nothing depends but leaving at zero, then the next pass will do the same, for
//! as long as the port that it reads stays the same. Those passes need only their time.

mod role;

use z80::Z80;

pub use role::counts_down;
use role::{Flags, Role};

use super::beats::Base;
use super::bus::{AddressSet, Bus, Pass};
use super::instruction::Code;
use super::pins::Pins;
use super::registers::{self, Pair, flag};
use super::{Interlude, errata};

const LONGEST_PASS: usize = 16;

/// What last set the sign, zero and parity flags.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Setter {
    /// Nothing yet, in this pass.
    #[default]
    Earlier,
    Counter,
    /// The counter, and then something that set the other flags.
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
struct Trace {
    counter: Option<Counter>,
    /// A bit for each register used by anything but the counting.
    uses: u8,
    setter: Setter,
    /// The flags that it tested before it had set them.
    inherited: u8,
}

impl Trace {
    /// Returns false if the loop is not one that can be skipped.
    #[inline(always)]
    fn add(&mut self, role: Role, opcode: u8) -> bool {
        match role {
            Role::Works { uses, flags } | Role::Listens { uses, flags, .. } => {
                self.uses |= uses;
                self.setter = match (flags, self.setter) {
                    (Flags::Replaced, _) => Setter::Other,
                    (Flags::Touched, Setter::Counter) => Setter::CounterAndMore,
                    (_, unchanged) => unchanged,
                };
                true
            }
            Role::Counts { register, up, sets_flags } => {
                if sets_flags {
                    self.setter = Setter::Counter;
                }
                self.counter.replace(Counter { register, up, opcode }).is_none()
            }
            Role::Branches(tested) => {
                if self.setter == Setter::Earlier {
                    self.inherited |= tested;
                }
                matches!(self.setter, Setter::Earlier | Setter::Other) || !shows_count(tested)
            }
        }
    }

    /// The bits of AF that the next pass must find as this one did. Nothing, if that is not enough.
    fn carried_over(&self) -> Option<u16> {
        let counter = self.counter.map_or(0, |counter| 1 << counter.register);
        let flags = match self.setter {
            _ if self.uses & counter != 0 => return None,
            Setter::CounterAndMore => return None,
            Setter::Counter if shows_count(self.inherited) => return None,
            Setter::Counter | Setter::Other => self.inherited | flag::CARRY,
            Setter::Earlier => 0xFF,
        };
        Some(u16::from_be_bytes([if counter == 1 << role::A { 0 } else { 0xFF }, flags]))
    }
}

/// Whether these flags could tell more about a counter than that it is zero.
fn shows_count(flags: u8) -> bool {
    flags & (flag::SIGN | flag::PARITY) != 0
}

/// The CPU and its bus, for as long as one loop is being watched.
struct Watch<'a, B> {
    core: &'a mut Z80,
    pins: &'a mut Pins<B>,
    interlude: &'a mut Interlude,
    until: u32,
}

/// Executes the instruction at PC and, if it starts a waiting loop, as much of that as it can.
#[inline(never)]
pub fn execute<B: Bus>(
    core: &mut Z80,
    pins: &mut Pins<B>,
    interlude: &mut Interlude,
    until: u32,
    stops: &AddressSet,
) {
    let (first, r, started) = (Code::decode(&pins.bus, core.pc), core.r, pins.bus.now());
    let mut watch = Watch { core, pins, interlude, until };
    let Some(role @ (Role::Listens { .. } | Role::Counts { .. })) = Role::of(first) else {
        return watch.step(first);
    };
    let Some((trace, after_first)) = watch.one_pass(first, role, stops) else { return };

    let Watch { core, pins, .. } = &mut watch;
    let count =
        trace.counter.map(|counter| (counter, registers::read_byte(core, counter.register)));
    let most = match count {
        Some((_, 0)) => return,
        Some((counter, value)) => u32::from(if counter.up { !value } else { value - 1 }),
        None => u32::MAX,
    };
    let now = pins.bus.now();
    let passes = if let Role::Listens { lead, .. } = role {
        let pass = Pass { lead: lead.into(), port: pins.get(Base::Port), rest: now - after_first };
        pins.bus.repeat_input(pass, most, until)
    } else {
        let passes = most.min(until.saturating_sub(now) / (now - started));
        pins.bus.advance(passes * (now - started));
        passes
    };
    registers::refresh(core, passes * u32::from(core.r.wrapping_sub(r) & 0x7F));
    if let (Some((counter, value)), 1..) = (count, passes) {
        counter.advance(core, value, passes as u8, trace.setter == Setter::Counter);
    }
    // The next pass is the one that leaves, so it is not worth watching.
    if pins.bus.now() < until {
        watch.step(first);
    }
}

impl<B: Bus> Watch<'_, B> {
    #[inline(always)]
    fn step(&mut self, code: Code) {
        let Self { core, pins, interlude, until } = self;
        **interlude = errata::execute(core, pins, code.instruction(), **interlude, *until);
    }

    /// Executes as far as it is still like a waiting loop. If it is one, returns what a pass did,
    /// and when its first instruction ended.
    #[inline(always)]
    fn one_pass(&mut self, first: Code, role: Role, stops: &AddressSet) -> Option<(Trace, u32)> {
        let (start, sp, mut trace) = (self.core.pc, self.core.sp, Trace::default());
        let (mut code, mut role, mut af, mut after_first) = (first, role, None, None);
        for _ in 0..LONGEST_PASS {
            // Counting and branching change nothing that is carried over, and reading AF is slow.
            if af.is_none() && matches!(role, Role::Works { .. } | Role::Listens { .. }) {
                af = Some(registers::read(self.core, Pair::Af));
            }
            let pc = self.core.pc;
            trace.add(role, code.instruction().opcode).then(|| self.step(code))?;
            let (now, next) = (self.pins.bus.now(), self.core.pc);
            let after_first = *after_first.get_or_insert(now);
            // The ULA would make one pass longer than another.
            let is_timed =
                self.pins.is_timed(pc) || self.pins.is_timed(self.pins.get(Base::Source));
            if is_timed || self.core.sp != sp || now >= self.until || stops.contains(next) {
                return None;
            }
            if next == start {
                let change = af.map_or(0, |af| af ^ registers::read(self.core, Pair::Af));
                return (change & trace.carried_over()? == 0).then_some((trace, after_first));
            }
            code = Code::decode(&self.pins.bus, next);
            role = Role::of(code).filter(|role| !matches!(role, Role::Listens { .. }))?;
        }
        None
    }
}

impl Counter {
    fn advance(self, core: &mut Z80, value: u8, passes: u8, leaves_flags: bool) {
        // The last count is left to the crate, if its flags are still to be seen.
        let by = passes - u8::from(leaves_flags);
        registers::write_byte(core, self.register, if self.up { value + by } else { value - by });
        if leaves_flags {
            registers::execute_aside(core, self.opcode);
        }
    }
}
