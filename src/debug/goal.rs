//! Goals: how far a debugging step runs, unless a breakpoint stops it first.
//!
//! Stepping over or out of a routine has to tell when that routine has returned. Z80 programs often
//! pop their return address or move the stack, so it is judged by SP and not by an address.

use super::address::Address;
use super::disassembler::{self, Flow};
use super::labels::Labels;
use super::observer::Move;
use crate::firmware::interpreter::{self, Event, Position};
use crate::hardware::cpu::Followed;
use crate::hardware::machine::Machine;

/// The most bytes by which SP can plausibly overshoot when a routine returns. If SP is this far or
/// further above the value expected after the return, the program is assumed to have switched
/// stacks.
const LARGEST_FRAME: u16 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Runs until a breakpoint or a watchpoint is hit.
    Break,
    /// Runs this many instructions.
    Steps(u64),
    /// Runs this many BASIC statements, or until the program ends.
    Statements(u64),
    /// Runs the next instruction, with any routine that it calls and any interrupt on the way.
    Over,
    /// Runs until the current routine returns.
    Out,
    /// Runs to the next BASIC statement at which the GO SUB stack has no more than this many
    /// entries.
    StatementWithin(usize),
    /// Runs to the next statement of a BASIC program. A command such as LOAD or RUN does not count.
    ProgramStatement,
    /// Runs to the next instruction that a source map has a line for.
    Source,
    /// Runs to the next BASIC statement or report, or to the next instruction that has source.
    StatementOrSource,
    /// Stops before the next instruction, once any breakpoints have been checked there.
    NextInstruction,
    /// Runs to an address.
    Reach(Address),
    /// Runs until PC and SP have these values, which they will once a routine that `call` started
    /// has returned.
    Return { pc: u16, sp: u16 },
}

impl Goal {
    /// Whether breakpoints can stop a run with this goal. A count of instructions ignores them, so
    /// that `back N` exactly undoes `step N`.
    pub fn checks_breakpoints(self) -> bool {
        !matches!(self, Self::Steps(_))
    }

    /// The addresses at which the goal has to be checked. The list is empty for a goal that is
    /// checked at every instruction, or that only a breakpoint ends.
    pub(super) fn addresses(self, labels: &Labels) -> Vec<u16> {
        match self {
            Self::Reach(Address { value: pc, .. }) | Self::Return { pc, .. } => vec![pc],
            Self::Statements(_) | Self::StatementWithin(_) | Self::ProgramStatement => {
                interpreter::addresses().collect()
            }
            Self::Source => labels.source.addresses().collect(),
            Self::StatementOrSource => {
                interpreter::addresses().chain(labels.source.addresses()).collect()
            }
            Self::Break | Self::Steps(_) | Self::Over | Self::Out | Self::NextInstruction => {
                Vec::new()
            }
        }
    }
}

/// Whether the machine is about to run an instruction that a source map has a line for.
pub(super) fn is_at_source(machine: &Machine, labels: &Labels) -> bool {
    let pc = Address::paged(machine.cpu.pc(), machine.memory());
    !machine.cpu.is_halted() && labels.source.origin(pc).is_some()
}

/// A routine whose return we are waiting for.
#[derive(Clone, Copy)]
struct Routine {
    /// The lowest value that SP can have once the routine has returned.
    level: u16,
    /// Whether a jump such as `JP (HL)` counts as a return. This is true only if the debugger saw
    /// the routine being called.
    may_jump_back: bool,
    /// While the routine is calling another, the value that SP will have when that call returns.
    inner: Option<u16>,
}

fn is_back_at(level: u16, sp: u16) -> bool {
    sp.wrapping_sub(level) < LARGEST_FRAME
}

impl Routine {
    /// Tracks one instruction, after which the stack pointer is `sp`. Returns whether this routine
    /// has now returned.
    fn is_over(&mut self, flow: Flow, sp: u16) -> bool {
        if let Some(inner) = self.inner {
            self.inner = Some(inner).filter(|&inner| !is_back_at(inner, sp));
            // The inner routine may have dropped its return address, to return from both at once.
            return flow == Flow::Return && self.inner.is_none() && sp != inner && self.is_left(sp);
        }
        match flow {
            Flow::Call => self.inner = Some(sp.wrapping_add(2)),
            Flow::Return => return self.is_left(sp),
            Flow::JumpToRegister => return self.may_jump_back && self.is_left(sp),
            Flow::Repeat | Flow::Other => {}
        }
        false
    }

    fn is_left(&self, sp: u16) -> bool {
        is_back_at(self.level, sp)
    }
}

/// How far a run has got towards its goal.
pub struct Progress {
    pub goal: Goal,
    routine: Option<Routine>,
    /// Whether the instruction that is being stepped over has run.
    has_executed: bool,
    /// The running instruction's kind of control flow, and the values that PC and SP had before it.
    current: (Flow, u16, u16),
}

