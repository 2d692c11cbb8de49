//! Running forwards: turns a step into a goal for the observer, and follows the run to its end.

use anyhow::{Context, Result, ensure};

use super::stack::{Stack, go_subs};
use super::stop::Direction;
use super::{Controller, Focus, StopReason};
use crate::debug::{self, Address, Code, Goal, SourceLine, source_view};
use crate::emulator::{Command, Emulator};
use crate::hardware::cpu::Registers;
use crate::hardware::machine::Machine;
use crate::session::{Opening, Session};

/// A step over a source line gives up after this many frames in code that has no source.
const MAX_FRAMES_WITHOUT_SOURCE: u64 = 10;

/// How much of a program counts as one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepUnit {
    Instruction,
    /// A statement of BASIC.
    Statement,
    /// Whatever suits the code that is running: a statement in BASIC, a line where there is a source
    /// map, and otherwise an instruction.
    Line,
}

/// How far the debugger is to run the machine. A breakpoint ends any motion early, except
/// `Instructions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// To the next breakpoint.
    Continue,
    Instructions(u64),
    /// This many BASIC statements, or until the program ends.
    Statements(u64),
    /// Step into: run one [`StepUnit::Line`], entering any routine that it calls. The step follows
    /// USR into machine code that has source, and does not stop in code that has none, such as the
    /// ROM.
    IntoLine,
    /// Step over: run one unit, including the whole of any routine or GO SUB that it calls.
    Over(StepUnit),
    /// Step out: run until the current routine or GO SUB returns.
    Out(StepUnit),
}

/// The actual size of a step, once a [`StepUnit`] has been resolved for the code that is running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Instruction,
    Statement,
    SourceLine(SourceLine),
}

/// A forward run that the debugger has started, and that has not yet stopped.
#[derive(Clone, Copy)]
pub(super) struct Run {
    goal: Goal,
    /// Whether the stop is shown as source or as machine code, if the run reaches its goal.
    focus: Focus,
    /// Whether the goal is the start of the program.
    is_to_entry: bool,
    /// The source line that is being stepped over, if any. The run then steps over one instruction
    /// after another until it leaves that line.
    line: Option<LineInProgress>,
}

#[derive(Clone, Copy)]
struct LineInProgress {
    line: SourceLine,
    /// The instruction at which the step began. Coming back to it means that the line has looped.
    start: Address,
    first_frame: u64,
}

impl Run {
    fn new(goal: Goal, focus: Focus) -> Self {
        Self { goal, focus, is_to_entry: false, line: None }
    }
}

impl Controller {
    /// The goal of the run that is in progress, if there is one.
    pub fn goal(&self) -> Option<Goal> {
        self.run.map(|run| run.goal)
    }

    /// Starts running forwards as far as `motion` says, replacing any run in progress. A motion of
    /// zero steps stops at once.
    pub(in crate::session) fn resume(
        &mut self,
        motion: Motion,
        emulator: &mut Emulator,
    ) -> Result<()> {
        let run = match motion {
            Motion::Continue => {
                self.continue_to_breakpoint(emulator);
                return Ok(());
            }
            Motion::Instructions(count) => Run::new(Goal::Steps(count), Focus::Instruction),
            Motion::Statements(count) => Run::new(Goal::Statements(count), Focus::Source),
            Motion::IntoLine => match self.level(StepUnit::Line, emulator) {
                Level::Instruction => Run::new(Goal::Steps(1), Focus::Instruction),
                Level::Statement | Level::SourceLine(_) => {
                    // Mark this moment as already stopped at, so that the step does not end at once
                    // on the current line.
                    self.observer.stopped_at = Some(emulator.machine().clock());
                    Run::new(Goal::StatementOrSource, Focus::Source)
                }
            },
            Motion::Over(unit) => self.run_over(unit, emulator)?,
            Motion::Out(unit) => self.run_out(unit, emulator)?,
        };
        self.start(run, emulator.machine());
        Ok(())
    }

