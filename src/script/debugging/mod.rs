//! Carries out the debugger's steps with the session's controller.

mod answers;
mod debug_files;
mod names;
mod stops;

use anyhow::{Context, Result, anyhow, bail, ensure};

use answers::{NO_PROFILE, NO_STACK};
pub use debug_files::DebugFiles;
pub use stops::{report_stop, stop_in_words};

use super::debug_step::{DebugStep, Question};
use super::host::Host;
use super::waiting::StepFailed;
use crate::basic::stored;
use crate::debug::{
    Breakpoint, Breakpoints, Expression, Goal, Hit, Stopwatch, Target, source_view, view,
};
use crate::emulator::Command;
use crate::firmware::interpreter::{self, Position};
use crate::firmware::sysvars;
use crate::hardware::machine::AccessKind;
use crate::session::debugging::set_variable;
use crate::session::{Message, Session};

/// Does what can be done of a step at once, and returns its result. A step that runs the machine
/// leaves the controller with a goal.
pub fn start(
    step: DebugStep,
    is_typed: bool,
    debug_files: &mut DebugFiles,
    session: &mut Session,
    host: &dyn Host,
) -> Result<String> {
    if let DebugStep::Add(Breakpoint { target: Target::Source(name, _), .. })
    | DebugStep::Look(Question::List(Some(Target::Source(name, _)))) = &step
    {
        debug_files.read_listing(Some(name), session, host)?;
    }
    let Session { emulator, debugger, reports, .. } = session;
    let machine = emulator.machine();
    match step {
        DebugStep::Add(breakpoint) => {
            let mut lines = stored::lines(sysvars::program(machine.memory())).peekable();
            if let Target::Line(wanted, _) = breakpoint.target
                && lines.peek().is_some()
                && !lines.any(|line| line.number == wanted)
            {
                reports.warn(anyhow!("the program in memory has no line {wanted}"));
            }
            let target =
                names::watched(breakpoint.target, &debugger.scope(machine), machine, reports);
            let number = debugger.add_breakpoint(Breakpoint { target, ..breakpoint }, machine)?;
            if is_typed && let Some((breakpoint, site)) = debugger.observer.breakpoints.get(number)
            {
                reports.log(Message::Plain(view::breakpoint(number, breakpoint, site)));
            }
        }
        DebugStep::Delete(numbers) => delete(&mut debugger.observer.breakpoints, &numbers)?,
        DebugStep::Run(goal) => debugger.resume(goal, emulator),
        DebugStep::Back(count) => {
            let undone = debugger.step_back(count, emulator, || host.may_go_on());
            if undone < count && host.may_go_on() {
                reports.warn(anyhow!("`back` undid only {undone}, to the oldest that is kept"));
            }
        }
        DebugStep::ReverseContinue => {
            ensure!(!debugger.observer.breakpoints.is_empty(), "no break or watch is set");
            let hit = search_back(debugger.observer.breakpoints.clone(), session, host)?;
            session.debugger.stop_in_past(Some(hit), session.emulator.machine());
        }
        DebugStep::LastWrite(address) => last_write(address, session, host)?,
        DebugStep::LastJump => last_jump(session, host)?,
        DebugStep::StatementsBack(count) => {
            let undone = emulator.statements_back(count, || host.may_go_on());
            debugger.stop_in_past(None, emulator.machine());
            if undone < count && host.may_go_on() {
                reports.warn(anyhow!(
                    "`statement back` undid only {undone}, to the oldest that is kept"
                ));
            }
        }
        DebugStep::StatementOver(is_out) => {
            let depth = interpreter::go_subs(machine.memory()).context(NO_STACK)?.len();
            let depth =
                depth.checked_sub(is_out.into()).context("no GO SUB is waiting to return")?;
            debugger.resume(Goal::StatementWithin(depth), emulator);
        }
        DebugStep::Until(address) => {
            let address = debugger.scope(machine).address(&address, 1)?;
            debugger.resume(Goal::Reach(address), emulator);
        }
        DebugStep::Call(address) => {
            let address = debugger.scope(machine).address(&address, 1)?;
            debugger.call(address, emulator)?;
        }
        DebugStep::Set(sides) => {
            let scope = debugger.scope(machine);
            let commands = if let Some(register) = names::register_in(&sides[0]) {
                let value = scope.whole(&sides[1], "a value", register.largest())?;
                if interpreter::event(machine).is_some() {
                    names::note_hidden_variable(&sides[0], &scope, reports);
                }
                vec![Command::SetRegisters(register.with_value(&machine.cpu.registers(), value))]
            } else {
                set_variable(&sides, &scope.preferring_basic(true), machine, emulator.wants_line())?
            };
            commands.into_iter().for_each(|command| emulator.apply(command));
        }
        DebugStep::SaveCoverage(path) => debug_files.save_coverage(&path, session, host)?,
        DebugStep::SaveBeam(path) => return debug_files::save_beam(&path, session, host),
        DebugStep::Labels(path) => debug_files.read_labels(&[path], session, host)?,
        DebugStep::Trace(Some(path)) => debug_files.start_trace(&path, session, host)?,
        DebugStep::Trace(None) => debug_files.stop_trace(session)?,
        DebugStep::StartStopwatch => {
            debugger.observer.set_stopwatch(Stopwatch::Since(machine.clock()), machine)
        }
        DebugStep::TimeLaps([from, to]) => {
            let scope = debugger.scope(machine);
            let ends = [scope.address(&from, 1)?, scope.address(&to, 1)?];
            if let Some(old @ Stopwatch::Laps(_)) = debugger.observer.stopwatch() {
                let reading = view::stopwatch(old.read(machine));
                reports.warn(anyhow!(
                    "there is one stopwatch, so this replaces the last, which read: {reading}"
                ));
            }
            debugger.observer.set_stopwatch(Stopwatch::between(ends), machine);
        }
        DebugStep::StartProfile => {
            let statement = emulator.is_in_program().then(|| Position::of(machine.memory()));
            debugger.observer.start_profile(statement, machine);
        }
        DebugStep::StopProfile => {
            debugger.observer.profile.as_mut().context(NO_PROFILE)?.is_running = false
        }
        DebugStep::Look(question) => return answers::answer(question, debugger, emulator, reports),
    }
    Ok(String::new())
}

