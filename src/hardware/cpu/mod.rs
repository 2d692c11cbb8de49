//! The Z80 processor, exact to the T-state, which is one tick of its clock.
//!
//! The `z80` crate executes every instruction, and only this module names the crate. But the crate
//! reports nothing about an instruction's timing except its total, and a Spectrum can delay each
//! memory access by a different amount. So this module adds:
//!
//! - the time and address of each machine cycle (`cycles`, `schedule` and `replay`);
//! - access to the registers that the crate keeps private (`registers`);
//! - interrupts and HALT (`interrupts`);
//! - fixes where the crate differs from a real chip (`errata`);
//! - a shortcut through loops that only wait (`loops`);
//! - a copy of the crate's code for each opcode, with the rest compiled away (`dispatch`).
//!
//! The CPU knows nothing of the Spectrum. It reaches the computer around it through a [`Bus`].

mod bus;
mod cycles;
mod dispatch;
mod errata;
mod execution;
mod inlining;
mod instruction;
mod interrupts;
mod latches;
mod loops;
mod opcode;
mod registers;
mod replay;
mod run;
mod running;
mod schedule;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt;

use z80::Z80;

pub use bus::{ACCESS, AddressSet, Bus, FETCH, LONGEST_INSTRUCTION, PORT_ACCESS};
pub use bus::{CycleKind, PassTiming, PassiveCycle, RegionSet, Stretch, TimedCycle};
pub use latches::{CpuLatches, LastInstruction};
use loops::Loops;
pub use opcode::{BITS_PREFIX, EXTENDED_PREFIX, HALT, IX_PREFIX, IY_PREFIX, fields};
use registers::Pair;
pub use registers::{Registers, flag};
use run::Run;
pub use running::Followed;

/// A Z80, with its registers and its hidden latches.
pub struct Cpu {
    /// The `z80` crate's CPU. It is in a `RefCell` because the only way to read one of the crate's
    /// private registers is to execute a PUSH, which needs mutable access.
    core: RefCell<Z80>,
    latches: CpuLatches,
    /// The state used to skip the program's waiting loops. It is only a cache and not part of the
    /// CPU's state, so a clone starts without it.
    loops: Option<Box<Loops>>,
}

impl Cpu {
    pub fn new(registers: &Registers) -> Self {
        Self::resuming(registers, CpuLatches::default())
    }

    /// Makes a CPU that is part of the way through a program, as a snapshot describes it.
    pub fn resuming(registers: &Registers, latches: CpuLatches) -> Self {
        let mut core = Z80::new();
        registers::write_all(&mut core, registers);
        Self { core: RefCell::new(core), latches, loops: None }
    }

    pub fn latches(&self) -> CpuLatches {
        self.latches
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

    /// Marks the last instruction as an ordinary one, so that a preceding EI or prefix does not delay
    /// the next interrupt.
    pub fn forget_last_instruction(&mut self) {
        self.latches.last_instruction = LastInstruction::Ordinary;
    }

    pub fn sp(&self) -> u16 {
        self.core.borrow().sp
    }

    /// Executes whole instructions until the bus's clock reaches `until`, or the bus asks for a
    /// pause. Returns true if it stopped sooner, because the next instruction is at one of `stops`.
    /// `stops` is not checked between the passes of an LDIR. This function takes no interrupts: the
    /// caller must call `interrupt` or `nmi`.
    pub fn run(&mut self, bus: impl Bus, until: u32, stops: &AddressSet) -> bool {
        let core = self.core.get_mut();
        let mut run = Run::new(bus, core, self.latches);
        if run.bus.allows_skipping() {
            run.loops = Some(self.loops.take().unwrap_or_default());
        }
        let is_at_stop = running::run_until(core, &mut run, until, stops);
        self.loops = run.loops.take();
        self.latches = run.finish(core);
        is_at_stop
    }

    /// Executes instructions until the bus's clock reaches `until`, calling `follower` after each
    /// instruction and after each pass of a block instruction. Also stops when `follower` returns
    /// true, when the bus asks for a pause, and as soon as the CPU is halted. Returns true if it
    /// stopped at one of `stops`.
    pub fn run_followed(
        &mut self,
        bus: impl Bus,
        until: u32,
        stops: &AddressSet,
        follower: impl FnMut(&Followed) -> bool,
    ) -> bool {
        let core = self.core.get_mut();
        let mut run = Run::new(bus, core, self.latches);
        let is_at_stop = running::run_followed(core, &mut run, until, stops, follower);
        self.latches = run.finish(core);
        is_at_stop
    }

    /// Executes one instruction, one pass of a block instruction such as LDIR, or one idle fetch of a
    /// halted CPU. Unlike `run`, this never skips a loop or uses an opcode's specialised code.
    pub fn step(&mut self, bus: impl Bus) {
        let core = self.core.get_mut();
        let mut run = Run::new(bus, core, self.latches);
        if core.halted {
            let until = run.bus.now() + 1;
            running::wait_halted(core, &mut run, until);
        } else {
            dispatch::execute_any(core, &mut run);
        }
        self.latches = run.finish(core);
    }

    /// Offers a maskable interrupt, with `data` on the bus. Returns whether it was accepted.
    pub fn interrupt(&mut self, bus: &mut impl Bus, data: u8) -> bool {
        let accepted =
            interrupts::accept(self.core.get_mut(), bus, self.latches.last_instruction, data);
        if accepted {
            self.latches.last_instruction = LastInstruction::Ordinary;
        }
        accepted
    }

    /// Offers a non-maskable interrupt. Returns whether it was accepted, which it is unless the CPU
    /// has fetched a prefix and not yet the rest of that instruction.
    pub fn nmi(&mut self, bus: &mut impl Bus) -> bool {
        if matches!(self.latches.last_instruction, LastInstruction::Prefix { .. }) {
            return false;
        }
        interrupts::accept_nmi(self.core.get_mut(), bus);
        self.latches.last_instruction = LastInstruction::Ordinary;
        true
    }
}

impl Clone for Cpu {
    fn clone(&self) -> Self {
        Self::resuming(&self.registers(), self.latches)
    }
}

impl PartialEq for Cpu {
    fn eq(&self, other: &Self) -> bool {
        self.latches == other.latches && self.registers() == other.registers()
    }
}

impl fmt::Debug for Cpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:04X?} after {:?}", self.registers(), self.latches.last_instruction)
    }
}