    /// Starts a run to the next breakpoint. If the machine passed a breakpoint while keys were
    /// being typed or a file was opening, goes back to that hit instead.
    pub(in crate::session) fn continue_to_breakpoint(&mut self, emulator: &mut Emulator) {
        match self.missed_hits.return_to_first(&self.observer, emulator) {
            Some(hit) => self.stop_at_hit(hit, Direction::Forwards, emulator.machine()),
            None => self.start(Run::new(Goal::Break, Focus::Source), emulator.machine()),
        }
    }

    /// Runs to an address, or to a breakpoint on the way.
    pub(in crate::session) fn run_to(&mut self, address: Address, machine: &Machine) {
        self.start(Run::new(Goal::Reach(address), Focus::Instruction), machine);
    }

    /// Calls a routine as a CALL just before the next instruction would, and runs until it returns.
    pub(in crate::session) fn call(
        &mut self,
        routine: Address,
        emulator: &mut Emulator,
    ) -> Result<()> {
        let memory = emulator.machine().memory();
        let old = emulator.machine().cpu.registers();
        ensure!(
            routine.resolved(memory).bank == memory.bank_at(routine.value),
            "{routine} is not paged in"
        );
        let sp = old.sp.wrapping_sub(2);
        ensure!(
            memory.is_ram(sp) && memory.is_ram(sp.wrapping_add(1)),
            "SP is not in RAM; `set sp` first"
        );
        let registers = Registers { pc: routine.value, sp, halted: false, ..old };
        emulator.apply(Command::Poke { address: sp, bytes: old.pc.to_le_bytes().into() });
        emulator.apply(Command::SetRegisters(registers));
        // A breakpoint on the routine's first instruction must still fire.
        self.observer.stopped_at = None;
        let goal = Goal::Return { pc: old.pc, sp: old.sp };
        self.start(Run::new(goal, Focus::Instruction), emulator.machine());
        Ok(())
    }

    /// Runs a program that has just been opened, up to its first breakpoint.
    pub(in crate::session) fn start_program(&mut self, machine: &Machine) {
        self.observer.stopped_at = None;
        self.start(Run::new(Goal::Break, Focus::Source), machine);
    }

    pub(super) fn level(&self, unit: StepUnit, emulator: &Emulator) -> Level {
        let machine = emulator.machine();
        match unit {
            StepUnit::Instruction => Level::Instruction,
            StepUnit::Statement => Level::Statement,
            StepUnit::Line if Stack::new(Focus::Source).shows_only_basic(self, emulator) => {
                Level::Statement
            }
            StepUnit::Line => match source_view::source_line(machine, self.labels()) {
                Some(line) => Level::SourceLine(line),
                None => Level::Instruction,
            },
        }
    }

    fn run_over(&self, unit: StepUnit, emulator: &Emulator) -> Result<Run> {
        let machine = emulator.machine();
        Ok(match self.level(unit, emulator) {
            Level::Instruction => Run::new(Goal::Over, Focus::Instruction),
            Level::Statement => {
                let depth = match go_subs(machine) {
                    Ok(waiting) => waiting.len(),
                    // At BASIC's prompt, a step by lines goes on to the next statement that is run.
                    Err(_) if unit == StepUnit::Line => 0,
                    Err(error) => return Err(error),
                };
                Run::new(Goal::StatementWithin(depth), Focus::Source)
            }
            Level::SourceLine(line) => {
                let start = source_view::here(machine);
                let line = LineInProgress { line, start, first_frame: machine.frame() };
                Run { line: Some(line), ..Run::new(Goal::Over, Focus::Source) }
            }
        })
    }