/// Deletes the breaks and watches with these numbers, or with no numbers, all of them.
fn delete(breakpoints: &mut Breakpoints, numbers: &[u32]) -> Result<()> {
    if let Some(number) = numbers.iter().find(|&&number| !breakpoints.has(number)) {
        bail!("there is no break or watch {number}; `breaks` lists them");
    }
    if numbers.is_empty() {
        breakpoints.clear();
    }
    numbers.iter().for_each(|&number| breakpoints.remove(number));
    Ok(())
}

fn search_back(breakpoints: Breakpoints, session: &mut Session, host: &dyn Host) -> Result<Hit> {
    let found =
        session.debugger.search_back(breakpoints, &mut session.emulator, || host.may_go_on());
    outcome_of_search(found, session, host)
}

fn outcome_of_search<T>(found: Option<T>, session: &Session, host: &dyn Host) -> Result<T> {
    ensure!(found.is_some() || host.may_go_on(), "the search was called off");
    Ok(found.ok_or_else(|| {
        StepFailed::new("there is none, as far back as the past is kept", session)
    })?)
}

fn last_write(address: Expression, session: &mut Session, host: &dyn Host) -> Result<()> {
    let Session { emulator, debugger, reports, .. } = session;
    let (machine, mut breakpoints) = (emulator.machine(), Breakpoints::default());
    let target = Target::Access(&[AccessKind::Write], address, 1);
    breakpoints.add(
        names::watched(target, &debugger.scope(machine), machine, reports).into(),
        machine,
        debugger.labels(),
    )?;
    let access = search_back(breakpoints, session, host)?.access;
    let machine = session.emulator.machine();
    let Some(access) = access else {
        session.debugger.stop_in_past(None, machine);
        return Ok(());
    };
    let line = view::access(access, machine.memory(), session.debugger.labels());
    session.reports.log(Message::Plain(line));
    session.debugger.stop(None, machine);
    Ok(())
}

fn last_jump(session: &mut Session, host: &dyn Host) -> Result<()> {
    let found = session.emulator.return_to_last_jump(|| host.may_go_on());
    outcome_of_search(found.then_some(()), session, host)?;
    let Session { emulator, debugger, reports, .. } = session;
    if let Some(fault) =
        source_view::stray_return(&emulator.calls().calls, emulator.machine(), debugger.labels())
    {
        reports.log(Message::Plain(fault));
    }
    debugger.missed_breaks.forget();
    debugger.stop(None, emulator.machine());
    Ok(())
}
