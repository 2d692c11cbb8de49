//! Carries out the debugger's steps with the session's controller, and puts its stops into words.

mod answers;
mod debug_files;

use anyhow::{Context, Result, anyhow, bail, ensure};

use answers::NO_PROFILE;
pub use debug_files::DebugFiles;

use super::debug_step::DebugStep;
use super::host::Host;
use super::waiting::StepFailed;
use crate::basic::stored;
use crate::debug::{Goal, Hit, Point, Points, Stopwatch, Target, view};
use crate::emulator::Command;
use crate::firmware::interpreter::Position;
use crate::firmware::sysvars;
use crate::machine::AccessKind;
use crate::session::debugging::Stop;
use crate::session::{Message, Session};

/// If the machine has just stopped, logs why and where.
pub fn report_stop(session: &mut Session) {
    let Some(Stop { hit, goal }) = session.debugger.take_stop() else { return };
    let (machine, labels) = (session.emulator.machine(), session.debugger.labels());
    let prefers_basic = hit.is_some() || matches!(goal, Some(Goal::Statements(_)));
    let next = view::next(machine, labels, prefers_basic);
    let mut say = |line| session.reports.log(Message::Plain(line));
    match hit {
        Some(Hit { number, access: Some(access) }) => {
            say(format!("Watch {number}: {}", view::access(access, machine.memory(), labels)));
            say(next);
        }
        Some(Hit { number, .. }) => say(format!("Break {number}: {next}")),
        None => say(next),
    }
}

/// Does what can be done of a step at once, and returns its result. A step that runs the machine
/// leaves the controller with a goal.
pub fn start(
    step: DebugStep,
    is_typed: bool,
    debug_files: &mut DebugFiles,
    session: &mut Session,
    host: &dyn Host,
) -> Result<String> {
    let Session { emulator, debugger, reports, .. } = session;
    let machine = emulator.machine();
    match step {
        DebugStep::Add(point) => {
            let mut lines = stored::lines(sysvars::program(machine.memory())).peekable();
            if let Target::Line(wanted, _) = point.target
                && lines.peek().is_some()
                && !lines.any(|line| line.number == wanted)
            {
                reports.warn(anyhow!("the program in memory has no line {wanted}"));
            }
            let number = debugger.add_point(point, machine)?;
            if is_typed && let Some((point, address)) = debugger.observer.points.get(number) {
                reports.log(Message::Plain(view::point(number, point, address)));
            }
        }
        DebugStep::Delete(numbers) => delete(&mut debugger.observer.points, &numbers)?,
        DebugStep::Run(goal) => debugger.set_off(goal, emulator),
        DebugStep::Back(count) => {
            let undone = debugger.step_back(count, emulator, || host.may_go_on());
            if undone < count && host.may_go_on() {
                reports.warn(anyhow!("`back` undid only {undone}, to the oldest that is kept"));
            }
        }
        DebugStep::ReverseContinue => {
            ensure!(!debugger.observer.points.is_empty(), "no break or watch is set");
            let hit = search_back(debugger.observer.points.clone(), session, host)?;
            session.debugger.stop(Some(hit), session.emulator.machine());
        }
        DebugStep::LastWrite(address) => {
            let (mut points, target) =
                (Points::default(), Target::Access(&[AccessKind::Write], address, 1));
            let point = Point { target, condition: None, text: String::new() };
            points.add(point, machine, debugger.labels())?;
            let access = search_back(points, session, host)?.access;
            let machine = session.emulator.machine();
            if let Some(access) = access {
                let line = view::access(access, machine.memory(), session.debugger.labels());
                session.reports.log(Message::Plain(line));
            }
            session.debugger.stop(None, machine);
        }
        DebugStep::Set(register, value) => {
            let value = debugger.scope(machine).whole(&value, "a value", register.largest())?;
            let registers = register.with_value(&machine.cpu.registers(), value);
            emulator.apply(Command::SetRegisters(registers));
        }
        DebugStep::Labels(path) => debug_files.read_labels(&[path], session, host)?,
        DebugStep::Trace(Some(path)) => debug_files.start_trace(&path, session, host)?,
        DebugStep::Trace(None) => debug_files.stop_trace(session)?,
        DebugStep::StartStopwatch => {
            debugger.observer.set_stopwatch(Stopwatch::Since(machine.clock()), machine)
        }
        DebugStep::TimeLaps([from, to]) => {
            let scope = debugger.scope(machine);
            let ends = [scope.address(&from, 1)?, scope.address(&to, 1)?];
            debugger.observer.set_stopwatch(Stopwatch::between(ends), machine);
        }
        DebugStep::StartProfile => {
            let statement = emulator.is_in_program().then(|| Position::of(machine.memory()));
            debugger.observer.start_profile(statement);
        }
        DebugStep::StopProfile => {
            debugger.observer.profile.as_mut().context(NO_PROFILE)?.is_running = false
        }
        DebugStep::Look(question) => return answers::answer(question, debugger, emulator),
    }
    Ok(String::new())
}

/// Deletes the breaks and watches with these numbers, or with no numbers, all of them.
fn delete(points: &mut Points, numbers: &[u32]) -> Result<()> {
    if let Some(number) = numbers.iter().find(|&&number| !points.has(number)) {
        bail!("there is no break or watch {number}; `breaks` lists them");
    }
    if numbers.is_empty() {
        points.clear();
    }
    numbers.iter().for_each(|&number| points.remove(number));
    Ok(())
}

fn search_back(points: Points, session: &mut Session, host: &dyn Host) -> Result<Hit> {
    let found = session.debugger.search_back(points, &mut session.emulator, || host.may_go_on());
    ensure!(found.is_some() || host.may_go_on(), "the search was called off");
    Ok(found.ok_or_else(|| {
        StepFailed::new("there is none, as far back as the past is kept", session)
    })?)
}