    fn run_out(&self, unit: StepUnit, emulator: &Emulator) -> Result<Run> {
        Ok(match self.level(unit, emulator) {
            Level::Instruction => Run::new(Goal::Out, Focus::Instruction),
            Level::SourceLine(_) => Run::new(Goal::Out, Focus::Source),
            Level::Statement => {
                let depth = go_subs(emulator.machine())?.len();
                let outer = depth.checked_sub(1).context("no GO SUB is waiting to return")?;
                Run::new(Goal::StatementWithin(outer), Focus::Source)
            }
        })
    }

    fn start(&mut self, run: Run, machine: &Machine) {
        self.missed_hits.forget();
        match run.goal {
            Goal::Steps(0) | Goal::Statements(0) => self.stop_at_goal(run, machine),
            _ => self.set_run(Some(run), machine),
        }
    }

    pub(super) fn set_run(&mut self, run: Option<Run>, machine: &Machine) {
        self.run = run;
        self.observer.set_goal(self.goal(), machine);
    }

    /// Runs the machine to the end of the frame, or to a stop.
    pub(in crate::session) fn run(&mut self, emulator: &mut Emulator) {
        self.missed_hits.before_frame(emulator);
        loop {
            emulator.run_observed(u64::MAX, &mut self.observer);
            let (Some(outcome), Some(run)) = (self.observer.take_stop(), self.run) else { break };
            self.follow_outcome(outcome, run, emulator);
            if self.run.is_none() || emulator.is_between_frames() {
                break;
            }
        }
        self.missed_hits.after_frame(emulator);
    }

    /// Handles a stop by the observer: either ends `run`, or continues it if the stop does not
    /// count.
    fn follow_outcome(&mut self, outcome: debug::Stop, run: Run, emulator: &Emulator) {
        let machine = emulator.machine();
        match outcome {
            // The ROM tests every byte of RAM as it starts, which would hit any watchpoint.
            debug::Stop::Hit(hit) if hit.access.is_some() && emulator.is_booting() => {
                self.set_run(Some(run), machine)
            }
            debug::Stop::Hit(hit) => self.stop_at_hit(hit, Direction::Forwards, machine),
            debug::Stop::Goal if run.line.is_some_and(|line| self.is_still_in(line, machine)) => {
                self.set_run(Some(run), machine)
            }
            debug::Stop::Goal => self.stop_at_goal(run, machine),
        }
    }

    fn is_still_in(&self, step: LineInProgress, machine: &Machine) -> bool {
        let here = source_view::here(machine);
        match source_view::source_line(machine, self.labels()) {
            Some(line) => line == step.line && here != step.start,
            // Code in RAM with no source line counts as part of the current line for a few frames,
            // because a C compiler's map gives the address of only the first instruction of each
            // line.
            None => {
                let is_in_ram = here.bank.is_some();
                is_in_ram && machine.frame() < step.first_frame + MAX_FRAMES_WITHOUT_SOURCE
            }
        }
    }

    fn stop_at_goal(&mut self, run: Run, machine: &Machine) {
        let reason = if run.is_to_entry { StopReason::Entry } else { StopReason::Step };
        self.stop_here(reason, run.focus, machine);
    }
}

impl Session {
    /// Starts a run to the entry of the program that has just been opened: its first BASIC
    /// statement, or its first instruction that has source. A snapshot, a recording or music stops
    /// at once.
    pub fn run_to_entry(&mut self) {
        let source = &self.debugger.labels().source;
        let has_machine_code = source.addresses().next().is_some();
        let has_basic = source.code().any(|(_, code)| matches!(code, Code::BasicLine(_)));
        let goal = match self.last_opening() {
            Some(Opening::Snapshot | Opening::Recording | Opening::Music(_)) => Goal::Steps(0),
            _ if has_machine_code && !has_basic => Goal::Source,
            _ => Goal::ProgramStatement,
        };
        let run = Run { is_to_entry: true, ..Run::new(goal, Focus::Source) };
        self.debugger.observer.stopped_at = None;
        self.debugger.start(run, self.emulator.machine());
    }
}
