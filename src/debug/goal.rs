//! How far a step of the debugger goes, unless a break comes first.

use super::disassembler::{self, Flow};
use super::observer::Move;
use crate::firmware::interpreter::{self, Event};
use crate::machine::Machine;

/// A stack pointer that is further above a level than this is on another stack altogether.
const LARGEST_FRAME: u16 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Break,
    Steps(u64),
    Statements(u64),
    /// The next instruction, with whatever it calls and any interrupt on the way.
    Over,
    /// The end of this routine.
    Out,
}

impl Goal {
    /// A count is kept to exactly, so that `back` undoes `step`.
    pub fn heeds_breaks(self) -> bool {
        !matches!(self, Self::Steps(_))
    }
}

/// A routine that has to return.
#[derive(Clone, Copy)]
struct Routine {
    /// SP is at least this once it has.
    level: u16,
    /// We saw it called, so a jump back will do as well as a RET.
    may_jump_back: bool,
    /// What SP will be when the routine that it has called in turn is over.
    inner: Option<u16>,
}

fn is_back_at(level: u16, sp: u16) -> bool {
    sp.wrapping_sub(level) < LARGEST_FRAME
}

impl Routine {
    fn is_over(&mut self, flow: Flow, sp: u16) -> bool {
        if let Some(inner) = self.inner {
            self.inner = Some(inner).filter(|&inner| !is_back_at(inner, sp));
            // It may have dropped its return address, to leave both at once.
            return flow == Flow::Return && self.inner.is_none() && sp != inner && self.is_left(sp);
        }
        match flow {
            Flow::Call => self.inner = Some(sp.wrapping_add(2)),
            Flow::Return => return self.is_left(sp),
            Flow::JumpToRegister => return self.may_jump_back && self.is_left(sp),
            Flow::Repeat | Flow::Onward => {}
        }
        false
    }

    fn is_left(&self, sp: u16) -> bool {
        is_back_at(self.level, sp)
    }
}

pub struct Progress {
    pub goal: Goal,
    routine: Option<Routine>,
    has_executed: bool,
    /// The instruction in hand, with PC and SP as it found them.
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
        Self { goal, routine, has_executed, current: (Flow::Onward, 0, 0) }
    }

    pub fn needs_every_step(&self) -> bool {
        !matches!(self.goal, Goal::Break | Goal::Statements(_))
    }

    /// `is_new` is false where the last stop was.
    pub fn is_reached_before(&mut self, machine: &Machine, is_new: bool) -> bool {
        match &mut self.goal {
            Goal::Statements(left) if is_new => match interpreter::event(machine) {
                Some(Event::Statement) => {
                    *left -= 1;
                    *left == 0
                }
                event => event == Some(Event::Report),
            },
            Goal::Over | Goal::Out => {
                let pc = machine.cpu.pc();
                let flow = disassembler::flow(machine.memory().word(pc).to_le_bytes());
                self.current = (flow, pc, machine.cpu.sp());
                false
            }
            _ => false,
        }
    }

    pub fn is_reached_after(&mut self, machine: &Machine, moved: Move) -> bool {
        match &mut self.goal {
            Goal::Steps(left) => {
                *left -= u64::from(moved.is_step());
                *left == 0
            }
            Goal::Over | Goal::Out => {
                self.follow_calls(machine, moved);
                self.routine.is_none() && self.has_executed && !machine.cpu.is_halted()
            }
            Goal::Break | Goal::Statements(_) => false,
        }
    }

    fn follow_calls(&mut self, machine: &Machine, moved: Move) {
        let (sp, (flow, old_pc, old_sp)) = (machine.cpu.sp(), self.current);
        let flow = match (moved, flow) {
            (Move::Interrupt, _) => Flow::Call,
            (Move::Wait { .. } | Move::Run, _) => return,
            (_, Flow::Call | Flow::Return) if sp == old_sp => Flow::Onward,
            (_, Flow::Repeat) if machine.cpu.pc() != old_pc => Flow::Onward,
            _ => flow,
        };
        if self.routine.is_some() {
            self.routine.take_if(|routine| routine.is_over(flow, sp));
            return;
        }
        self.has_executed |= moved == Move::Instruction && flow != Flow::Repeat;
        if flow == Flow::Call {
            let level = sp.wrapping_add(2);
            self.routine = Some(Routine { level, may_jump_back: true, inner: None });
        }
    }
}
