//! The CPU's hidden state: what it remembers of the last instruction, apart from its registers.
//!
//! A real Z80 has a few internal latches that no instruction can read directly. They decide whether
//! an interrupt is accepted, and they show in two undocumented flags. One is known as Q: it holds a
//! copy of the flags if the last instruction set them, and zero otherwise.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuLatches {
    pub last_instruction: LastInstruction,
    /// Whether the last cycle on the bus was an opcode fetch. On a Spectrum with late timings, this
    /// decides whether the very start of an interrupt is noticed.
    pub ended_with_fetch: bool,
}

impl Default for CpuLatches {
    fn default() -> Self {
        Self { last_instruction: LastInstruction::Ordinary, ended_with_fetch: true }
    }
}

/// The kind of instruction that the CPU has just executed, as far as it affects what comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastInstruction {
    Ordinary,
    /// An instruction that set the flags, and so left a copy of them in the Z80's internal Q latch.
    FlagsSet,
    /// LD A,I or LD A,R. These copy the interrupt flip-flop IFF2 into the flags.
    Iff2Read,
    /// EI, or a RETI or RETN that changed IFF1. A maskable interrupt must wait for one more
    /// instruction.
    InterruptDeferred,
    /// A DD or FD prefix whose instruction is still to come. A prefix does not change the internal Q
    /// latch, so `flags_set` keeps whether the instruction before the prefix set the flags.
    Prefix {
        flags_set: bool,
    },
}

impl LastInstruction {
    /// Whether the last instruction set the flags, so that the Z80's internal Q latch holds a copy of
    /// them.
    pub fn flags_set(self) -> bool {
        matches!(self, Self::FlagsSet | Self::Iff2Read | Self::Prefix { flags_set: true })
    }
}
