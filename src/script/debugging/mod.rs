//! Carries out the debugger's steps.

mod answers;
mod step;
mod trace;
mod unheeded;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub use step::{DebugStep, parse};
use trace::TraceFile;
use unheeded::Unheeded;

use super::waiting::StepFailed;
use crate::basic::stored;
use crate::debug::{
    Debugger, Goal, Hit, Labels, Place, Point, Points, Profile, Scope, Stop, Stopwatch, view,
};
use crate::emulator::{Command, Emulator};
use crate::firmware::interpreter::Position;
use crate::firmware::sysvars;
use crate::machine::Use;
use crate::{console, files};

const NO_PROFILE: &str = "there is no profile; `profile start` begins one";

#[derive(Default)]
pub struct Debugging {
    debugger: Debugger,
    pub unheeded: Unheeded,
    goal: Option<Goal>,
    label_files: Vec<PathBuf>,
    trace: Option<TraceFile>,
}

impl Debugging {
    pub fn labels(&self) -> &Arc<Labels> {
        &self.debugger.labels
    }

    pub fn scope<'a>(&'a self, emulator: &'a Emulator) -> Scope<'a> {
        Scope::new(emulator.machine(), self.labels())
    }

    /// What the step in hand is running to.
    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    /// Reads these, and the earlier files again. If one cannot be used, nothing changes.
    pub fn read_labels(&mut self, new: &[PathBuf], emulator: &Emulator) -> Result<()> {
        let earlier = self.label_files.iter().filter(|path| !new.contains(path));
        let paths: Vec<PathBuf> = new.iter().chain(earlier).cloned().collect();
        let mut labels = Labels::default();
        for path in &paths {
            let (count, unread) = labels.read(&files::read_loose_text(path)?);
            let name = path.display();
            ensure!(
                count > 0,
                "{name}: it has no labels, as pasmo, sjasmplus or z88dk writes them"
            );
            if let Some(first) = unread.first() {
                let all = unread.len();
                console::warn(format_args!(
                    "{name}:{first}: passed over {all} lines with no label"
                ));
            }
        }
        self.debugger.points.follow(emulator.machine(), &labels);
        (self.debugger.labels, self.label_files) = (Arc::new(labels), paths);
        self.aim(self.goal, emulator);
        Ok(())
    }

    fn aim(&mut self, goal: Option<Goal>, emulator: &Emulator) {
        self.goal = goal;
        self.debugger.aim(goal, emulator.machine());
    }

    /// Runs to the end of the frame, or to a stop.
    pub fn run(&mut self, emulator: &mut Emulator) -> Result<()> {
        emulator.run_observed(u64::MAX, &mut self.debugger);
        match self.debugger.take_stop() {
            Some(Stop::Hit(hit)) => self.stop(Some(hit), emulator),
            Some(Stop::Goal) => self.stop(None, emulator),
            None => {}
        }
        let lines = self.debugger.trace.as_mut().map(std::mem::take);
        match self.trace.as_mut().zip(lines).map(|(trace, lines)| trace.add(&lines)) {
            None | Some(Ok(true)) => Ok(()),
            Some(outcome) => outcome.and(self.stop_trace()),
        }
    }

    pub fn give_up(&mut self, emulator: &Emulator) {
        self.aim(None, emulator);
    }

    /// Gives up any goal, and says where the machine is.
    pub fn stop(&mut self, hit: Option<Hit>, emulator: &Emulator) {
        let (machine, labels) = (emulator.machine(), self.labels());
        let prefers_basic = hit.is_some() || matches!(self.goal, Some(Goal::Statements(_)));
        let next = view::next(machine, labels, prefers_basic);
        match hit {
            Some(Hit { number, access: Some(access) }) => {
                let what = view::access(access, machine.memory(), labels);
                console::line(format_args!("Watch {number}: {what}"));
                console::line(next);
            }
            Some(Hit { number, .. }) => console::line(format_args!("Break {number}: {next}")),
            None => console::line(next),
        }
        // After a watch, a break at the next instruction has yet to have its turn.
        if hit.is_none_or(|hit| hit.access.is_none()) {
            self.debugger.stopped_at = Some(machine.clock());
        }
        self.aim(None, emulator);
    }

    pub fn stop_trace(&mut self) -> Result<()> {
        self.debugger.trace = None;
        self.trace.take().map_or(Ok(()), TraceFile::finish)
    }

    fn add(&mut self, point: Point, emulator: &Emulator) -> Result<u32> {
        let machine = emulator.machine();
        let mut lines = stored::lines(sysvars::program(machine.memory())).peekable();
        if let Place::Line(wanted, _) = point.place
            && lines.peek().is_some()
            && !lines.any(|line| line.number == wanted)
        {
            console::warn(format_args!("the program in memory has no line {wanted}"));
        }
        let number = self.debugger.points.add(point, machine, &self.debugger.labels)?;
        self.unheeded.note_point(number, machine.clock());
        Ok(number)
    }

