//! The `z80` crate made exact. The crate executes every instruction; this layer adds access to
//! its registers, the time of each bus cycle, interrupts, and fixes for its errata.

mod beats;
mod bus;
mod cycles;
mod errata;
mod instruction;
mod interrupts;
mod loops;
mod pins;
mod registers;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt;

use z80::Z80;

pub use bus::{ACCESS, AddressSet, Bus, FETCH, LONGEST_INSTRUCTION, Pages, Pass};
pub use instruction::{
    Aftermath, BITS_PREFIX, EXTENDED_PREFIX, HALT, IX_PREFIX, IY_PREFIX, fields,
};
use instruction::{Code, Quirk};
use pins::Pins;
use registers::Pair;
pub use registers::{Registers, flag};

pub struct Cpu {
    /// Reading a private register means stepping the core, hence the cell.
    core: RefCell<Z80>,
    interlude: Interlude,
}

/// What the CPU carries from one instruction to the next, besides its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interlude {
    pub aftermath: Aftermath,
    /// Whether the last cycle on the bus was a plain opcode fetch.
    pub ended_with_fetch: bool,
}

impl Default for Interlude {
    fn default() -> Self {
        Self { aftermath: Aftermath::Nothing, ended_with_fetch: true }
    }
}

impl Cpu {
    pub fn new(registers: &Registers) -> Self {
        Self::resuming(registers, Interlude::default())
    }

    pub fn resuming(registers: &Registers, interlude: Interlude) -> Self {
        let mut core = Z80::new();
        registers::write_all(&mut core, registers);
        Self { core: RefCell::new(core), interlude }
    }

    pub fn interlude(&self) -> Interlude {
        self.interlude
    }

    pub fn registers(&self) -> Registers {
        registers::read_all(&mut self.core.borrow_mut())
    }

    pub fn set_registers(&mut self, registers: &Registers) {
        registers::write_all(self.core.get_mut(), registers);
    }

    pub fn a(&self) -> u8 {
        registers::read(&mut self.core.borrow_mut(), Pair::Af).to_be_bytes()[0]
    }

    pub fn pc(&self) -> u16 {
        self.core.borrow().pc
    }

    pub fn r(&self) -> u8 {
        self.core.borrow().r
    }

    pub fn is_halted(&self) -> bool {
        self.core.borrow().halted
    }

    pub fn interrupts_are_enabled(&self) -> bool {
        self.core.borrow().iff1
    }

    /// Lets an interrupt be accepted as if the last instruction had been an ordinary one.
    pub fn forget_aftermath(&mut self) {
        self.interlude.aftermath = Aftermath::Nothing;
    }

    pub fn sp(&self) -> u16 {
        self.core.borrow().sp
    }

    /// Executes whole instructions until the bus's clock reaches `until`. Returns true if it
    /// stopped sooner, about to execute one of `stops`, though not between the passes of an LDIR.
    /// Interrupts are the caller's to offer.
    pub fn run<B: Bus>(&mut self, bus: B, until: u32, stops: &AddressSet) -> bool {
        let core = self.core.get_mut();
        let mut pins = Pins::new(bus, core);
        while pins.bus.now() < until && !pins.bus.must_pause() {
            if core.halted {
                self.interlude = Interlude::default();
                interrupts::wait_halted(core, &mut pins.bus, until);
                break;
            }
            if stops.contains(core.pc) {
                return true;
            }
            let next = Code::decode(&pins.bus, core.pc).instruction();
            if next.quirk == Quirk::None && !loops::counts_down::<B>(pins.bus.peek(core.pc)) {
                if let Some(last) = pins.run(core, until, stops) {
                    self.interlude = Interlude {
                        aftermath: last.aftermath,
                        ended_with_fetch: last.is_only_fetches,
                    };
                }
            } else if B::SKIPS_LOOPS {
                loops::execute(core, &mut pins, &mut self.interlude, until, stops);
            } else {
                self.interlude = errata::execute(core, &mut pins, next, self.interlude, until);
            }
        }
        false
    }

    /// Executes one instruction, one pass of a repeating one, or one wait of a halted CPU.
    pub fn step(&mut self, bus: impl Bus) {
        let until = bus.now() + 1;
        self.run(bus, until, AddressSet::empty());
    }

    /// Offers a maskable interrupt, with `data` on the bus. Returns whether it was accepted.
    pub fn interrupt(&mut self, bus: &mut impl Bus, data: u8) -> bool {
        let accepted = interrupts::accept(self.core.get_mut(), bus, self.interlude.aftermath, data);
        if accepted {
            self.interlude.aftermath = Aftermath::Nothing;
        }
        accepted
    }

    /// Offers a non-maskable interrupt. Only an unfinished instruction makes it wait.
    pub fn nmi(&mut self, bus: &mut impl Bus) -> bool {
        if matches!(self.interlude.aftermath, Aftermath::Prefix { .. }) {
            return false;
        }
        interrupts::accept_nmi(self.core.get_mut(), bus);
        self.interlude.aftermath = Aftermath::Nothing;
        true
    }
}

impl Clone for Cpu {
    fn clone(&self) -> Self {
        Self::resuming(&self.registers(), self.interlude)
    }
}

impl PartialEq for Cpu {
    fn eq(&self, other: &Self) -> bool {
        self.interlude == other.interlude && self.registers() == other.registers()
    }
}

impl fmt::Debug for Cpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:04X?} after {:?}", self.registers(), self.interlude.aftermath)
    }
}