impl Progress {
    pub fn new(goal: Goal, machine: &Machine) -> Self {
        let level = machine.cpu.sp().wrapping_add(2);
        let routine = Routine { level, may_jump_back: false, inner: None };
        let (routine, has_executed) = match goal {
            Goal::Out => (Some(routine), true),
            _ => (None, machine.cpu.is_halted()),
        };
        Self { goal, routine, has_executed, current: (Flow::Other, 0, 0) }
    }

    pub fn needs_every_step(&self) -> bool {
        matches!(self.goal, Goal::Steps(_) | Goal::Over | Goal::Out)
    }

    /// Checks the goal before an instruction. `is_new` is false if the machine has not moved since
    /// the last stop.
    pub fn is_reached_before(&mut self, machine: &Machine, labels: &Labels, is_new: bool) -> bool {
        match &mut self.goal {
            Goal::Statements(left) if is_new => match interpreter::event(machine) {
                Some(Event::Statement) => {
                    *left -= 1;
                    *left == 0
                }
                event => event == Some(Event::Report),
            },
            Goal::StatementWithin(depth) if is_new => match interpreter::event(machine) {
                Some(Event::Statement) => interpreter::go_subs(machine.memory())
                    .is_none_or(|waiting| waiting.len() <= *depth),
                event => event == Some(Event::Report),
            },
            Goal::ProgramStatement if is_new => {
                interpreter::event(machine) == Some(Event::Statement)
                    && Position::of(machine.memory()).is_in_program()
            }
            Goal::Source if is_new => is_at_source(machine, labels),
            Goal::StatementOrSource if is_new => {
                let is_at_basic =
                    matches!(interpreter::event(machine), Some(Event::Statement | Event::Report));
                is_at_basic || is_at_source(machine, labels)
            }
            Goal::NextInstruction => is_new,
            Goal::Reach(address) => {
                is_new
                    && address.resolved(machine.memory())
                        == Address::paged(machine.cpu.pc(), machine.memory())
            }
            Goal::Return { pc, sp } => (*pc, *sp) == (machine.cpu.pc(), machine.cpu.sp()),
            Goal::Over | Goal::Out => {
                let pc = machine.cpu.pc();
                let flow = disassembler::flow(machine.memory().word(pc).to_le_bytes());
                self.current = (flow, pc, machine.cpu.sp());
                false
            }
            _ => false,
        }
    }

    /// Updates the progress for one instruction within a `Move::Run`. Returns whether the goal may
    /// have been reached, in which case the move must end so that it can be checked.
    #[inline(always)]
    pub fn follow(&mut self, instruction: &Followed) -> bool {
        match &mut self.goal {
            Goal::Steps(left) => {
                *left -= 1;
                *left == 0
            }
            Goal::Over | Goal::Out => {
                let Followed { code, pc, sp, .. } = *instruction;
                self.follow_instruction(disassembler::flow(code), pc, sp);
                self.has_returned()
            }
            _ => false,
        }
    }

    /// Returns whether the goal has been reached, after the machine has done what `moved`
    /// describes.
    pub fn is_reached_after(&mut self, machine: &Machine, moved: Move) -> bool {
        match &mut self.goal {
            Goal::Steps(left) => {
                *left -= u64::from(moved.is_step());
                *left == 0
            }
            Goal::Over | Goal::Out => {
                let cpu = &machine.cpu;
                let (flow, pc, sp) = self.current;
                match moved {
                    Move::Instruction => {
                        self.follow_instruction(flow, [pc, cpu.pc()], [sp, cpu.sp()])
                    }
                    Move::Interrupt => self.follow_calls(Flow::Call, cpu.sp()),
                    Move::Wait { .. } | Move::Run => {}
                }
                self.has_returned() && !cpu.is_halted()
            }
            _ => false,
        }
    }

    fn has_returned(&self) -> bool {
        self.routine.is_none() && self.has_executed
    }

    /// Follows one instruction. `pc` and `sp` each hold the value before the instruction, and then
    /// the value after it.
    #[inline(always)]
    fn follow_instruction(&mut self, flow: Flow, pc: [u16; 2], sp: [u16; 2]) {
        let flow = match flow {
            Flow::Call | Flow::Return if sp[0] == sp[1] => Flow::Other,
            Flow::Repeat if pc[0] != pc[1] => Flow::Other,
            _ => flow,
        };
        self.has_executed |= self.routine.is_none() && flow != Flow::Repeat;
        self.follow_calls(flow, sp[1]);
    }

    #[inline(always)]
    fn follow_calls(&mut self, flow: Flow, sp: u16) {
        if self.routine.is_some() {
            self.routine.take_if(|routine| routine.is_over(flow, sp));
        } else if flow == Flow::Call {
            let level = sp.wrapping_add(2);
            self.routine = Some(Routine { level, may_jump_back: true, inner: None });
        }
    }
}