    fn delete(&mut self, numbers: &[u32]) -> Result<()> {
        let points = &mut self.debugger.points;
        if let Some(number) = numbers.iter().find(|&&number| !points.has(number)) {
            bail!("there is no break or watch {number}; `breaks` lists them");
        }
        if numbers.is_empty() {
            points.clear();
        }
        numbers.iter().for_each(|&number| points.remove(number));
        Ok(())
    }

    fn set_off(&mut self, goal: Goal, emulator: &mut Emulator) {
        let hit = (goal == Goal::Break).then(|| self.unheeded.look_back(&self.debugger, emulator));
        self.unheeded.forget();
        match (hit.flatten(), goal) {
            (hit @ Some(_), _) | (hit, Goal::Steps(0) | Goal::Statements(0)) => {
                self.stop(hit, emulator)
            }
            (None, _) => self.aim(Some(goal), emulator),
        }
    }

    fn search_back(&mut self, points: Points, emulator: &mut Emulator) -> Result<Hit> {
        let mut searcher = self.debugger.searching_for(points, emulator.machine());
        let Some(hit) = emulator.return_to_last_hit(&mut searcher, console::is_undisturbed) else {
            ensure!(console::is_undisturbed(), "the search was called off");
            bail!(StepFailed::new("there is none, as far back as the past is kept", emulator));
        };
        self.unheeded.forget();
        Ok(hit)
    }

    /// Does what can be done at once, and returns what it prints. It may leave a goal.
    pub fn start(
        &mut self,
        step: DebugStep,
        emulator: &mut Emulator,
        is_at_prompt: bool,
    ) -> Result<String> {
        let (machine, labels) = (emulator.machine(), Arc::clone(self.labels()));
        let (memory, scope) = (machine.memory(), Scope::new(machine, &labels));
        match step {
            DebugStep::Add(point) => {
                let number = self.add(point, emulator)?;
                if is_at_prompt {
                    console::line(self.debugger.points.describe(number));
                }
            }
            DebugStep::Delete(numbers) => self.delete(&numbers)?,
            DebugStep::Run(goal) => self.set_off(goal, emulator),
            DebugStep::Back(count) => {
                let undone = emulator.step_back(count, console::is_undisturbed);
                if undone < count && console::is_undisturbed() {
                    console::warn(format_args!(
                        "`back` undid only {undone}, to the oldest that is kept"
                    ));
                }
                self.unheeded.forget();
                self.stop(None, emulator);
            }
            DebugStep::ReverseContinue => {
                ensure!(!self.debugger.points.is_empty(), "no break or watch is set");
                let hit = self.search_back(self.debugger.points.clone(), emulator)?;
                self.stop(Some(hit), emulator);
            }
            DebugStep::LastWrite(address) => {
                let (mut points, place) =
                    (Points::default(), Place::Access(&[Use::Write], address, 1));
                points.add(
                    Point { place, condition: None, text: String::new() },
                    machine,
                    &labels,
                )?;
                let access = self.search_back(points, emulator)?.access;
                let memory = emulator.machine().memory();
                access
                    .map(|it| view::access(it, memory, &labels))
                    .into_iter()
                    .for_each(console::line);
                self.stop(None, emulator);
            }
            DebugStep::Set(register, value) => {
                let value = scope.whole(&value, "a value", register.largest())?;
                let registers = register.with_value(&machine.cpu.registers(), value);
                emulator.apply(Command::SetRegisters(registers));
            }
            DebugStep::Labels(path) => self.read_labels(&[path], emulator)?,
            DebugStep::Trace(path) => {
                let new = path.as_deref().map(TraceFile::create).transpose()?;
                self.stop_trace()?;
                (self.debugger.trace, self.trace) = (path.map(|_| String::new()), new);
            }
            DebugStep::StartStopwatch => {
                self.debugger.set_stopwatch(Stopwatch::Since(machine.clock()), machine)
            }
            DebugStep::TimeLaps([from, to]) => {
                let ends = [scope.address(&from, 1)?, scope.address(&to, 1)?];
                self.debugger.set_stopwatch(Stopwatch::between(ends), machine);
            }
            DebugStep::StartProfile => {
                let statement = emulator.is_in_program().then(|| Position::of(memory));
                self.debugger.profile = Some(Profile::new(statement));
            }
            DebugStep::StopProfile => {
                self.debugger.profile.as_mut().context(NO_PROFILE)?.is_running = false
            }
            DebugStep::Look(question) => return self.answer(question, emulator),
        }
        Ok(String::new())
    }
}
