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
    /// An instruction that set the flags, and so left a copy of them in Q.
    FlagsSet,
    /// LD A,I or LD A,R. These copy the interrupt flip-flop IFF2 into the flags.
    Iff2Read,
    /// EI, or a return that changed IFF1. A maskable interrupt must wait for one more instruction.
    InterruptDeferred,
    /// A prefix whose instruction is still to come. A prefix leaves Q as it was.
    Prefix {
        flags_set: bool,
    },
}

impl LastInstruction {
    /// Whether Q holds a copy of the flags.
    pub fn flags_set(self) -> bool {
        matches!(self, Self::FlagsSet | Self::Iff2Read | Self::Prefix { flags_set: true })
    }
}
